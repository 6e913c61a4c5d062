# The tracker's file for the simulated table of talk.launch.xml: a glass, a bowl, and 4 cm blocks.
objects:
  obj2: {shape: cup, size: [0.065, 0.065, 0.13]}
  obj3: {shape: cup, size: [0.18, 0.18, 0.075]}
  "*": {}
