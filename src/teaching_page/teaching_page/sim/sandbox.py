"""The page's own world: a table to drag on, and the simulated arm. It needs no ROS."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from random import Random
from typing import Any

import numpy as np
from pydantic import FiniteFloat

from qtc_perception.bodies import Body
from qtc_perception.rotations import UNTURNED, matrices
from qtc_perception.solids import Scene, Solid
from qtc_perception.tracks import Episode, Floats
from teaching_page.board import Board, PageError, rounded
from teaching_page.model.library import Library
from teaching_page.scene.looks import LABELS, size_of
from teaching_page.scene.world import RECORDING
from teaching_page.sim.arm import PageArm
from teaching_page.sim.dragging import Dragging
from teaching_page.sim.tabletop import FROM_THE_BASE, FROM_THE_SIDE, MOST_OBJECTS, Area, Tabletop
from teaching_page.teach.take_view import TakeView

# The red circle, the blue rectangle and the green triangle.
FIRST_OBJECTS = ("obj1", "obj9", "obj5")
FROM_A_MODEL = 4
# Metres. An object with a longer side would fill the table, so a cube stands in for it.
LARGEST = 0.35


class Sandbox:
    drawn = True

    def __init__(self, board: Board, library: Library, view: TakeView) -> None:
        self._board, self._library, self._chance = board, library, Random()
        known = library.knowledge.things[:FROM_A_MODEL]
        spare = [thing for thing in FIRST_OBJECTS if thing not in known]
        things = [*known, *spare][: max(len(known), 3)]
        self._table = Tabletop(things, self._area, self._chance, self._known_bodies)
        self._dragging = Dragging(self._table, view, lambda: library.knowledge.dimension or 3)
        self._turned: dict[str, Floats] = {}  # orientations, while things lie as the arm left them
        self.arm = PageArm(board, library.model.path, self)
        self.on_change: Callable[[], None] = lambda: None
        library.listeners.append(self._suit_the_model)
        self._show()

    @property
    def things(self) -> list[str]:
        return sorted(self._table.places)

    @property
    def bodies(self) -> Mapping[str, Body]:
        return self._table.bodies

    @property
    def demonstrating(self) -> bool:
        return self._dragging.joining or self._dragging.held is not None

    def check_nobody_demonstrates(self) -> None:
        if self._dragging.joining:
            raise PageError(RECORDING)
        if self._dragging.held:
            raise PageError("an object is being moved; wait until it is let go")

    def actions(self, tab: object) -> dict[str, Callable[..., Any]]:
        def grab(thing: str, take: bool) -> None:
            self._check_free()
            self._take_over()
            self._dragging.grab(tab, thing, take)
            self._show()

        def drag(to: tuple[FiniteFloat, FiniteFloat, FiniteFloat], time: FiniteFloat) -> None:
            self._dragging.drag(tab, to, time)
            self._show()

        def drop() -> None:
            self._dragging.drop(tab)
            self._show()

        def cancel() -> None:
            self._dragging.cancel(tab)
            self._show()

        acts: list[Callable[..., Any]] = [grab, drag, drop, cancel]
        acts += [self.record, self.add, self.remove]
        return {"leave": drop, **{act.__name__: act for act in acts}}

    def lay_out(self, first: Sequence[str | None] = (), alone: bool = False) -> None:
        others = [] if alone else self._chance.sample(self.things, len(self.things))
        self._still()
        self._table.lay_out(list(dict.fromkeys(filter(None, [*first, *others]))))
        self._changed()

    def bring(self, things: Sequence[str]) -> None:
        missing = [thing for thing in things if thing not in self._table.places]
        if len(self.things) + len(missing) > MOST_OBJECTS:
            raise PageError(f"the table holds {MOST_OBJECTS} objects; take one off first")
        self._still()
        for thing in missing:
            self._table.add(thing)
        self._changed()

    def rewind(self, take: Episode, to_end: bool = False) -> None:
        self._still()
        when = np.array([take.end if to_end else take.start])
        self._table.places = {thing: track.at(when)[0] for thing, track in take.tracks.items()}
        for thing, place in self._table.places.items():
            place[2] = max(place[2], self._table.size(thing)[2] / 2)
        self._changed()

    async def follow(self) -> None:
        """Nothing moves here unasked."""

    def solids(self) -> Scene:
        self._still()
        table = self._table
        return {
            thing: Solid(
                place.copy(), UNTURNED, table.size(thing), table.bodies.get(thing, Body()).shape
            )
            for thing, place in table.places.items()
        }

    def moved(self, scene: Scene) -> None:
        self._table.places = {thing: solid.position.copy() for thing, solid in scene.items()}
        self._turned = {thing: solid.orientation for thing, solid in scene.items()}
        self._show()

    def record(self, on: bool) -> None:
        self._check_free()
        self._dragging.record(on)
        self._show()

    def add(self, thing: str) -> None:
        if thing not in LABELS and thing not in self._library.knowledge.things:
            raise PageError("there is no such object; choose one from the list")
        self.bring([thing])

    def remove(self, thing: str) -> None:
        if self.things == [thing]:
            raise PageError("the table needs one object; add another first")
        self._still()
        self._table.places.pop(thing, None)
        self._table.settle()
        self._changed()

    @property
    def _area(self) -> Area:
        return FROM_THE_SIDE if self._library.knowledge.dimension == 2 else FROM_THE_BASE

    @property
    def _known_bodies(self) -> dict[str, Body]:
        return {
            thing: body if max(size_of(body)) <= LARGEST else replace(body, size=None)
            for thing, body in self._library.knowledge.bodies.items()
        }

    def _suit_the_model(self) -> None:
        table, bodies = self._table, self._table.bodies | self._known_bodies
        resized = any(bodies.get(thing) != table.bodies.get(thing) for thing in table.places)
        turned, table.area = table.area != self._area, self._area
        with suppress(PageError):  # the table is in use
            if resized or turned:
                self._still()
            table.bodies = bodies
            if resized or turned:
                self.lay_out()

    def _still(self) -> None:
        """Raises while a person or the arm is using the table."""
        self._check_free()
        self.check_nobody_demonstrates()
        self._take_over()

    def _take_over(self) -> None:
        """From the arm. A pointer moves only upright things."""
        self._turned = {}
        self._table.settle()
        self.arm.go_home()

    def _check_free(self) -> None:
        if self.arm.dialogue.busy:
            raise PageError("the arm is moving; wait, or press Stop")

    def _changed(self) -> None:
        self._show()
        self.on_change()

    def _show(self) -> None:
        held = self._dragging.held
        places = [[thing, rounded(place)] for thing, place in self._table.places.items()]
        axes = [[thing, rounded(matrices(turn))] for thing, turn in self._turned.items()]
        scene = {"places": places, "held": held and held.thing, "stale": [], "axes": axes}
        area = {"low": self._table.area.low, "high": self._table.area.high, "floor": 0.0}
        self._board.post(area=area, scene=scene, recording=self._dragging.joining)
