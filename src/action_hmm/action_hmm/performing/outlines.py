"""How two objects lie to each other, seen from above. Level places are x + iy, in metres.

A **separation** says how far one is from the other in terms that carry over between sizes. From 0
up it is the gap between their outlines. From 0 down to −`OVERLAP` the first comes over the second
until its centre is at the edge, and at −2 `OVERLAP` the centres are in line.
"""

import math

import numpy as np

from action_hmm.features.paths import Complexes, planar
from qtc_perception.rotations import matrices
from qtc_perception.solids import Solid, reach
from qtc_perception.tracks import Floats

OVERLAP = 0.04
NORMALS = np.exp(1j * np.linspace(0, math.tau, 32, endpoint=False))
# Sides that differ by less than this share are alike.
SQUARE = 0.08


def spatial(level: Complexes | complex, heights: Floats | float = 0.0) -> Floats:
    places = np.asarray(level)
    return np.stack(np.broadcast_arrays(places.real, places.imag, heights), axis=-1)


def heading(solid: Solid) -> tuple[float, float] | None:
    """The direction of its longest level side and the turn after which it looks the same, in
    radians. An upright round thing has none."""
    axes = matrices(solid.orientation)
    upright = int(abs(axes[2]).argmax())
    if solid.shape.round and upright == 2:
        return None
    short, long = sorted({0, 1, 2} - {upright}, key=lambda axis: solid.size[axis])
    square = solid.size[short] > (1 - SQUARE) * solid.size[long] and not solid.shape.round
    return math.atan2(axes[1, long], axes[0, long]), math.pi / (1 + square)


def half_heights(solid: Solid, orientations: Floats) -> Floats:
    """(n,): how far below its centre a solid reaches in each of its `orientations`, (n, 4)."""
    return reach(solid.shape, solid.size, matrices(orientations)[:, 2])


class Outlines:
    """A `thing` in n `orientations` beside a `landmark`. With no thing, it is a point.

    Two convex outlines are as far apart as along the normal that separates them most.
    """

    def __init__(self, landmark: Solid, thing: Solid | None, orientations: Floats) -> None:
        own, count = matrices(orientations), len(orientations)
        sides = [np.tile(planar(matrices(landmark.orientation).T), (count, 1))]
        sides.append(planar(own.swapaxes(1, 2)))
        edges = np.exp(1j * np.angle(np.hstack(sides)))
        self._normals = np.hstack([np.tile(NORMALS, (count, 1)), edges, -edges])
        directions = spatial(self._normals)
        self._edge = self._contact = landmark.reach(directions)
        if thing is not None:
            self._contact = self._edge + reach(thing.shape, thing.size, directions @ own)

    def separations(self, offsets: Complexes) -> Floats:
        """(n,), for `offsets`, (n,), from the landmark's centre."""
        gaps = ((offsets[:, None] * self._normals.conj()).real - self._contact).max(axis=1)
        radii, bearings = abs(offsets), np.angle(offsets)
        edge, contact = self._radii(self._edge, bearings), self._radii(self._contact, bearings)
        partly = (radii - contact) / np.maximum(contact - edge, 1e-9)
        return np.where(gaps >= 0, gaps, OVERLAP * np.where(radii < edge, radii / edge - 2, partly))

    def offsets(self, separations: Floats, bearings: Floats) -> Complexes:
        """(n,): the inverse of `separations`, in these directions, (n,) radians."""
        edge = self._radii(self._edge, bearings)
        apart = self._radii(self._contact + np.maximum(separations, 0)[:, None], bearings)
        share = np.minimum(separations, 0) / OVERLAP
        radii = np.where(share < -1, edge * (share + 2), apart + share * (apart - edge))
        return np.asarray(radii * np.exp(1j * bearings))

    def _radii(self, widths: Floats, bearings: Floats) -> Floats:
        rates = (np.exp(1j * bearings)[:, None] * self._normals.conj()).real
        return np.asarray((widths / np.maximum(rates, 1e-9)).min(axis=1)) + 1e-9


def separation(thing: Solid, landmark: Solid) -> float:
    offset = planar(thing.position - landmark.position)
    return float(Outlines(landmark, thing, thing.orientation[None]).separations(offset[None])[0])
