"""The judge's own geometry: boxes and cylinders over time, in metres above the table."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.transform import Rotation

from qtc_perception.tracks import Episode, Floats

UP = np.array([0.0, 0.0, 1.0])
COMPASS = np.linspace(0, 2 * np.pi, 72, endpoint=False)


class Solid(NamedTuple):
    """`centres`, (n, 3), and `axes`, (n, 3, 3), whose columns are its own. Level vectors are
    complex: x + iy. A vessel counts as filled."""

    centres: Floats
    axes: Floats
    size: Floats
    round: bool

    @classmethod
    def posed(cls, centres: Floats, quaternions: Floats, size: Floats, round: bool) -> Self:
        axes = Rotation.from_quat(np.roll(quaternions, -1, axis=-1)).as_matrix()
        return cls(centres, axes, np.asarray(size), round)

    @classmethod
    def of(cls, run: Episode, name: str, times: Floats) -> Self:
        track, body = run.tracks[name], run.bodies[name]
        return cls.posed(track.at(times), track.orientations_at(times), body.size, body.shape.round)

    def at(self, samples: object) -> Self:
        return self._replace(centres=self.centres[samples], axes=self.axes[samples])

    @property
    def places(self) -> NDArray[np.complex128]:
        return flat(self.centres)

    @property
    def headings(self) -> Floats:
        """(n,) of its own x, unwrapped."""
        return np.unwrap(np.angle(flat(self.axes[:, :, 0])))

    @property
    def tilts(self) -> Floats:
        """(n,) degrees between its own z and the vertical."""
        return np.degrees(np.arccos(np.clip(self.axes[:, 2, 2], -1, 1)))

    @property
    def bottoms(self) -> Floats:
        return self.centres[:, 2] - self.extents(UP[None, None])[:, 0]

    @property
    def tops(self) -> Floats:
        return self.centres[:, 2] + self.extents(UP[None, None])[:, 0]

    def extents(self, directions: Floats) -> Floats:
        """(n, k): how far it reaches from its centre along unit `directions`, (n or 1, k, 3)."""
        x, y, z = np.moveaxis(abs(directions @ self.axes) * self.size / 2, -1, 0)
        return z + (np.hypot(x, y) if self.round else x + y)

    def margins(self, points: Floats) -> Floats:
        """(n,): how far `points`, (n, 3), are within its outline from above, while it stands."""
        own = (flat(points) - self.places) * np.exp(-1j * self.headings)
        if self.round:
            return self.size[0] / 2 - abs(own)
        return np.minimum(self.size[0] / 2 - abs(own.real), self.size[1] / 2 - abs(own.imag))

    def gaps(self, other: "Solid") -> Floats:
        """(n,): the distance between the two outlines from above, negative where they overlap.

        It is the widest separation along any direction. Either may have a single sample.
        """
        headings = np.broadcast_arrays(self.headings, other.headings)
        angles = np.hstack([heading[:, None] + COMPASS for heading in headings])
        directions = np.stack([np.cos(angles), np.sin(angles), 0 * angles], axis=-1)
        apart = (directions @ (other.centres - self.centres)[:, :, None])[..., 0]
        return (apart - self.extents(directions) - other.extents(directions)).max(axis=1)


def flat(points: Floats) -> NDArray[np.complex128]:
    return points[..., 0] + 1j * points[..., 1]


def degrees_between(first: complex, second: complex) -> float:
    return abs(np.degrees(np.angle(first * np.conj(second))))


def winding(offsets: NDArray[np.complex128]) -> float:
    """Turns anticlockwise about zero."""
    return np.angle(offsets[1:] * offsets[:-1].conj()).sum() / (2 * np.pi)


def reversals(values: Floats, least: float) -> Floats:
    """The values at which a series turns back by `least` or more."""
    found, extreme, sense = [], values[0], 0
    for value in values:
        if sense * (value - extreme) > 0:
            extreme = value
        elif abs(value - extreme) >= least:
            found += [extreme] * abs(sense)
            extreme, sense = value, 1 if value > extreme else -1
    return np.array(found)
