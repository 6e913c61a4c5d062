"""Distances between bodies made of convex pieces, by Gilbert, Johnson and Keerthi's algorithm."""

import math
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from qtc_perception.compiled import compiled
from qtc_perception.tracks import Floats

Ints = NDArray[np.int64]
Vector = tuple[float, float, float]
PRECISION = 2e-5  # metres


class Hulls(NamedTuple):
    """Several bodies. Each is the union of its pieces, and each piece the hull of its points."""

    points: Floats  # (P, 3) in their body's frame
    first_points: Ints  # (K + 1,) of each piece
    first_pieces: Ints  # (B + 1,) of each body
    boxes: Floats  # (K + B, 7) round each piece and then each body: centre, half sides, radius

    @classmethod
    def of(cls, pieces: Sequence[Floats]) -> Self:
        """One body."""
        points = np.concatenate([np.zeros((0, 3)), *pieces])
        boxes = [_box(part) for part in (*pieces, points if len(points) else np.zeros((1, 3)))]
        first = np.cumsum([0, *map(len, pieces)])
        return cls(points, first, np.array([0, len(pieces)]), np.array(boxes))

    @classmethod
    def joined(cls, bodies: Sequence[Self]) -> Self:
        """From single bodies."""
        lengths = np.concatenate([[0], *(np.diff(body.first_points) for body in bodies)])
        return cls(
            np.concatenate([body.points for body in bodies]),
            lengths.cumsum(),
            np.cumsum([0, *(body.first_pieces[1] for body in bodies)]),
            np.concatenate([b.boxes[:-1] for b in bodies] + [b.boxes[-1:] for b in bodies]),
        )


def _box(points: Floats) -> list[float]:
    low, high = points.min(axis=0), points.max(axis=0)
    centre = (low + high) / 2
    return [*centre, *(high - centre), math.sqrt(((points - centre) ** 2).sum(axis=1).max())]


def gaps(
    first: Hulls, poses: Floats, second: Hulls, others: Floats, within: Floats, most: int = 2**31
) -> Floats:
    """(n, A, B): the metres between each two bodies, 0 if they overlap, and infinite if that is
    not under `within`, (A, B). Only the first `most` pairs of each of the n samples are found.

    `poses` is (n, F, 4, 4), and `others` is (n or 1, G, 4, 4). The last pose serves all further
    bodies.
    """
    arrays = (np.ascontiguousarray(a, float) for a in (poses, others, within))
    return _gaps(*first, *second, *arrays, most, False)  # type: ignore[call-arg,arg-type]


def first_contact(
    first: Hulls, poses: Floats, second: Hulls, others: Floats, within: Floats
) -> tuple[int, int, int] | None:
    """The earliest sample at which two bodies are too near, and those two. See `gaps`."""
    arrays = (np.ascontiguousarray(a, float) for a in (poses, others, within))
    found = _gaps(*first, *second, *arrays, 1, True)  # type: ignore[call-arg,arg-type]
    if not found.size or found.flat[at := found.argmin()] == np.inf:
        return None
    sample, rest = divmod(int(at), within.size)
    body, other = divmod(rest, within.shape[1])
    return sample, body, other


@compiled
def _gaps(
    points: Floats,
    first_points: Ints,
    first_pieces: Ints,
    boxes: Floats,
    other_points: Floats,
    other_first_points: Ints,
    other_first_pieces: Ints,
    other_boxes: Floats,
    poses: Floats,
    others: Floats,
    within: Floats,
    most: int,
    stop: bool,
) -> Floats:
    bodies, other_bodies = within.shape
    found = np.full((len(poses), bodies, other_bodies), np.inf)
    relative = np.empty((3, 4))
    for sample in range(len(poses)):
        count = 0
        for pair in range(bodies * other_bodies):
            a, b = divmod(pair, other_bodies)
            gap = within[a, b]
            if gap <= 0:
                continue
            pose = poses[sample, min(a, poses.shape[1] - 1)]
            other = others[min(sample, len(others) - 1), min(b, others.shape[1] - 1)]
            for i in range(3):  # the first body's pose in the second's frame
                x, y, z = other[0, i], other[1, i], other[2, i]
                for j in range(4):
                    relative[i, j] = x * pose[0, j] + y * pose[1, j] + z * pose[2, j]
                relative[i, 3] -= x * other[0, 3] + y * other[1, 3] + z * other[2, 3]
            if _apart(boxes, a - bodies, relative, other_boxes, b - other_bodies) >= gap:
                continue
            for i in range(first_pieces[a], first_pieces[a + 1]):
                for j in range(other_first_pieces[b], other_first_pieces[b + 1]):
                    if gap > 0 and _apart(boxes, i, relative, other_boxes, j) < gap:
                        piece = points[first_points[i] : first_points[i + 1]]
                        facing = other_points[other_first_points[j] : other_first_points[j + 1]]
                        gap = _distance(piece, relative, facing, gap)
            if gap < within[a, b]:
                found[sample, a, b] = gap
                count += 1
                if stop:
                    return found
                if count == most:
                    break
    return found


