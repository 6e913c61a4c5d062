"""Orientations as unit quaternions, w x y z. One turns an object's own axes into the world's."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

UNTURNED = np.array([1.0, 0.0, 0.0, 0.0])


def continuous(quaternions: Floats) -> Floats:
    """(n, 4) with each on the same side as the one before, since q and −q are one rotation."""
    flips = np.einsum("ni,ni->n", quaternions[1:], quaternions[:-1]) < 0
    signs = np.cumprod(np.append(1.0, np.where(flips, -1.0, 1.0)))
    return np.asarray(quaternions * signs[:, None])


def interpolated(times: Floats, known: Floats, quaternions: Floats) -> Floats:
    """(len(times), 4), from `quaternions`, (n, 4), at the `known` times. Held beyond their ends."""
    mixed = np.column_stack([np.interp(times, known, part) for part in continuous(quaternions).T])
    return np.asarray(mixed / np.linalg.norm(mixed, axis=1, keepdims=True))


def product(first: Floats, second: Floats) -> Floats:
    """(..., 4): the rotation `second`, and then `first`."""
    (w, x, y, z), (s, a, b, c) = np.moveaxis(first, -1, 0), np.moveaxis(second, -1, 0)
    parts = (
        w * s - x * a - y * b - z * c,
        w * a + x * s + y * c - z * b,
        w * b - x * c + y * s + z * a,
        w * c + x * b - y * a + z * s,
    )
    return np.stack(parts, axis=-1)


def inverse(quaternions: Floats) -> Floats:
    return np.asarray(quaternions * [1.0, -1.0, -1.0, -1.0])


def about(axis: Floats, angles: Floats | float) -> Floats:
    """(..., 4): rotations by `angles`, in radians, anticlockwise about a unit `axis`, (3,)."""
    halves = np.asarray(angles)[..., None] / 2
    return np.concatenate([np.cos(halves), np.sin(halves) * axis], axis=-1)


def matrices(quaternions: Floats) -> Floats:
    """(..., 3, 3), whose columns are the object's own axes in the world."""
    w, x, y, z = np.moveaxis(quaternions, -1, 0)
    rows = (
        (0.5 - y * y - z * z, x * y - w * z, x * z + w * y),
        (x * y + w * z, 0.5 - x * x - z * z, y * z - w * x),
        (x * z - w * y, y * z + w * x, 0.5 - x * x - y * y),
    )
    return np.asarray(2 * np.moveaxis(np.array(rows), (0, 1), (-2, -1)))


def angles_between(first: Floats, second: Floats) -> Floats:
    """(...,) radians, from 0 to π."""
    return np.asarray(2 * np.arccos(np.minimum(abs((first * second).sum(axis=-1)), 1.0)))
