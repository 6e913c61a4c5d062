"""Recordings and models, to and from the browser."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from coordinator.model import Model
from coordinator.storage.model_file import opened
from grounding_base.errors import GroundingError, LessonError
from qtc_perception.tracks import Episode
from teaching_page.board import PageError
from track_recording.recordings import BAGS, READERS, ending, read, write

LARGEST_UPLOAD = 64 * 2**20
MODEL = ".model"


def take_in(model: Model, name: str, content: bytes, unit: str) -> tuple[str, Sequence[str]]:
    """Add a recording's lessons to the model, or another model's. Nothing is replaced.

    Gives a line for the teacher, and the model's notes.
    """
    suffix = ending(Path(name))
    if suffix not in (endings := (*READERS, *BAGS, MODEL)):
        raise PageError(f"cannot read {name}; choose a file that ends in {', '.join(endings)}")
    with TemporaryDirectory() as folder:
        path = Path(folder, f"upload{suffix}")
        path.write_bytes(content)
        try:
            if suffix == MODEL:
                episodes = _named_episodes(Model(path))
                with opened(path, write=False) as store:
                    statements, preset = [s for _, s in store.statements()], store.get("preset")
            else:
                episodes = [replace(episode, source=name) for episode in read(path, unit=unit)]
                statements, preset = [], None
            if not episodes:
                raise PageError(f"{name} holds no demonstrations")
            taught = (model if model.path.exists() else Model(model.path, preset)).teach(episodes)
        except GroundingError as error:
            text = str(error).replace(str(path), name).replace("with --unit", "beside Upload")
            raise PageError(text) from error
    for statement in statements:
        if statement.means is not None:
            with suppress(LessonError):  # these words mean something else here
                model.rephrase(statement.words, statement.means)
    new, repeated = len(taught.lessons), taught.repeated
    answer = f"Learned {new} new lesson{'s' * (new != 1)} from {name}."
    return answer + f" {repeated} had been taught before." * bool(repeated), taught.notes


def recordings(model: Model) -> bytes:
    """Every demonstration, and the names that objects were given, as CSV."""
    _check_taught(model)
    with TemporaryDirectory() as folder:
        write(_named_episodes(model), path := Path(folder, "lessons.csv"))
        return path.read_bytes()


def _named_episodes(model: Model) -> list[Episode]:
    """Its demonstrations. The first carries the names that objects were given."""
    with opened(model.path, write=False) as store:
        names = tuple((s.object, s.words) for _, s in store.statements() if s.means is None)
    episodes = model.episodes()
    return [replace(first, called=names) for first in episodes[:1]] + episodes[1:]


def copy(model: Model) -> bytes:
    """The model file as one transaction left it."""
    _check_taught(model)
    with closing(sqlite3.connect(model.path)) as database:
        return database.serialize()


def _check_taught(model: Model) -> None:
    if not (model.path.exists() and model.lessons()):
        raise PageError("there is nothing to download yet; teach a verb first")