@compiled
def _apart(boxes: Floats, i: int, pose: Floats, others: Floats, j: int) -> float:
    """A lower bound on the distance between what two boxes hold."""
    squared = along = 0.0
    for k in range(3):
        centre, reach = pose[k, 3] - others[j, k], 0.0
        for m in range(3):
            centre += pose[k, m] * boxes[i, m]
            reach += abs(pose[k, m]) * boxes[i, 3 + m]
        outside = max(abs(centre) - others[j, 3 + k], 0.0)
        squared += outside**2
        along = max(along, outside - reach)
    return float(max(along, math.sqrt(squared) - boxes[i, 6]))


@compiled
def _distance(points: Floats, pose: Floats, others: Floats, most: float) -> float:
    """Between two hulls, up to `most`. `pose` is the first one's in the second's frame."""
    nearest = a = b = c = _support(points, pose, others, (0.0, 0.0, 1.0))
    corners = 1
    for _ in range(48):
        length = math.sqrt(_dot(nearest, nearest))
        if length < PRECISION:
            return 0.0
        new = _support(points, pose, others, nearest)
        bound = _dot(nearest, new) / length
        if bound >= most:
            return most
        if length - bound < PRECISION:
            break
        if corners == 3 and _encloses(new, a, b, c):
            return 0.0
        best = _on_triangle(new, a, b)
        if corners == 3:
            for face in (_on_triangle(new, b, c), _on_triangle(new, a, c)):
                if _dot(face[0], face[0]) < _dot(best[0], best[0]):
                    best = face
        nearest, corners, b, c = best
        a = new
    return min(length, most)


@compiled
def _support(points: Floats, pose: Floats, others: Floats, away: Vector) -> Vector:
    """The point of the two hulls' difference that lies farthest against `away`."""
    x, y, z = away
    u, v, w = _farthest(
        points,
        -(x * pose[0, 0] + y * pose[1, 0] + z * pose[2, 0]),
        -(x * pose[0, 1] + y * pose[1, 1] + z * pose[2, 1]),
        -(x * pose[0, 2] + y * pose[1, 2] + z * pose[2, 2]),
    )
    x, y, z = _farthest(others, x, y, z)
    return (
        pose[0, 0] * u + pose[0, 1] * v + pose[0, 2] * w + pose[0, 3] - x,
        pose[1, 0] * u + pose[1, 1] * v + pose[1, 2] * w + pose[1, 3] - y,
        pose[2, 0] * u + pose[2, 1] * v + pose[2, 2] * w + pose[2, 3] - z,
    )


@compiled
def _farthest(points: Floats, x: float, y: float, z: float) -> Vector:
    best, reach = 0, -np.inf
    for i in range(len(points)):
        along = points[i, 0] * x + points[i, 1] * y + points[i, 2] * z
        if along > reach:
            best, reach = i, along
    return points[best, 0], points[best, 1], points[best, 2]


@compiled
def _on_triangle(new: Vector, a: Vector, b: Vector) -> tuple[Vector, int, Vector, Vector]:
    """Its point nearest the origin, how many corners that needs, and those besides `new`."""
    u, v = _along(a, new, -1.0), _along(b, new, -1.0)
    uu, uv, vv, nu, nv = _dot(u, u), _dot(u, v), _dot(v, v), -_dot(new, u), -_dot(new, v)
    area = uu * vv - uv * uv
    if area > 1e-10 * uu * vv:
        s, t = (nu * vv - nv * uv) / area, (nv * uu - nu * uv) / area
        if s > 0 and t > 0 and s + t < 1:
            return _along(_along(new, u, s), v, t), 3, a, b
    to_a = _along(new, u, min(max(nu / (uu + 1e-30), 0.0), 1.0))
    to_b = _along(new, v, min(max(nv / (vv + 1e-30), 0.0), 1.0))
    return (to_a, 2, a, a) if _dot(to_a, to_a) <= _dot(to_b, to_b) else (to_b, 2, b, b)


@compiled
def _encloses(a: Vector, b: Vector, c: Vector, d: Vector) -> bool:
    """Whether a tetrahedron holds the origin."""
    p, q, r, s = _volume(b, c, d), -_volume(a, c, d), _volume(a, b, d), -_volume(a, b, c)
    return abs(p + q + r + s) > 1e-15 and (min(p, q, r, s) >= 0 or max(p, q, r, s) <= 0)


@compiled
def _volume(a: Vector, b: Vector, c: Vector) -> float:
    cross = b[1] * c[2] - b[2] * c[1], b[2] * c[0] - b[0] * c[2], b[0] * c[1] - b[1] * c[0]
    return _dot(a, cross)


@compiled
def _dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@compiled
def _along(start: Vector, step: Vector, share: float) -> Vector:
    return start[0] + share * step[0], start[1] + share * step[1], start[2] + share * step[2]
