<!-- Track your objects and record each take as a bag. Drive it with `grounding record`. -->
<launch>
  <arg name="tracker" default="$(find-pkg-share grounding)/launch/tracker.yaml"
       description="The tracker's YAML file: objects, world frame, up axis, scale"/>
  <arg name="bags" default="bags" description="The folder that takes are saved in"/>
  <arg name="params" default="$(find-pkg-share grounding)/launch/params.yaml"
       description="The nodes' parameters"/>
  <arg name="teach" default="false" description="Hand each take to the coordinator too"/>
  <arg name="rviz" default="false" description="Open RViz"/>
  <arg name="frame" default="world" description="RViz's fixed frame: that of the topic objects"/>
  <arg name="use_sim_time" default="false" description="Follow /clock"/>
  <arg name="discovery" default="$(env GROUNDING_DISCOVERY LOCALHOST)"
       description="LOCALHOST, or SUBNET to reach a tracker on another host"/>

  <set_env name="GROUNDING_DISCOVERY" value="$(var discovery)"/>
  <set_env name="ROS_AUTOMATIC_DISCOVERY_RANGE" value="$(var discovery)"/>
  <set_parameter name="use_sim_time" value="$(var use_sim_time)"/>

  <node pkg="qtc_perception" exec="tracker" output="screen" respawn="true" respawn_max_retries="5">
    <param name="config" value="$(var tracker)"/>
  </node>
  <node pkg="qtc_perception" exec="qtc" output="screen" respawn="true" respawn_max_retries="5">
    <param from="$(var params)"/>
  </node>
  <node pkg="track_recording" exec="recorder" output="screen" respawn="true" respawn_max_retries="5">
    <param from="$(var params)"/>
    <param name="config" value="$(var tracker)"/>
    <param name="folder" value="$(var bags)"/>
    <param name="teach" value="$(var teach)"/>
  </node>
  <node pkg="coordinator" exec="markers" output="screen" respawn="true" respawn_max_retries="5">
    <param from="$(var params)"/>
  </node>
  <node pkg="rviz2" exec="rviz2" if="$(var rviz)"
        args="-f $(var frame) -d $(find-pkg-share grounding)/launch/grounding.rviz"/>
</launch>
