"""Keeps an eye on the scene during one command: what moves, who moved it, and where hands are."""

import math
from collections import deque
from collections.abc import Callable, Collection
from itertools import product
from typing import NamedTuple

import numpy as np

from arm_motion.planning import Planner
from arm_motion.plans import Grasp, Plan
from command_executive.arm import Arm
from command_executive.sight import GLANCE, MEMORY, WINDOW, difference
from grounding_base.errors import MotionError
from qtc_perception.frames import Pose, Snapshot
from qtc_perception.rotations import matrices
from qtc_perception.solids import Scene, Solid
from qtc_perception.streams.history import History
from qtc_perception.tracks import Track

# Metres by which an object has moved, at a glance or over a whole window, and radians by which it
# has turned. Each is over five deviations for a tracker whose poses are 3 mm and 2 degrees off.
SUDDEN, SLIGHT, TURNED = 0.016, 0.008, 0.2
# Metres and radians by which the carried object is out of place in the fingers.
SLIPPED, TWISTED = 0.025, 0.45
# Metres by which a landmark may give way where it is touched.
GIVE = 0.025
# Metres between a hand's marker and the arm's path, and the more that it takes to have left.
HAND, LEFT = 0.12, 0.03
# Seconds for which a hand that is no longer seen is taken to be where it was.
LINGERING = 2.0
# Seconds without a word from the tracker, and metres from the arm at which nothing is hidden by it.
SILENCE, IN_THE_OPEN = 1.0, 0.15
# Seconds that a pose may be late.
LATENCY = 0.4
# Metres within which one thing may have touched another.
CONTACT = 0.012
# Seconds to wait for objects to come to rest.
PATIENCE = 10.0
# Points on the faces of a unit cube.
_GRID = np.array([p for p in product(range(-3, 4), repeat=3) if 3 in p or -3 in p]) / 6


class Change(NamedTuple):
    name: str
    metres: float
    ours: bool  # the arm, or something that it moved, may have caused it


