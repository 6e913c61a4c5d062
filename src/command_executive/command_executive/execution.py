"""Moves one object in a closed loop: plan, move, and stop to plan again when the scene changes."""

import math
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from arm_motion.planning import Planner
from arm_motion.plans import Grasp, Leg, Plan
from arm_motion.timing import Trajectory
from command_executive.arm import AT_END, Arm, backward, opening, rest_of
from command_executive.sight import GLANCE, WINDOW, difference
from command_executive.watch import GIVE, LINGERING, SLIPPED, TWISTED, Change, Watch
from grounding_base.errors import MotionError
from qtc_perception.motions import Motion
from qtc_perception.solids import Scene
from qtc_perception.tracks import Floats

# The most candidate motions for one plan, plans for one task, and grasps that may fail.
CANDIDATES, PLANS, ATTEMPTS = 24, 20, 3
# Seconds to wait for a hand to leave, or for the tracker to come back.
PATIENCE = 30.0
# The share of their travel by which closed fingers may creep before the grasp is in doubt.
CREEP = 0.04
# Poses of a motion before a contact, from which on its effect may be seen.
LEAD = 3
# Metres by which a plan must miss an object that has moved since it was made.
BERTH = 0.008


class Task(NamedTuple):
    """`motions` gives candidates, best first, for a scene and the progress already made."""

    thing: str
    landmarks: tuple[str, ...]
    motions: Callable[[Scene, float], Iterator[Motion]]


class Proposal(NamedTuple):
    path: Floats  # (n, 3) of the object or, where none is moved, of the tool
    seconds: float
    reason: str | None  # why there is a new plan; None for the first of a command


class Operator(NamedTuple):
    """`approve` sees each plan before it starts, and may refuse it by raising a `MotionError`.

    `report` hears each phase, and the share of the plan that is done.
    """

    approve: Callable[[Proposal], None] = lambda _: None
    report: Callable[[str, float], None] = lambda _, __: None


class OutdatedError(Exception):
    """The plan no longer holds. `cause` is the object that must come to rest first."""

    def __init__(self, reason: str, cause: str) -> None:
        super().__init__(reason)
        self.cause = cause


class LostError(OutdatedError):
    """The object is not in the gripper."""


class _PauseError(Exception):
    """The arm stops, and may then go on with the same trajectory."""


def _empty_leg(grasp: Grasp, trajectory: Trajectory) -> Leg:
    """The arm goes along the trajectory, and carries nothing."""
    staying = Trajectory(*(part[-1:] for part in trajectory))._replace(times=np.zeros(1))
    return Leg(grasp, trajectory, staying, np.zeros(1), None)


