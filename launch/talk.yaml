# The simulated table of talk.launch.xml. The tracker's side of it is in talk_tracker.yaml.
/**/sim:
  ros__parameters:
    objects: >-
      block1 0.4 -0.18 red; block2 0.62 0.2 green; block3 0.5 0 blue; block4 0.3 0.25 yellow;
      obj2 0.36 -0.4 teal cup 0.065 0.065 0.13; obj3 0.62 -0.28 orange cup 0.18 0.18 0.075
