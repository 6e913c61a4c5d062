"""The teaching core: from poses to takes, and from a take and its sentence to a lesson.

The recorder and the page both run on it. It imports no ROS.
"""
