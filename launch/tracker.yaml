# How to read your tracker. Copy this file, edit it, and launch with tracker:=FILE.
# The bag commands take the same file as --tracker FILE. These are the defaults.

objects: ["*"]  # such as [mug, "tag_*"]; list them if a robot's links are on /tf too
# To say more of them, give each its settings. All are optional, and sizes are metres:
#   objects:
#     mug: {shape: cup, size: [0.08, 0.08, 0.1], labels: [41]}  # or box, cylinder, tray
#     "tag_*": {size: [0.04, 0.04, 0.04]}
#     hand: {role: agent}                                       # or bystander
#     "*": {}                                                   # every other frame

world: ""       # the frame that poses are given in; the root of the tf tree if empty
up: z           # which of its axes points up: z, y, x, -z, -y or -x
scale: 1.0      # metres in one unit of the tracker: 0.001 for millimetres
planar: false   # true ignores heights, to suit a model that was taught in 2D

# Transforms that nothing publishes, in metres and radians. For example:
#   static: [{parent: table, child: camera, xyz: [0.5, 0, 0.8], rpy: [3.1416, 0, 0]}]
static: []

jump: 0.015  # metres off its course that make a single sample suspect
stale: 1.0   # seconds unseen that make an object stale
still: 0.01  # metres within which an object counts as resting
rest: 1.0    # seconds of rest that end an action

sentence_topic: sentence  # in bags