class Watch:
    """`hands` are the ids that lessons have shown to be hands."""

    def __init__(self, arm: Arm, planner: Planner, hands: Collection[str]) -> None:
        self._arm, self._planner, self._hands, self._sight = arm, planner, hands, arm.sight
        self._began, self._fastest = self._sight.clock(), planner.robot.tool_speed
        self.grasp: Grasp | None = None  # while the fingers hold an object
        self.scene: Scene = {}  # where each object is taken to be
        self.ours, self.theirs = set[str](), set[str]()  # that the arm, and somebody else, moved
        self._history, self._latest = History(), dict[str, Solid]()
        self._recorded: dict[str, float] = {}
        self._unmoved: dict[str, float] = {}  # when each was last seen in its place
        self._causes: dict[str, tuple[float, bool]] = {}  # when each last moved, and if by us
        self._carried = deque[tuple[float, Solid]]()  # the latest poses that the grasp gives
        self._sweeps: list[tuple[float, Plan, float]] = []  # when, and at which second of a plan

    def look(self, still: Collection[str] = ()) -> Scene:
        """The scene anew, once these objects are at rest."""
        sight = self._sight
        self.await_rest(still, self.changes)
        self.scene = sight.scene(self._began - MEMORY, self._hands)
        self._unmoved = {name: sight.last_seen(name) for name in self.scene}
        if self.grasp:
            self.scene[self.grasp.thing] = self.carried()
        return dict(self.scene)

    def await_rest(self, still: Collection[str], each: Callable[[], object] = lambda: None) -> None:
        """For a whole window of poses. `each` is called at each sample."""
        sight = self._sight
        start = restless = sight.clock()
        while sight.clock() - restless < WINDOW:
            self._arm.wait()
            self.sample()
            each()
            for name in filter(sight.sees, still):
                metres, angle = difference(sight.solid(name, GLANCE), sight.solid(name))
                if metres > SLIGHT + 0.002 or angle > TURNED:
                    restless = sight.clock() - WINDOW / 2
                    if restless > start + PATIENCE:
                        raise MotionError(f"{name} does not come to rest")

    def sample(self, plan: Plan | None = None, seconds: float = 0.0) -> None:
        """Takes in the latest poses. While the arm moves, it is at `seconds` of the `plan`."""
        sight, now = self._sight, self._sight.clock()
        if plan is not None:
            self._sweeps.append((now, plan, seconds))
        self._latest = {}
        for name in sight.names(now - WINDOW):
            when = sight.last_seen(name)
            if when > self._recorded.get(name, -math.inf) and not sight.is_hand(name, self._hands):
                self._latest[name] = sight.latest(name)
                self._record(name, when, self._latest[name])
        if self.grasp is None:
            self._carried.clear()
            return
        self._carried.append((now, self.carried()))
        while self._carried[0][0] < now - LATENCY - GLANCE:
            self._carried.popleft()
        if now - sight.last_seen(self.grasp.thing) > WINDOW / 2:
            self._record(self.grasp.thing, now, self._carried[-1][1])

    def carried(self) -> Solid:
        """Where the joints and the grasp put the held object."""
        assert self.grasp is not None
        solid = self.scene.get(self.grasp.thing) or self._sight.solid(self.grasp.thing)
        return self._planner.carried(self.grasp, self._arm.joints(), solid)

    def slipped(self) -> bool:
        """Whether the held object is seen where the gripper has not lately been."""
        if self.grasp is None or (name := self.grasp.thing) not in self._latest:
            return False

        def astray(seen: Solid) -> bool:
            gaps = (difference(seen, solid) for _, solid in reversed(self._carried))
            return not any(metres < SLIPPED and angle < TWISTED for metres, angle in gaps)

        return astray(self._latest[name]) and astray(self._sight.solid(name, GLANCE))

    def changes(self) -> list[Change]:
        """The objects that have come or moved since they were last reported."""
        found, now = [], self._sight.clock()
        for name, latest in self._latest.items():
            if not self.scene or (self.grasp and name == self.grasp.thing):
                continue
            if (before := self.scene.get(name)) is None:
                self.scene[name] = latest
                self.theirs.add(name)
                found.append(Change(name, math.inf, False))
            elif after := self._moved(name, before, latest):
                # One move has one cause, though what somebody moves may pass close by the arm.
                when, ours = self._causes.get(name, (-math.inf, False))
                if self._unmoved.get(name, now) - when > WINDOW / 2:
                    ours = self._is_ours(name, before, after)
                self._causes[name] = now, ours
                (self.ours if ours else self.theirs).add(name)
                self.scene[name] = after
                found.append(Change(name, math.dist(before.position, after.position), ours))
            self._unmoved[name] = self._sight.last_seen(name)
        return found

    def hand(self, plan: Plan, seconds: float, *, stopped: bool = False) -> str | None:
        """A hand that is near the rest of the plan."""
        sight = self._sight
        for name in sight.names(sight.clock() - LINGERING):
            if sight.is_hand(name, self._hands):
                gap = self._planner.distance(sight.latest(name).position, plan, seconds)
                if gap < HAND + LEFT * stopped:
                    return name
        return None

    def blind(self, plan: Plan, seconds: float) -> bool:
        """Whether the tracker is silent, though there is something that the arm does not hide."""
        return self._sight.clock() - self._sight.heard > SILENCE and any(
            self._planner.distance(solid.position, plan, seconds, 0.1) > IN_THE_OPEN
            for solid in self.scene.values()
        )

    def tracks(self) -> dict[str, Track]:
        return self._history.tracks(3)

    def swapped(self, name: str) -> None:
        """Another object was in its place, so it is not the arm that has moved it."""
        self.ours.discard(name)
        self.scene[name] = self._sight.solid(name)

    def start_afresh(self) -> None:
        """What has happened so far is no part of what will be judged."""
        self._history, self.ours, self.theirs = History(), set(), set()

    def _record(self, name: str, when: float, solid: Solid) -> None:
        self._recorded[name] = when
        pose = Pose(solid.position.tolist(), solid.orientation.tolist())
        self._history.add(Snapshot(when - self._began, {name: pose}))

    def _moved(self, name: str, before: Solid, latest: Solid) -> Solid | None:
        metres, angle = difference(before, latest)
        if metres < SLIGHT and angle < TURNED:
            return None
        glance = self._sight.solid(name, GLANCE)
        metres, angle = difference(before, glance)
        settled = math.dist(before.position, self._sight.solid(name).position)
        return (
            glance if metres > SUDDEN or angle > TURNED or min(metres, settled) > SLIGHT else None
        )

    def _is_ours(self, name: str, before: Solid, after: Solid) -> bool:
        """Whether the arm was at it since it was last seen in place, or what the arm moved is."""
        seconds = self._sight.last_seen(name) - self._unmoved.get(name, self._began) + GLANCE
        if math.dist(before.position, after.position) > self._fastest * seconds + SLIGHT:
            return False
        for other in self.ours.intersection(self.scene) - {name}:
            if not (self.grasp and other == self.grasp.thing):  # that is part of the arm's sweep
                solid = self.scene[other]
                if math.dist(solid.position, before.position) < solid.radius + before.radius:
                    return True
        since = self._unmoved.get(name, self._began) - LATENCY - WINDOW / 2
        spans: dict[int, tuple[Plan, list[float]]] = {}
        for when, plan, seconds in reversed(self._sweeps):
            if when < since:
                break
            spans.setdefault(id(plan), (plan, []))[1].append(seconds)
        points = before.position + _GRID * before.size @ matrices(before.orientation).T
        near = CONTACT + float(before.size.max()) / 12
        return any(
            self._planner.distance(points, plan, min(seconds), np.ptp(seconds) + 0.1) < near
            for plan, seconds in spans.values()
        )
