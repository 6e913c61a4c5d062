"""The `objects` of the tracker's file: which frames are objects, and what is known of each."""

from typing import Any

from grounding_base.errors import RecordingError
from qtc_perception.declarations import Declaration

KEYS = ("shape", "size", "labels", "role", "up")


def entries(objects: Any) -> list[tuple[Any, Any]]:
    """Each frame with its settings or None, from one frame, a mapping, or a list of either."""
    parts = objects if isinstance(objects, list) else [objects]
    return [
        entry
        for part in parts
        for entry in (part.items() if isinstance(part, dict) else [(part, None)])
    ]


def declaration(settings: Any) -> Declaration:
    if not isinstance(settings, dict):
        raise RecordingError("write its settings as in {shape: cup, size: [0.08, 0.08, 0.1]}")
    for key in settings:
        if key not in KEYS:
            advice = "give an offset under static" if key == "marker" else f"use {', '.join(KEYS)}"
            raise RecordingError(f"unknown setting {key!r}; {advice}")
    given = {key: value for key, value in settings.items() if value is not None}
    plain: dict[str, Any] = {
        key: str(given[key]).strip().lower() for key in ("shape", "role") if key in given
    }
    labels = given.get("labels", [])
    plain["labels"] = labels if isinstance(labels, list) else [labels]
    if any(type(label) not in (str, int) for label in plain["labels"]):
        raise RecordingError(f"labels is {labels!r}; give a list of ids, in quotes if need be")
    if "size" in given:
        size = given["size"]
        try:
            x, y, z = map(float, size if isinstance(size, list) else ())
        except (TypeError, ValueError) as error:
            raise RecordingError(f"size is {size!r}; give three lengths in metres") from error
        plain["size"] = x, y, z
    return Declaration.from_plain(plain)
