<?xml version="1.0"?>
<package format="3">
  <name>tabletop_sim</name>
  <version>0.1.0</version>
  <description>A PyBullet table and arm that stand in for hardware.</description>
  <maintainer email="maintainers@example.org">The grounding maintainers</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>arm_motion</exec_depend>
  <exec_depend>control_msgs</exec_depend>
  <exec_depend>grounding_base</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-pil</exec_depend>
  <exec_depend>python3-scipy</exec_depend>
  <exec_depend>qtc_perception</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>sensor_msgs</exec_depend>
  <exec_depend>tf2_msgs</exec_depend>
  <test_depend>python3-pytest</test_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
