<?xml version="1.0"?>
<package format="3">
  <name>teaching_page</name>
  <version>0.1.0</version>
  <description>A web page to teach verbs by dragging, watch guesses and command the arm.</description>
  <maintainer email="maintainers@example.org">The grounding maintainers</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>action_hmm</exec_depend>
  <exec_depend>arm_motion</exec_depend>
  <exec_depend>command_executive</exec_depend>
  <exec_depend>coordinator</exec_depend>
  <exec_depend>grounding_base</exec_depend>
  <exec_depend>grounding_msgs</exec_depend>
  <exec_depend>nav_msgs</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>qtc_perception</exec_depend>
  <exec_depend>rcl_interfaces</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>speech_input</exec_depend>
  <exec_depend>std_msgs</exec_depend>
  <exec_depend>std_srvs</exec_depend>
  <exec_depend>tabletop_sim</exec_depend>
  <exec_depend>track_recording</exec_depend>
  <test_depend>python3-pytest</test_depend>
  <test_depend>sim_tutor</test_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
