"""Shows the takes: the motion that is going on, and those that wait for their sentences."""

import asyncio
from collections.abc import Callable
from typing import Literal

import numpy as np

from action_hmm.warm_up import warm_up
from coordinator.model import Model
from qtc_perception.tracks import Episode
from teaching_page.board import Board, Lane, PageError, Text
from teaching_page.model.library import Library
from teaching_page.teach.guessing import guess
from track_recording.takes.pending import PendingTakes
from track_recording.takes.take import Take

LONGEST_TAKE = 2  # minutes
Role = Literal["trajector", "landmark", "second_landmark"]


class TakeView:
    """Guesses about the latest motion. What arrives during a guess is skipped, never queued."""

    def __init__(self, board: Board, library: Library) -> None:
        self._board, self._library = board, library
        self._model, self.lane = Model(library.model.path), Lane()  # never waits for a lesson
        self._moving: Callable[[], Episode | None] | None = None
        self._changed = asyncio.Event()
        self._movers: dict[str, str] = {}  # of the takes that are set aside
        self.pending = PendingTakes()
        self.pending.on_change = self._show_aside
        library.listeners.append(self._changed.set)
        board.post(take=None, aside=[], warm=False)

    @property
    def in_motion(self) -> bool:
        return self._moving is not None

    def moving(self, so_far: Callable[[], Episode | None]) -> None:
        self._moving = so_far
        self._changed.set()

    def rest(self) -> None:
        """The motion is over, so the current take is shown again."""
        if self._moving:
            self._moving = None
            self._changed.set()

    def current(self, name: str | None) -> Take | None:
        """The take, which must be the one of this `name`, if a tab says which it shows."""
        take = self.pending.current
        if take and name not in (None, take.name):
            raise PageError("the take has changed; check it, and try again")
        return take

    def choose(self, marks: dict[Role, Text | None], shown: Text | None = None) -> None:
        self.current(shown)
        self.pending.choose(dict(marks.items()))

    def discard(self, takes: list[Text]) -> str:
        """Only those that the tab has seen, and that are still set aside."""
        self.pending.remove(gone := set(takes) & self.pending.aside.keys())
        return f"Discarded {len(gone)} take{'s' * (len(gone) != 1)}."

    async def follow(self) -> None:
        await self.lane(warm_up)
        self._board.post(warm=True)
        while await self._changed.wait():
            self._changed.clear()
            partial, take = self._moving is not None, self.pending.current
            episode = self._moving() if self._moving else take and take.marked
            if episode is None:
                self._board.post(take=None)
                continue
            model = self._model if self._library.knowledge.shown["verbs"] else None
            seen = await self.lane(guess, model, episode, partial)
            if take is self.pending.current:
                self._board.post(take=seen | {"moving": partial, "name": episode.name})

    def _show_aside(self) -> None:
        aside = self.pending.aside
        self._movers = {name: self._movers.get(name) or _mover(aside[name]) for name in aside}
        rows = [
            {"name": n, "trajector": self._movers[n], "seconds": t.episode.end - t.episode.start}
            for n, t in sorted(aside.items(), reverse=True)
        ]
        self._board.post(aside=rows)
        self._changed.set()


def _mover(take: Take) -> str:
    """What to call a take in a list."""
    episode = take.episode
    spans = {
        thing: np.ptp(track.positions, axis=0).max() * (thing not in episode.agents)
        for thing, track in episode.tracks.items()
    }
    return take.marks.get("trajector") or max(spans, key=spans.__getitem__)
