"""The take: the motion that is going on, or the last one, which waits for its sentence."""

import asyncio
from collections.abc import Callable
from dataclasses import replace

from action_hmm.warm_up import warm_up
from coordinator.model import Model
from qtc_perception.tracks import Episode, Roles
from teaching_page.board import Board, Lane, PageError
from teaching_page.guessing import guess
from teaching_page.library import Library
from track_recording.takes import take_name


class Stage:
    """Guesses about the latest motion. What arrives during a guess is skipped, never queued."""

    def __init__(self, board: Board, library: Library) -> None:
        self._board, self._library = board, library
        self._model, self.lane = Model(library.model.path), Lane()  # never waits for a lesson
        self._moving: Callable[[], Episode | None] | None = None
        self._changed = asyncio.Event()
        self.take: Episode | None = None
        self.chosen: Roles | None = None  # by the teacher
        self.guessed: Roles | None = None
        library.listeners.append(self._changed.set)
        board.post(take=None, warm=False)

    @property
    def in_motion(self) -> bool:
        return self._moving is not None

    def moving(self, so_far: Callable[[], Episode | None]) -> None:
        self._moving = so_far
        self._changed.set()

    def ended(self, episode: Episode | None, roles: Roles | None = None) -> None:
        """This is the take now, or there is none."""
        self.take = episode and replace(episode, name=take_name(), sentence=None, source="")
        self.chosen, self.guessed = roles, None
        self.abandon()

    def abandon(self) -> None:
        """The motion came to nothing, so the take before it stands."""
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


def cast(episode: Episode, roles: Roles) -> Episode:
    """With these roles. An object that acts alone is the only one in its episode."""
    tracks = (
        episode.tracks if roles.landmark else {roles.trajector: episode.tracks[roles.trajector]}
    )
    return replace(episode, tracks=tracks, trajector=roles.trajector, landmark=roles.landmark)
