<?xml version="1.0"?>
<package format="3">
  <name>sim_tutor</name>
  <version>0.1.0</version>
  <description>Simulated demonstrations of the drag-the-shapes game.</description>
  <maintainer email="maintainers@example.org">The grounding maintainers</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>grounding_base</exec_depend>
  <exec_depend>grounding_msgs</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>qtc_perception</exec_depend>
  <exec_depend>std_msgs</exec_depend>
  <exec_depend>std_srvs</exec_depend>
  <exec_depend>tf2_msgs</exec_depend>
  <test_depend>python3-pytest</test_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
