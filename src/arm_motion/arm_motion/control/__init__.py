"""The ROS side of an arm: its state, its controllers, and the watch that the guard keeps."""
