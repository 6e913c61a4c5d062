"""Makes an object's path fit the table: never into it, over what is in the way, and set down."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from arm_motion.scene import Body, Scene
from qtc_perception.tracks import Floats, covered

SPACING = 0.008
# Metres above the table, above what is in the way, and beside it, where the fingers need room.
HOVER, ABOVE, BESIDE = 0.003, 0.015, 0.025
# Height gained for each metre of the way to an obstacle.
SLOPE = 1.5
# Near the landmark it climbs this many times as steeply, to keep more of the verb's own path.
STEEPER = 4

Mask = NDArray[np.bool_]


class Route(NamedTuple):
    """The carried object's way, point by point."""

    points: Floats  # (n, 3) for its centre
    turns: Floats  # (n,) radians from its first yaw
    tied: Mask  # (n,) where the path is tied to the landmark
    pinned: Mask  # (n,) where it meets the landmark's side, and so must not be lifted
    support: float = -np.inf  # the height of the landmark's top, if it ends on that

    @classmethod
    def along(cls, path: Floats) -> Self:
        """For a verb with no landmark."""
        nowhere = np.zeros(len(points := subdivided(path)), bool)
        return cls(points, np.zeros(len(points)), nowhere, nowhere)


def subdivided(points: Floats, spacing: float = SPACING) -> Floats:
    """`points`, (n, 3 or more), with more between them where their first three columns are far
    apart. Corners stay, since a tap is nothing but its corner."""
    parts = np.ceil(np.linalg.norm(np.diff(points[:, :3], axis=0), axis=1) / spacing)
    corners = np.r_[0, np.maximum(parts, 1).cumsum()]
    steps = np.arange(corners[-1] + 1)
    return np.column_stack([np.interp(steps, corners, column) for column in points.T])


def ramp(metres: Floats, blocked: Mask, height: float, slope: Floats | float) -> Floats:
    """The least height at each of `metres` along a path, to be at `height` where `blocked`."""
    apart = abs(metres[:, None] - metres[blocked]).min(axis=1, initial=np.inf)
    return np.asarray(height - slope * apart)


def cleared(route: Route, carried: Body, bystanders: Scene, table: float) -> Route:
    """The route from where the object stands to where it is set down."""
    points = np.column_stack(route[:4])
    flat, half = points[:, :2], carried.size[2] / 2
    metres = covered(flat)
    floor = np.full(len(points), table + half + HOVER)
    support = max(table, route.support)
    slope = SLOPE * np.where(route.tied, STEEPER, 1.0)
    for other in bystanders.values():
        gaps = np.linalg.norm(flat - other.centre[:2], axis=1)
        touching = (min(carried.size[:2]) + min(other.size[:2])) / 2
        resting = other.top + half
        over = (gaps < carried.radius + other.radius) & (points[:, 2] > other.top)
        floor[over] = np.maximum(floor[over], resting + HOVER)
        if over[-1] and gaps[-1] < touching:
            support = max(support, other.top)
        # An object that it starts or ends beside is not in the way until it comes closer.
        room = min(carried.radius + other.radius + BESIDE, gaps[0] - 1e-3, gaps[-1] - 1e-3)
        floor = np.maximum(floor, ramp(metres, gaps < max(room, touching), resting + ABOVE, slope))
    points[:, 2] = np.where(route.pinned, points[:, 2], np.maximum(points[:, 2], floor))
    start, end = [*carried.centre, 0, 0, 0], points[-1].copy()
    end[2] = support + half + HOVER / 2
    points = subdivided(np.vstack([start, points, end]))
    return Route(points[:, :3], points[:, 3], points[:, 4] > 0, points[:, 5] > 0, support)
