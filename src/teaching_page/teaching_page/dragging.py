"""Drags on the page's own table, as takes."""

import math
import time
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass

import numpy as np

from qtc_perception.tracks import Floats
from teaching_page.board import PageError
from teaching_page.stage import Stage
from teaching_page.tabletop import Tabletop
from teaching_page.tape import Tape

# Metres within which a drag is only a click.
CLICK = 0.012
# An object that is let go in the air sinks at this many metres a second, sampled at 60 Hz.
SINKING, RATE = 0.3, 60


@dataclass
class Hand:
    tab: object
    thing: str
    start: Floats
    began: float  # on the tape's clock
    before: tuple[Tape, dict[str, Floats]] | None  # the take and the table, after earlier drags
    time: float = 0.0  # since then, by the tab's clock, so that the network adds no jitter


class Dragging:
    """One drag is one take, unless `recording` joins several."""

    def __init__(self, table: Tabletop, stage: Stage, dimension: Callable[[], int]) -> None:
        self._table, self._stage, self._dimension = table, stage, dimension
        self.hand: Hand | None = None
        self.recording = False
        self._tape: Tape | None = None
        self._moved, self._dropped = False, 0.0

    def grab(self, tab: object, thing: str, as_take: bool) -> None:
        if self.hand is not None and self.hand.tab is not tab:
            raise PageError("another tab is moving an object; wait for it")
        if thing not in self._table.places:
            raise PageError("that object is no longer on the table")
        self.drop(tab)
        if self._tape is None and (as_take or self.recording):
            self._tape, self._moved = Tape(self._dimension(), thing), False
        pause = min(time.monotonic() - self._dropped, 1.0) + 1 / RATE
        began = self._tape.last + pause if self._tape and self._moved else 0.0
        before = deepcopy((self._tape, self._table.places)) if self._tape and self._moved else None
        self.hand = Hand(tab, thing, self._table.places[thing].copy(), began, before)
        self._sample(self.hand)

    def drag(self, tab: object, target: tuple[float, float, float], seconds: float) -> None:
        hand = self.hand
        if hand is None or hand.tab is not tab or seconds <= hand.time:
            return
        hand.time = seconds
        self._table.move(hand.thing, target if self._dimension() == 3 else (*target[:2], 0.0))
        self._moved |= math.dist(hand.start, self._table.places[hand.thing]) > CLICK
        self._sample(hand)
        if self._tape and self._tape.full:
            self.record(False)

    def drop(self, tab: object) -> None:
        if (hand := self.hand) is None or hand.tab is not tab:
            return
        place, landing = self._table.places[hand.thing], self._table.landing(hand.thing)
        steps = math.ceil(math.dist(place, landing) / SINKING * RATE)
        for point in np.linspace(place, landing, steps + 1)[1:]:
            place[:], hand.time = point, hand.time + 1 / RATE
            self._sample(hand)
        self._table.settle()
        self.hand, self._dropped = None, time.monotonic()
        if not (self.recording and self._moved):
            self._finish()

    def record(self, on: bool) -> None:
        if self.hand:
            self.drop(self.hand.tab)
        self.recording = on
        if not on:
            self._finish()

    def cancel(self, tab: object) -> None:
        """Let go, and keep nothing of this drag. The drags that were recorded before it stay."""
        if (hand := self.hand) is None or hand.tab is not tab:
            return
        self.hand = None
        if hand.before:
            self._tape, self._table.places = hand.before
            self._stage.moving(self._tape.glimpse)
        else:
            self._moved = False
            self._table.settle()
            self._finish()

    def _sample(self, hand: Hand) -> None:
        if self._tape is not None:
            places = self._table.places.items()
            self._tape.add(hand.began + hand.time, {thing: at.tolist() for thing, at in places})
            if self._moved:
                self._stage.moving(self._tape.glimpse)

    def _finish(self) -> None:
        tape, self._tape = self._tape, None
        if tape:
            self._stage.rest()
            if self._moved and (take := tape.episode()):
                self._stage.ended(take)
