"""How a verb turns its trajector: about the vertical, or by tipping it."""

import cmath
import math
from collections.abc import Sequence
from statistics import median
from typing import NamedTuple, Self

import numpy as np

from action_hmm.features.paths import planar
from action_hmm.performing.axes import Axes
from action_hmm.performing.courses import Course, Setting
from action_hmm.performing.evidence import Fit, about_mean, angles, cardinal, scatter, wrapped
from action_hmm.performing.outlines import heading
from qtc_perception.rotations import about, inverse, matrices, product
from qtc_perception.solids import Solid
from qtc_perception.tracks import Floats

UP = np.array([0.0, 0.0, 1.0])
# Radians: more than a carried thing sways; how far it turns by accident, or when anything goes;
# how exactly people align things; and by how much a heading may be missed.
TIPPED, SWAY, CARELESS, ALIGNED, MISS = 0.5, 0.17, 1.0, 0.07, 0.13
# How often verbs leave the heading alone or to chance, turn by an angle, or align with something.
KEPT, CHANCE, BY_ANGLE = 0.6, 0.08, 0.15
ALIGNMENTS = {Axes.LANDMARK: 0.12, Axes.WORLD: 0.03, Axes.LINE: 0.02, Axes.BETWEEN: 0.02}
LEANS = {Axes.LINE: 0.45, Axes.THING: 0.35, Axes.WORLD: 0.05, Axes.FREE: 0.15}
# A long thing that lies flat is this much likelier to be tipped about one of its own axes.
LYING = 5.0


class Yaw(NamedTuple):
    """The heading at the end: left alone, turned by `angle`, or at `angle` to some `axes`."""

    angle: Fit | None = None
    axes: Axes | None = None
    period: float = math.tau

    def turn(self, setting: Setting) -> float:
        """Radians from the start, anticlockwise."""
        if self.angle is None or self.axes is None:
            return self.angle.mean if self.angle else 0.0
        if (off := _misalignment(setting.thing, self.axes, setting)) is None:
            return 0.0
        return wrapped(self.angle.mean - off[0], min(off[1], self.period))

    def accepts(self, setting: Setting, turn: float) -> bool:
        if self.angle is None:
            return True
        period = math.tau
        if self.axes is not None:
            if (off := _misalignment(setting.thing, self.axes, setting)) is None:
                return True
            period = min(off[1], self.period)
        elif self.period < math.tau:  # either way round
            turn = math.copysign(turn, self.angle.mean)
        return abs(wrapped(turn - self.turn(setting), period)) < max(MISS, self.angle.deviation)

    def __str__(self) -> str:
        """With {0} for the first landmark."""
        if self.angle is None:
            return "turned as it is"
        other = "the table" if self.axes == Axes.WORLD else "{0}"
        return f"lined up with {other}" if self.axes else "turned by the same angle"


def _misalignment(thing: Solid, axes: Axes, setting: Setting) -> tuple[float, float] | None:
    own, other = heading(thing), axes.of(setting)
    return (own[0] - other[0], min(own[1], other[1])) if own and other else None


def yaws(courses: Sequence[Course]) -> list[tuple[Yaw, float]]:
    """Each candidate with its log evidence."""
    if not (courses := [course for course in courses if course.oriented]):
        return [(Yaw(), 0.0)]
    turns = np.array([course.yaws[-1] for course in courses])
    count, squares, sizes = len(turns), float(turns @ turns), abs(turns)
    careless = -squares / CARELESS**2 / 2 - count * math.log(CARELESS * math.sqrt(math.tau))
    alone = np.logaddexp(
        math.log(KEPT) + scatter(squares, count, SWAY), math.log(CHANCE) + careless
    )
    found = [(Yaw(), float(alone))]
    if (size := median(sizes.tolist())) > 2 * SWAY:
        both = turns.min() < 0 < turns.max()
        mean = math.copysign(size, np.sign(turns).sum() + np.sign(turns[-1]) / 2)
        fit = about_mean(mean, sizes - sizes.mean(), ALIGNED + 0.1 * size, 1 / math.pi)
        evidence = math.log(BY_ANGLE) + fit.evidence - math.log(2) * (count if both else 1)
        found.append((Yaw(fit, None, math.pi if both else math.tau), evidence))
    for axes, prior in ALIGNMENTS.items():
        offs = [_misalignment(course.end, axes, course.final_setting) for course in courses]
        if 2 * len(known := [off for off in offs if off]) > count:
            period, rest = min(own for _, own in known), turns[[off is None for off in offs]]
            values = np.array([angle for angle, _ in known])
            fit = angles(values, cardinal(0.9, ALIGNED, period), ALIGNED, period)
            long_way = int((sizes > period / 2 + 2 * SWAY).sum())
            evidence = fit.evidence + scatter(float(rest @ rest), len(rest), SWAY) - 2 * long_way
            found.append((Yaw(fit, axes, period), math.log(prior) + evidence))
    return found


