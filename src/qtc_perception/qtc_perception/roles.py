"""Who acted on whom, where a recording does not say."""

from collections.abc import Collection

import numpy as np

from qtc_perception.dead_band import extent, steady
from qtc_perception.tracks import Episode, Pair, Roles, covered

# An object has set off once it has covered this share of the pair's longer path.
SET_OFF = 0.1
# A partner is concerned if the level line to it changes by this much: in log length and radians.
CONCERNED = 0.45


def likely_roles(episode: Episode, among: Collection[str] = ()) -> list[Roles]:
    """Readings of an episode that agree with the roles it marks, likeliest first.

    The object that travels furthest takes part. Its partner is the one that it moves or comes
    nearest to. Of the two, the one that sets off first is the trajector.
    """
    if episode.trajector is not None and episode.landmark is not None:
        return [Roles(episode.trajector, episode.landmark)]
    objects = sorted(among or episode.tracks)
    if len(objects) == 1:
        return [Roles(objects[0], None)]
    anchor = episode.trajector or episode.landmark
    if anchor is None:
        anchor = max(objects, key=lambda name: _travel_beside(episode, name))
    pairs = {o: steady(episode.pair(Roles(anchor, o))) for o in objects if o != anchor}
    readings: list[Roles] = []
    for partner in sorted(pairs, key=lambda name: _gap(pairs[name])):
        orders = [Roles(anchor, partner), Roles(partner, anchor)]
        if episode.trajector or episode.landmark:
            readings.append(orders[anchor == episode.landmark])
        elif readings and not is_moved(pairs[partner]):
            readings.append(orders[0])
        else:
            readings += orders if _leads(pairs[partner]) else orders[::-1]
    return readings


def concerns(pair: Pair, least: float = CONCERNED) -> bool:
    """Whether a steadied motion has anything to do with its landmark."""
    line = (pair.trajector - pair.landmark) @ [1, 1j, 0]
    if is_moved(pair) or not line.all():
        return True
    return bool(abs(np.log(line / line[0])).max() > least)


def _travel_beside(episode: Episode, name: str) -> float:
    other = min(set(episode.tracks) - {name})
    return float(covered(steady(episode.pair(Roles(name, other))).trajector)[-1])


def is_moved(pair: Pair) -> bool:
    """Whether the landmark of a steadied pair goes anywhere, beside its trajector."""
    return extent(pair.landmark) > SET_OFF * extent(pair.trajector)


def _gap(pair: Pair) -> float:
    """How far the landmark stays from the path, less for one that is itself moved.

    The mean is over the path, not over time, or a wait beside a bystander would count.
    """
    distances = np.linalg.norm(pair.trajector - pair.landmark, axis=1)
    steps = np.linalg.norm(np.diff(pair.trajector, axis=0), axis=1) + 1e-12
    mean = np.average(distances[1:], weights=steps) if len(steps) else 0.0
    return float(distances.min() + (mean + distances[[0, -1]].min()) / 2) - 2 * extent(
        pair.landmark
    )


def _leads(pair: Pair) -> bool:
    metres = np.array([covered(pair.trajector), covered(pair.landmark)])
    waits = (metres <= SET_OFF * metres.max()).sum(axis=1)
    return bool(waits[0] <= waits[1])
