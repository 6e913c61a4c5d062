"""Writing a file whole or not at all, and never over what is being read."""

import os
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from grounding_base.errors import GroundingError

PICTURES = (".png", ".svg", ".pdf")


def check_output(
    path: Path, endings: Sequence[str] = (), inputs: Iterable[str | Path] = ()
) -> None:
    """Refuse now, before the work that would be lost with it."""
    if endings and path.suffix.lower() not in endings:
        raise GroundingError(f"cannot write {path}: end its name in {', '.join(endings)}")
    if not path.parent.is_dir():
        raise GroundingError(f"cannot write {path}: there is no folder {path.parent}")
    if path.exists() and any(path.samefile(file) for file in set(inputs) if Path(file).is_file()):
        raise GroundingError(f"{path} is being read, and would be lost; write to another file")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft beside `path` that takes its place, and its permissions, if the block succeeds."""
    draft = path.with_name(f".{os.getpid()}.{path.name}")
    try:
        draft.touch()
        try:
            if path.is_file():
                shutil.copymode(path, draft)
            yield draft
            sync(draft)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise GroundingError(f"cannot write {path}: {error.strerror or error}") from error


def sync(file: Path) -> None:
    """Before a file is renamed into place, or a power cut could leave it empty."""
    with file.open("rb+") as stream:
        os.fsync(stream)
