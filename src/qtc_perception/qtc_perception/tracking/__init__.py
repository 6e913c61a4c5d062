"""From a tracker's readings to clean poses in one world frame."""
