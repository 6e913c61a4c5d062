"""The qualitative trajectory calculus: how two objects move relative to the line between them.

A state is a string of signs. For each object, "-" is toward the other, or to the left of the
line from itself to the other. See `Variant` for the order.
"""

from enum import StrEnum

import numpy as np

from qtc_perception.agency.roles import likely_roles
from qtc_perception.compiled import compiled
from qtc_perception.dead_band import steady
from qtc_perception.tracks import Episode, Floats, Ints, Pair

VERTICAL = 6
# Filtered relations ignore a component below this share of the motion (about 15 degrees).
TOLERANCE = 0.25
# Raw relations ignore only rounding errors.
EXACT = 1e-9


class Variant(StrEnum):
    """Which constraints a state holds. 3D adds a last sign: "+" if the trajector gains height."""

    B1 = "b1"  # both distances
    B2 = "b2"  # both distances, speed
    C1 = "c1"  # both distances, both sides
    C2 = "c2"  # both distances, both sides, speed, angle

    def columns(self, dimension: int) -> list[int]:
        """This variant's columns of `constraints`."""
        planar = {"b1": [0, 1], "b2": [0, 1, 4], "c1": [0, 1, 2, 3], "c2": [0, 1, 2, 3, 4, 5]}
        return planar[self.value] + [VERTICAL] * (dimension == 3)


@compiled
def _sign(value: float, least: float) -> int:
    return int(value > least) - int(value < -least)


@compiled
def constraints(trajector: Floats, landmark: Floats, tolerance: float) -> Ints:
    """Signs (n - 1, 7) for positions (n, 3): two distances, two sides, speed, angle, vertical.

    The reference line lies in the ground plane. Where it has no length, the signs on it are 0.
    """
    signs = np.zeros((max(len(trajector) - 1, 0), 7), np.int64)
    speeds, angles = np.zeros(2), np.zeros(2)
    for i in range(len(signs)):
        for k, (own, other) in enumerate(((trajector, landmark), (landmark, trajector))):
            line = complex(other[i, 0] - own[i, 0], other[i, 1] - own[i, 1])
            step = complex(own[i + 1, 0] - own[i, 0], own[i + 1, 1] - own[i, 1])
            speeds[k] = np.hypot(abs(step), own[i + 1, 2] - own[i, 2])
            turned = step * line.conjugate()  # real: toward the other; imaginary: to the left
            least = tolerance * speeds[k] * abs(line)
            signs[i, k] = -_sign(turned.real, least)
            signs[i, 2 + k] = -_sign(turned.imag, least)
            angles[k] = np.arctan2(abs(turned.imag), turned.real) if turned else np.nan
        rise = trajector[i + 1, 2] - trajector[i, 2] - landmark[i + 1, 2] + landmark[i, 2]
        fastest = max(speeds[0], speeds[1])
        signs[i, 4] = _sign(speeds[0] - speeds[1], tolerance * fastest)
        signs[i, 5] = _sign(angles[0] - angles[1], tolerance)  # 0 if either has no direction
        signs[i, VERTICAL] = _sign(rise, tolerance * fastest)
    return signs


def symbols(signs: Ints) -> Ints:
    """Each row of `signs`, (n, k), as a ternary number below 3 ** k."""
    return np.asarray((signs + 1) @ 3 ** np.arange(signs.shape[1] - 1, -1, -1))


def spell(signs: Ints) -> list[str]:
    """Each row of `signs`, (n, k), as a state such as "-+0-"."""
    letters = np.ascontiguousarray(np.array(list("-0+"))[signs + 1])
    return list(map(str, letters.view(f"U{signs.shape[1]}").ravel()))


@compiled
def compress(sequence: Ints, run: Ints) -> Ints:
    """Indices that keep min(n, 10 ln(n + 1)) of each run of n equal symbols (thesis, eq. 3.4).

    `run` holds the last symbol and its repeats so far, and is kept up to date.
    """
    kept = np.empty(len(sequence), np.int64)
    count = 0
    for i, symbol in enumerate(sequence):
        run[1] = run[1] + 1 if symbol == run[0] else 1
        run[0] = symbol
        if int(10 * np.log(run[1] + 1)) > min(run[1] - 1, int(10 * np.log(run[1]))):
            kept[count] = i
            count += 1
    return kept[:count]


def states(episode: Episode, variant: str = "c1", *, raw: bool = False) -> list[str]:
    """An episode's states: with jitter removed and runs compressed or, if `raw`, one a step."""
    pair = episode.pair(likely_roles(episode)[0])
    if not raw:
        return spell(relations(steady(pair), Variant(variant)))
    signs = constraints(pair.trajector, pair.landmark, EXACT)
    return spell(signs[:, Variant(variant).columns(pair.dimension)])


def relations(pair: Pair, variant: Variant = Variant.C1, *, compressed: bool = True) -> Ints:
    """Signs for a recording that was steadied (see `dead_band.steady`)."""
    signs = constraints(pair.trajector, pair.landmark, TOLERANCE)[
        :, variant.columns(pair.dimension)
    ]
    return signs[compress(symbols(signs), np.array([-1, 0]))] if compressed else signs
