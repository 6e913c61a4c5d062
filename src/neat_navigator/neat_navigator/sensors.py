"""What the agent sees: a few slots, each with a bearing, perhaps pixels, and last a nearness.

A slot is an object (bound sensors), a colour or shape (simple ones), or a column of the retina.
"""

import math
from typing import get_args

import numpy as np

from neat_navigator.network import Singles, inner, kernel, single
from neat_navigator.settings import Sensors
from neat_navigator.world import COS, OBJECTS, REACH, SIN, X, Y
from qtc_perception.tracks import Floats

SENSORS = get_args(Sensors)
BOUND, SIMPLE, RETINA = range(3)
COLUMNS = 12  # all round, with one straight ahead
TRAITS = ("red", "blue", "square", "triangle")
PIXELS = ("low red", "low blue", "high red", "high blue")
# A square fills both rows of its column, and a triangle only the lower.
LOOKS = np.array([[0, 1, 0, 1], [1, 0, 1, 0], [1, 0, 0, 0], [0, 1, 0, 0]], single)
SHARING = np.array([[i for i, name in enumerate(OBJECTS) if trait in name] for trait in TRAITS])
# The objects that each slot can show.
SHOWS = {
    "bound": np.arange(len(OBJECTS))[:, None],
    "simple": SHARING,
    "retina": np.tile(np.arange(len(OBJECTS)), (COLUMNS, 1)),
}


@kernel
def bearing(ahead: np.float32, left: np.float32) -> np.float32:
    """(π − angle) / 2π to 1e-5, since a call of atan2 would not be vectorised."""
    x, y = abs(ahead), abs(left)
    ratio = (y - x) / max(y + x, single(1e-9))  # the tangent of the angle from the diagonal
    t = ratio * ratio
    # Abramowitz and Stegun, 4.4.47.
    series = single(0.180141) + t * (single(-0.085133) + t * single(0.0208351))
    angle = single(math.pi / 4) + ratio * (single(0.999866) + t * (single(-0.3302995) + t * series))
    angle = angle if ahead >= 0 else single(math.pi) - angle
    return single(0.5) - (angle if left >= 0 else -angle) * single(0.5 / math.pi)


@inner
def sense(sensors: int, state: Floats, objects: Floats, bound: Singles, view: Singles) -> None:
    """Fill `view`, (features, slots, n). `bound`, (2, 4, n), is room to work in."""
    count, near = state.shape[1], len(view) - 1
    seen = view if sensors == BOUND else bound
    for one in range(len(objects)):
        for i in range(count):
            x, y = (
                single(objects[one, X, i] - state[X, i]),
                single(objects[one, Y, i] - state[Y, i]),
            )
            cos, sin = single(state[COS, i]), single(state[SIN, i])
            seen[0, one, i] = bearing(x * cos + y * sin, y * cos - x * sin)
            seen[1, one, i] = single(REACH**2) / (single(REACH**2) + x * x + y * y)
    if sensors == SIMPLE:
        for trait in range(len(SHARING)):
            a, b = SHARING[trait, 0], SHARING[trait, 1]
            for i in range(count):
                nearer = a if bound[1, a, i] > bound[1, b, i] else b
                view[0, trait, i], view[1, trait, i] = bound[0, nearer, i], bound[1, nearer, i]
    elif sensors == RETINA:
        view.fill(0)
        for column in range(COLUMNS):
            for i in range(count):
                view[0, column, i] = column / COLUMNS
        for one in range(len(objects)):
            for i in range(count):
                column = int(bound[0, one, i] * COLUMNS + 0.5) % COLUMNS
                # The nearer object hides the other, and one very far off is not seen.
                if bound[1, one, i] > view[near, column, i] + 1e-10:
                    view[near, column, i] = bound[1, one, i]
                    for pixel in range(len(PIXELS)):
                        view[1 + pixel, column, i] = LOOKS[one, pixel]
