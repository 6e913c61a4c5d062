<!-- Talk to the simulated arm. The simulated tutor first teaches nine verbs and has it pour.
     Also takes every argument of arm.launch.xml. Drive it with `grounding talk`. -->
<launch>
  <arg name="robot" default="panda" description="The robot's YAML file, or panda or xarm6"/>
  <arg name="window" default="$(eval '\'$(env DISPLAY -)\' != \'-\'')" description="Show the table; by default, if there is a display"/>
  <arg name="tutor" default="true" description="Have the simulated tutor teach first"/>
  <arg name="stay" default="true" description="Keep running once the tutor has finished"/>
  <arg name="model" default="/tmp/$(anon grounding_talk)/verbs.model" description="The model file"/>
  <arg name="tracker" default="$(find-pkg-share grounding)/launch/talk_tracker.yaml" description="The tracker's YAML file"/>
  <arg name="frame" default="panda_link0" description="RViz's fixed frame: the robot's base"/>

  <include file="$(find-pkg-share grounding)/launch/arm.launch.xml">
    <arg name="robot" value="$(var robot)"/>
    <arg name="hardware" value="false"/>
    <arg name="speed" value="1.0"/>
  </include>

  <node pkg="tabletop_sim" exec="sim" output="screen" on_exit="shutdown">
    <param from="$(find-pkg-share grounding)/launch/talk.yaml"/>
    <param name="robot" value="$(var robot)"/>
    <param name="window" value="$(var window)"/>
  </node>
  <group if="$(var tutor)">
    <node pkg="sim_tutor" exec="table_tutor" output="screen" if="$(var stay)"/>
    <node pkg="sim_tutor" exec="table_tutor" output="screen" unless="$(var stay)" on_exit="shutdown"/>
  </group>
</launch>
