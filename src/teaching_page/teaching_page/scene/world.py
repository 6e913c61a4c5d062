"""What the page needs of its surroundings: a table of its own, or a running graph."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Protocol

from qtc_perception.bodies import Body
from qtc_perception.tracks import Episode
from teaching_page.scene.dialogue import Dialogue

RECORDING = "a take is being recorded; press End take under Teach first"


class Arm(Protocol):
    """No call waits. What comes of it goes to `dialogue`."""

    dialogue: Dialogue

    def command(self, sentence: str) -> None: ...
    def stop(self) -> None: ...
    def confirm(self) -> None: ...
    def release(self) -> None: ...
    def close(self) -> None: ...


class World(Protocol):
    drawn: bool  # False where the objects are real, and the page cannot move them
    on_change: Callable[[], None]  # is called when objects come or go

    @property
    def arm(self) -> Arm: ...
    @property
    def things(self) -> list[str]: ...
    @property
    def bodies(self) -> Mapping[str, Body]: ...

    @property
    def demonstrating(self) -> bool:
        """Whether a take is being recorded, or a person is moving an object."""

    def check_nobody_demonstrates(self) -> None:
        """Raises with what to do first. Nothing may move while it would."""

    def actions(self, tab: object) -> dict[str, Callable[..., Any]]:
        """What a tab may ask of this world. "leave", if there, is called when the tab closes."""

    def lay_out(self, first: Sequence[str | None] = (), alone: bool = False) -> None:
        """A fresh start, with these objects in the middle and, if `alone`, no others."""

    def bring(self, things: Sequence[str]) -> None: ...

    def rewind(self, take: Episode, to_end: bool = False) -> None:
        """Put the objects where they were at the take's start, or its end."""

    async def follow(self) -> None: ...
