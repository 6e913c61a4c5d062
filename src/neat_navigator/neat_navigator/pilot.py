"""Drives a differential base by an agent, from live poses. Lengths are metres, times seconds."""

import math
from dataclasses import dataclass

import numpy as np
from transforms3d.euler import quat2euler

from neat_navigator import world
from neat_navigator.agent import Agent
from neat_navigator.body import assemble
from neat_navigator.brain import Mind, cut, think, wake
from neat_navigator.errors import CommandError
from neat_navigator.language import NAMES, task_of
from neat_navigator.navigation import lay_out, verdict
from neat_navigator.world import OBJECTS, RADIUS, REACH, REACHED, STRIDE, TASKS, YAW
from qtc_perception.frames import Pose, Snapshot
from qtc_perception.tracks import Floats

# A real base starts anywhere in the arena and is slow to turn, so it gets this many lifetimes.
LIFETIMES = 2


@dataclass
class Errand:
    task: int
    mind: Mind
    state: Floats
    steps_left: int


class Pilot:
    """Hand it every snapshot, and call `step` each `period`."""

    def __init__(
        self, agent: Agent, base: str, radius: float, speed: float, turn_rate: float, stale: float
    ) -> None:
        self._agent, self._base, self._stale = agent, base, stale
        self._unit = radius / RADIUS
        # The speeds keep the ratio that the agent evolved with, so the tighter limit rules.
        self.period = max(STRIDE * self._unit / speed, YAW / turn_rate)
        lines, spans = assemble(agent.team)
        self._networks = cut(lines, spans[0])
        self._seen: dict[str, tuple[float, Pose]] = {}
        self._timeline: int | None = None
        self._errand: Errand | None = None
        # Compile now, and not while the base moves.
        self._advance(self._begin(0), np.ones((len(OBJECTS), 2)))

    @property
    def driving(self) -> bool:
        return self._errand is not None

    def see(self, snapshot: Snapshot) -> None:
        """A pose counts from its stamp, so one that comes late or from a bag is stale at once."""
        if snapshot.timeline != self._timeline:
            self._seen, self._timeline = {}, snapshot.timeline
        for name, pose in snapshot.poses.items():
            if all(map(math.isfinite, (*pose.position, *pose.orientation))) and any(
                pose.orientation
            ):
                self._seen[name] = snapshot.time, pose

    def command(self, sentence: str, now: float) -> str:
        """Start on a command, or raise the reason not to. Returns the answer."""
        task = task_of(sentence)
        self._layout(task, now)
        self._errand = self._begin(task)
        first, second = (NAMES[target] for target in TASKS[task])
        return f"Going from the {first} to the {second}."

    def halt(self) -> None:
        self._errand = None

    def check(self, now: float) -> str | None:
        """Halt, for good, if the poses no longer allow driving. Returns the answer then."""
        try:
            if self._errand:
                self._layout(self._errand.task, now)
        except CommandError as error:
            self.halt()
            return f"I have stopped. {error}."
        return None

    def step(self, now: float) -> tuple[float, float, str | None]:
        """Speed in m/s, yaw rate in rad/s and, if the errand ends here, the answer."""
        answer = self.check(now)
        if not (errand := self._errand):
            return 0.0, 0.0, answer
        forward, yaw = self._advance(errand, self._layout(errand.task, now))
        if (reached := int(errand.state[REACHED, 0])) == 2 or errand.steps_left < 0:
            self.halt()
            return 0.0, 0.0, verdict(errand.task, reached)
        return forward * STRIDE * self._unit / self.period, yaw * YAW / self.period, None

    def _begin(self, task: int) -> Errand:
        body = self._agent.body
        mind = wake(body.wiring, self._networks, body.hear(np.array([task])), 1)
        return Errand(task, mind, world.start(1), LIFETIMES * body.settings.steps)

    def _advance(self, errand: Errand, layout: Floats) -> tuple[float, float]:
        """Forward and yaw from -1 to 1. The layout is in the base's frame, so its pose is fixed."""
        objects = np.ascontiguousarray(layout[..., None])
        world.referee(errand.state, objects[list(TASKS[errand.task])], REACH)
        errand.steps_left -= 1
        wiring, outputs = self._agent.body.wiring, np.zeros((2, 1), np.float32)
        think(wiring, self._networks, errand.mind, errand.state, objects, outputs)
        forward, yaw = np.clip(2 * outputs[:, 0] - 1, -1, 1).tolist()
        return forward, yaw

    def _layout(self, task: int, now: float) -> Floats:
        """The objects in the base's frame, (4, 2) in the world's units."""
        for name in (self._base, *(OBJECTS[target] for target in TASKS[task])):
            if name not in self._seen:
                raise CommandError(f"I have no pose of {name}; check the tracker")
            if abs(age := now - self._seen[name][0]) > self._stale:
                when = f"{age:.1f} s old" if age > 0 else f"{-age:.1f} s ahead of my clock"
                raise CommandError(f"The pose of {name} is stale, {when}; check the tracker")
        (x, y, _), orientation = self._seen[self._base][1]
        turn = np.exp(-1j * quat2euler(orientation)[2])
        places = {}
        for name in self._seen.keys() & set(OBJECTS):
            place = (complex(*self._seen[name][1].position[:2]) - complex(x, y)) * turn
            places[name] = place.real, place.imag
        return lay_out(task, places, self._unit)
