"""The takes: the motion that is going on, and those that wait for their sentences."""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from action_hmm.warm_up import warm_up
from coordinator.model import Model
from qtc_perception.tracks import Episode, Roles
from teaching_page.board import Board, Lane, PageError, Text
from teaching_page.guessing import guess
from teaching_page.library import Library
from track_recording.takes import take_name

# A tracker sees motion all day, so only this many takes that nobody asked for are set aside.
MOST_UNASKED = 50


class Waiting(NamedTuple):
    take: Episode
    roles: Roles | None
    unasked: bool
    mover: str


class Stage:
    """Guesses about the latest motion. What arrives during a guess is skipped, never queued.

    One take is current. When another takes its place it is set aside, until `remove` drops it.
    """

    def __init__(self, board: Board, library: Library) -> None:
        self._board, self._library = board, library
        self._model, self.lane = Model(library.model.path), Lane()  # never waits for a lesson
        self._moving: Callable[[], Episode | None] | None = None
        self._changed = asyncio.Event()
        self.take: Episode | None = None
        self.unasked = False  # whether the take is a motion that a tracker happened to see
        self._aside: dict[str, Waiting] = {}
        self.chosen: Roles | None = None  # by the teacher
        self.guessed: Roles | None = None
        library.listeners.append(self._changed.set)
        board.post(take=None, aside=[], warm=False)

    @property
    def in_motion(self) -> bool:
        return self._moving is not None

    @property
    def holds_take(self) -> bool:
        """Whether a take waits that was made on purpose."""
        return self.take is not None and not self.unasked

    def moving(self, so_far: Callable[[], Episode | None]) -> None:
        self._moving = so_far
        self._changed.set()

    def ended(self, episode: Episode, roles: Roles | None = None, unasked: bool = False) -> None:
        """This is the take now, unless it is `unasked` and the current one is not."""
        take = replace(episode, name=take_name(), sentence=None, source="")
        if unasked and self.holds_take:
            self._keep(take, roles, unasked)
        else:
            self._present(take, roles, unasked)

    def set_aside(self) -> None:
        self._present(None)

    def bring_back(self, name: str) -> Episode:
        if (waiting := self._aside.pop(name, None)) is None:
            raise PageError("that take is no longer in the list")
        self._present(waiting.take, waiting.roles)
        return waiting.take

    def discard(self, takes: list[Text]) -> str:
        """Only those that the tab has seen, and that are still set aside."""
        gone = [self._aside.pop(name) for name in set(takes) & self._aside.keys()]
        self._show_aside()
        return f"Discarded {len(gone)} take{'s' * (len(gone) != 1)}."

    def remove(self, take: Episode) -> None:
        """It has been taught, or the teacher has discarded it."""
        self._aside.pop(take.name, None)
        if take is self.take:
            self.take = None
            self._present(None)
        self._show_aside()

    def current(self, name: str | None) -> Episode | None:
        """The take, which must be the one of this `name`, if a tab says which it shows."""
        if self.take and name not in (None, self.take.name):
            raise PageError("the take has changed; check it, and try again")
        return self.take

    def rest(self) -> None:
        """The motion is over. The take before it stands, unless `ended` gives a new one."""
        self._moving = None
        self._changed.set()

    def choose(self, trajector: str, landmark: str | None) -> None:
        if self.take is None or not {trajector, landmark or trajector} <= self.take.tracks.keys():
            raise PageError("that object is not in the take; move it, and choose again")
        if trajector == landmark:
            raise PageError("one object cannot have both roles; choose another")
        self.chosen = Roles(trajector, landmark)
        self._changed.set()

    async def follow(self) -> None:
        await self.lane(warm_up)
        self._board.post(warm=True)
        while await self._changed.wait():
            self._changed.clear()
            partial, take = self._moving is not None, self.take
            episode = self._moving() if self._moving else take
            if episode is None:
                self._board.post(take=None)
                continue
            if not partial and self.chosen:
                episode = cast(episode, self.chosen)
            verbs = self._library.knowledge.shown["verbs"]
            fewest = min((verb["examples"] for verb in verbs), default=0)
            seen = await self.lane(guess, self._model, fewest, episode, partial)
            if take is self.take:
                if take and not partial:
                    self.guessed = Roles(seen["trajector"], seen["landmark"])
                    seen["things"] = list(take.tracks)
                self._board.post(take=seen | {"moving": partial, "name": episode.name})

    def _present(
        self, take: Episode | None, roles: Roles | None = None, unasked: bool = False
    ) -> None:
        if self.take:
            self._keep(self.take, self.chosen, self.unasked)
        self.take, self.chosen, self.guessed, self.unasked = take, roles, None, unasked
        self._show_aside()
        self._changed.set()

    def _keep(self, take: Episode, roles: Roles | None, unasked: bool) -> None:
        spans = {thing: np.ptp(t.positions, axis=0).max() for thing, t in take.tracks.items()}
        mover = roles.trajector if roles else take.trajector or max(spans, key=spans.__getitem__)
        self._aside[take.name] = Waiting(take, roles, unasked, mover)
        for name in [name for name, one in self._aside.items() if one.unasked][:-MOST_UNASKED]:
            del self._aside[name]
        self._show_aside()

    def _show_aside(self) -> None:
        self._board.post(
            aside=[
                {"name": name, "trajector": one.mover, "seconds": one.take.end - one.take.start}
                for name, one in sorted(self._aside.items(), reverse=True)
            ]
        )


def cast(episode: Episode, roles: Roles) -> Episode:
    """With these roles. An object that acts alone is the only one in its episode."""
    tracks = (
        episode.tracks if roles.landmark else {roles.trajector: episode.tracks[roles.trajector]}
    )
    return replace(episode, tracks=tracks, trajector=roles.trajector, landmark=roles.landmark)
