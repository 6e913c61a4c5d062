"""Carries out commands: from the topic `command`, or as the action `perform`."""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, Literal

from geometry_msgs.msg import PoseStamped
from grounding_msgs.action import Perform
from nav_msgs.msg import Path as PathMessage
from rclpy.action import ActionServer, CancelResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from std_msgs.msg import String
from std_srvs.srv import Trigger

from arm_motion.calibration import Calibration
from arm_motion.control.arm_state import ArmState
from arm_motion.planning import Planner
from command_executive.execution import Operator, Proposal
from command_executive.executive import Executive, Outcome
from command_executive.ros_arm import RosArm
from command_executive.sight import Sight
from command_executive.take_link import TakeLink
from coordinator.model import Model
from grounding_base.errors import GroundingError, MotionError
from grounding_base.node import CURRENT, LATCHED, Shell, run
from grounding_base.text import plain
from grounding_base.worker import Worker

# Seconds that a plan waits to be confirmed.
PATIENCE = 60.0


class ExecutiveNode(Shell):
    def __init__(self) -> None:
        super().__init__("executive")
        path = Path(self.setting("model", "verbs.model", "The model file.")).expanduser()
        self._hardware = self.setting(
            "hardware", True, "Move only on confirmation, and only on live poses."
        )
        self._speed = self.setting("speed", 0.2, "The share of the robot's limits to use, up to 1.")
        if not 0 < self._speed <= 1:
            raise GroundingError(f"the parameter speed is {self._speed}; give more than 0, up to 1")
        self._word = self.stop_word()
        file = self.setting(
            "calibration", "", "The calibrate node's file, unless poses are in the base."
        )
        calibration = Calibration.load(Path(file).expanduser()) if file else None
        self._state = ArmState(self)
        self._arm = RosArm(
            self, self._state, Sight(self._state.robot, calibration, live_only=self._hardware)
        )
        self._takes = TakeLink(self, self._arm)
        self._model, self._vocabulary = Model(path), Model(path)  # one for each thread
        self._executive: Executive | None = None
        self._claimed = False  # the recorders have agreed to this command's motions
        self._busy, self._confirmed, self._grammar_of = False, True, 0
        self._goal: Any = None
        self._answers = self.create_publisher(String, "answer", 10)
        self._plans = self.create_publisher(PathMessage, "plan", LATCHED)
        self._grammar = self.create_publisher(String, "grammar", LATCHED)
        self._states = self.create_publisher(String, "~/state", CURRENT)
        self._enter("idle")
        self._worker, group = Worker(self), ReentrantCallbackGroup()
        self.create_subscription(String, "command", self._on_command, 10, callback_group=group)
        self.create_service(Trigger, "~/confirm", self._confirm)
        self.create_service(Trigger, "~/release", self._release, callback_group=group)
        ActionServer(
            self,
            Perform,
            "perform",
            self._on_goal,
            callback_group=group,
            cancel_callback=self._cancel,
        )
        self.every(1.0, self._share_grammar)

    def close(self) -> None:
        self._worker.close()

    async def _on_command(self, message: String) -> None:
        await self._command(message.data, lambda *_: None)

    async def _on_goal(self, handle: Any) -> Any:
        def report(phase: str, progress: float) -> None:
            handle.publish_feedback(Perform.Feedback(phase=phase, progress=float(progress)))

        outcome = Outcome(False, "I was cancelled.")
        if not handle.is_cancel_requested:
            self._goal = self._goal if self._busy else handle
            outcome = await self._command(handle.request.sentence, report)
        ending = handle.succeed if outcome.achieved else handle.abort
        (handle.canceled if handle.is_cancel_requested else ending)()
        return Perform.Result(achieved=outcome.achieved, answer=outcome.answer)

    def _cancel(self, handle: Any) -> Any:
        if handle is self._goal:
            self._arm.halt("I was cancelled")
        return CancelResponse.ACCEPT

    async def _command(self, sentence: str, report: Callable[[str, float], None]) -> Outcome:
        if self._word.is_in(sentence):
            self._arm.halt("I was told to stop")
            return Outcome(False, self._say("Stopping."))
        return await self._alone(partial(self._perform, sentence, report))

    async def _release(self, _: Any, response: Any) -> Any:
        def release() -> Outcome:
            self._takes.claim()
            self._arm.grip(self._state.robot.gripper.open)
            return Outcome(True, "I have let go.")

        response.success, response.message, *_ = await self._alone(release)
        return response

    async def _alone(self, job: Callable[[], Outcome]) -> Outcome:
        """Commands are never queued: by its turn, nobody might expect one any more."""
        if self._busy:
            return Outcome(False, self._say(f"I am busy; wait, or say {self._word.text}."))
        if refusal := self._refusal():
            self._goal = None
            self._enter("idle")  # a client that has assumed "planning" waits for this
            return Outcome(False, refusal)
        self._busy, self._arm.halted = True, None
        self._enter("planning")
        try:
            outcome = await self._worker(job)
        except GroundingError as error:
            outcome = Outcome(False, f"{error}.")
        finally:
            self._busy, self._goal = False, None
            self._takes.release()
        self._say(outcome.answer)
        self._enter("idle")
        return outcome

    def _refusal(self) -> str | None:
        """Said at once if a person is demonstrating. The claim before a motion settles any race."""
        objection = self._takes.objection
        return self._say(f"I will not move: {objection}.") if objection else None

    def _perform(self, sentence: str, report: Callable[[str, float], None]) -> Outcome:
        if self._hardware and any(n.startswith("rosbag2_player") for n in self.get_node_names()):
            raise MotionError("A bag is playing, and I move only on live poses")
        self._executive = self._executive or Executive(
            self._arm, Planner(self._state.robot, self._state.description(), self._speed)
        )
        self._claimed, operator = False, Operator(partial(self._approve, sentence), report)
        return self._executive.perform(sentence, self._model.interpreter(), operator)

    def _approve(self, sentence: str, plan: Proposal) -> None:
        """A confirmation covers the plan that was shown, so each new plan needs its own."""
        shown = PathMessage(poses=[PoseStamped() for _ in plan.path])
        shown.header.frame_id = self._state.robot.base
        for pose, point in zip(shown.poses, plan.path.tolist(), strict=True):
            pose.header = shown.header
            pose.pose.position.x, pose.pose.position.y, pose.pose.position.z = point
        self._plans.publish(shown)
        self._confirmed = not self._hardware
        asking = f" Confirm, or say {self._word.text}." * self._hardware
        news = f"{plan.reason}. My new plan" if plan.reason else f"Understood: {sentence}. That"
        self._say(f"{news} takes {plan.seconds:.0f} s.{asking}")
        if self._hardware:
            self._enter("waiting")
            self._arm.waiter.until(lambda: self._confirmed or self._arm.halted, PATIENCE)
            confirmed, self._confirmed = self._confirmed, True
            if self._arm.halted or not confirmed:
                state = "halted" if self._claimed else "not moved"
                raise MotionError(f"I have {state}: {self._arm.halted or 'nobody confirmed'}")
        if not self._claimed:
            self._takes.claim()
            self._claimed = True
        self._enter("moving")

    def _confirm(self, _: Any, response: Any) -> Any:
        if not self._confirmed and (refusal := self._refusal()):  # the plan goes on waiting
            response.success, response.message = False, refusal
            return response
        response.success, self._confirmed = not self._confirmed, True
        response.message = "Confirmed." if response.success else self._say("No plan is waiting.")
        return response

    def _enter(self, state: Literal["idle", "planning", "waiting", "moving"]) -> None:
        self._states.publish(String(data=state))

    def _say(self, text: str) -> str:
        self.get_logger().info(plain(text))
        self._answers.publish(String(data=text))
        return text

    def _share_grammar(self) -> None:
        path = self._vocabulary.path
        if path.exists() and (changed := path.stat().st_mtime_ns) != self._grammar_of:
            self._grammar_of = changed
            self._grammar.publish(String(data=json.dumps(self._vocabulary.interpreter().grammar())))


def main() -> None:
    run(ExecutiveNode)
