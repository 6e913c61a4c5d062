"""What a user would reach for instead. Unlike us, a peer is given the true verbs."""

from collections.abc import Sequence

import numpy as np
from aeon.classification.convolution_based import MiniRocketClassifier
from aeon.classification.distance_based import KNeighborsTimeSeriesClassifier

from grounding import Episode
from grounding.evaluation.classifiers import BaumWelch
from qtc_perception.agency.roles import likely_roles
from qtc_perception.dead_band import steady
from qtc_perception.rotations import matrices
from qtc_perception.tracks import Floats, Pair

# Metres that weigh as much as a radian, or orientation would drown the path.
PATH_UNIT = 0.1


def pairs(episodes: Sequence[Episode]) -> list[Pair]:
    return [steady(episode.pair(likely_roles(episode)[0])) for episode in episodes]


def qtc_hmmlearn(
    train: Sequence[Episode], verbs: Sequence[str], test: Sequence[Episode]
) -> list[str]:
    """On QTC C1 states, with our dead band and the thesis's compression."""
    classifier = BaumWelch(12)
    classifier.fit(pairs(train), verbs)
    return classifier.predict(pairs(test))


def series(episodes: Sequence[Episode]) -> Floats:
    """(episodes, channels, 64), at equal steps of time."""
    return np.array([_channels(episode) for episode in episodes])


def _channels(episode: Episode) -> list[Floats]:
    """Of two objects: both positions in the frame of the first reference line, their offset, their
    distance and both speeds. Of one: its path from its start, its speed and its own three axes."""
    times, roles = np.linspace(episode.start, episode.end, 64), likely_roles(episode)[0]
    track = episode.tracks[roles.trajector]
    if roles.landmark is None:
        path, turns = track.at(times) - track.at(times[:1]), track.orientations_at(times)
        axes = [] if turns is None else matrices(turns).reshape(-1, 9).T
        speed = np.linalg.norm(np.gradient(path, times, axis=0), axis=1)
        return [*path.T / PATH_UNIT, speed, *axes]
    own, other = (episode.tracks[name].at(times) @ [1, 1j, 0] for name in roles[:2])
    turn = np.exp(-1j * np.angle(other[0] - own[0]))
    own, other = (own - other[0]) * turn, (other - other[0]) * turn
    places = [part for z in (own, other, other - own) for part in (z.real, z.imag)]
    return [*places, abs(other - own), abs(np.gradient(own)), abs(np.gradient(other))]


def dtw(train: Sequence[Episode], verbs: Sequence[str], test: Sequence[Episode]) -> list[str]:
    nearest = KNeighborsTimeSeriesClassifier(distance="dtw").fit(series(train), np.array(verbs))
    return list(nearest.predict(series(test)))


def minirocket(
    train: Sequence[Episode], verbs: Sequence[str], test: Sequence[Episode]
) -> list[str]:
    rocket = MiniRocketClassifier(random_state=0).fit(series(train), np.array(verbs))
    return list(rocket.predict(series(test)))