class Execution:
    """Of one command. Its calls raise a `MotionError` that says why it cannot go on."""

    def __init__(self, arm: Arm, planner: Planner, watch: Watch, operator: Operator) -> None:
        self._arm, self._planner, self._watch, self._operator = arm, planner, watch, operator
        self._gripper = planner.robot.gripper
        self.moved = False
        self.knocked: dict[str, float] = {}  # metres by which the arm has moved an object unasked
        self._plan: Plan
        self._task: Task
        self._watched: set[str] = set()  # that the rest of the plan depends on
        self._riders: set[str] = set()  # that are expected to move with the object
        self._seconds = self._place = 0.0  # reached, in the plan and among its motion's poses
        self._given = 0.0  # metres that the first landmark has given way

    def run(self, task: Task, reason: str | None = None) -> Motion:
        """Gives the last motion that was carried."""
        self._task, watch, progress, losses = task, self._watch, 0.0, 0
        for _ in range(PLANS):
            plan = self._planned(progress, reason)
            self._adopt(plan, plan.motion.positions, reason)
            try:
                self._carry_out(plan)
                return plan.motion
            except OutdatedError as outdated:
                reason, cause, lost = str(outdated), outdated.cause, isinstance(outdated, LostError)
            self._report("looking")
            if self._place >= len(plan.motion.progress) - 1 and not (watch.grasp or lost):
                self.draw_back(reason)  # it is done, and only the way home was blocked
                return plan.motion
            if self._place:
                done = plan.motion.progress
                progress = float(np.interp(self._place, np.arange(len(done)), done))
            watch.look({task.thing, *task.landmarks, cause})
            losses += lost
            if lost and (losses == ATTEMPTS or not self._arm.sight.sees(task.thing)):
                self.draw_back(reason)
                if losses == ATTEMPTS:
                    raise MotionError(f"{reason}, and have given up after {ATTEMPTS} tries")
                if not self._arm.sight.sees(task.thing):
                    raise MotionError(f"{reason}, and cannot see it")
        raise MotionError(f"I have given up after {PLANS} plans: {reason}")

    def draw_back(self, reason: str) -> None:
        """Goes home with an empty gripper, and looks."""
        watch, last = self._watch, self._plan
        for _ in range(PLANS):
            scene = watch.look()
            grasp = last.legs[-1].grasp._replace(opening=self._arm.fingers())
            try:
                home = self._planner.home(scene, self._arm.joints(), grasp.opening)
            except MotionError as fault:
                raise MotionError(f"{reason}, and I cannot draw back: {fault}") from fault
            tool = [self._planner.kinematics.forward(joints)[0] for joints in home.positions]
            plan = Plan((_empty_leg(grasp, home),), last.motion)
            self._adopt(plan, np.array(tool), reason)
            self._watched = set()
            try:
                self._follow("drawing back", home)
                watch.look()
                return
            except OutdatedError as outdated:
                reason = str(outdated)
        raise MotionError(f"I have given up after {PLANS} plans: {reason}")

    def feel(self, grasp: Grasp) -> Grasp | None:
        """The grasp as it is now that the arm is at rest, or None if the object is not in it."""
        sight, fingers, joints = self._arm.sight, self._arm.fingers(), self._arm.joints()
        if not sight.sees(grasp.thing):
            return grasp if grasp.holds(fingers) else None
        seen = sight.solid(grasp.thing)
        tool = self._planner.kinematics.forward(joints)[0]
        if not self._full(grasp) or math.dist(seen.position, tool) > seen.radius + SLIPPED:
            return None
        metres, angle = difference(seen, self._planner.carried(grasp, joints, seen))
        if metres > SLIPPED / 2 or angle > TWISTED / 2:
            grasp = self._planner.observed(grasp, joints, seen)
        return grasp if grasp.holds(fingers) else grasp._replace(fingers=fingers)

    def _full(self, grasp: Grasp) -> bool:
        """Whether the closed fingers hold anything at all."""
        fingers = self._arm.fingers()
        return grasp.holds(fingers) or opening(self._gripper, fingers) > AT_END

    def _planned(self, progress: float, reason: str | None) -> Plan:
        scene, faults = dict(self._watch.scene), list[MotionError]()
        joints = self._arm.joints()
        try:
            for motion in islice(self._task.motions(scene, progress), CANDIDATES):
                try:
                    return self._planner.plan(motion, scene, joints, self._watch.grasp)
                except MotionError as fault:
                    faults.append(fault)
        except MotionError as fault:
            faults.append(fault)
        # A cause that names another object says what to change.
        others = scene.keys() - {self._task.thing}
        named = (fault for fault in faults if others & set(str(fault).split()))
        cause = str(
            next(named, faults[0] if faults else f"I find no way to move {self._task.thing}")
        )
        for name in sorted(others & set(cause.split())):
            if not self._arm.sight.sees(name):
                cause += f", if {name} is still where I last saw it"
        raise MotionError(f"{reason}, and now I cannot go on: {cause}" if self.moved else cause)

    def _adopt(self, plan: Plan, path: Floats, reason: str | None) -> None:
        self._plan, self._seconds, self._place, self._given = plan, 0.0, 0.0, 0.0
        self._operator.approve(Proposal(path, plan.duration, reason))

    def _carry_out(self, plan: Plan) -> None:
        watch, (thing, landmarks, _) = self._watch, self._task
        movers = [thing, *landmarks[: bool(plan.motion.pushed.any())]]
        self._riders = {
            name
            for name, solid in watch.scene.items()
            if name != thing and any(solid.lies_on(watch.scene[mover]) for mover in movers)
        }
        for leg in plan.legs:
            self._watched = set(landmarks)
            if leg.approach is not None:
                if leg is plan.legs[0]:
                    self._watched.add(thing)
                else:
                    self._check_set_down(leg)
                self._grip("approaching", leg.grasp.opening)
                self._follow("approaching", leg.approach)
                self._take(leg.grasp)
            self._follow("carrying", leg.carry, leg)
            self._watched = set()
            if leg.retreat is not None:
                self._grip("releasing", leg.grasp.opening)
                self._follow("drawing back", leg.retreat)

    def _check_set_down(self, leg: Leg) -> None:
        """Before it is grasped anew, the object must lie as was planned."""
        thing, watch = self._task.thing, self._watch
        assert leg.approach is not None
        if self._arm.sight.sees(thing):
            watch.await_rest([thing])
            seen = watch.scene[thing] = self._arm.sight.solid(thing)
            planned = self._planner.carried(leg.grasp, leg.approach.positions[-1], seen)
            metres, angle = difference(seen, planned)
            if metres > SLIPPED / 2 or angle > TWISTED / 2:
                raise OutdatedError(f"{thing} does not lie as I planned", thing)
            self._watched.add(thing)

    def _take(self, grasp: Grasp) -> None:
        watch, thing = self._watch, grasp.thing
        self._grip("grasping", self._gripper.closed)
        self._watched.discard(thing)
        sight = self._arm.sight
        astray = difference(sight.solid(thing, GLANCE), watch.scene[thing])[0] > SLIPPED
        if astray or not grasp.holds(self._arm.fingers()):
            watch.await_rest([thing])
            if (felt := self.feel(grasp)) is None:
                if self._full(grasp):
                    watch.swapped(thing)
                self._arm.grip(grasp.opening, watch.sample)
                raise LostError(f"I failed to grasp {thing}", thing)
            grasp = felt
        watch.grasp = grasp
        watch.ours.add(thing)

    def _grip(self, phase: str, position: float) -> None:
        while True:
            try:
                self._watch.sample()
                self._check()
                break
            except _PauseError:
                self._pause()
        self._report(phase)
        self.moved, self._watch.grasp = True, None
        self._arm.grip(position, self._watch.sample)

    def _follow(self, phase: str, whole: Trajectory, leg: Leg | None = None) -> None:
        """`leg` is given if this is its carry."""
        arm, start, reached = self._arm, self._seconds, 0.0
        part, times, closed = whole, whole.times, arm.fingers()
        travel = abs(self._gripper.open - self._gripper.closed)

        def doubtful() -> bool:
            crept = abs(arm.fingers() - closed) > CREEP * travel
            return leg is not None and (crept or self._watch.slipped())

        def watch(seconds: float, moving: bool = True) -> None:
            nonlocal reached
            reached = float(np.interp(seconds, part.times, times))
            self._seconds = start + reached
            if leg is not None:
                self._place = float(np.interp(reached, whole.times, leg.places))
            self._report(phase)
            self._watch.sample(self._plan if moving else None, self._seconds)
            if doubtful():
                raise _PauseError
            self._check()

        while True:
            try:
                watch(0.0, moving=False)
                self.moved = True
                arm.follow(part, watch)
                watch(float(part.times[-1]))
                return
            except _PauseError:
                if leg is not None and doubtful():
                    self._examine(leg, reached)
                    closed = arm.fingers()
                self._pause()
                part, times = rest_of(whole, reached, arm.joints(), self._planner.robot)

    def _examine(self, leg: Leg, reached: float) -> None:
        """Returns if the object is still held as was planned."""
        watch, thing = self._watch, self._task.thing
        assert watch.grasp is not None
        grasp = watch.grasp
        self._report("looking")
        if not self._full(grasp):
            watch.grasp = None
        watch.await_rest([thing])
        watch.grasp = self.feel(grasp)
        if watch.grasp is None:
            if not self._full(grasp):
                raise LostError(f"I dropped {thing}", thing)
            watch.swapped(thing)
            self._put_back(leg, reached)
            self.draw_back(reason := f"I grasped something other than {thing}")
            raise LostError(reason, thing)
        if watch.grasp.pose is not grasp.pose:
            raise OutdatedError(f"{thing} has slipped in my fingers", thing)

    def _put_back(self, leg: Leg, reached: float) -> None:
        """Along the way that it came, since its size is unknown."""
        stuck = f"I hold something other than {leg.grasp.thing}; take it, or call release"
        if leg.approach is None:
            raise MotionError(stuck)
        back = backward(leg.carry)
        back, _ = rest_of(back, back.times[-1] - reached, self._arm.joints(), self._planner.robot)
        self._plan = Plan((_empty_leg(leg.grasp, back),), self._plan.motion)
        self._seconds, self._place, self._watched = 0.0, 0.0, set()
        self._riders = {n for n in self._watch.scene if self._is_in_gripper(n)}
        try:
            self._follow("putting back", back)
        except OutdatedError as outdated:
            raise MotionError(stuck) from outdated
        self._arm.grip(leg.grasp.opening, self._watch.sample)

    def _is_in_gripper(self, name: str) -> bool:
        solid, tool = self._watch.scene[name], self._planner.kinematics.forward(self._arm.joints())
        return not self._arm.sight.sees(name) or math.dist(solid.position, tool[0]) < solid.radius

    def _pause(self) -> None:
        """Until no hand has been near the path, and the tracker has spoken, for a while."""
        watch, sight, plan = self._watch, self._arm.sight, self._plan
        start = blocked = sight.clock()
        hand = None
        while sight.clock() - blocked < WINDOW:
            self._report("pausing")
            self._arm.wait()
            watch.sample()
            near = watch.hand(plan, self._seconds, stopped=True)
            if near or watch.blind(plan, self._seconds):
                blocked, hand = sight.clock(), near or hand
                if blocked - start > PATIENCE:
                    why = "a hand stays near my path" if near else "the tracker is silent"
                    raise MotionError(f"I have halted: {why}")
            else:
                self._react(watch.changes())
        if hand and sight.clock() - sight.last_seen(hand) > LINGERING:
            rest = plan.motion.positions[int(self._place) :], plan.duration - self._seconds
            self._operator.approve(Proposal(*rest, "I have lost sight of a hand near my path"))

    def _check(self) -> None:
        watch, plan = self._watch, self._plan
        if watch.hand(plan, self._seconds) or watch.blind(plan, self._seconds):
            raise _PauseError
        self._react(watch.changes())

    def _react(self, changes: list[Change]) -> None:
        thing, landmarks, _ = self._task
        motion, outdated, others = self._plan.motion, None, []
        touched = motion.touching[: int(self._place) + 1 + LEAD].any() and self._place > 0
        for name, metres, ours in changes:
            if touched and name == landmarks[0] and ours:
                self._given += metres
                if motion.pushed.any() or self._given < GIVE:
                    continue
            elif ours and name != thing and name not in self._riders:
                self.knocked[name] = self.knocked.get(name, 0.0) + metres
            if name in self._watched and name not in self._riders:
                outdated = OutdatedError(f"{name} has moved", name)
            elif name not in self._riders and not (name == thing and ours):
                others.append(name)
        if outdated:
            raise outdated
        if others:
            scene = {n: s for n, s in self._watch.scene.items() if n not in self._riders}
            scene |= {n: scene[n]._replace(size=scene[n].size + 2 * BERTH) for n in others}
            blocks = motion.pushed.any() and any(map(self._is_in_lane, others))
            if blocks or self._planner.obstruction(self._plan, scene, self._seconds):
                raise OutdatedError(f"{others[0]} is in my way", others[0])

    def _is_in_lane(self, name: str) -> bool:
        """Whether the rest of a push may take the landmark to this object."""
        motion, scene = self._plan.motion, self._watch.scene
        pushed, other = scene[motion.landmarks[0]], scene[name]
        rest = motion.pushed[int(self._place) :]
        apart = np.linalg.norm((pushed.position + rest - rest[0] - other.position)[:, :2], axis=1)
        return bool(apart[1:].min(initial=math.inf) < min(pushed.radius + other.radius, apart[0]))

    def _report(self, phase: str) -> None:
        self._operator.report(phase, min(self._seconds / self._plan.duration, 1.0))
