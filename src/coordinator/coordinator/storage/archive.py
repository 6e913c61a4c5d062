"""Reads stored lessons on demand, for what a verb's model does not keep."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager

from coordinator.storage.store import Store
from qtc_perception.bodies import Body
from qtc_perception.tracks import Episode, Roles


class Archive:
    """`reading` opens a transaction on the model file."""

    def __init__(self, reading: Callable[[], AbstractContextManager[Store]]) -> None:
        self._reading = reading

    def lessons(self, numbers: Sequence[int]) -> list[tuple[Episode, Roles]]:
        """With the roles that they were learned in. Any that is gone is left out."""
        with self._reading() as store:
            roles = {entry.number: entry.roles for entry in store.entries()}
            return [(store.episode(n), roles[n]) for n in numbers if n in roles]

    def body(self, name: str) -> Body:
        """That of an id, in the latest lesson that gave its size."""
        with self._reading() as store:
            return store.body(name)
