"""How the footprints of two upright boxes lie to each other. Places are x + iy, in metres."""

import numpy as np
from numpy.typing import NDArray

from arm_motion.scene import Body
from qtc_perception.tracks import Floats

Complexes = NDArray[np.complex128]


def flat(points: Floats) -> Complexes:
    """(..., 2 or more) as x + iy."""
    return np.asarray(points[..., 0] + 1j * points[..., 1])


class Footprints:
    """`carried`, turned by each of `turns`, (n,) radians, beside `landmark`.

    Two rectangles overlap unless the normal of one of their sides separates them. Every
    `offsets` is (n,), from the landmark's centre to the carried object's.
    """

    def __init__(self, carried: Body, turns: Floats, landmark: Body) -> None:
        own = np.exp(1j * (carried.yaw + turns))
        other = np.full_like(own, np.exp(1j * landmark.yaw))
        self._normals = np.array([own, 1j * own, other, 1j * other])  # (4, n)
        halves = np.r_[carried.size[:2], landmark.size[:2]] / 2
        cosines = abs((self._normals[:, None] * self._normals.conj()).real)
        self._widths = np.einsum("abn,b->an", cosines, halves)

    def gaps(self, offsets: Complexes) -> Floats:
        """Negative where they overlap. Between two corners it errs on the small side."""
        return np.asarray((abs((offsets * self._normals.conj()).real) - self._widths).max(axis=0))

    def travel(self, offsets: Complexes, heading: Complexes | complex, gap: float = 0.0) -> Floats:
        """How far the carried object must go along the unit `heading` to be `gap` past the
        landmark. Negative if it is past it already."""
        rates = (heading * self._normals.conj()).real
        ahead = (offsets * self._normals.conj()).real * np.where(rates < 0, -1, 1)
        return np.asarray(((self._widths + gap - ahead) / np.maximum(abs(rates), 1e-9)).min(axis=0))
