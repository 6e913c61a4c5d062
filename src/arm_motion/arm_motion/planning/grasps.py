"""Every way in which two parallel fingers could hold a shape, in the shape's own frame."""

import math
from collections.abc import Iterator
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.spatial import ConvexHull

from arm_motion.geometry.links import Links
from arm_motion.geometry.poses import posed
from arm_motion.geometry.shapes import Form, blocks, pieces
from qtc_perception.solids import WALL
from qtc_perception.tracks import Floats

# Metres between each open finger and the object, if there is room, and at the least.
CLEARANCES = 0.009, 0.003
# Metres that the fingertips go past the point that they pinch, and into the object at the least.
SINK, BITE = 0.009, 0.004
# Metres from an edge to a firm pinch and to a shallow one, and the most that a finger reaches in.
FIRM, SHALLOW, DEEPEST = 0.02, 0.006, 0.065
ANGLES = np.arange(16) * math.tau / 16
AXES = np.eye(3)
# The cosine of the most that a surface may lean from the fingers' faces.
FRICTION_CONE = 0.93


class Pinch(NamedTuple):
    """Two opposite contacts, seen from each of several directions."""

    point: Floats  # (3,) midway between them
    closing: Floats  # (3,) from one to the other
    width: float
    approaches: Floats  # (k, 3) at right angles to `closing`
    depths: Floats  # (k,) metres of object that the fingers pass on their way to `point`
    cost: float = 0.0


class Candidates(NamedTuple):
    tools: Floats  # (m, 4, 4) the tool's pose in the object's frame
    widths: Floats  # (m,)
    slack: Floats  # (m,) metres that the tool may stop short and still hold
    costs: Floats  # (m,) low for a firm hold near the centre


