"""What the describer and the page say of a motion: a running guess, and then its description."""

from dataclasses import replace

import numpy as np

from coordinator.answering.describing import Description
from coordinator.model import Model
from qtc_perception.tracks import Episode, Track

# A running guess sees at most this many samples of an object, so that a long take costs no more.
MOST_SAMPLES = 600


def describe_live(model: Model, episode: Episode, *, partial: bool) -> Description | None:
    """As `Model.describe` does, or None until there is a model."""
    if not model.path.exists():
        return None
    if partial:
        episode = replace(episode, tracks={n: _thinned(t) for n, t in episode.tracks.items()})
    return model.describe([episode], partial=partial)[0]


def _thinned(track: Track) -> Track:
    if (count := len(track.times)) <= MOST_SAMPLES:
        return track
    kept = np.zeros(count, bool)
    kept[np.linspace(0, count - 1, MOST_SAMPLES).astype(int)] = True
    return track[kept]
