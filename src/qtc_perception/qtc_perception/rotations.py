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
