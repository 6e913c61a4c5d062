"""The graph's arm: commands go to its executive, and Stop to its guard too."""

import math
import time
from contextlib import suppress
from functools import partial
from typing import Any

from grounding_msgs.action import Perform
from nav_msgs.msg import Path
from rclpy.action import ActionClient
from std_msgs.msg import String
from std_srvs.srv import Trigger

from arm_motion.control.arm_state import ArmState
from grounding_base.errors import GroundingError
from grounding_base.node import CURRENT, Shell
from teaching_page.board import Board, PageError, rounded
from teaching_page.scene.dialogue import Dialogue
from teaching_page.scene.posture import Figure

# Seconds for the executive to answer Stop.
PATIENCE = 10.0
NO_ARM = "no arm is running; start talk.launch.xml or arm.launch.xml"


class GraphArm:
    """Is called on the board's loop. The node's callbacks hand their news over to it."""

    def __init__(self, node: Shell, state: ArmState, board: Board) -> None:
        self._board, self._state, self.dialogue = board, state, Dialogue(board)
        self._perform = ActionClient(node, Perform, "perform")
        self._stop, self._confirm, self._release = (
            node.create_client(Trigger, name)
            for name in ("guard/stop", "executive/confirm", "executive/release")
        )
        self._sent: Any = None
        self._deadline = math.inf
        self._figure: Figure | None = None
        self.frame = ""  # of the objects; the arm is drawn only if that is its base
        say = partial(self.dialogue.say, "robot")
        node.create_subscription(String, "answer", lambda m: board.soon(say, m.data), 10)
        node.create_subscription(
            String, "executive/state", lambda m: board.soon(self._enter, m.data), CURRENT
        )
        node.create_subscription(Path, "plan", self._on_plan, 10)
        node.every(1 / 30, self._draw)
        node.every(1.0, lambda: board.soon(self._check))

    def command(self, sentence: str) -> None:
        if not self._perform.server_is_ready():
            raise PageError(NO_ARM)
        if self.dialogue.busy:
            raise PageError("the arm is busy; wait, or press Stop")
        self._deadline = math.inf
        self.dialogue.doing("planning")
        self._sent = self._perform.send_goal_async(
            Perform.Goal(sentence=sentence),
            feedback_callback=lambda message: self._board.soon(self._progress, message.feedback),
        )

    def stop(self) -> None:
        sent, guarded = self._sent, self._stop.service_is_ready()
        self._sent, self._deadline = None, time.monotonic() + PATIENCE
        if guarded:
            self._call(self._stop)
        if sent is not None:  # the goal may reach the executive after the guard has halted it
            sent.add_done_callback(lambda _: sent.result().cancel_goal_async())
        if not guarded and self._perform.server_is_ready():
            raise PageError("the guard does not answer; use the arm's emergency stop")

    def confirm(self) -> None:
        self._call(self._confirm)

    def release(self) -> None:
        self._call(self._release)

    def close(self) -> None:
        """A command must not go on once its Stop button is gone."""
        if self._sent is not None:
            with suppress(PageError):
                self.stop()

    def _call(self, client: Any) -> None:
        if not client.service_is_ready():
            raise PageError(NO_ARM)
        client.remove_pending_request(client.call_async(Trigger.Request()))

    def _enter(self, state: str) -> None:
        """The executive's, whoever gave it the command."""
        if state == "idle":
            self._sent = None
            self.dialogue.end()
        else:
            self._deadline = math.inf
            self.dialogue.doing(state)

    def _progress(self, feedback: Any) -> None:
        if self.dialogue.busy:
            self.dialogue.doing(feedback.phase, feedback.progress)

    def _check(self) -> None:
        silent = time.monotonic() > self._deadline or not self._perform.server_is_ready()
        if self.dialogue.busy and silent:
            self.dialogue.say("robot", "The executive does not answer; see its log.")
            self._enter("idle")

    def _on_plan(self, plan: Any) -> None:
        if plan.header.frame_id == self.frame:
            points = [(p.x, p.y, p.z) for p in (stamped.pose.position for stamped in plan.poses)]
            self._board.soon(self.dialogue.plan, rounded(points))

    def _draw(self) -> None:
        state, posture = self._state, None
        if self.frame == state.robot.base:
            with suppress(GroundingError):  # no arm, or another than the parameter `robot` says
                joints, gripper = state.joints(), state.robot.gripper
                self._figure = self._figure or Figure(state.robot, state.description())
                fingers = state.positions.get(gripper.joint, gripper.open)
                posture = self._figure.posture(joints, fingers)
        self._board.soon(lambda: self._board.post(posture=posture))
