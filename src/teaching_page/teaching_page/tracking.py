"""A graph's world: the tracker's objects, which the page shows but cannot move."""

import asyncio
import math
import time
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from qtc_perception.frames import Snapshot
from qtc_perception.tracker_config import TrackerConfig
from qtc_perception.tracks import Episode
from qtc_perception.watching import Watch
from teaching_page.board import Board, PageError, rounded
from teaching_page.stage import Stage
from teaching_page.tabletop import FROM_THE_BASE, SIZE
from teaching_page.tape import Tape
from teaching_page.world import RECORDING, Arm

PERIOD = 1 / 30
# Metres of table shown round the objects, and the steps in which the view grows.
MARGIN, GRID = 0.12, 0.05


class Tracking:
    """Each motion becomes the take once all is at rest, unless one was recorded on purpose.

    From a command's start until the objects rest after its end, motion is the arm's, and no take.
    """

    drawn = False

    def __init__(self, board: Board, stage: Stage, arm: Arm, config: TrackerConfig) -> None:
        self._board, self._stage, self.arm, self._config = board, stage, arm, config
        self.on_change: Callable[[], None] = lambda: None
        self._watch = Watch(config.still, config.rest)
        self._seen: dict[str, tuple[Sequence[float], float]] = {}  # each position, and when
        self._tape: Tape | None = None
        self._by_arm, self._arm_ended = False, -math.inf
        arm.dialogue.listeners.append(self._on_arm)
        self._timeline, self._heard, self._guessing = 0, 0.0, False
        self._bounds = np.empty((0, 3))
        board.post(area={"low": FROM_THE_BASE.low, "high": FROM_THE_BASE.high, "floor": 0.0})
        self._show()

    @property
    def things(self) -> list[str]:
        return sorted(self._seen)

    @property
    def demonstrating(self) -> bool:
        return self._tape is not None or self._watch.moving

    def check_nobody_demonstrates(self) -> None:
        if self.demonstrating:
            raise PageError(RECORDING if self._tape else "an object is moving; wait until it rests")

    def actions(self, tab: object) -> dict[str, Callable[..., Any]]:
        return {"record": self._record}

    def see(self, snapshot: Snapshot, dimension: int) -> None:
        if snapshot.timeline != self._timeline:  # earlier poses no longer apply
            self._interrupt("time jumped or the tracker restarted")
            self._timeline, self._seen = snapshot.timeline, {}
            self._bounds = np.empty((0, 3))
        self._heard, count = time.monotonic(), len(self._seen)
        for thing, (position, _) in snapshot.poses.items():
            self._seen[thing] = position if dimension == 3 else (*position[:2], 0.0), self._heard
        if len(self._seen) != count:
            self.on_change()
        self._watch.dimension = dimension
        if self._tape is not None:
            self._tape.add(snapshot.time, {n: pose.position for n, pose in snapshot.poses.items()})
        else:
            self._offer(self._watch.push(snapshot))

    def lay_out(self, first: Sequence[str | None] = (), alone: bool = False) -> None:
        """Only the view can be arranged."""
        self._bounds = np.empty((0, 3))

    def bring(self, things: Sequence[str]) -> None:
        """The executive says if it cannot see one."""

    def rewind(self, take: Episode, to_end: bool = False) -> None:
        """The teacher puts real objects back."""

    async def follow(self) -> None:
        shown = 0.0
        while True:
            await asyncio.sleep(PERIOD)
            if time.monotonic() - self._heard > self._config.rest:
                self._offer(self._watch.flush())
            if self._tape and self._tape.full:
                self._interrupt("it ran for two minutes")
            if self._by_arm and not (self.arm.dialogue.busy or self._watch.moving):
                # Poses come late, and what the arm let go may only now begin to fall.
                self._by_arm = time.monotonic() - self._arm_ended < self._config.rest
            if self._heard > shown:
                shown = self._heard
                if self._tape:
                    self._stage.moving(self._tape.glimpse)
                elif not (self._by_arm or self._stage.holds_take) and self._watch.ongoing():
                    self._guessing = True
                    self._stage.moving(self._watch.ongoing)
                elif self._guessing:
                    self._guessing = False
                    self._stage.rest()
            self._show()

    def _offer(self, ended: Episode | None) -> None:
        if ended and not self._by_arm:
            self._stage.rest()
            self._stage.ended(ended, unasked=True)

    def _on_arm(self) -> None:
        if not self.arm.dialogue.busy:
            self._arm_ended = time.monotonic()
            return
        recording = self._tape is not None  # so the command came from elsewhere on the graph
        self._interrupt("the arm was given a command, which I am stopping")
        self._by_arm = True
        if recording:
            try:
                self.arm.stop()
            except PageError as error:
                self._board.notify(str(error))

    def _interrupt(self, cause: str) -> None:
        """End the demonstration under way, and keep what there is of it."""
        if self._tape:
            self._board.notify(f"the take has ended, and is kept as far as it went: {cause}")
            self._record(False)
        self._offer(self._watch.flush())
        self._stage.rest()

    def _record(self, on: bool) -> None:
        if on and self._by_arm:
            raise PageError("the arm is in use; wait until everything rests, or press Stop")
        if on and time.monotonic() - self._heard > self._config.stale:
            raise PageError("no object is tracked; see /diagnostics for the likely cause")
        if on and not self._tape:
            self._offer(self._watch.flush())
            self._tape = Tape(self._watch.dimension)
        elif self._tape and not on:
            take, self._tape = self._tape.episode(), None
            self._stage.rest()
            if take:
                self._stage.ended(take)

    def _show(self) -> None:
        since = time.monotonic() - self._config.stale
        stale = [thing for thing, (_, when) in self._seen.items() if when < since]
        places = [[thing, rounded(position)] for thing, (position, _) in self._seen.items()]
        scene = {"places": places, "held": None, "stale": stale}
        self._board.post(scene=scene, recording=self._tape is not None)
        if places:
            points = np.vstack([self._bounds, *(position for position, _ in self._seen.values())])
            low, high = self._bounds = np.array([points.min(axis=0), points.max(axis=0)])
            area = {
                "low": rounded(GRID * np.floor((low[:2] - MARGIN) / GRID)),
                "high": rounded(GRID * np.ceil((high[:2] + MARGIN) / GRID)),
                "floor": round(float(low[2]) - SIZE / 2, 2),
            }
            self._board.post(area=area)
