"""A file's text."""

from pathlib import Path

import charset_normalizer

from grounding_base.errors import RecordingError
from grounding_base.limits import LARGEST_TEXT_FILE

# In order of preference: almost any bytes are valid Windows-1252.
ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def read_text(path: Path) -> str:
    """The text of a UTF-8, UTF-16 or Windows-1252 file, with every line ending as a line feed."""
    if path.stat().st_size > LARGEST_TEXT_FILE:
        raise RecordingError(f"{path} is over {LARGEST_TEXT_FILE >> 30} GiB; split it by episode")
    matches = charset_normalizer.from_path(path, cp_isolation=ENCODINGS, threshold=1.0)
    match = min(matches, key=lambda match: ENCODINGS.index(match.encoding), default=None)
    if match is None:
        raise RecordingError(f"{path} is not text; save it as CSV in UTF-8")
    text = str(match).replace("\r\n", "\n").replace("\r", "\n")
    if not text or text.isspace():
        raise RecordingError(f"{path} is empty; record it again")
    return text
