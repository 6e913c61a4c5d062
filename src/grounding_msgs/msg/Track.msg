# One object's path.
string id

# Seconds, increasing.
float64[] times

# Metres: x, y and, in 3D, z for each time in turn.
float64[] coordinates

# Quaternions: x, y, z and w for each time in turn. Empty if the tracker gives no orientation.
float64[] orientations
