"""How near the other objects are to one that moves: between surfaces, where sizes are known."""

import numpy as np

from qtc_perception.agency.movement import Movement
from qtc_perception.rotations import matrices
from qtc_perception.tracks import Episode, Floats, Pair

# Metres from centre to surface of an object of unknown size, beside those whose size is known.
TYPICAL_RADIUS = 0.04
# Of several that an object touches, the one whose centre is nearest comes first.
CENTRES = 0.15


def remoteness(episode: Episode, moved: Movement, mover: int) -> Floats:
    """(k,) metres: how far each object stays from the path of the one with the index `mover`.

    The mean is over the path, not over time, or a wait beside a bystander would count.
    """
    lines = moved.positions - moved.positions[mover]
    gaps = np.sqrt(np.einsum("kni,kni->kn", lines, lines))
    if any(body.size for body in episode.bodies.values()):
        directions = lines / (gaps[..., None] + 1e-12)
        reaches = _reach(episode, moved, mover, directions) + np.array(
            [_reach(episode, moved, i, own) for i, own in enumerate(directions)]
        )
        gaps = np.maximum(gaps - reaches, 0) + CENTRES * gaps
    path = moved.positions[mover]
    steps = np.linalg.norm(np.diff(path, axis=0, prepend=path[:1]), axis=1) + 1e-12
    ends = np.minimum(gaps[:, 0], gaps[:, -1])
    return np.asarray(gaps.min(axis=1) + (gaps @ steps / steps.sum() + ends) / 2)


def end_gaps(pair: Pair) -> tuple[float, float]:
    """Metres across the table between the two outlines, taken as circles, at the start and at the
    end. Where one is over the other, it is negative."""
    radii = sum(
        sum(body.size[:2]) / 4 if body and body.size else TYPICAL_RADIUS / 2 for body in pair.bodies
    )
    first, last = (np.hypot(*(pair.trajector[i] - pair.landmark[i])[:2]) - radii for i in (0, -1))
    return float(first), float(last)


def _reach(episode: Episode, moved: Movement, i: int, directions: Floats) -> Floats:
    """(..., n): how far an object extends from its centre along unit `directions`, (..., n, 3)."""
    body, track = episode.bodies.get(moved.names[i]), episode.tracks[moved.names[i]]
    if body is None or body.size is None:
        return np.full(directions.shape[:-1], TYPICAL_RADIUS)
    orientations = track.orientations_at(moved.times if moved.extents[i] else track.times)
    if orientations is not None and moved.extents[i]:
        directions = np.einsum("...ni,nij->...nj", directions, matrices(orientations))
    elif orientations is not None:
        directions = directions @ matrices(orientations[len(orientations) // 2])
    x, y, z = np.moveaxis(abs(directions) * body.size / 2, -1, 0)
    return np.asarray((np.hypot(x, y) if body.shape.round else x + y) + z)
