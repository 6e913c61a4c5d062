"""The finished takes that have no sentence yet."""

from collections.abc import Callable, Iterable

from grounding_base.errors import RecordingError
from track_recording.takes.take import Marks, Take

# A tracker sees motion all day, so only this many takes that nobody asked for are set aside.
MOST_UNASKED = 50


class PendingTakes:
    """The next sentence is for the `current` take. One whose place is taken is set `aside`."""

    def __init__(self, most_unasked: int = MOST_UNASKED) -> None:
        self._most_unasked = most_unasked
        self.current: Take | None = None
        self.aside: dict[str, Take] = {}  # by name, in the order in which they were set aside
        self.on_change: Callable[[], None] = lambda: None

    @property
    def holds_asked(self) -> bool:
        """Whether the current take was made on purpose."""
        return self.current is not None and self.current.asked

    def offer(self, take: Take) -> None:
        """It becomes the current take, unless only the current one was made on purpose."""
        if self.holds_asked and not take.asked:
            self.keep(take)
        else:
            self._present(take)

    def keep(self, take: Take) -> None:
        """Set a take aside, whether or not it is the current one."""
        self.aside[take.name] = take
        if self.current and self.current.name == take.name:
            self.current = None
        unasked = [name for name, one in self.aside.items() if not one.asked]
        self.remove(unasked[: max(len(unasked) - self._most_unasked, 0)])

    def set_aside(self) -> None:
        self._present(None)

    def bring_back(self, name: str) -> Take:
        """From then on it counts as made on purpose."""
        if (take := self.aside.pop(name, None)) is None:
            raise RecordingError("that take is no longer in the list")
        self._present(take := Take(take.episode, True, take.complete, take.marks))
        return take

    def choose(self, marks: Marks) -> None:
        if self.current is None:
            raise RecordingError("there is no take yet; move an object first")
        self.current = self.current.choose(marks)
        self.on_change()

    def remove(self, names: Iterable[str]) -> None:
        """They have been taught, saved elsewhere or discarded."""
        for name in list(names):
            self.aside.pop(name, None)
            if self.current and self.current.name == name:
                self.current = None
        self.on_change()

    def _present(self, take: Take | None) -> None:
        if self.current:
            self.keep(self.current)
        self.current = take
        self.on_change()