def lean(course: Course) -> float:
    """The direction in which the trajector's top first goes, in radians."""
    step = int((course.tilts >= 0.9 * min(course.tilts.max(), math.pi / 2)).argmax())
    return cmath.phase(planar(matrices(course.rotations[step])[:, 2]))


class Tipping(NamedTuple):
    """Which way the trajector leans, and how its own z axis points up at the end, from −1 to 1."""

    axes: Axes
    angle: float
    upward: float

    @classmethod
    def of(cls, courses: Sequence[Course]) -> Self | None:
        courses = [course for course in courses if course.oriented]
        if not courses or median(course.tilts.max() for course in courses) < TIPPED:
            return None
        leans, options = np.array([lean(course) for course in courses]), []
        lying = all(
            2 * c.setting.thing.half_height < c.setting.thing.size.max() / 2 for c in courses
        )
        for axes, prior in LEANS.items():
            prior *= LYING if lying and axes == Axes.THING else 1
            fit, evidence = agreement(leans, axes, [course.setting for course in courses])
            options.append((math.log(prior) + evidence, axes, fit))
        _, axes, angle = max(options, key=lambda option: option[0])
        return cls(axes, angle, median(matrices(c.orientations[-1])[2, 2] for c in courses))

    def leans(self, setting: Setting) -> list[float]:
        """The directions that would do, in radians."""
        if self.axes != Axes.FREE and (axes := self.axes.of(setting)):
            return [axes[0] + self.angle + turn for turn in np.arange(0, math.tau - 1e-6, axes[1])]
        outward = cmath.phase(planar(setting.thing.position))
        own = heading(setting.thing)
        turns = (1, 3, 2, 0) if own else (1, 3, 2, 0, 1.5, 2.5)
        return [(own[0] if own else outward) + turn * math.pi / 2 for turn in turns]


def agreement(
    directions: Floats, axes: Axes, settings: Sequence[Setting], period: float = math.tau
) -> tuple[float, float]:
    """The mean of one direction from each setting, from these axes, and the log evidence."""
    frames = [None if axes == Axes.FREE else axes.of(setting) for setting in settings]
    known = [(d - frame[0], frame[1]) for d, frame in zip(directions, frames, strict=True) if frame]
    unknown = (len(frames) - len(known)) * math.log(math.tau)
    if not known:
        return 0.0, -unknown if axes == Axes.FREE else -math.inf
    period = min(period, *(own for _, own in known))
    fit = angles(np.array([angle for angle, _ in known]), axes.peaks(period), SWAY, period)
    return fit.mean, fit.evidence - unknown - len(known) * math.log(math.tau / period)


def tipped(
    course: Course, start: Floats, direction: float, scale: float = 1.0, *, rests: bool
) -> Floats:
    """(n, 4): the course's rotation, `scale` times as far, done from the orientation `start` and
    leaning in `direction`.
    One that `rests` ends flat on a side."""
    turn = about(UP, direction - lean(course))
    rotations = product(product(turn, course.rotations), inverse(turn))
    if scale != 1:
        halves = np.arccos(rotations[:, :1].clip(-1, 1))
        axes = rotations[:, 1:] / np.maximum(np.sin(halves), 1e-9)
        rotations = np.hstack([np.cos(scale * halves), np.sin(scale * halves) * axes])
    orientations = product(rotations, start)
    if not rests:
        return orientations
    axis, angle = flattening(orientations[-1])
    peak = course.shares[int(course.tilts.argmax())]
    since = peak if course.tilts[-1] < TIPPED else 0.0
    shares = np.interp(course.shares, [since - 1e-9, 1], [0, 1])
    return product(about(axis, angle * shares), orientations)


def flattening(orientation: Floats) -> tuple[Floats, float]:
    """The axis and the angle of the least rotation that lays a thing flat on one of its sides."""
    axes = matrices(orientation)
    nearest = axes[:, abs(axes[2]).argmax()]
    axis = np.cross(nearest * np.sign(nearest[2]), UP)
    size = float(np.linalg.norm(axis))
    return axis / (size + 1e-12), math.asin(size)
