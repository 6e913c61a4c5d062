"""Makes an object's path fit the table: never into it, over what is in the way, and set down."""

import numpy as np

from arm_motion.scene import Body, Scene
from qtc_perception.tracks import Floats, covered

SPACING = 0.008
# Metres above the table, above what is in the way, and beside it, where the fingers need room.
HOVER, ABOVE, BESIDE = 0.003, 0.015, 0.025
# Height gained for each metre of the way to an obstacle.
SLOPE = 1.5


def subdivided(points: Floats, spacing: float = SPACING) -> Floats:
    """`points`, (n, 3 or more), with more between them where their first three columns are far
    apart. Corners stay, since a tap is nothing but its corner."""
    parts = np.ceil(np.linalg.norm(np.diff(points[:, :3], axis=0), axis=1) / spacing)
    corners = np.r_[0, np.maximum(parts, 1).cumsum()]
    steps = np.arange(corners[-1] + 1)
    return np.column_stack([np.interp(steps, corners, column) for column in points.T])


def cleared(
    path: Floats,
    carried: Body,
    others: Scene,
    table: float,
    partner: str | None,
    near: tuple[int, int] | None,
) -> Floats:
    """The path, (n, 3), of the carried object's centre. It may touch `partner` from point
    `near[0]` to `near[1]`. Returns (m, 4), where the last column counts the old points."""
    points = subdivided(np.column_stack([path, np.arange(len(path))]))
    flat, half = points[:, :2], carried.size[2] / 2
    metres = covered(flat)
    tied = (
        (near[0] <= points[:, 3]) & (points[:, 3] <= near[1])
        if near
        else np.zeros(len(points), bool)
    )
    floor = np.full(len(points), table + half + HOVER)
    support = table
    for name, other in others.items():
        gaps = np.linalg.norm(flat - other.centre[:2], axis=1)
        touching = (min(carried.size[:2]) + min(other.size[:2])) / 2
        resting = other.top + half
        # What passes over an object clears it, even where it may touch its side.
        over = (gaps < carried.radius + other.radius) & (points[:, 2] > other.top)
        floor[over] = np.maximum(floor[over], resting + HOVER)
        if over[-1] and gaps[-1] < touching:
            support = max(support, other.top)
        # An object that it starts or ends beside is not in the way until it comes closer.
        room = min(
            carried.radius + other.radius + BESIDE,
            gaps[0] - 1e-3,
            np.inf if name == partner else gaps[-1] - 1e-3,
        )
        blocked = gaps < max(room, touching)
        if name == partner:
            blocked = (gaps < min(carried.radius + other.radius, room)) & ~tied
        if blocked.any():
            apart = abs(metres[:, None] - metres[blocked]).min(axis=1)
            ramp = resting + ABOVE - SLOPE * apart * (1 + 3 * tied)
            floor = np.maximum(floor, ramp)
    points[:, 2] = np.maximum(points[:, 2], floor)
    ends = [[*carried.centre, 0]], [[*flat[-1], support + half + HOVER / 2, points[-1, 3]]]
    return subdivided(np.concatenate([ends[0], points, ends[1]]))
