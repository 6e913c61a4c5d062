"""A graph's world: the tracker's objects, which the page shows but cannot move."""

import asyncio
import math
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, Protocol

import numpy as np

from qtc_perception.bodies import Body
from qtc_perception.frames import Pose, Snapshot
from qtc_perception.rotations import matrices
from qtc_perception.streams.watching import Watch
from qtc_perception.tracking.tracker_config import TrackerConfig
from qtc_perception.tracks import Episode
from teaching_page.board import Board, PageError, rounded
from teaching_page.scene.looks import size_of
from teaching_page.scene.world import RECORDING, Arm
from teaching_page.sim.tabletop import FROM_THE_BASE
from teaching_page.teach.take_view import LONGEST_TAKE, TakeView
from track_recording.takes.capture import Capture, CutShortError
from track_recording.takes.segmenter import Segmenter

PERIOD = 1 / 30
# Metres of table shown round the objects, and the steps in which the view grows.
MARGIN, GRID = 0.1, 0.05


class Interlock(Protocol):
    def check_heard(self) -> None: ...
    def report(self) -> None: ...


class Tracking:
    """Each motion becomes the take once all is at rest, unless one was recorded on purpose.

    From a command's start until the objects rest after its end, motion is the arm's, and no take.
    """

    drawn = False

    def __init__(self, board: Board, view: TakeView, arm: Arm, config: TrackerConfig) -> None:
        self._board, self._view, self.arm, self._config = board, view, arm, config
        self.on_change: Callable[[], None] = lambda: None
        self._segmenter = Segmenter(partial(Watch, config.still, config.rest))
        self.capture = Capture(view.pending, LONGEST_TAKE, self._segmenter)
        self.interlock: Interlock | None = None
        self.bodies: dict[str, Body] = {}
        self._seen: dict[str, tuple[Pose, float]] = {}  # each pose, and when
        arm.dialogue.listeners.append(self._on_command)
        self._timeline, self._heard = 0, 0.0
        self._bounds = np.empty((0, 3))
        board.post(area={"low": FROM_THE_BASE.low, "high": FROM_THE_BASE.high, "floor": 0.0})
        self._show()

    @property
    def things(self) -> list[str]:
        return sorted(self._seen)

    @property
    def demonstrating(self) -> bool:
        return self.capture.recording or self._segmenter.in_motion

    def check_nobody_demonstrates(self) -> None:
        if self.capture.recording:
            raise PageError(RECORDING)
        if self.demonstrating:
            raise PageError("an object is moving; wait until it rests")

    def actions(self, tab: object) -> dict[str, Callable[..., Any]]:
        return {"record": self._record}

    def see(self, snapshot: Snapshot, dimension: int) -> None:
        before = len(self._seen), self.bodies
        if snapshot.timeline != self._timeline:  # earlier poses no longer apply
            self._timeline, self._seen, self.bodies = snapshot.timeline, {}, {}
            self._bounds = np.empty((0, 3))
        self._heard, self.capture.dimension = time.monotonic(), dimension
        for thing, pose in snapshot.poses.items():
            flat = pose._replace(position=(*pose.position[:2], 0.0))
            self._seen[thing] = pose if dimension == 3 else flat, self._heard
        self.bodies = self.bodies | {n: d.body for n, d in snapshot.declared.items() if d.body}
        if (len(self._seen), self.bodies) != before:
            self.on_change()
        with self._capturing():
            self.capture.see(snapshot, self._heard)

    def interrupt(self) -> None:
        """The arm moves, or is about to, without leave. A recording ends, and stops the arm."""
        recording = self.capture.recording
        with self._capturing():
            self.capture.interrupt(time.monotonic())
        if recording:
            try:
                self.arm.stop()
            except PageError as error:
                self._board.notify(str(error))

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
            with self._capturing():
                self.capture.lull(time.monotonic())
            if self._heard > shown and self._worth_a_guess:
                self._view.moving(self.capture.so_far)
            shown = self._heard
            self._show()

    @property
    def _worth_a_guess(self) -> bool:
        """A motion that nobody asked for does not hide a take that was made on purpose."""
        unasked = self._segmenter.by_person and not self._view.pending.holds_asked
        return self.capture.recording or unasked

    @contextmanager
    def _capturing(self) -> Iterator[None]:
        """Round whatever may open or close a take."""
        try:
            yield
        except CutShortError as error:
            self._board.notify(f"the take has ended, and is kept as far as it went: {error.cause}")
        finally:
            if not self._worth_a_guess:
                self._view.rest()
            if self.interlock:
                self.interlock.report()

    def _on_command(self) -> None:
        if self.arm.dialogue.busy:
            self.capture.commanded_until = math.inf
            self.interrupt()
        else:  # poses come late, and what the arm let go may only now begin to fall
            self.capture.commanded_until = time.monotonic() + self._config.rest

    def _record(self, on: bool) -> None:
        if on == self.capture.recording:
            return
        if on and time.monotonic() - self._heard > self._config.stale:
            raise PageError("no object is tracked; see /diagnostics for the likely cause")
        if on and self.interlock:
            self.interlock.check_heard()
        with self._capturing():
            if on:
                self.capture.start(time.monotonic())
            else:
                self.capture.stop()

    def _show(self) -> None:
        since = time.monotonic() - self._config.stale
        poses = {thing: pose for thing, (pose, _) in self._seen.items()}
        centres = np.reshape([pose.position for pose in poses.values()], (-1, 3))
        axes = matrices(np.reshape([pose.orientation for pose in poses.values()], (-1, 4)))
        scene = {
            "places": list(zip(poses, rounded(centres), strict=True)),
            "axes": list(zip(poses, rounded(axes), strict=True)),
            "held": None,
            "stale": [thing for thing, (_, when) in self._seen.items() if when < since],
        }
        self._board.post(scene=scene, recording=self.capture.recording)
        if poses:
            halves = np.array([size_of(self.bodies.get(thing)) for thing in poses]) / 2
            reach = np.einsum("nij,nj->ni", abs(axes), halves)
            points = np.vstack([self._bounds, centres - reach, centres + reach])
            low, high = self._bounds = np.array([points.min(axis=0), points.max(axis=0)])
            area = {
                "low": rounded(GRID * np.floor((low[:2] - MARGIN) / GRID)),
                "high": rounded(GRID * np.ceil((high[:2] + MARGIN) / GRID)),
                "floor": round(float(low[2]), 2),
            }
            self._board.post(area=area)
