"""The folder of takes: a bag for each, and a note of those that the model may not match yet."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from grounding_base.errors import RecordingError
from qtc_perception.tracks import Episode
from track_recording.bags.bag_writer import write_bag

# Folder scans skip both, so nothing in them is taught.
DISCARDED, UNSETTLED = ".discarded", ".unsettled"


class TakeFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.frame = "world"  # of the poses that are saved

    def save(self, episode: Episode, *, discarded: bool = False) -> Path:
        bag = (self.path / DISCARDED if discarded else self.path) / episode.name
        write_bag(episode, bag, self.frame)
        return bag

    def set_aside(self, name: str) -> None:
        bag, aside = self.path / name, self.path / DISCARDED / name
        with _changing(bag):
            aside.parent.mkdir(exist_ok=True)
            bag.rename(f"{aside}-{time.time_ns()}" if aside.exists() else aside)

    def unsettle(self, name: str) -> None:
        """Before a take is saved or set aside, so that a restart knows to tell the model."""
        with _changing(self.path / UNSETTLED):
            (self.path / UNSETTLED).mkdir(parents=True, exist_ok=True)
            (self.path / UNSETTLED / name).touch()

    def settle(self, name: str, *, kept: bool) -> None:
        """The model has been told to learn a take, or to forget it. An undo may have followed."""
        if (self.path / name).exists() == kept:
            with _changing(self.path / UNSETTLED):
                (self.path / UNSETTLED / name).unlink(missing_ok=True)
            with suppress(OSError):  # others are left
                (self.path / UNSETTLED).rmdir()

    def unsettled(self) -> list[str]:
        """Oldest first."""
        return sorted(note.name for note in (self.path / UNSETTLED).glob("*"))


@contextmanager
def _changing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise RecordingError(f"cannot change {path}: {error.strerror}") from error
