"""How high a carried object must be to pass what stands on the table."""

import math
from collections.abc import Mapping
from functools import lru_cache
from itertools import product

import numpy as np

from action_hmm.features.paths import Complexes
from action_hmm.performing.outlines import heading, spatial
from qtc_perception.bodies import Shape
from qtc_perception.compiled import compiled
from qtc_perception.rotations import matrices
from qtc_perception.solids import WALL, Solid
from qtc_perception.tracks import Floats

# Metres between the points that stand for a surface: along its edges, and on its faces.
ON_EDGES, ON_FACES = 0.007, 0.02


@lru_cache(maxsize=64)
def _surface(shape: Shape, size: tuple[float, float, float]) -> Floats:
    """(m, 3) points in the object's own axes."""

    def along(metres: float, spacing: float) -> Floats:
        return np.linspace(-0.5, 0.5, int(min(metres / spacing, 40)) + 2)

    def grid(x: Floats, y: Floats, z: Floats) -> Floats:
        return np.array(list(product(x, y, z)))

    ends, fine = np.array([-0.5, 0.5]), [along(side, ON_EDGES) for side in size]
    coarse = [along(side, ON_FACES) for side in size]
    lids = grid(coarse[0], coarse[1], ends[: 2 - shape.open])
    if shape.round:
        turns = along(math.pi * max(size[:2]), ON_EDGES / 2)
        rim = np.asarray(np.exp(1j * math.tau * turns) / 2, complex)
        parts = [spatial(rim, end) for end in ends] + [spatial(rim[::4], z) for z in fine[2]]
        parts.append(lids[np.hypot(*lids[:, :2].T) < 0.5])
    else:
        parts = [lids, grid(ends, *coarse[1:]), grid(coarse[0], ends, coarse[2])]
        parts += [grid(*(fine[k] if k == axis else ends for k in range(3))) for axis in range(3)]
    return np.asarray(np.vstack(parts) * size)


class Obstacles:
    """Each is taken as its outline from above, up to its top; an open one has a floor inside."""

    def __init__(self, thing: Solid, others: Mapping[str, Solid]) -> None:
        x, y, z = thing.size.tolist()
        self.names, self._points = list(others), _surface(thing.shape, (x, y, z))
        self._rows = np.array([_row(other) for other in others.values()]).reshape(-1, 9)
        self._radius = thing.radius

    def heights(self, level: Complexes, orientations: Floats, margins: Floats) -> Floats:
        """(n, k): the least height of the thing's centre at n places, x + iy, over each obstacle.

        It is −∞ where the obstacle is not in the way. `margins`, (k,), widen them, in metres.
        """
        turns = np.ascontiguousarray(matrices(orientations))
        return _heights(spatial(level), turns, self._points, self._radius, self._rows, margins)


def _row(other: Solid) -> list[float]:
    side = heading(other)
    angle = side[0] if side else 0.0
    half = other.reach(spatial(np.exp(1j * angle) * np.array([1, 1j])))
    return [
        *other.position[:2],
        math.cos(angle),
        math.sin(angle),
        *half,
        not side,
        other.top,
        other.floor,
    ]


@compiled
def _heights(
    places: Floats, turns: Floats, points: Floats, radius: float, rows: Floats, margins: Floats
) -> Floats:
    found = np.full((len(places), len(rows)), -np.inf)
    for k in range(len(rows)):
        x, y, cos, sin, long, wide, is_round, top, floor = rows[k]
        outer = margins[k]
        inner = min(-WALL - outer, outer - ON_EDGES)  # or the wall would slip between two points
        for i in range(len(places)):
            east, north, turn = places[i, 0] - x, places[i, 1] - y, turns[i]
            if math.hypot(east, north) > radius + math.hypot(long, wide) + outer:
                continue
            within = without = -np.inf  # how far it reaches down, inside the wall and elsewhere
            for a, b, c in points:
                u = east + turn[0, 0] * a + turn[0, 1] * b + turn[0, 2] * c
                v = north + turn[1, 0] * a + turn[1, 1] * b + turn[1, 2] * c
                if is_round:
                    out = math.sqrt(u * u + v * v) - long
                else:
                    out = max(abs(u * cos + v * sin) - long, abs(v * cos - u * sin) - wide)
                down = -(turn[2, 0] * a + turn[2, 1] * b + turn[2, 2] * c)
                if out < inner:
                    within = max(within, down)
                else:
                    without = max(without, down)
                    if out < outer:
                        found[i, k] = max(found[i, k], top + down)
            # A face that spans the wall rests on it, though none of its points may.
            spans = without > within - WALL
            found[i, k] = max(found[i, k], (top if spans else floor) + within)
    return found
