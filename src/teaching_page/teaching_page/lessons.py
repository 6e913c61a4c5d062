"""From a take and a sentence to a lesson, and back again. The same with or without a graph."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import count
from typing import NamedTuple

from coordinator.model_file import opened
from grounding_base.errors import LessonError
from qtc_perception.roles import likely_roles
from qtc_perception.tracks import Episode, Roles
from teaching_page.board import Board, PageError, Text
from teaching_page.game import Game
from teaching_page.library import Library
from teaching_page.looks import BARE_LABELS, LABELS
from teaching_page.mentions import mentions, roles_in
from teaching_page.prompts import Prompts
from teaching_page.stage import Stage, cast
from teaching_page.world import World

MOST_UNDONE = 50


class Step(NamedTuple):
    number: int
    what: str
    undo: Callable[[], Awaitable[str]]


class Lessons:
    """Each action answers with a line for the teacher, or raises with one."""

    def __init__(self, board: Board, library: Library, stage: Stage, world: World) -> None:
        self._board, self._library, self._stage, self._world = board, library, stage, world
        self._undoing: list[Step] = []
        self._numbers = count(1)
        self.prompts = Prompts(board, library, stage, world)
        self._in_turn = asyncio.Lock()  # so that a double click teaches once
        self._show()

    async def teach(self, sentence: Text, shown: Text | None = None) -> str:
        """`shown` is the name of the take that the sentence was meant for."""
        async with self._in_turn:
            take, game = self._stage.current(shown), self.prompts.game
            sentence = " ".join(sentence.split())
            if take is None:
                raise PageError("there is no take yet; move an object first")
            if not sentence:
                raise PageError("say what you did; a made-up verb is fine")
            roles = game.roles(take, sentence) if game else await self._roles(take, sentence)
            performer = game.performer if game else None
            lesson = replace(cast(take, roles), sentence=sentence, performer=performer)
            library = self._library
            try:
                await library.change("Learning", partial(library.teacher.teach, [lesson]))
            except LessonError as error:
                raise PageError(str(error).replace(lesson.place, "this take")) from error
            self._note(f"teaching “{sentence}”", partial(self._unteach, take, roles, game))
            await self.introduce(sentence)
            next_begun = self._stage.in_motion or (self._world.drawn and self._world.demonstrating)
            latest = self._stage.take is take
            self._stage.remove(take)
            if latest and not next_begun:
                self.prompts.go_on(roles)
            finished = game and not self.prompts.game
            return f"Learned: {sentence}" + (". That was the last prompt." if finished else "")

    async def introduce(self, sentence: str) -> None:
        """A teacher who uses the words on the table's objects means them as their names."""
        unnamed = [t for t in self._world.things if t not in self._library.knowledge.called]
        labels = {
            thing: LABELS[thing] for thing in unnamed if self._world.drawn and thing in LABELS
        }
        if labels and mentions(sentence, BARE_LABELS).things:
            name = self._library.teacher.name
            await self._library.change("Learning", lambda: list(map(name, labels, labels.values())))

    async def name(self, thing: Text, words: Text) -> str:
        words = " ".join(words.split())
        if not words:
            raise PageError("the name is empty; type one, such as “the mug”")
        await self._library.change("Naming", partial(self._library.teacher.name, thing, words))
        return f"It is now called {words}."

    def redo(self, shown: Text | None = None) -> None:
        if take := self._stage.current(shown):
            self._world.rewind(take)
            self._stage.remove(take)

    def bring_back(self, take: Text) -> None:
        """Make a take that was set aside the current one."""
        episode = self._stage.bring_back(take)
        with suppress(PageError):  # the table is in use
            self._world.rewind(episode, to_end=True)

    async def forget(self, number: int) -> str:
        library = self._library

        def job() -> Episode:
            with opened(library.model.path, write=False) as store:
                if number not in (entry.number for entry in store.entries()):
                    raise PageError("that demonstration is already forgotten")
                lesson = store.episode(number)
            library.teacher.forget([f"{lesson.name}@{number}"])
            return lesson

        async def put_back(lesson: Episode) -> str:
            await library.change("Learning", partial(library.teacher.teach, [lesson]))
            return f"Put back: {lesson.sentence}"

        lesson = await library.change("Forgetting", job)
        self._note(f"forgetting “{lesson.sentence}”", partial(put_back, lesson))
        return f"Forgot: {lesson.sentence}"

    async def undo(self, shown: int | None = None) -> str:
        """`shown` is the number of the step that the button offered."""
        if not self._undoing:
            raise PageError("there is nothing to undo; forget older lessons under Inspect")
        step = self._undoing[-1]
        async with self._in_turn:
            if shown not in (None, step.number) or self._undoing[-1:] != [step]:
                raise PageError("that is no longer the latest change; check, and try again")
            answer = await step.undo()
            self._undoing.remove(step)
            self._show()
            return answer

    async def _roles(self, take: Episode, sentence: str) -> Roles:
        stage = self._stage
        seen = stage.chosen or stage.guessed or (await stage.lane(likely_roles, take))[0]
        names = self._library.knowledge.ways_to_call(self._world.drawn)
        return roles_in(sentence, names, take.tracks, seen, stage.chosen is not None)

    async def _unteach(self, take: Episode, roles: Roles, game: Game | None) -> str:
        """The take comes back, so that it can be taught with other words."""
        library = self._library

        def job() -> None:
            if any(entry.episode == take.name for entry in library.model.lessons()):
                library.teacher.forget([take.name])

        await library.change("Forgetting", job)
        self.prompts.resume(game)
        with suppress(PageError):  # the table is in use
            self._world.rewind(take, to_end=True)
        self._stage.ended(take, roles)
        return "Undone. The take is back: teach it again, or redo it."

    def _note(self, what: str, undo: Callable[[], Awaitable[str]]) -> None:
        self._undoing = [*self._undoing[-MOST_UNDONE:], Step(next(self._numbers), what, undo)]
        self._show()

    def _show(self) -> None:
        step = self._undoing[-1] if self._undoing else None
        self._board.post(undoable=step and step.what, undo_step=step and step.number)
