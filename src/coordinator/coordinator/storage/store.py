"""The tables of a model file: what was taught, and what was learned from it."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from coordinator.learning.lessons import fingerprints
from qtc_perception.bodies import Body
from qtc_perception.tracks import Episode, Floats, Roles, Track

AS_GIVEN = (
    "episode, sentence, performer, source, scene, "
    "marked_trajector, marked_landmark, marked_second_landmark"
)


class Entry(NamedTuple):
    """A stored lesson, without its tracks."""

    number: int
    episode: str
    source: str
    sentence: str
    phrase: str  # None, and so are the roles, for a lesson that could not be learned
    trajector: str
    landmark: str | None
    second_landmark: str | None

    @property
    def roles(self) -> Roles:
        return Roles(self.trajector, self.landmark, self.second_landmark)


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

    def add_lesson(self, episode: Episode) -> int | None:
        """The new lesson's number, or None if this episode is already here."""
        whole, of_positions = fingerprints(episode)
        if self._run(
            "SELECT 1 FROM lessons WHERE fingerprint IN (?, ?)", (whole, of_positions)
        ).fetchone():
            return None
        bodies = {name: vars(body) for name, body in episode.bodies.items()}
        scene = json.dumps(
            {"bodies": bodies, "agents": episode.agents, "bystanders": episode.bystanders}
        )
        labels = episode.name, episode.sentence, episode.performer, episode.source, scene
        added = self._run(
            f"INSERT INTO lessons (fingerprint, {AS_GIVEN}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (whole, *labels, *episode.marks),
        )
        for name, track in episode.tracks.items():
            rows = _bytes(np.column_stack([track.times, track.positions]))
            turns = None if track.orientations is None else _bytes(track.orientations)
            row = added.lastrowid, name, episode.dimension, rows, turns
            self._run("INSERT INTO tracks VALUES (?, ?, ?, ?, ?)", row)
        return added.lastrowid

    def ground(self, number: int, roles: Roles, phrase: str) -> None:
        """Note which roles and phrase a lesson was learned with."""
        self._run(
            "UPDATE lessons SET trajector = ?, landmark = ?, second_landmark = ?, phrase = ? "
            "WHERE number = ?",
            (*roles, phrase, number),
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
        for name, dimension, data, turns in self._run(
            "SELECT object, dimension, data, orientations FROM tracks WHERE lesson = ? "
            "ORDER BY rowid",
            (number,),
        ):
            rows = np.frombuffer(data, "<f8").reshape(-1, 1 + dimension)
            turns = turns and np.frombuffer(turns, "<f8").reshape(-1, 4).copy()
            tracks[name] = Track(rows[:, 0].copy(), rows[:, 1:].copy(), turns)
        name, sentence, performer, source, scene, trajector, landmark, second = self._run(
            f"SELECT {AS_GIVEN} FROM lessons WHERE number = ?", (number,)
        ).fetchone()
        scene = json.loads(scene or "{}")
        return Episode(
            name,
            tracks,
            sentence,
            performer,
            trajector,
            landmark,
            source,
            second_landmark=second,
            agents=tuple(scene.get("agents", ())),
            bystanders=tuple(scene.get("bystanders", ())),
            bodies={thing: Body(**body) for thing, body in scene.get("bodies", {}).items()},
        )

    def body(self, name: str) -> Body:
        """That of an id, in the latest lesson that gave its size."""
        row = self._run(
            "SELECT value FROM lessons, json_each(scene, '$.bodies') "
            "WHERE key = ? AND json_extract(value, '$.size') NOT NULL ORDER BY number DESC LIMIT 1",
            (name,),
        ).fetchone()
        return Body(**json.loads(row[0])) if row else Body()

    def add_statement(self, statement: Statement) -> None:
        latest = "(SELECT coalesce(max(number), 0) FROM lessons)"
        self._run(f"INSERT INTO statements VALUES (NULL, {latest}, ?, ?, ?, ?)", statement)

    def statements(self) -> list[tuple[int, Statement]]:
        """In the order given, each with the number of the lesson before it."""
        rows = self._run("SELECT * FROM statements ORDER BY number")
        return [(lesson, Statement(*fields)) for _, lesson, *fields in rows]


def _bytes(array: Floats) -> bytes:
    return np.asarray(array, "<f8").tobytes()
