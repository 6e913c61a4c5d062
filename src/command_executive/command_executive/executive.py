"""From a sentence to a plan, a motion and an honest report. The same for any arm."""

import math
import re
from collections.abc import Callable
from typing import NamedTuple, Protocol

import numpy as np

from action_hmm.imitation import Imitation, imitations
from arm_motion.planning import Plan, Planner, Task
from arm_motion.robot import Gripper
from arm_motion.scene import Scene
from arm_motion.timing import Trajectory
from coordinator.describing import Interpreter, Meaning
from grounding_base.errors import MotionError
from qtc_perception.tracks import Floats

# Metres that an object may be off: across the table, and in height.
ACROSS, HEIGHT = 0.025, 0.015
UNMOVED = 0.008
# Fingers within this share of their travel from an end have reached it.
AT_END = 0.12
# The planner keeps things upright and follows a mean path, so it cannot produce these traits.
UNPERFORMED = {
    "how far it is tipped": "tipping",
    "how far it is turned": "turning",
    "whether it repeats": "repeated strokes",
}
# Metres above its resting place at which a thing is meant to stay in the air.
ALOFT = 0.06


class Arm(Protocol):
    """Each call waits until it is done, and raises a `MotionError` if the arm is halted."""

    def joints(self) -> Floats: ...
    def fingers(self) -> float: ...
    def scene(self) -> Scene:
        """The objects that are in sight now."""

    def follow(self, trajectory: Trajectory, progress: Callable[[float], None]) -> None: ...
    def grip(self, position: float) -> None: ...


class Outcome(NamedTuple):
    achieved: bool
    answer: str
    moved: bool = False


class Intent(NamedTuple):
    """A checked plan, and what it rests on."""

    task: Task
    imitation: Imitation
    plan: Plan
    scene: Scene


def holds(gripper: Gripper, fingers: float) -> bool:
    """Whether something keeps the fingers from both ends of their travel."""
    return AT_END < (fingers - gripper.closed) / (gripper.open - gripper.closed) < 1 - AT_END


