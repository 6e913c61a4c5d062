"""How each object of an episode moves, on one clock and without jitter."""

from typing import NamedTuple

import numpy as np

from qtc_perception.compiled import compiled
from qtc_perception.dead_band import (
    JITTER_BANDS,
    LEAST_TURN,
    NARROWEST,
    WIDEST,
    extent,
    follow,
    jitter,
    scene_size,
    turned,
)
from qtc_perception.glitches import FEWEST_SAMPLES
from qtc_perception.tracks import Episode, Floats

MOST_TIMES = 2000  # more add nothing to who did what
# A turn counts as the path of a point this many metres from the axis. It is short, since a
# tracker is less sure of a turn than of a path.
LEVER = 0.03
# Trackers smooth their noise, so it is judged over these seconds: for the dead band, and for
# whether an object moved at all. Noise alone fills a box whose diagonal is so many deviations.
FINE, COARSE, NOISE_REACH = 0.03, 0.1, 16.0


class Movement(NamedTuple):
    """Of the k objects in `names`: `positions`, (k, n, 3), at the `times`, (n,).

    `paths`, (k,), are the lengths that they cover, and `extents` the diagonals of the boxes that
    they stay in. The turn of one that turns in place counts towards both.
    """

    names: list[str]
    times: Floats
    positions: Floats
    paths: Floats
    extents: Floats


def movement(episode: Episode) -> Movement:
    names = sorted(episode.tracks)
    tracks = [episode.tracks[name].trusted for name in names]
    times = np.unique(np.concatenate([track.times for track in tracks]))
    if len(times) > MOST_TIMES:
        times = times[np.linspace(0, len(times) - 1, MOST_TIMES).astype(int)]
    measured = [track.at(track.times) for track in tracks]
    size = extent(np.concatenate(measured))
    positions, (paths, extents) = np.empty((len(names), len(times), 3)), np.empty((2, len(names)))
    for i, track in enumerate(tracks):
        paths[i], extents[i] = _steady(track.times, measured[i], size, times, positions[i])
        turns = track.orientations
        if turns is not None and extents[i] < LEVER * np.pi and _may_turn(turns):
            angle = turned(turns)
            swept = LEVER * angle * (angle > LEAST_TURN)
            paths[i], extents[i] = max(paths[i], swept), max(extents[i], swept)
    return Movement(names, times, positions, paths, extents)


@compiled
def apart(first: Floats, second: Floats) -> float:
    """The distance between two points, (3,) each."""
    x, y, z = first[0] - second[0], first[1] - second[1], first[2] - second[2]
    return float(np.sqrt(x * x + y * y + z * z))


@compiled
def _steady(
    known: Floats, measured: Floats, size: float, times: Floats, out: Floats
) -> tuple[float, float]:
    """Fill `out` with the steadied positions at `times`, and give their path and extent."""
    noise = _noise(known, measured, FINE)
    band = min(max(JITTER_BANDS * noise, NARROWEST * size), WIDEST * size)
    steadied = follow(measured, band, measured[0].copy())
    reach, rests = scene_size(measured, measured), scene_size(steadied, steadied) < band
    if not rests and reach < WIDEST * size:
        rests = reach < NOISE_REACH * _noise(known, measured, COARSE)
    last, before, path = len(known) - 1, 0, 0.0
    for i, time in enumerate(times):
        while before < last and (rests or known[before + 1] <= time):
            before += 1
        after = min(before + 1, last)
        share = max(time - known[before], 0) / (known[after] - known[before] + 1e-12)
        for axis in range(3):
            step = steadied[after, axis] - steadied[before, axis]
            out[i, axis] = steadied[before, axis] + share * step
        path += apart(out[i], out[max(i - 1, 0)])
    return path, scene_size(out, out)


@compiled
def _noise(times: Floats, positions: Floats, spacing: float) -> float:
    """The deviation of the jitter between samples that are about `spacing` seconds apart."""
    if len(times) < FEWEST_SAMPLES:
        return 0.0
    stride = min(round(spacing * len(times) / (times[-1] - times[0])), len(times) // FEWEST_SAMPLES)
    return jitter(np.ascontiguousarray(positions[:: max(stride, 1)]))


@compiled
def _may_turn(orientations: Floats) -> bool:
    """A quick test that spares most objects `turned`."""
    w, x, y, z = orientations[0]
    for q in orientations:
        if abs(w * q[0] + x * q[1] + y * q[2] + z * q[3]) < np.cos(LEAST_TURN / 4):
            return True
    return False
