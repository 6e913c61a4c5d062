"""Lessons that were taught or forgotten here, so that each change can be undone."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import count
from typing import NamedTuple, Protocol

from grounding_base.errors import LessonError
from qtc_perception.tracks import Episode
from track_recording.takes.take import Take

# Each holds its tracks.
MOST_CHANGES = 200


class Outcome(Protocol):
    @property
    def notes(self) -> Sequence[str]:
        """Which lessons were set aside, and why."""


class Teacher(Protocol):
    """A `Model`, or the way to the graph's coordinator. One that answers later gives None."""

    def teach(self, episodes: list[Episode], /) -> Outcome | None: ...
    def forget(self, episodes: list[str], /) -> object: ...


class Change(NamedTuple):
    number: int
    lesson: Episode
    take: Take | None  # None if the lesson was forgotten, not taught


class LessonLog:
    """`knows` tells whether the model still has a lesson, since others may change it too."""

    def __init__(self, teacher: Teacher, knows: Callable[[str], bool] = lambda _: True) -> None:
        self._teacher, self._knows = teacher, knows
        self._changes, self._numbers = deque[Change](maxlen=MOST_CHANGES), count(1)
        self.notes: Sequence[str] = ()  # on the latest change

    @property
    def latest(self) -> Change | None:
        return self._changes[-1] if self._changes else None

    def teach(
        self,
        take: Take,
        sentence: str,
        performer: str | None = None,
        called: Sequence[tuple[str, str]] = (),
    ) -> Episode:
        """The lesson. `called` holds ids with names that are given along with it."""
        lesson = replace(take.lesson(sentence, performer), called=tuple(called))
        try:
            self._teach(lesson)
        except LessonError as error:
            raise LessonError(str(error).replace(lesson.place, "this take")) from error
        self._changes.append(Change(next(self._numbers), lesson, take))
        return lesson

    def forget(self, lesson: Episode, number: int) -> None:
        """`number` is the lesson's in the model."""
        self._teacher.forget([f"{lesson.name}@{number}"])
        self._changes.append(Change(next(self._numbers), lesson, None))
        self.notes = ()

    def undo(self) -> Change:
        if (change := self.latest) is None:
            raise LessonError("there is no take to undo; use grounding forget for older ones")
        self.notes = ()
        if change.take is None:
            self._teach(change.lesson)
        elif self._knows(change.lesson.name):
            self._teacher.forget([change.lesson.name])
        return self._changes.pop()

    def _teach(self, lesson: Episode) -> None:
        outcome = self._teacher.teach([lesson])
        self.notes = outcome.notes if outcome else ()
