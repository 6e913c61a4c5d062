"""The tables of a model file: what was taught, and what was learned from it."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from coordinator.lessons import Lesson
from qtc_perception.tracks import Episode, Floats, Track


class Entry(NamedTuple):
    """A stored lesson, without its tracks."""

    number: int
    episode: str
    source: str
    sentence: str
    phrase: str
    trajector: str
    landmark: str | None


class Statement(NamedTuple):
    """Words with no demonstration: the name of `object`, or a sentence that `means` a known one."""

    words: str
    object: str
    landmark: str | None = None
    means: str | None = None


class Change(NamedTuple):
    """The `rows` that a table had under one key."""

    table: str
    column: str
    key: str
    rows: list[tuple[object, ...]]


class Store:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._run = database.execute
        # Set it to a list, and it gathers what `revert` needs, unless older lessons change too.
        self.journal: list[Change] | None = None

    def get(self, key: str, default: Any = None) -> Any:
        row = self._run("SELECT json FROM state WHERE key = ?", (key,)).fetchone()
        return json.loads(row[0]) if row else default

    def put(self, key: str, value: object) -> None:
        self._note("state", "key", key)
        self._run("REPLACE INTO state VALUES (?, ?)", (key, json.dumps(value, ensure_ascii=False)))

    def arrays(self) -> dict[str, dict[str, Floats]]:
        phrases: dict[str, dict[str, Floats]] = defaultdict(dict)
        for phrase, name, shape, data in self._run("SELECT * FROM arrays ORDER BY phrase"):
            phrases[phrase][name] = np.frombuffer(data, "<f8").reshape(json.loads(shape)).copy()
        return phrases

    def put_arrays(self, phrase: str, arrays: Mapping[str, Floats]) -> None:
        self._note("arrays", "phrase", phrase)
        self._run("DELETE FROM arrays WHERE phrase = ?", (phrase,))
        for name, array in arrays.items():
            row = phrase, name, json.dumps(array.shape), _bytes(array)
            self._run("INSERT INTO arrays VALUES (?, ?, ?, ?)", row)

    def _note(self, table: str, column: str, key: str) -> None:
        if self.journal is not None:
            rows = self._run(f"SELECT * FROM {table} WHERE {column} = ?", (key,)).fetchall()
            self.journal.append(Change(table, column, key, rows))

    def revert(self, journal: list[Change]) -> None:
        for table, column, key, rows in reversed(journal):
            self._run(f"DELETE FROM {table} WHERE {column} = ?", (key,))
            for row in rows:
                self._run(f"INSERT INTO {table} VALUES ({', '.join('?' * len(row))})", row)

    def unlearn(self) -> None:
        """Clear what was learned, and keep what was taught."""
        self.journal = None
        self._run("DELETE FROM arrays")
        self._run("DELETE FROM state WHERE key != 'preset'")
        self._run("UPDATE lessons SET phrase = NULL")

    def add_lesson(self, episode: Episode, fingerprint: bytes) -> int | None:
        """The new lesson's number, or None if this episode is already here."""
        labels = episode.name, episode.source, episode.sentence, episode.performer
        added = self._run(
            "INSERT OR IGNORE INTO lessons VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, NULL, NULL, NULL)",
            (fingerprint, *labels, episode.trajector, episode.landmark),
        )
        if not added.rowcount:
            return None
        for name, track in episode.tracks.items():
            rows = _bytes(np.column_stack([track.times, track.positions]))
            row = added.lastrowid, name, episode.dimension, rows
            self._run("INSERT INTO tracks VALUES (?, ?, ?, ?)", row)
        return added.lastrowid

    def ground(self, number: int, lesson: Lesson, phrase: str) -> None:
        """Note which roles and phrase a lesson was learned with."""
        self._run(
            "UPDATE lessons SET trajector = ?, landmark = ?, phrase = ? WHERE number = ?",
            (*lesson.roles[:2], phrase, number),
        )

    def rephrase(self, number: int, phrase: str | None) -> None:
        self.journal = None
        self._run("UPDATE lessons SET phrase = ? WHERE number = ?", (phrase, number))

    def remove_lesson(self, number: int) -> None:
        self._run("DELETE FROM lessons WHERE number = ?", (number,))

    def entries(self, phrase: str | None = None) -> list[Entry]:
        """In the order taught: all lessons, or those of one phrase."""
        query = f"SELECT {', '.join(Entry._fields)} FROM lessons"
        if phrase is None:
            return list(map(Entry._make, self._run(f"{query} ORDER BY number")))
        rows = self._run(f"{query} WHERE phrase = ? ORDER BY number", (phrase,))
        return list(map(Entry._make, rows))

    def episode(self, number: int) -> Episode:
        """A lesson as it was given."""
        tracks = {}
        for name, dimension, data in self._run(
            "SELECT object, dimension, data FROM tracks WHERE lesson = ? ORDER BY rowid", (number,)
        ):
            rows = np.frombuffer(data, "<f8").reshape(-1, 1 + dimension)
            tracks[name] = Track(rows[:, 0].copy(), rows[:, 1:].copy())
        name, sentence, performer, source, trajector, landmark = self._run(
            "SELECT episode, sentence, performer, source, marked_trajector, marked_landmark "
            "FROM lessons WHERE number = ?",
            (number,),
        ).fetchone()
        return Episode(name, tracks, sentence, performer, trajector, landmark, source)

    def add_statement(self, statement: Statement) -> None:
        latest = "(SELECT coalesce(max(number), 0) FROM lessons)"
        self._run(f"INSERT INTO statements VALUES (NULL, {latest}, ?, ?, ?, ?)", statement)

    def statements(self) -> list[tuple[int, Statement]]:
        """In the order given, each with the number of the lesson before it."""
        rows = self._run("SELECT * FROM statements ORDER BY number")
        return [(lesson, Statement(*fields)) for _, lesson, *fields in rows]


def _bytes(array: Floats) -> bytes:
    return np.asarray(array, "<f8").tobytes()