@lru_cache(64)
def candidates(form: Form, links: Links) -> Candidates:
    widest = links.widest
    pinches = [
        p for p in _pinches(form, widest.breadth) if p.width <= widest.gap - 2 * CLEARANCES[1]
    ]
    if not pinches:
        return Candidates(np.zeros((0, 4, 4)), *np.zeros((3, 0)))
    points, closings, widths, approaches, depths, costs = zip(*pinches, strict=True)
    which = np.repeat(np.arange(len(pinches)), [len(one) for one in depths])
    z, depth = np.concatenate(approaches), np.concatenate(depths)
    which, z, depth = (np.concatenate([one[depth < DEEPEST]] * 2) for one in (which, z, depth))
    point, y, width, cost = (np.array(one)[which] for one in (points, closings, widths, costs))
    y[len(y) // 2 :] *= -1  # each also with the fingers swapped
    tips = np.array([links.jaws(one).tips for one in widths])[which]
    middle = np.array([links.jaws(one + 2 * CLEARANCES[0]).middle for one in widths])[which]
    position = point + (SINK - tips)[:, None] * z - middle[:, None] * y
    tight = (CLEARANCES[0] - (widest.gap - width) / 2).clip(0)
    cost += 4 * np.linalg.norm(point, axis=1) + 2 * width + 40 * tight
    tools = posed(position, np.stack([np.cross(y, z), y, z], axis=-1))
    return Candidates(tools, width, SINK + depth - BITE, cost)


def _pinches(form: Form, breadth: float) -> Iterator[Pinch]:
    if form.mesh:
        yield from _across_pieces(form)
        return
    half, hollow = np.array(form.size) / 2, len(blocks(form)) > 1
    for axis in range(3):
        if not (form.shape.round and axis < 2) and not (hollow and axis == 2):
            sides = np.delete(AXES, axis, axis=0)
            within = np.delete(half, axis) * (0.75 if form.shape.round else 1)
            yield from _across_face(np.zeros(3), AXES[axis], 2 * half[axis], sides, within)
    if form.shape.round:
        circular = abs(half[0] - half[1]) < 0.1 * half[0]
        for angle in ANGLES[:8] if circular else ANGLES[:8:4]:
            closing = np.array([math.cos(angle), math.sin(angle), 0])
            sides = np.array([np.cross(AXES[2], closing), AXES[2]])
            width = 2 * math.hypot(*(closing * half))
            yield from _across_face(np.zeros(3), closing, width, sides, half[[2, 2]] * (0, 1))
    if hollow:
        yield from _across_walls(form, breadth)


def _across_face(
    centre: Floats, closing: Floats, width: float, sides: Floats, half: Floats
) -> Iterator[Pinch]:
    """On two opposite rectangles, which extend by `half`, (2,), along `sides`, (2, 3)."""
    angles = ANGLES
    if half.min() < FIRM / 2 or not half[0]:  # a thin or a round thing is hard to hold off centre
        angles = np.r_[ANGLES, ANGLES[[3, 4, 11, 12]] + ANGLES[1] / 2]
    flat = np.column_stack([np.cos(angles), np.sin(angles)]).round(12)
    for (u, shallow_u), (v, shallow_v) in product(*map(_offsets, half.tolist())):
        place, shallow = np.array([u, v]), np.array([shallow_u, shallow_v])
        # Near an edge, the fingers come over that edge, or else they would half miss.
        usable = ((flat * np.sign(place) < -0.3) | ~shallow).all(axis=1)
        with np.errstate(divide="ignore", invalid="ignore"):
            depths = np.nanmin((half + place * np.sign(flat)) / abs(flat), axis=1)
        approaches = flat[usable] @ sides
        cost = 0.3 * shallow.sum()
        yield Pinch(centre + place @ sides, closing, width, approaches, depths[usable], cost)


def _offsets(half: float) -> list[tuple[float, bool]]:
    """Places along a side, and whether each is shallow."""
    places = [(half - FIRM, False)] * (half > 1.4 * FIRM) + [(half / 2.5, False)] * (half > 0.055)
    places += [(half - SHALLOW, True)] * (half > 0.014)
    return [(0.0, False)] + [(sign * at, shallow) for at, shallow in places for sign in (1, -1)]


def _across_walls(form: Form, breadth: float) -> Iterator[Pinch]:
    """One finger within a vessel and one without. Each is `breadth` metres broad."""
    floor, *walls = blocks(form)
    rim, height = form.size[2] / 2 * AXES[2], form.size[2] - floor.size[2]
    depths = sorted({min(depth, max(height - SINK - 0.003, 0.002)) for depth in (FIRM, SHALLOW)})
    for wall in walls[:: max(len(walls) // 16, 1)]:
        outward = np.array([math.cos(wall.yaw), math.sin(wall.yaw), 0])
        along, middle = np.cross(AXES[2], outward), wall.centre * (1, 1, 0)
        places = [0.0] if floor.round else [at for at, _ in _offsets(float(wall.size[1]) / 2)[:3]]
        for at, depth, lean in product(places, depths, ANGLES[[0, 1, -1, 2, -2, 3, -3]]):
            cos, sin, bulge = math.cos(lean), math.sin(lean), 0.0
            if floor.round:  # a flat finger spans a chord of the wall, from its tip to the rim
                ahead = SINK * abs(sin) + breadth / 2 * cos
                behind = (depth * abs(sin) + breadth / 2) / cos
                radius, half = math.hypot(*middle) - WALL / 2, (ahead + behind) / 2
                if half > 0.7 * radius:
                    continue
                at, bulge = np.sign(sin) * (behind - half), radius - math.sqrt(radius**2 - half**2)
            point = middle + at * along - bulge / 2 * outward + rim - depth * AXES[2]
            approach, cost = sin * along - cos * AXES[2], 0.4 + 0.4 * (depth < depths[-1])
            yield Pinch(point, outward, WALL + bulge, approach[None], np.array([depth / cos]), cost)


def _across_pieces(form: Form) -> Iterator[Pinch]:
    """Along lines through a mesh's larger pieces that meet its surface squarely at both ends."""
    shells = sorted(map(ConvexHull, pieces(form)), key=lambda shell: -shell.volume)
    for shell in shells[:12]:
        centre = (shell.points.min(axis=0) + shell.points.max(axis=0)) / 2
        principal = np.linalg.svd(shell.points - centre, full_matrices=False)[2]
        oblique = [np.roll(principal, -k, 0) for k in (1, 2) if abs(principal[k]).max() < 0.98]
        for closing, *others in [np.roll(AXES, k, 0) for k in range(3)] + oblique:
            sides = np.array(others)
            half = np.ptp(shell.points @ sides.T, axis=0) / 2
            for pinch in _across_face(centre, closing, 0.0, sides, half):
                if not pinch.cost and (span := _span(shells, pinch.point, closing)):
                    middle, depths = (
                        pinch.point + closing * sum(span) / 2,
                        pinch.depths.clip(0, BITE),
                    )
                    yield pinch._replace(point=middle, width=span[1] - span[0], depths=depths)


def _span(shells: list[ConvexHull], point: Floats, line: Floats) -> tuple[float, float] | None:
    """Where a line enters and leaves the material round `point`, if fingers would hold there."""
    crossings = []
    for shell in shells:
        slopes = shell.equations[:, :3] @ line
        heights = shell.equations[:, :3] @ point + shell.equations[:, 3]
        meets = -heights / np.where(abs(slopes) < 1e-9, 1e-9, slopes)
        enters, leaves = (
            np.where(slopes <= -1e-9, meets, -np.inf),
            np.where(slopes > -1e-9, meets, np.inf),
        )
        if enters.max() < leaves.min():
            leans = -slopes[enters.argmax()], slopes[leaves.argmin()]
            crossings.append([enters.max(), leaves.min(), *leans])
    merged: list[list[float]] = []
    for crossing in sorted(crossings):
        if not merged or crossing[0] > merged[-1][1] + CLEARANCES[-1]:
            merged.append(crossing)
        elif crossing[1] > merged[-1][1]:
            merged[-1][1::2] = crossing[1::2]
    held = (m for m in merged if m[0] <= 0 <= m[1] and min(m[2:]) > FRICTION_CONE)
    return next(((m[0], m[1]) for m in held), None)
