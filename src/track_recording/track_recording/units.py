"""A recording's unit of length."""

import math
from dataclasses import replace

from grounding_base.errors import RecordingError
from qtc_perception.tracks import Episode

METRES = {"m": 1.0, "cm": 0.01, "mm": 0.001, "in": 0.0254}


def metres_in(unit: str | float) -> float:
    try:
        metres = float(METRES.get(str(unit).lower(), unit))
    except ValueError:
        metres = math.nan
    if not 0 < metres < math.inf:
        raise RecordingError(f"unknown unit {unit!r}; use {', '.join(METRES)} or a size in metres")
    return metres


def scaled(episode: Episode, metres: float) -> Episode:
    """With its positions and sizes in metres, given that one unit is so many."""
    if metres == 1:
        return episode
    tracks = {
        name: replace(t, positions=t.positions * metres) for name, t in episode.tracks.items()
    }
    bodies = {name: body.scaled(metres) for name, body in episode.bodies.items()}
    return replace(episode, tracks=tracks, bodies=bodies)
