"""From an object's motion to a grasp and checked joint trajectories."""

from arm_motion.planning.planner import Planner

__all__ = ["Planner"]
