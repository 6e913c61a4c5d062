<!-- A trained fingertip plays with the toy clock: the simulated arm's, or with arm:=false a lone
     one, which can also learn in lock-step. Nothing here is an emergency stop. -->
<launch>
  <arg name="arm" default="true" description="Use an arm's closed gripper as the fingertip"/>
  <arg name="robot" default="panda" description="The robot's YAML file, or a shipped one's name"/>
  <arg name="hardware" default="$(not $(or $(equals $(var robot) panda) $(equals $(var robot) xarm6)))" description="Use a running driver, and move only once clock_arm/start is called; by default, unless the robot is a simulated one"/>
  <arg name="tracker" default="" description="The tracker's YAML file, which must give poses in the arm's base"/>
  <arg name="pivot_x" default="0.48" description="Metres of the clock's pivot ahead of the arm's base"/>
  <arg name="pivot_y" default="0.0" description="Metres of the clock's pivot to the left of the arm's base"/>
  <arg name="side" default="0.5" description="Metres along the square that the fingertip may move in"/>
  <arg name="speed" default="0.15" description="The fingertip's top speed in metres a second"/>
  <arg name="policy" default="" description="The file to act by or to learn; the shipped policy if empty"/>
  <arg name="learn" default="false" description="Learn a new policy, and write it to that file"/>
  <arg name="preset" default="default" description="For learning: default or thesis"/>
  <arg name="seed" default="0" description="For learning, and for the lone fingertip's starts"/>
  <arg name="episodes" default="0" description="End after these; 0 is never, or 100 when learning"/>
  <arg name="lockstep" default="false" description="With arm:=false, run as fast as the agent answers"/>
  <arg name="window" default="$(eval '\'$(env DISPLAY -)\' != \'-\'')" description="Show the table; by default, if there is a display"/>
  <arg name="discovery" default="$(env GROUNDING_DISCOVERY LOCALHOST)"
       description="LOCALHOST, or SUBNET to reach an arm or a tracker on another host"/>

  <set_env name="GROUNDING_DISCOVERY" value="$(var discovery)"/>
  <set_parameter name="side" value="$(var side)"/>
  <set_parameter name="speed" value="$(var speed)"/>
  <set_parameter name="pivot_x" value="$(var pivot_x)"/>
  <set_parameter name="pivot_y" value="$(var pivot_y)"/>
  <let name="lockstep" value="false" if="$(var arm)"/>

  <node pkg="clock_explorer" exec="clock_agent" output="screen" on_exit="shutdown">
    <param name="policy" value="$(var policy)" type="str"/>
    <param name="learn" value="$(var learn)"/>
    <param name="preset" value="$(var preset)"/>
    <param name="seed" value="$(var seed)"/>
    <param name="episodes" value="$(var episodes)"/>
    <param name="lockstep" value="$(var lockstep)"/>
  </node>
  <node pkg="clock_explorer" exec="clock_world" output="screen" on_exit="shutdown" unless="$(var arm)">
    <param name="seed" value="$(var seed)"/>
    <param name="lockstep" value="$(var lockstep)"/>
    <param name="window" value="$(var window)"/>
  </node>
  <group if="$(var arm)">
    <node pkg="clock_explorer" exec="sim" output="screen" on_exit="shutdown" unless="$(var hardware)">
      <param name="robot" value="$(var robot)"/>
      <param name="window" value="$(var window)"/>
    </node>
    <node pkg="qtc_perception" exec="tracker" output="screen">
      <param name="config" value="$(var tracker)" type="str"/>
    </node>
    <node pkg="clock_explorer" exec="clock_scanner" output="screen"/>
    <node pkg="arm_motion" exec="guard" output="screen">
      <param name="robot" value="$(var robot)"/>
    </node>
    <node pkg="clock_explorer" exec="clock_arm" output="screen" on_exit="shutdown">
      <param name="robot" value="$(var robot)"/>
      <param name="hardware" value="$(var hardware)"/>
    </node>
  </group>
</launch>
