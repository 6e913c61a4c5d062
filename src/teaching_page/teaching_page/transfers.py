"""Recordings and models, to and from the browser."""

import sqlite3
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from coordinator.model import Model
from coordinator.model_file import opened
from coordinator.store import Statement
from grounding_base.errors import GroundingError, LessonError
from grounding_base.text import split
from qtc_perception.tracks import Episode
from teaching_page.board import PageError
from teaching_page.name_column import read_names, write_names
from track_recording.recordings import BAGS, READERS, read, write

LARGEST_UPLOAD = 64 * 2**20
MODEL = ".model"


def take_in(model: Model, name: str, content: bytes, unit: str) -> str:
    """Add a recording's lessons to the model, or another model's. Nothing is replaced."""
    suffix = Path(name).suffix.lower()
    if suffix not in (endings := (*READERS, *BAGS, MODEL)):
        raise PageError(f"cannot read {name}; choose a file that ends in {', '.join(endings)}")
    with TemporaryDirectory() as folder:
        path = Path(folder, f"upload{suffix}")
        path.write_bytes(content)
        try:
            if suffix == MODEL:
                episodes = Model(path).episodes()
                with opened(path, write=False) as store:
                    statements, preset = [s for _, s in store.statements()], store.get("preset")
            else:
                episodes = [replace(episode, source=name) for episode in read(path, unit=unit)]
                names = read_names(path) if suffix in (".csv", ".tsv") else []
                statements, preset = [Statement(words, thing) for thing, words in names], None
            if not episodes:
                raise PageError(f"{name} holds no demonstrations")
            new, repeated = _adopt(model, episodes, statements, preset)
        except GroundingError as error:
            text = str(error).replace(str(path), name).replace("with --unit", "beside Upload")
            raise PageError(text) from error
    answer = f"Learned {len(new)} new lesson{'s' * (len(new) != 1)} from {name}."
    return answer + (f" {repeated} had been taught before." if repeated else "")


def _adopt(
    model: Model, episodes: list[Episode], statements: list[Statement], preset: str | None
) -> tuple[list[int], int]:
    """Learn afresh what another model was taught. The names that this one has stay as they are."""
    names = model.inventory().names if statements and model.path.exists() else []
    named, taken = {name.object for name in names}, {split(name.words) for name in names}
    target = model if model.path.exists() else Model(model.path, preset)
    taught = target.teach(episodes)
    for words, thing, _, means in statements:
        with suppress(LessonError):  # these words mean something else here
            if means is not None:
                target.rephrase(words, means)
            elif thing not in named and split(words) not in taken:
                target.name(thing, words)
    return taught


def recordings(model: Model) -> bytes:
    """Every demonstration, and the names that objects were given, as CSV."""
    _check_taught(model)
    with opened(model.path, write=False) as store:
        names = [(s.object, s.words) for _, s in store.statements() if s.means is None]
    with TemporaryDirectory() as folder:
        write(model.episodes(), path := Path(folder, "lessons.csv"))
        write_names(names, path)
        return path.read_bytes()


def copy(model: Model) -> bytes:
    """The model file as one transaction left it."""
    _check_taught(model)
    with closing(sqlite3.connect(model.path)) as database:
        return database.serialize()


def _check_taught(model: Model) -> None:
    if not (model.path.exists() and model.lessons()):
        raise PageError("there is nothing to download yet; teach a verb first")
