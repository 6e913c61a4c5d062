<!-- Learn verbs from your own tracker, and describe what it sees. Also takes every argument of
     record.launch.xml. Drive it with `grounding record`. -->
<launch>
  <arg name="model" default="verbs.model" description="The model file; created by the first lesson"/>
  <arg name="speech" default="false" description="Listen to the microphone"/>
  <arg name="stop_word" default="stop" description="The word that halts an arm"/>

  <include file="$(find-pkg-share grounding)/launch/record.launch.xml">
    <arg name="teach" value="true"/>
  </include>

  <node pkg="action_hmm" exec="action_hmm" output="screen" respawn="true" respawn_delay="1.0"/>
  <node pkg="language_net" exec="language_net" output="screen" respawn="true" respawn_delay="1.0"/>
  <node pkg="coordinator" exec="coordinator" output="screen" respawn="true" respawn_delay="3.0">
    <param from="$(var params)"/>
    <param name="model" value="$(var model)"/>
  </node>
  <node pkg="coordinator" exec="describer" output="screen" respawn="true" respawn_max_retries="5">
    <param name="model" value="$(var model)"/>
    <param name="config" value="$(var tracker)"/>
  </node>
  <node pkg="speech_input" exec="speech" output="screen" if="$(var speech)">
    <param from="$(var params)"/>
    <param name="stop_word" value="$(var stop_word)"/>
  </node>
</launch>