class Executive:
    def __init__(self, arm: Arm, planner: Planner) -> None:
        self._arm, self._planner, self._gripper = arm, planner, planner.robot.gripper

    def perform(
        self,
        sentence: str,
        known: Interpreter,
        approve: Callable[[Intent], None] = lambda _: None,
        report: Callable[[str, float], None] = lambda _, __: None,
    ) -> Outcome:
        """`approve` may refuse the plan by raising. `report` hears each phase and its progress."""
        moved, names = False, set[str]()
        try:
            meaning = known.understand(sentence)
            names = {name for name in (meaning.trajector, meaning.landmark) if name}
            _check_understood(meaning)
            names |= (scene := self._arm.scene()).keys()
            approve(intent := self._intend(meaning, known, scene))
            moved = True
            self._carry_out(intent, report)
            self._judge(intent, self._arm.scene())
        except MotionError as error:
            answer = _in_words(f"{error}.", names, known)
            return Outcome(False, answer[0].upper() + answer[1:], moved)
        return Outcome(True, f"Done: {sentence}", moved)

    def _intend(self, meaning: Meaning, known: Interpreter, scene: Scene) -> Intent:
        thing, partner, action = meaning.trajector or "", meaning.landmark, meaning.action or ""
        if partner is None and not known.language.pattern(action).alone:
            raise MotionError("I cannot tell which other object this is done to")
        named = thing, partner, meaning.second_landmark
        if unseen := [name for name in named if name and name not in scene]:
            raise MotionError(f"I cannot see {' or '.join(unseen)}")
        verb, box = known.verb(action), self._planner.robot.workspace
        if verb.size > math.dist(box.low, box.high):
            raise MotionError(f'"{action}" spans {verb.size:.2g} m, which is too large for me')
        if needs := [what for trait, what in UNPERFORMED.items() if abs(verb.usual(trait)) > 0.5]:
            raise MotionError(f'"{action}" needs {" and ".join(needs)}, which I cannot do')
        if holds(self._gripper, self._arm.fingers()):
            raise MotionError("I still hold something; take it, or call release")
        joints, faults = self._arm.joints(), []
        start, origin = scene[thing].centre, scene[partner].centre if partner else None
        if (
            origin is not None and meaning.second_landmark
        ):  # then neither is touched, and both are obstacles
            middle = (origin + scene[meaning.second_landmark].centre) / 2
            origin, partner = np.append(middle[:2], start[2]), None
        for mode in imitations(verb, start, origin):
            task = Task(thing, mode.path, partner, mode.near, mode.shift)
            try:
                plan = self._planner.plan(task, scene, joints)
                if mode.path[-1, 2] - plan.path[-1, 2] > ALOFT + scene[thing].size[2]:
                    raise MotionError(f'"{action}" ends in the air, and I only put things down')
                return Intent(task, mode, plan, scene)
            except MotionError as fault:
                faults.append(fault)
        raise faults[0]

    def _carry_out(self, intent: Intent, report: Callable[[str, float], None]) -> None:
        arm, plan, thing, done = self._arm, intent.plan, intent.task.thing, 0.0

        def follow(phase: str, part: Trajectory) -> None:
            nonlocal done
            arm.follow(
                part, lambda seconds: report(phase, min((done + seconds) / plan.duration, 1))
            )
            done += part.times[-1]

        arm.grip(self._gripper.open)
        follow("approaching", plan.approach)
        report("grasping", done / plan.duration)
        arm.grip(self._gripper.closed)
        if not holds(self._gripper, arm.fingers()):
            arm.grip(self._gripper.open)
            times, positions, velocities = plan.approach
            follow("drawing back", Trajectory(times, positions[::-1], -velocities[::-1]))
            raise MotionError(f"I failed to grasp {thing}")
        follow("carrying", plan.carry)
        kept = holds(self._gripper, arm.fingers())
        report("releasing", done / plan.duration)
        arm.grip(self._gripper.open)
        follow("drawing back", plan.retreat)
        if not kept:
            raise MotionError(f"I dropped {thing}")

    def _judge(self, intent: Intent, after: Scene) -> None:
        """Compare what is seen after drawing back with what the verb called for."""
        thing, partner = intent.task.thing, intent.task.partner
        if unseen := [name for name in (thing, partner) if name and name not in after]:
            raise MotionError(f"I have moved, but cannot see {' or '.join(unseen)} to check it")
        miss = after[thing].centre - intent.plan.path[-1]
        if math.hypot(*miss[:2]) > ACROSS or abs(miss[2]) > HEIGHT:
            raise MotionError(f"{thing} ended {100 * np.linalg.norm(miss):.0f} cm from its goal")
        for name in sorted(after.keys() & intent.scene.keys() - {thing}):
            shift = math.dist(after[name].centre, intent.scene[name].centre)
            wanted = intent.imitation.shift if name == partner else 0.0
            if abs(shift - wanted) > ACROSS + wanted / 3:
                raise MotionError(f"{name} moved {100 * shift:.0f} cm, not {100 * wanted:.0f} cm")


def check_unchanged(intent: Intent, scene: Scene) -> None:
    """A plan that has waited holds only if nothing has moved, come or gone."""
    for name in sorted(scene.keys() | intent.scene.keys()):
        before, now = intent.scene.get(name), scene.get(name)
        if not (before and now) or math.dist(before.centre, now.centre) > UNMOVED:
            raise MotionError(f"I have not moved: {name} is not where it was when I planned")


def _check_understood(meaning: Meaning) -> None:
    if meaning.unknown:
        raise MotionError(f"I do not know the word {' or '.join(map(repr, meaning.unknown))}")
    if meaning.action is None or meaning.trajector is None:
        raise MotionError("I know these words, but not this sentence")


def _in_words(answer: str, ids: set[str], known: Interpreter) -> str:
    """With each object's name in place of its id."""
    if not ids:
        return answer
    pattern = "|".join(map(re.escape, sorted(ids, key=len, reverse=True)))
    return re.sub(
        rf"(?<![\w.'])({pattern})(?![\w']|\.\d| cm)",
        lambda m: known.language.speaker.name(m[0]),
        answer,
    )
