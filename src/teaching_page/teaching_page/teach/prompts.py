"""The prompted mode: the game that is being played, and the table for each of its cards."""

from collections.abc import Sequence
from contextlib import suppress
from random import Random
from typing import Annotated, Literal

from pydantic import Field

from grounding_base.thesis_wording import Language
from teaching_page.board import Board, PageError, Text
from teaching_page.model.library import Library
from teaching_page.scene.world import World
from teaching_page.teach.game import Game, own_cards, thesis_cards
from teaching_page.teach.take_view import TakeView

Rounds = Annotated[int, Field(ge=1, le=1000)]


class Prompts:
    def __init__(self, board: Board, library: Library, view: TakeView, world: World) -> None:
        self._board, self._library, self._view, self._world = board, library, view, world
        self._before: list[str] = []  # the table as it was before the game
        self.resume(None)

    async def play(self, performer: Text, deck: Literal["en", "de", "own"], rounds: Rounds) -> None:
        library, world, chance = self._library, self._world, Random()
        names = library.knowledge.called
        called = {thing: names[thing] for thing in world.things if thing in names}
        if deck == "own":
            things = list(names if world.drawn else called)
            cards = await library.read(own_cards, library.model, rounds, things, chance)
        else:
            cards = thesis_cards(Language(deck), rounds, None if world.drawn else called, chance)
        before = self._before if self.game else world.things
        world.lay_out(cards[0].roles, alone=True)
        self._before = before
        self.resume(Game(performer.strip() or None, cards))
        self._view.pending.set_aside()

    def skip(self, rest: bool = False) -> None:
        """Pass over this prompt, or all the `rest`."""
        if self.game:
            if self._world.drawn:  # the next prompt needs a new table
                self._world.check_nobody_demonstrates()
            self.go_on(last=rest)

    def go_on(self, first: Sequence[str | None] = (), last: bool = False) -> None:
        """A fresh table: for the next prompt or, outside a game, with these in the middle."""
        played = self.game is not None
        self.resume(self.game.next() if self.game and not last else None)
        self._view.pending.set_aside()
        with suppress(PageError):  # the arm is using the table
            things = self.game.card.roles if self.game else self._before if played else first
            self._world.lay_out(things, alone=played)

    def resume(self, game: Game | None) -> None:
        self.game = game
        self._board.post(prompt=game and game.shown)
