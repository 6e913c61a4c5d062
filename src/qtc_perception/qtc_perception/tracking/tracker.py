"""From a tracker's readings to clean object poses in one world frame, live or from a bag."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from qtc_perception.declarations import UNDECLARED, Declaration
from qtc_perception.frames import Pose, Snapshot
from qtc_perception.rotations import inverse, product
from qtc_perception.tracking.frame_tree import HISTORY, NO_FRAME, Placement, Tree, in_root
from qtc_perception.tracking.jumps import HELD, SUSPECT
from qtc_perception.tracking.placing import FRAME, PINNED, TIMELINE, WORLD, State, place
from qtc_perception.tracking.readings import ROW, Readings, Rows
from qtc_perception.tracking.tracker_config import TrackerConfig, uprighting
from qtc_perception.tracks import Ints

ABSENT = np.array((0, NO_FRAME, NO_FRAME, np.nan, np.zeros(7)), ROW)


class Tracker:
    def __init__(self, config: TrackerConfig, timeline: int = 0) -> None:
        self.config = config
        self._numbers: dict[str, int] = {}
        self._names: list[str] = []
        self.declared: dict[str, Declaration] = {}  # of the frames heard so far
        # For each frame, the matrix that turns its quaternions into those of its body's axes.
        self._to_body = np.empty((0, 4, 4))
        self._turning = any(own.up != "z" for own in config.settings.values())
        self._upright: Placement = tuple(np.concatenate(config.upright, dtype=float).tolist())
        self._state = State(*self._blank([]), np.array([timeline, NO_FRAME, False]))
        self._named = self._numbered(config.objects)
        self.fix(Readings.of(()))
        if config.world:
            self.pin(config.world)

    @property
    def timeline(self) -> int:
        """It changes when earlier poses no longer apply."""
        return int(self._state.course[TIMELINE])

    @property
    def world(self) -> str:
        """Empty until it is known."""
        return "" if (world := self._state.course[WORLD]) == NO_FRAME else self._names[int(world)]

    @property
    def frame(self) -> str:
        """The frame of the poses that come out."""
        return self.world if self.config.up == "z" else f"{self.world}_upright"

    @property
    def heard(self) -> list[str]:
        """The frames that move."""
        return self._where(self._state.tree.counts > 0)

    @property
    def objects(self) -> list[str]:
        return self._where(self._state.frames["last_seen"] > -np.inf)

    @property
    def unplaced(self) -> list[str]:
        """The objects with no transform to the world."""
        return self._where(self._state.frames["unplaced"])

    def thinned(self) -> list[str]:
        """The frames that have come too fast since the last call."""
        names = self._where(self._state.frames["too_fast"])
        self._state.frames["too_fast"] = False
        return names

    def root(self, frame: str) -> str:
        [number] = self._numbered([frame])
        return self._names[in_root(self._state.tree, number, 0.0)[0]]

    def pin(self, world: str) -> None:
        self._state.course[[WORLD, PINNED]] = *self._numbered([world]), True

    def fix(self, static: Readings) -> None:
        """Add static transforms. Those of the configuration have the last word."""
        for names, rows in (static, Readings.of(self.config.static)):
            numbers, rows = self._numbered(names), rows.copy()
            rows["frame"], rows["parent"] = numbers[rows["frame"]], numbers[rows["parent"]]
            self._state.tree.static[rows["frame"]] = rows

    def track(self, readings: Readings) -> Readings:
        """The objects' poses in the world, from any number of messages, which are used up."""
        numbers, rows = self._numbered(readings.names), readings.rows
        messages = rows["message"][-1] - rows["message"][0] + 1 if len(rows) else 0
        out = np.empty(len(rows) + len(self._names) + messages * len(self._named), ROW)
        count = place(self._state, rows, numbers, self._named, self._upright, self.config.jump, out)
        return self._in_body_axes(out[:count])

    def feed(self, readings: Readings) -> list[Snapshot]:
        """Take in one message's readings."""
        names, rows = self.track(readings)
        moments: dict[float, dict[str, Pose]] = defaultdict(dict)
        columns = (rows[field].tolist() for field in ("frame", "time", "pose"))
        for frame, time, pose in zip(*columns, strict=True):
            moments[time][names[frame]] = Pose(tuple(pose[:3]), tuple(pose[3:]))
        ages = max(moments, default=0.0) - self._state.frames["last_seen"]
        stale = self._where((ages > self.config.stale) & (ages < np.inf))
        return [
            Snapshot(time, moments[time], self.timeline, stale, self.declared)
            for time in sorted(moments)
        ]

    def flush(self) -> Readings:
        """At the end of a recording: the samples that still wait for the next."""
        suspects = self._state.held[:, SUSPECT]
        return self._in_body_axes(suspects[~np.isnan(suspects["time"])])

    def _in_body_axes(self, rows: Rows) -> Readings:
        if self._turning:
            turns = rows["pose"][:, 3:]
            turns[:] = np.einsum("ni,nij->nj", turns, self._to_body[rows["frame"]])
        return Readings(self._names, rows)

    def _where(self, chosen: Rows) -> list[str]:
        return sorted(self._names[number] for number in chosen.nonzero()[0])

    def _numbered(self, names: Iterable[str]) -> Ints:
        known = self._numbers
        numbers = np.array([known.setdefault(name, len(known)) for name in names], np.int64)
        if len(known) > len(self._names):
            self._declare(new := list(known)[len(self._names) :])
            tree, *rest = self._blank(new)
            old, self._names = self._state, list(known)
            frames, held = map(np.concatenate, zip((old.frames, old.held), rest, strict=True))
            tree = Tree(*map(np.concatenate, zip(old.tree, tree, strict=True)))
            self._state = State(tree, frames.astype(FRAME), held, old.course)
        return numbers

    def _declare(self, names: list[str]) -> None:
        settings = {name: self.config.settings_of(name) for name in names}
        # A new mapping, since snapshots share the old one.
        self.declared = self.declared | {
            name: own.declaration for name, own in settings.items() if own.declaration != UNDECLARED
        }
        turns = np.array([uprighting(own.up).orientation for own in settings.values()])
        self._to_body = np.concatenate([self._to_body, product(np.eye(4), inverse(turns)[:, None])])

    def _blank(self, names: list[str]) -> tuple[Tree, Rows, Rows]:
        frames = np.array([(-np.inf, self.config.lists(n), False, False) for n in names], FRAME)
        static, moving, held = (
            np.full((len(names), *more), ABSENT) for more in ((), (HISTORY,), (HELD,))
        )
        return Tree(static, moving, np.zeros(len(names), np.int64)), frames, held
