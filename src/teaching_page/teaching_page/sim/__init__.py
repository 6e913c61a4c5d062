"""The page's own table and its simulated arm. Nothing here needs ROS."""
