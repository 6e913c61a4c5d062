"""Goals for an arm's controller, and for the three actions that grippers take."""

from collections.abc import Sequence
from typing import Any

from control_msgs.action import FollowJointTrajectory, GripperCommand, ParallelGripperCommand
from trajectory_msgs.msg import JointTrajectoryPoint

from arm_motion.robot import Gripper
from arm_motion.timing import Trajectory
from grounding_base.conversions import doubles, duration_message

ACTIONS = {
    "gripper_command": GripperCommand,
    "parallel_gripper_command": ParallelGripperCommand,
    "trajectory": FollowJointTrajectory,
}
SECONDS = 1.0


def trajectory_goal(joints: Sequence[str], trajectory: Trajectory) -> Any:
    goal = FollowJointTrajectory.Goal()  # its stamp stays 0, which means now
    goal.trajectory.joint_names = joints
    goal.trajectory.points = [
        JointTrajectoryPoint(
            positions=doubles(at), velocities=doubles(speed), time_from_start=duration_message(t)
        )
        for t, at, speed in zip(*trajectory, strict=True)
    ]
    return goal


def gripper_goal(gripper: Gripper, position: float) -> Any:
    goal = ACTIONS[gripper.kind].Goal()
    if gripper.kind == "gripper_command":
        goal.command.position, goal.command.max_effort = position, gripper.effort
    elif gripper.kind == "parallel_gripper_command":
        goal.command.name = [gripper.joint]
        goal.command.position, goal.command.effort = [position], [gripper.effort]
    else:
        point = JointTrajectoryPoint(
            positions=[position], time_from_start=duration_message(SECONDS)
        )
        goal.trajectory.joint_names, goal.trajectory.points = [gripper.joint], [point]
    return goal


def goal_position(gripper: Gripper, goal: Any) -> float | None:
    """Where a goal asks the fingers to go; None if a controller would reject it."""
    if gripper.kind == "gripper_command":
        return float(goal.command.position)
    if gripper.kind == "parallel_gripper_command":
        return float(goal.command.position[0]) if len(goal.command.position) == 1 else None
    points, names = goal.trajectory.points, goal.trajectory.joint_names
    fits = names == [gripper.joint] and points and len(points[-1].positions) == 1
    return float(points[-1].positions[0]) if fits else None


def gripper_result(gripper: Gripper, position: float, *, stalled: bool) -> Any:
    result = ACTIONS[gripper.kind].Result()
    if gripper.kind == "gripper_command":
        result.position = position
    elif gripper.kind == "parallel_gripper_command":
        result.state.name, result.state.position = [gripper.joint], [position]
    if gripper.kind != "trajectory":
        result.stalled, result.reached_goal = stalled, not stalled
    return result
