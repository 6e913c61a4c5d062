"""A tree of coordinate frames, as tf keeps it. Frames go by number."""

import math
from typing import Any, NamedTuple

from qtc_perception.compiled import compiled
from qtc_perception.tracking.readings import Rows
from qtc_perception.tracks import Ints

# Samples kept of each frame, for a tag whose stamp lags behind its moving camera's.
HISTORY = 120
NO_FRAME = -1
# The position x y z, then the orientation w x y z.
Placement = tuple[float, float, float, float, float, float, float]
UNMOVED = 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0


class Tree(NamedTuple):
    static: Rows  # (F,); the parent is NO_FRAME where there is no such transform
    moving: Rows  # (F, HISTORY), each a ring in the order of time
    counts: Ints  # (F,) of the readings that each ring has had


@compiled
def placement(row: Any) -> Placement:
    x, y, z, w, i, j, k = row["pose"]
    return x, y, z, w, i, j, k


@compiled
def compose(outer: Placement, inner: Placement) -> Placement:
    """`inner` is in the frame that `outer` places."""
    x, y, z, w, i, j, k = outer
    u, v, t, s, a, b, c = inner
    p, q, r = 2 * (j * t - k * v), 2 * (k * u - i * t), 2 * (i * v - j * u)
    return (
        x + u + w * p + j * r - k * q,
        y + v + w * q + k * p - i * r,
        z + t + w * r + i * q - j * p,
        w * s - i * a - j * b - k * c,
        w * a + i * s + j * c - k * b,
        w * b - i * c + j * s + k * a,
        w * c + i * b - j * a + k * s,
    )


@compiled
def inverse(pose: Placement) -> Placement:
    x, y, z, w, i, j, k = pose
    return compose((0.0, 0.0, 0.0, w, -i, -j, -k), (-x, -y, -z, 1.0, 0.0, 0.0, 0.0))


@compiled
def in_root(tree: Tree, frame: int, time: float) -> tuple[int, Placement]:
    """The root of a frame's tree, and the frame's pose in it. A loop is left where it closes."""
    pose, first = UNMOVED, frame
    for _ in range(len(tree.counts)):
        if tree.counts[frame]:
            parent, step = _at(tree.moving[frame], tree.counts[frame], time)
        else:
            parent, step = tree.static[frame]["parent"], placement(tree.static[frame])
        if parent in (NO_FRAME, first, frame):
            break
        frame, pose = parent, compose(step, pose)
    return frame, pose


@compiled
def _at(ring: Rows, count: int, time: float) -> tuple[int, Placement]:
    """A moving frame's parent and pose: interpolated, or held beyond the samples."""
    place, oldest = count - 1, max(count - HISTORY, 0)
    while place > oldest and ring[(place - 1) % HISTORY]["time"] >= time:
        place -= 1
    before, after = ring[max(place - 1, oldest) % HISTORY], ring[place % HISTORY]
    if place == oldest or time >= after["time"]:
        return after["parent"], placement(after)
    late = (time - before["time"]) / (after["time"] - before["time"])
    (x, y, z, w, i, j, k), (u, v, t, s, a, b, c) = placement(before), placement(after)
    early = 1 - late
    x, y, z = early * x + late * u, early * y + late * v, early * z + late * t
    late = math.copysign(late, w * s + i * a + j * b + k * c)  # q and -q are one rotation
    w, i = early * w + late * s, early * i + late * a
    j, k = early * j + late * b, early * k + late * c
    norm = math.sqrt(w * w + i * i + j * j + k * k)
    return after["parent"], (x, y, z, w / norm, i / norm, j / norm, k / norm)
