"""Text files as people save them."""

from pathlib import Path
from typing import Any

import charset_normalizer

from grounding_base.errors import RecordingError
from grounding_base.limits import LARGEST_TEXT_FILE

# In order of preference: almost any bytes are valid Windows-1252.
ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def read_text(path: Path) -> str:
    """The text of a UTF-8, UTF-16 or Windows-1252 file, with every line ending as a line feed."""
    try:
        if path.stat().st_size > LARGEST_TEXT_FILE:
            raise RecordingError(
                f"{path} is over {LARGEST_TEXT_FILE >> 30} GiB; split it by episode"
            )
        matches = charset_normalizer.from_path(path, cp_isolation=ENCODINGS, threshold=1.0)
    except OSError as error:
        raise RecordingError(f"cannot read {path}: {error.strerror}; check the path") from error
    match = min(matches, key=lambda match: ENCODINGS.index(match.encoding), default=None)
    if match is None:
        raise RecordingError(f"{path} is not text; save it as text in UTF-8")
    return str(match).replace("\r\n", "\n").replace("\r", "\n")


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
