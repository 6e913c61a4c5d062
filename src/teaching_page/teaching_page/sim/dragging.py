"""Drags on the page's own table, as the poses that a tracker would report."""

import math
import time
from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass

import numpy as np

from grounding_base.errors import RecordingError
from qtc_perception.declarations import Declaration
from qtc_perception.frames import Pose, Snapshot
from qtc_perception.tracks import Floats
from teaching_page.board import PageError
from teaching_page.sim.tabletop import Tabletop
from teaching_page.teach.take_view import LONGEST_TAKE, TakeView
from track_recording.takes.capture import Capture, Checkpoint, CutShortError

# Metres within which a drag is only a click.
CLICK = 0.012
# An object that is let go in the air sinks at this many metres a second, sampled at 60 Hz.
SINKING, RATE = 0.3, 60


@dataclass
class Drag:
    tab: object
    thing: str
    start: Floats
    began: float  # on the take's clock
    before: tuple[Checkpoint, dict[str, Floats]] | None  # take and table, after earlier drags
    time: float = 0.0  # since then, by the tab's clock, so that the network adds no jitter


class Dragging:
    """One drag is one take, unless it is `joining` several.

    The object that is dragged is marked as the trajector, if it is the only one.
    """

    def __init__(self, table: Tabletop, view: TakeView, dimension: Callable[[], int]) -> None:
        self._table, self._view, self._dimension = table, view, dimension
        self._capture = Capture(view.pending, LONGEST_TAKE)
        self.held: Drag | None = None
        self.joining = False
        self._moved, self._dropped = False, 0.0
        self._timeline, self._sampled = 0, 0.0  # each take has its own clock

    def grab(self, tab: object, thing: str, as_take: bool) -> None:
        if self.held is not None and self.held.tab is not tab:
            raise PageError("another tab is moving an object; wait for it")
        if thing not in self._table.places:
            raise PageError("that object is no longer on the table")
        self.drop(tab)
        capture, places = self._capture, self._table.places
        if capture.recording:
            began = self._sampled + min(time.monotonic() - self._dropped, 1.0) + 1 / RATE
            before = capture.checkpoint(), deepcopy(places)
        else:
            began, before, self._moved = 0.0, None, False
            self._timeline, capture.dimension = self._timeline + 1, self._dimension()
        self.held = Drag(tab, thing, places[thing].copy(), began, before)
        self._sample(self.held)
        if not capture.recording and self.held and (as_take or self.joining):
            capture.start(0.0)
            capture.marks = {"trajector": thing}

    def drag(self, tab: object, target: tuple[float, float, float], seconds: float) -> None:
        held = self.held
        if held is None or held.tab is not tab or seconds <= held.time:
            return
        held.time = seconds
        self._table.move(held.thing, target if self._dimension() == 3 else (*target[:2], 0.0))
        if math.dist(held.start, self._table.places[held.thing]) > CLICK:
            self._moved = True
            if held.thing not in self._capture.marks.values():
                self._capture.marks = {}
        self._sample(held)

    def drop(self, tab: object) -> None:
        if (held := self.held) is None or held.tab is not tab:
            return
        place, landing = self._table.places[held.thing], self._table.landing(held.thing)
        steps = math.ceil(math.dist(place, landing) / SINKING * RATE)
        for point in np.linspace(place, landing, steps + 1)[1:]:
            place[:], held.time = point, held.time + 1 / RATE
            self._sample(held)
        self._table.settle()
        self.held, self._dropped = None, time.monotonic()
        if not (self.joining and self._moved):
            self._finish()

    def record(self, on: bool) -> None:
        if self.held:
            self.drop(self.held.tab)
        self.joining = on
        if not on:
            self._finish()

    def cancel(self, tab: object) -> None:
        """Let go, and keep nothing of this drag. The drags that were recorded before it stay."""
        if (held := self.held) is None or held.tab is not tab:
            return
        self.held = None
        if held.before:
            checkpoint, self._table.places = held.before
            self._capture.restore(checkpoint)
            self._sampled = held.began
            self._view.moving(self._capture.so_far)
        else:
            self._moved = False
            self._table.settle()
            self._finish()

    def _sample(self, held: Drag) -> None:
        poses = {thing: Pose(place.tolist()) for thing, place in self._table.places.items()}
        declared = {thing: Declaration(body) for thing, body in self._table.bodies.items()}
        now = self._sampled = held.began + held.time
        try:
            self._capture.see(Snapshot(now, poses, self._timeline, declared=declared), now)
        except CutShortError:
            self.record(False)
        if self._moved and self._capture.recording:
            self._view.moving(self._capture.so_far)

    def _finish(self) -> None:
        self._view.rest()
        if self._moved:
            with suppress(RecordingError):  # it was no take, or only trembled
                self._capture.stop()
        self._capture.cancel()
