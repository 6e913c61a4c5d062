"""Text files as people save them."""

import gzip
import zlib
from pathlib import Path
from typing import Any

import charset_normalizer

from grounding_base.errors import RecordingError
from grounding_base.limits import LARGEST_TEXT_FILE

# In order of preference: almost any bytes are valid Windows-1252.
ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def is_gzipped(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def read_text(path: Path) -> str:
    """The text of a UTF-8, UTF-16 or Windows-1252 file, with every line ending as a line feed."""
    try:
        if _size(path) > LARGEST_TEXT_FILE:
            raise RecordingError(
                f"{path} is over {LARGEST_TEXT_FILE >> 30} GiB{' unpacked' * is_gzipped(path)}; "
                "split it by episode"
            )
        data = gzip.decompress(path.read_bytes()) if is_gzipped(path) else path.read_bytes()
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise RecordingError(
            f"cannot unpack {path}: {error}; copy it again or, if it is plain text, drop the .gz"
        ) from error
    except OSError as error:
        raise RecordingError(f"cannot read {path}: {error.strerror}; check the path") from error
    matches = charset_normalizer.from_bytes(data, cp_isolation=ENCODINGS, threshold=1.0)
    match = min(matches, key=lambda match: ENCODINGS.index(match.encoding), default=None)
    if match is None:
        raise RecordingError(f"{path} is not text; save it as text in UTF-8")
    return str(match).replace("\r\n", "\n").replace("\r", "\n")


def _size(path: Path) -> int:
    """In bytes. A gzip file is measured by unpacking it up to the limit and keeping nothing."""
    size = path.stat().st_size
    if not is_gzipped(path) or size > LARGEST_TEXT_FILE:
        return size
    with gzip.open(path) as stream:
        return stream.seek(LARGEST_TEXT_FILE + 1)


def read_settings(path: Path) -> dict[Any, Any]:
    """A YAML file's, as plain data."""
    import yaml

    try:
        settings = yaml.safe_load(read_text(path).replace("\N{NO-BREAK SPACE}", " ")) or {}
    except yaml.YAMLError as error:
        cause = " ".join(str(error).replace('in "<unicode string>",', "at").split())
        raise RecordingError(f"{path} is not YAML: {cause}") from error
    if not isinstance(settings, dict):
        raise RecordingError(f"{path} holds no settings; write each as NAME: VALUE")
    return settings
