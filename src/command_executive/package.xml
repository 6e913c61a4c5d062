<?xml version="1.0"?>
<package format="3">
  <name>command_executive</name>
  <version>0.1.0</version>
  <description>From a sentence to a plan, a motion and a check of the result.</description>
  <maintainer email="maintainers@example.org">The grounding maintainers</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>action_hmm</exec_depend>
  <exec_depend>action_msgs</exec_depend>
  <exec_depend>arm_motion</exec_depend>
  <exec_depend>control_msgs</exec_depend>
  <exec_depend>coordinator</exec_depend>
  <exec_depend>geometry_msgs</exec_depend>
  <exec_depend>grounding_base</exec_depend>
  <exec_depend>grounding_msgs</exec_depend>
  <exec_depend>nav_msgs</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-pil</exec_depend>
  <exec_depend>qtc_perception</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>std_msgs</exec_depend>
  <exec_depend>std_srvs</exec_depend>
  <exec_depend>tabletop_sim</exec_depend>
  <test_depend>python3-pytest</test_depend>
  <test_depend>sim_tutor</test_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
