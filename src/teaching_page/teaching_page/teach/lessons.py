"""What a tab asks of the lessons. The same with or without a graph."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from coordinator.storage.model_file import opened
from qtc_perception.tracks import Episode
from teaching_page.board import Board, PageError, Text
from teaching_page.model.library import Library
from teaching_page.scene.looks import BARE_LABELS, LABELS, named_in
from teaching_page.scene.world import World
from teaching_page.teach.game import Game
from teaching_page.teach.prompts import Prompts
from teaching_page.teach.take_view import TakeView
from track_recording.takes.lesson_log import LessonLog
from track_recording.takes.take import Take


class Lessons:
    """Each action answers with a line for the teacher, or raises with one."""

    def __init__(self, board: Board, library: Library, view: TakeView, world: World) -> None:
        self._board, self._library, self._view, self._world = board, library, view, world
        self._log = LessonLog(library.teacher, library.knows)
        self._games: dict[str, Game] = {}  # as each prompted take found it
        self.prompts = Prompts(board, library, view, world)
        self._in_turn = asyncio.Lock()  # so that a double click teaches once
        self._show()

    async def teach(self, sentence: Text, shown: Text | None = None) -> str:
        """`shown` is the name of the take that the sentence was meant for."""
        async with self._in_turn:
            take, game, pending = self._view.current(shown), self.prompts.game, self._view.pending
            if take is None:
                raise PageError("there is no take yet; move an object first")
            if game:
                take, self._games[take.name] = game.performed(take, sentence), game
            performer, called = game.performer if game else None, self._labels_used(sentence)
            job = partial(self._log.teach, take, sentence, performer, called)
            lesson = await self._change("Learning", job)
            next_begun = self._view.in_motion or (self._world.drawn and self._world.demonstrating)
            latest = pending.current is not None and pending.current.name == take.name
            pending.remove([take.name])
            if latest and not next_begun:
                self.prompts.go_on(self._library.knowledge.latest_roles)
            finished = game and not self.prompts.game
            return f"Learned: {lesson.sentence}" + ". That was the last prompt." * bool(finished)

    async def introduce(self, sentence: str) -> None:
        if called := self._labels_used(sentence):
            name = self._library.teacher.name
            await self._library.change("Learning", lambda: [name(*one) for one in called])

    async def name(self, thing: Text, words: Text) -> str:
        words = " ".join(words.split())
        if not words:
            raise PageError("the name is empty; type one, such as “the mug”")
        await self._library.change("Naming", partial(self._library.teacher.name, thing, words))
        return f"It is now called {words}."

    def redo(self, shown: Text | None = None) -> None:
        if take := self._view.current(shown):
            self._world.rewind(take.episode)
            self._view.pending.remove([take.name])

    def bring_back(self, take: Text) -> None:
        """Make a take that was set aside the current one."""
        self._show_end(self._view.pending.bring_back(take))

    async def forget(self, number: int) -> str:
        def job() -> Episode:
            with opened(self._library.model.path, write=False) as store:
                if number not in (entry.number for entry in store.entries()):
                    raise PageError("that demonstration is already forgotten")
                lesson = store.episode(number)
            self._log.forget(lesson, number)
            return lesson

        async with self._in_turn:
            return f"Forgot: {(await self._change('Forgetting', job)).sentence}"

    async def undo(self, shown: int | None = None) -> str:
        """`shown` is the number of the change that the button offered."""
        if (change := self._log.latest) is None:
            raise PageError("there is nothing to undo; forget older lessons under Inspect")
        async with self._in_turn:
            if shown not in (None, change.number) or self._log.latest is not change:
                raise PageError("that is no longer the latest change; check, and try again")
            await self._change("Forgetting" if change.take else "Learning", self._log.undo)
            if change.take is None:
                return f"Put back: {change.lesson.sentence}"
            self.prompts.resume(self._games.pop(change.take.name, None))
            self._show_end(change.take)
            self._view.pending.offer(change.take.anew())
            return "Undone. The take is back: teach it again, or redo it."

    def _labels_used(self, sentence: str) -> list[tuple[str, str]]:
        """A teacher who uses the words on the table's objects means them as their names."""
        if not (self._world.drawn and named_in(sentence, BARE_LABELS)):
            return []
        unnamed = (t for t in self._world.things if t not in self._library.knowledge.called)
        return [(thing, LABELS[thing]) for thing in unnamed if thing in LABELS]

    def _show_end(self, take: Take) -> None:
        with suppress(PageError):  # the table is in use
            self._world.rewind(take.episode, to_end=True)

    async def _change[T](self, doing: str, job: Callable[[], T]) -> T:
        result = await self._library.change(doing, job)
        self._show()
        return result

    def _show(self) -> None:
        self._board.post(notes=list(self._log.notes))
        if change := self._log.latest:
            what = f"{'teaching' if change.take else 'forgetting'} “{change.lesson.sentence}”"
            self._board.post(undoable=what, undo_step=change.number)
        else:
            self._board.post(undoable=None, undo_step=None)
