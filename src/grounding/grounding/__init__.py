"""Teach a robot new verbs by showing and saying.

model = grounding.Model("verbs.model")
model.teach(grounding.read("lessons.csv"))
print(model.describe(grounding.read("new.csv"))[0].sentence)
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from coordinator.answering.describing import Description as Description
    from coordinator.answering.describing import Meaning as Meaning
    from grounding.model import Model as Model
    from grounding_base.errors import GroundingError as GroundingError
    from qtc_perception.bodies import Body as Body
    from qtc_perception.bodies import Shape as Shape
    from qtc_perception.qtc import states as states
    from qtc_perception.tracks import Episode as Episode
    from qtc_perception.tracks import Track as Track
    from sim_tutor.game import play as play
    from track_recording.recordings import read as read
    from track_recording.recordings import write as write

# Imported on first use, so that `grounding --help` loads neither Numba nor Polars.
_HOMES = {
    "Body": "qtc_perception.bodies",
    "Description": "coordinator.answering.describing",
    "Episode": "qtc_perception.tracks",
    "GroundingError": "grounding_base.errors",
    "Meaning": "coordinator.answering.describing",
    "Model": "grounding.model",
    "Shape": "qtc_perception.bodies",
    "Track": "qtc_perception.tracks",
    "play": "sim_tutor.game",
    "read": "track_recording.recordings",
    "states": "qtc_perception.qtc",
    "write": "track_recording.recordings",
}

if not TYPE_CHECKING:
    __all__ = list(_HOMES)

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'grounding' has no attribute {name!r}")
        return getattr(import_module(_HOMES[name]), name)
