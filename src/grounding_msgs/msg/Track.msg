# One object's path.
string id

# Seconds, increasing.
float64[] times

# Metres: x, y and, in 3D, z for each time in turn.
float64[] coordinates

# Quaternions: x, y, z and w for each time in turn. Empty if the tracker gives no orientation.
float64[] orientations

# box, cylinder, cup or tray. Empty if unknown, which with a size or labels means a box.
string shape

# Metres along the object's own x, y and z. Empty if unknown.
float64[] size

# A detector's opaque ids.
string[] labels

# agent, bystander or empty. The other roles are in the demonstration's utterance.
string role
