"""The open take, written down as it comes, so that it outlives a recorder that is killed."""

import json
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, TextIO

from grounding_base.errors import RecordingError
from qtc_perception.declarations import Declaration
from qtc_perception.frames import Pose, Snapshot
from qtc_perception.streams.history import History
from qtc_perception.tracks import Episode
from track_recording.takes.take import take_name

JOURNAL = ".open-take"


class TakeJournal:
    """Each line is JSON: a snapshot, or what else is known of the take."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / JOURNAL
        self._file: TextIO | None = None
        self._declared: dict[str, Declaration] = {}  # as the file has them

    def begin(self, snapshots: Iterable[Snapshot], **facts: object) -> None:
        """The facts are the frame, the dimension, the performer and the sentence."""
        self.end()
        self._declared = {}
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self._file = self.path.open("w", buffering=1, encoding="utf-8")
        except OSError as error:
            raise RecordingError(f"cannot write {self.path}: {error.strerror}") from error
        self.note(**facts)
        for snapshot in snapshots:
            self.add(snapshot)

    def add(self, snapshot: Snapshot) -> None:
        news = {n: one for n, one in snapshot.declared.items() if self._declared.get(n) != one}
        self._declared |= news
        declared = {name: one.plain() for name, one in news.items()}
        self.note(time=snapshot.time, poses=snapshot.poses, declared=declared)

    def note(self, **facts: object) -> None:
        if self._file:
            with suppress(OSError):  # the take goes on in memory, and saving it reports a full disk
                self._file.write(json.dumps(facts) + "\n")

    def end(self) -> None:
        """The take has been saved or dropped."""
        if file := self._file:
            self._file = None
            self.clear()
            with suppress(OSError):
                file.close()

    def clear(self) -> None:
        with suppress(OSError):
            self.path.unlink()

    def left_over(self) -> tuple[Episode, str] | None:
        """The take that an earlier recorder had open, and its frame."""
        history, facts = History(), dict[str, Any]()
        with suppress(OSError, ValueError), self.path.open(encoding="utf-8") as lines:
            for line in map(json.loads, lines):  # the last may be cut short
                poses = {name: Pose(*pose) for name, pose in line.pop("poses", {}).items()}
                plain = line.pop("declared", {})
                declared = {name: Declaration.from_plain(one) for name, one in plain.items()}
                history.add(Snapshot(line.pop("time", 0.0), poses, declared=declared))
                facts |= line
        said: dict[str, Any] = {fact: facts.get(fact) for fact in ("sentence", "performer")}
        episode = history.episode(take_name(), facts.get("dimension", 3), **said)
        return (episode, facts.get("frame", "world")) if episode else None
