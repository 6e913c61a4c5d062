"""The model file as the page uses it: changed in turn, and followed when others change it."""

import asyncio
from collections.abc import Callable
from pathlib import Path
from typing import Protocol

from coordinator.model import Model
from grounding_base.errors import GroundingError
from teaching_page.board import Board, Fields, Lane
from teaching_page.model.knowledge import Knowledge
from track_recording.takes import lesson_log

# Seconds between looks at the file.
PERIOD = 0.5


class Teacher(lesson_log.Teacher, Protocol):
    """A `Model`, or the graph's coordinator. Each call returns once the change is committed."""

    def name(self, thing: str, words: str, /) -> None: ...


class Library:
    """Use `model` and `teacher` only in jobs that are given to `read` or `change`."""

    def __init__(self, path: Path, board: Board, teacher: Teacher | None) -> None:
        self.model, self.read, self._board = Model(path), Lane(), board
        self.teacher: Teacher = teacher or self.model
        self.listeners: list[Callable[[], None]] = []
        self._advised: tuple[Knowledge | None, list[Fields]] = None, []
        self._stamp = self._stamp_now()
        self.knowledge = Knowledge.of(self.model)  # a file that is no model fails now
        board.post(knowledge=self.knowledge.shown, working=None, fault=None)

    async def change[T](self, doing: str, job: Callable[[], T]) -> T:
        self._board.post(working=doing)
        try:
            return await self.read(job)
        finally:
            await self._refresh()
            self._board.post(working=None)

    def knows(self, episode: str) -> bool:
        """Whether a lesson has this name. Call it in a job."""
        return any(entry.episode == episode for entry in self.model.lessons())

    async def advice(self) -> list[Fields]:
        """It rereads every lesson, so it is worked out on request, once for each change."""
        knowledge = self.knowledge
        if knowledge is not self._advised[0]:
            advice = await self.read(self.model.advice) if knowledge.shown["lessons"] else []
            self._advised = knowledge, [one._asdict() for one in advice]
        return self._advised[1]

    async def follow(self) -> None:
        """The command line, or a pedal on the graph, may teach the same model."""
        while True:
            await asyncio.sleep(PERIOD)
            if self._stamp_now() != self._stamp:
                await self._refresh()

    async def _refresh(self) -> None:
        self._stamp = self._stamp_now()
        try:
            self.knowledge = await self.read(Knowledge.of, self.model)
        except GroundingError as error:
            self._board.post(fault=str(error))
            return
        self._board.post(knowledge=self.knowledge.shown, fault=None)
        for listener in self.listeners:
            listener()

    def _stamp_now(self) -> tuple[int, int] | None:
        try:
            status = self.model.path.stat()
        except OSError:
            return None
        return status.st_mtime_ns, status.st_size
