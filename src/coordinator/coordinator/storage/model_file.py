"""Opens the model file: one SQLite database with a format version, changed only in transactions."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from coordinator.storage.store import Store
from grounding_base.errors import ModelError

APPLICATION_ID = int.from_bytes(b"grnd")
FORMAT_VERSION = 2
WAIT_SECONDS = 120.0

# Arrays are little-endian doubles. A track's rows are time, x, y and, in 3D, z.
FORMAT_1 = f"""
PRAGMA application_id = {APPLICATION_ID};
CREATE TABLE state (key TEXT PRIMARY KEY, json TEXT NOT NULL);
CREATE TABLE arrays (phrase TEXT, name TEXT, shape TEXT, data BLOB, PRIMARY KEY (phrase, name));
CREATE TABLE statements (
    number INTEGER PRIMARY KEY, after_lesson INTEGER,
    words TEXT, object TEXT, landmark TEXT, means TEXT
);
CREATE TABLE lessons (
    number INTEGER PRIMARY KEY AUTOINCREMENT, fingerprint BLOB UNIQUE, episode TEXT, source TEXT,
    sentence TEXT, performer TEXT, marked_trajector TEXT, marked_landmark TEXT,
    trajector TEXT, landmark TEXT, phrase TEXT
);
CREATE INDEX lessons_by_phrase ON lessons (phrase);
CREATE TABLE tracks (
    lesson INTEGER REFERENCES lessons ON DELETE CASCADE, object TEXT, dimension INTEGER, data BLOB,
    PRIMARY KEY (lesson, object)
)
"""
# Orientations are rows of w, x, y and z. A lesson's scene is JSON: bodies, agents and bystanders.
FORMAT_2 = """
ALTER TABLE tracks ADD COLUMN orientations BLOB;
ALTER TABLE lessons ADD COLUMN scene TEXT;
ALTER TABLE lessons ADD COLUMN marked_second_landmark TEXT;
ALTER TABLE lessons ADD COLUMN second_landmark TEXT
"""
# Each leads from the version before to its own.
MIGRATIONS = FORMAT_1, FORMAT_2


class OutdatedError(ModelError):
    """The model must be opened for writing, which brings its tables up to date."""


class ReadOnlyError(ModelError):
    pass


@contextmanager
def opened(path: Path, *, write: bool, create: bool = False) -> Iterator[Store]:
    """One transaction. Writers take turns, and a block that fails or is killed changes nothing."""
    if not create and not path.exists():
        raise ModelError(f"there is no model {path}; check the path, or create it with teach")
    try:
        with closing(sqlite3.connect(path, timeout=WAIT_SECONDS, isolation_level=None)) as database:
            database.execute("PRAGMA foreign_keys = ON")
            database.execute("PRAGMA cache_spill = OFF")  # or a long lesson would lock readers out
            database.execute("PRAGMA secure_delete = FAST")
            database.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            if (version := _version(database, path)) < FORMAT_VERSION:
                if write:
                    _migrate(database, version)
                elif version:
                    raise OutdatedError(f"{path} has format version {version}")
                else:  # as a first lesson leaves it when it is killed
                    with closing(sqlite3.connect(":memory:")) as blank:
                        _migrate(blank, version)
                        yield Store(blank)
                    return
            yield Store(database)
            database.execute("COMMIT")
    except sqlite3.Error as error:
        read_only = getattr(error, "sqlite_errorname", "").startswith("SQLITE_READONLY")
        raise (ReadOnlyError if read_only else ModelError)(_explained(path, error)) from error


def _version(database: sqlite3.Connection, path: Path) -> int:
    """0 for a blank file."""
    owner, version, tables = database.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master) "
        "FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if not (owner or tables or path.stat().st_size):
        return 0
    if owner != APPLICATION_ID:
        raise ModelError(_not_a_model(path))
    if version > FORMAT_VERSION:
        raise ModelError(
            f"{path} has format version {version}, newer than this program's {FORMAT_VERSION}; "
            "upgrade grounding"
        )
    return int(version)


def _migrate(database: sqlite3.Connection, version: int) -> None:
    for statement in ";".join(MIGRATIONS[version:]).split(";"):  # executescript would commit
        database.execute(statement)
    database.execute(f"PRAGMA user_version = {FORMAT_VERSION}")


def _not_a_model(path: Path) -> str:
    return f"{path} is not a grounding model; give --model a file that teach made, or a new name"


def _explained(path: Path, error: sqlite3.Error) -> str:
    match getattr(error, "sqlite_errorname", ""):
        case "SQLITE_NOTADB":
            return _not_a_model(path)
        case "SQLITE_CORRUPT":
            return f"the model {path} is damaged; restore a copy, or teach a new one"
        case "SQLITE_BUSY":
            return f"another program is still changing {path}; try again when it has finished"
    return f"cannot use the model {path}: {error}; check its folder, permissions and free space"
