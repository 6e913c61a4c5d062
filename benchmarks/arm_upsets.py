"""What somebody else does to the simulated table while the arm works."""

from collections.abc import Callable

import numpy as np

from arm_checks import Upset
from arm_geometry import Solid
from arm_groups import VERBS
from arm_scenes import ROOM, Layout, clear_of_arm, occupied, possible, within_reach
from arm_verbs import Sized
from qtc_perception.rotations import about, angles_between
from qtc_perception.tracks import Floats
from sim_tutor.kitchen_things import IDS, UP, level, side
from tabletop_sim.table import Table

LEVER = 0.05  # metres of progress for each radian turned
SETTLING = 0.15  # seconds after an upset
BLOCKER = "blocker"
TRIES = 300


class Saboteur:
    """Call it at each sample. It acts once, as the method that `kind` names.

    `upset` is then what the judge is not to hold against the arm. `stuck` says that the moment
    came, but that the table had no room for the act.
    """

    def __init__(self, kind: str, layout: Layout, table: Table, tool: Callable[[], Floats]) -> None:
        self.kind, self._layout, self._table, self._tool = kind, layout, table, tool
        self._random = np.random.default_rng(list(f"{layout.name} {layout.key} {kind}".encode()))
        self._name, self._entry = layout.roles.trajector, VERBS[layout.key]
        shown = layout.shown[0]
        farthest = self._progress(shown.positions, shown.orientations).max()
        self._midway = self._random.uniform(0.25, 0.5) * farthest
        self._early, self._gripped = self._random.random() < 0.5, False
        self.upset: Upset | None = None
        self.acted = self.stuck = False

    def __call__(self) -> None:
        if not self.acted:
            getattr(self, self.kind)()

    def move_landmark(self) -> None:
        """By 5 to 10 cm and 15 to 35°, to where the verb is as possible as it was."""
        if not self._past_midway():
            return
        layout, random, thing = self._layout, self._random, self._solid(self._layout.things[0])
        first = layout.things[1]
        least = np.clip(thing.gaps(first.solid())[0], 0.03, 0.12)
        for _ in range(TRIES):
            turn = random.choice([-1, 1]) * np.radians(random.uniform(15, 35))
            moved = self._shifted(first, 0.05, 0.1)._replace(yaw=first.yaw + turn)
            things = [layout.things[0], moved, *layout.things[2:]]
            if min(thing.gaps(moved.solid())[0] - least, things[0].gap(moved) - 0.05) < 0:
                continue
            shown = possible(self._entry, things, random)
            needed = occupied(self._entry, things, shown) if shown else []
            if needed and all(_apart(other, needed, ROOM) for other in layout.bystanders):
                return self._put(moved)
        self.acted = self.stuck = True

    def knock_out(self) -> None:
        """Out of the gripper. It lands as it stood at first, 8 to 16 cm clear of the tool."""
        if self._past_midway():
            self._throw(self._table.knock)

    def take_away(self) -> None:
        """As the arm comes for it, or from the gripper."""
        if self._table.time > 0.7 if self._early else self._past_midway():
            self._table.remove(self._name)
            self._done(self._name)

    def knock_off_goal(self) -> None:
        """As the gripper draws back from it."""
        self._gripped |= self._past_midway()
        thing = self._layout.things[0]
        distance = np.linalg.norm(self._tool() - self._solid(thing).centres[0])
        if self._gripped and distance > np.linalg.norm(thing.size) / 2 + 0.04:
            self._throw()

    def shove_bystander(self) -> None:
        """To within 3 cm of the moving thing, as nearly ahead of it as there is room."""
        if not self._past_midway():
            return
        thing, random = self._layout.things[0], self._random
        here = self._solid(thing)
        nearest = min(self._layout.bystanders, key=lambda other: here.gaps(other.solid())[0])
        thing = thing._replace(place=here.centres[0], yaw=here.headings[0])
        ahead = np.angle(here.places[0] - complex(*self._layout.things[0].place[:2]))
        for attempt in range(TRIES):
            direction = level(random.normal(ahead, attempt / 50))
            place = nearest.beside(thing, direction, random.uniform(0.005, 0.03))
            if self._free(moved := nearest._replace(place=place), 0.004):
                return self._put(moved)
        self.acted = self.stuck = True

    def block_goal(self) -> None:
        """A copy of the thing is put where a person would have put the thing, or else just ahead
        of a landmark that is to be pushed."""
        (thing, *landmarks), (shown, *others) = self._layout.things, self._layout.shown
        goal = shown.here
        if landmarks and np.ptp(others[0].positions, axis=0).any():
            goal = thing.beside(landmarks[0], side(thing, landmarks[0]), 0.02)
        apart = np.linalg.norm((goal - self._solid(thing).centres[0])[:2])
        if self._past_midway() and apart > thing.span + 0.06:
            pose = {"position": goal, "orientation": shown.orientations[-1]}
            self._table.add(BLOCKER, self._table.solids()[self._name]._replace(**pose))
            self._done(BLOCKER)

    def _progress(self, positions: Floats, orientations: Floats) -> Floats:
        thing = self._layout.things[0]
        turned = angles_between(np.array(orientations), about(UP, thing.yaw))
        return np.linalg.norm(positions - thing.place, axis=-1) + LEVER * turned

    def _past_midway(self) -> bool:
        return bool(self._progress(*self._table.markers()[self._name]) >= self._midway)

    def _solid(self, thing: Sized) -> Solid:
        position, orientation = self._table.markers()[IDS[thing.noun]]
        shape = thing.solid()
        return Solid.posed(np.array([position]), np.array([orientation]), shape.size, shape.round)

    def _shifted(self, thing: Sized, least: float, most: float) -> Sized:
        step = self._random.uniform(least, most) * level(self._random.uniform(-np.pi, np.pi))
        return thing._replace(place=thing.at(self._solid(thing).centres[0] + step))

    def _free(self, moved: Sized, room: float) -> bool:
        everything = self._layout.things + self._layout.bystanders
        others = [self._solid(other) for other in everything if other.noun != moved.noun]
        return clear_of_arm(moved) and _apart(moved, others, room)

    def _throw(self, release: Callable[..., None] = lambda *_: None) -> None:
        """Further off only where there is no room nearer."""
        thing = self._layout.things[0]
        for attempt in range(TRIES):
            moved = self._shifted(
                thing, 0.08 + thing.span / 2, 0.16 + thing.span / 2 + attempt / 2e3
            )
            if within_reach(moved.solid()) and self._free(moved, ROOM):
                release(self._name, moved.place[:2])
                return self._put(moved)
        self.acted = self.stuck = True

    def _put(self, moved: Sized) -> None:
        self._table.move(IDS[moved.noun], moved.place, about(UP, moved.yaw))
        self._done(IDS[moved.noun])

    def _done(self, name: str) -> None:
        now = round(self._table.time, 6)
        self.acted, self.upset = True, Upset(name, now, now + SETTLING)


def _apart(thing: Sized, others: list[Solid], room: float) -> bool:
    return all(thing.solid().gaps(other).min() >= room for other in others)
