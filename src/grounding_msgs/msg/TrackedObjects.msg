# The objects that were seen at one moment, in the world frame: metres, with z up.
std_msgs/Header header

# Changes when time jumps back or the world frame changes. Forget earlier poses then.
uint32 timeline

# 3, or 2 if heights are to be ignored.
uint8 dimension

# The tracker's id of each object, and its pose.
string[] ids
geometry_msgs/Pose[] poses

# Objects that were seen before, but not of late.
string[] stale

# What is declared of each object, in the order of ids. These are flat arrays because nested
# messages are slow in Python. Each may be empty as a whole.
# A shape is box, cylinder, cup or tray, or empty if the object's body is unknown.
string[] shapes
# Metres along the object's own x, y and z for each object in turn; NaN if unknown.
float64[] sizes
# A detector's opaque ids, separated by spaces.
string[] labels
# A role is agent, bystander or empty.
string[] roles
