# A Franka FR3 with its hand. Never run on the arm: check each value. panda.yaml explains them.
urdf: /robot_description
base: fr3_link0
joints: [fr3_joint1, fr3_joint2, fr3_joint3, fr3_joint4, fr3_joint5, fr3_joint6, fr3_joint7]
home: [0.0, -0.5, 0.0, -2.3, 0.0, 1.8, 0.785]
tool: fr3_hand
tool_offset: [0.0, 0.0, 0.1034]
controller: fr3_arm_controller/follow_joint_trajectory
gripper:
  kind: gripper_command
  action: franka_gripper/gripper_action
  joint: fr3_finger_joint1
  open: 0.04
  closed: 0.0
  effort: 30.0
velocity: 1.0
acceleration: 2.0
tracking_error: 0.1
workspace: {low: [0.2, -0.5, 0.0], high: [0.75, 0.5, 0.7]}
