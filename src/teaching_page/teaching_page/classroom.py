"""Everything that a tab can ask for, whichever world the page is in."""

import asyncio
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pydantic import validate_call

from grounding_base.stop_word import StopWord
from teaching_page.board import Board, Fields, PageError, Text
from teaching_page.model.library import Library, Teacher
from teaching_page.model.transfers import LARGEST_UPLOAD
from teaching_page.scene.looks import LABELS, look, named_in
from teaching_page.scene.world import World
from teaching_page.sim.sandbox import Sandbox
from teaching_page.teach.lessons import Lessons
from teaching_page.teach.take_view import TakeView
from teaching_page.web.hearing import Ears
from teaching_page.web.removals import Removals

REMOVING = {"undo", "forget", "redo", "discard", "skip", "remove"}


class Classroom:
    """With no `teacher` it writes the `model` file itself. `speech` is a model and a language."""

    def __init__(
        self,
        model: Path,
        world: Callable[[Board, Library, TakeView], World] = Sandbox,
        teacher: Teacher | None = None,
        speech: tuple[str | None, str | None] = (None, None),
        stop_word: StopWord | None = None,
    ) -> None:
        if not model.parent.is_dir():
            raise PageError(f"there is no folder {model.parent} for the model; create it first")
        board = self.board = Board()
        library = self.library = Library(model, board, teacher)
        self._view, self._ears = TakeView(board, library), Ears(board, *speech)
        self._world = world(board, library, self._view)
        self._lessons = Lessons(board, library, self._view, self._world)
        self._stop_word, self._stops = stop_word or StopWord(), 0
        self._removals = Removals()
        board.post(
            setup={"drawn": self._world.drawn, "model": model.name, "largest": LARGEST_UPLOAD}
        )
        self._world.on_change = self._show_looks
        library.listeners.append(self._show_looks)
        self._show_looks()

    def actions(self, tab: object) -> dict[str, Callable[..., Any]]:
        """By name. Each checks its arguments, and may give a line for the teacher."""
        lessons, view = self._lessons, self._view
        shared: list[Callable[..., Any]] = [
            *(lessons.teach, lessons.name, lessons.redo, lessons.undo, lessons.forget),
            *(lessons.prompts.play, lessons.prompts.skip, lessons.bring_back),
            *(view.choose, view.discard, self._ears.prepare),
            *(self.command, self.arrange, self.confirm, self.release),
        ]
        named = {act.__name__: act for act in shared} | self._world.actions(tab)
        checked: dict[str, Callable[..., Any]] = {n: validate_call(a) for n, a in named.items()}
        removing = REMOVING & checked.keys()
        return checked | {name: self._removals.guarded(tab, checked[name]) for name in removing}

    async def follow(self) -> None:
        await asyncio.gather(self.library.follow(), self._view.follow(), self._world.follow())

    def close(self) -> None:
        self._world.arm.close()
        for lane in (self.library.read, self._view.lane, self._ears.lane):
            lane.close()

    def arrange(self, first: tuple[Text | None, ...] = ()) -> None:
        self._world.lay_out(first)

    def confirm(self) -> None:
        self._world.check_nobody_demonstrates()
        self._world.arm.confirm()

    def release(self) -> None:
        self._world.check_nobody_demonstrates()
        self._world.arm.release()

    def stop(self) -> None:
        self._stops += 1
        self._world.arm.stop()

    async def command(self, sentence: Text) -> None:
        sentence, stops, world = " ".join(sentence.split()), self._stops, self._world
        if not sentence:
            raise PageError("type a command, or choose one of the examples")
        if self._stop_word.is_in(sentence):
            return self.stop()
        if world.drawn and self.library.knowledge.shown["verbs"]:
            world.bring(named_in(sentence, self.library.knowledge.ways_to_call()))
            await self._lessons.introduce(sentence)
        self._check_not_stopped(stops)
        world.check_nobody_demonstrates()
        world.arm.command(sentence)
        world.arm.dialogue.say("you", sentence)

    async def hear(self, sound: bytes, commanding: bool) -> Fields:
        """A lesson's sentence is only written down. A command is carried out, if beyond doubt."""
        stops, model = self._stops, self.library.model
        heard = await self._ears.hear(sound)
        if self._stop_word.is_in(heard.transcript) and (
            commanding or self._world.arm.dialogue.busy
        ):
            self.stop()
            return {"sentence": "", "message": "Stopping."}
        if not commanding:
            return {"sentence": heard.transcript.strip().rstrip(".!")}
        known = self.library.knowledge.shown["verbs"]
        grammar = await self.library.read(lambda: model.interpreter().grammar()) if known else []
        sentence, transcript, reason = await self._ears.lane(heard.command, grammar)
        if sentence is None:
            raise PageError(f"I heard “{transcript.strip()}”, but {reason}; try again, or type it")
        self._check_not_stopped(stops)
        await self.command(sentence)
        return {"sentence": sentence}

    def _check_not_stopped(self, stops: int) -> None:
        if stops != self._stops:
            raise PageError("Stop was pressed, so the command was dropped")

    def _show_looks(self) -> None:
        knowledge, present = self.library.knowledge, self._world.things
        stock, bodies = LABELS if self._world.drawn else {}, self._world.bodies
        things = dict.fromkeys([*present, *knowledge.things, *stock])
        looks = [
            look(t, knowledge.called.get(t), bodies.get(t)) | {"present": t in present}
            for t in things
        ]
        self.board.post(looks=looks)
