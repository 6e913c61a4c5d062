# The simulated Franka Panda. Metres and radians, in the frame of the base link.

# A file beside this one or in PyBullet's data, or a topic such as /robot_description.
urdf: franka_panda/panda.urdf
base: panda_link0
joints: [panda_joint1, panda_joint2, panda_joint3, panda_joint4, panda_joint5, panda_joint6, panda_joint7]
# Where it draws back to: the tool points down, and hides no object from the tracker.
home: [0.0, -0.5, 0.0, -2.3, 0.0, 1.8, 0.785]

# The point between the fingertips. Its z points out of the gripper, and the fingers close along y.
tool: panda_hand
tool_offset: [0.0, 0.0, 0.105]
tool_rpy: [0.0, 0.0, 0.0]

controller: sim_arm_controller/follow_joint_trajectory
gripper:
  kind: gripper_command  # or parallel_gripper_command, or trajectory
  action: sim_gripper_controller/gripper_cmd
  joint: panda_finger_joint1
  open: 0.04  # the widest; each grasp opens only as far as it needs
  closed: 0.0
  effort: 20.0

velocity: 1.5  # of each joint, or less if the URDF says so
acceleration: 5.0
tool_speed: 0.25
tracking_error: 0.15  # the arm halts past this, in any joint

table: 0.0  # the height of its top
workspace: {low: [-0.3, -0.8, 0.0], high: [0.85, 0.8, 0.8]}  # for the tool
obstacles: []  # boxes, written as the workspace is

# Each object's size, and its marker's offset from its centre. "*" stands for all others, unless
# a recording declares their sizes. An entry may also give a shape (box, cylinder, cup or tray),
# whose axis and opening are its own z, or a mesh: an OBJ or STL file, which is scaled to the size.
#   mug: {shape: cup, size: [0.08, 0.08, 0.1]}
objects:
  "*": {size: [0.04, 0.04, 0.04], marker: [0.0, 0.0, 0.0]}
