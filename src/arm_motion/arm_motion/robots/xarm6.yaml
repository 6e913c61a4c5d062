# The simulated UFactory xArm 6. panda.yaml explains the settings.
urdf: xarm/xarm6_with_gripper.urdf
base: link_base
joints: [joint1, joint2, joint3, joint4, joint5, joint6]
home: [0.0, -0.5, -0.9, 0.0, 1.4, 0.0]
tool: xarm_gripper_base_link
tool_offset: [0.0, 0.0, 0.16]
controller: sim_arm_controller/follow_joint_trajectory
gripper:
  kind: parallel_gripper_command
  action: sim_gripper_controller/gripper_cmd
  joint: drive_joint
  open: 0.0
  closed: 0.85
  effort: 0.7
velocity: 1.5
acceleration: 5.0
workspace: {low: [-0.3, -0.7, 0.0], high: [0.8, 0.7, 0.7]}
