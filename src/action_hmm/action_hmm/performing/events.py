"""What happens at a landmark on the way: the phases in which all examples are close to it."""

import cmath
import math
from collections.abc import Sequence
from statistics import median
from typing import NamedTuple, Self

import numpy as np

from action_hmm.features.paths import length, planar
from action_hmm.performing.axes import Axes
from action_hmm.performing.courses import NUDGED, Course, Setting
from action_hmm.performing.outlines import OVERLAP
from action_hmm.performing.turning import TIPPED, agreement
from qtc_perception.motions import Mask
from qtc_perception.rotations import matrices
from qtc_perception.solids import Solid
from qtc_perception.tracks import Floats, Ints

# Metres: a gap that is near, one that counts as contact, and a dip that is meant.
NEAR, TOUCH, DIP = 0.035, 0.012, 0.025
# Radians round a landmark from which it is circled.
CIRCLED = 1.2 * math.pi
# The share of the examples that must be near in a phase.
AGREEING = 0.8
# How often a push follows each, and how often strokes do.
PUSHES = {Axes.LINE: 0.8, Axes.WORLD: 0.15, Axes.LANDMARK: 0.05}
STROKES = {Axes.LINE: 0.2, Axes.WORLD: 0.15, Axes.LANDMARK: 0.65}


class Example(NamedTuple):
    """A course as the verb's HMM divides it."""

    course: Course
    phases: Ints  # (n,) the state at each pose
    loop: range  # the poses that repeat
    cycles: float


def tip_towards(thing: Solid, orientation: Floats, direction: Floats) -> Floats:
    """(3,) in its own axes: the middle of the side that faces `direction` when it is turned so."""
    facing = direction @ matrices(orientation)
    axis = int(abs(facing).argmax())
    return np.asarray(np.eye(3)[axis] * np.sign(facing[axis]) * thing.size[axis] / 2)


class Visit(NamedTuple):
    """One example at one landmark. Arrays are (n,)."""

    separations: Floats
    bearings: Floats
    heights: Floats  # of its underside or its tip, above the landmark's top
    tip: Floats | None  # (3,) in its own axes, if it is tipped

    @classmethod
    def of(cls, course: Course, landmark: int, *, tips: bool) -> Self:
        other, tip = course.setting.landmarks[landmark], None
        if tips:  # then the end that gets nearest matters, such as a mouth or a spoon's bowl
            thing, steps = course.setting.thing, course.tilts > 0.8 * course.tilts.max()
            ends = np.diag(thing.size / 2)[[int(thing.size.argmax()), 2][thing.shape.round :]]
            aim = np.append(other.position[:2], other.floor)
            tip = min([*ends, *-ends], key=lambda e: length(course.point(e)[steps] - aim).mean())
        heights = course.bottoms if tip is None else course.point(tip)[:, 2]
        return cls(*course.around(other, tip, pushed=not landmark), heights - other.top, tip)

    @property
    def gaps(self) -> Floats:
        return np.maximum(self.separations, 0)

    @property
    def over(self) -> Mask:
        return np.asarray(self.separations < -OVERLAP / 2)

    @property
    def winding(self) -> float:
        """Radians round the landmark, while it is not over it."""
        return float(np.diff(self.bearings) @ ~(self.over[1:] | self.over[:-1]))


class Event(NamedTuple):
    """What all the examples do at the landmark with this index."""

    landmark: int
    steps: dict[int, range]  # for each example's index, the poses that are tied to the landmark
    axes: Axes
    direction: float  # of a push, in radians from those axes
    pushes: float  # metres
    circles: float  # radians
    repeats: bool
    tips: bool
    touches: bool
    over: bool
    enters: bool

    @classmethod
    def of(cls, examples: Sequence[Example], landmark: int, *, tips: bool) -> Self | None:
        courses = [example.course for example in examples]
        visits = [Visit.of(course, landmark, tips=tips) for course in courses]
        pushes = median(float(abs(planar(c.pushed[-1]))) for c in courses) * (not landmark)
        pushes *= pushes > NUDGED
        circles = median(abs(visit.winding) for visit in visits)
        circles *= circles > CIRCLED and not pushes
        near = [_near(visit, circles) for visit in visits]
        phases = [set(e.phases[own].tolist()) for e, own in zip(examples, near, strict=True)]
        closest = median(visit.gaps.min() for visit in visits)
        agreed = [
            phase
            for phase in set().union(*phases)
            if np.mean([bool(own & {phase - 1, phase, phase + 1}) for own in phases]) >= AGREEING
        ]
        steps, kinds = {}, []
        for i, (example, visit) in enumerate(zip(examples, visits, strict=True)):
            tied = near[i] & (np.isin(example.phases, agreed) | bool(circles))
            found = _core(example, visit, tied, pushes=bool(pushes), circles=bool(circles))
            if found and (circles or visit.gaps.min() < closest + NEAR):
                steps[i] = found
                kinds.append(_kind(example, visit, found, landmark))
        if len(steps) < AGREEING * len(examples) - 0.5:
            return None
        repeats, turned, touches, over, enters = (np.median(kinds, axis=0) > 0.5).tolist()
        if not (circles or pushes or closest < 2 * NEAR):
            return None
        passes = not (circles or pushes or repeats or turned or over)
        if passes and len(examples) == 1 and not _rebounds(courses[0], steps[0]):
            return None  # to pass close by once is chance
        axes = _axes([examples[i] for i in steps], pushes=bool(pushes), repeats=repeats)
        kind = repeats, turned and tips, touches or bool(pushes), over, enters
        return cls(landmark, steps, *axes, pushes, circles, *kind)

    def frame(self, setting: Setting) -> float:
        """The direction of the event's x axis."""
        axes = self.axes.of(setting, self.landmark) or Axes.LINE.of(setting, self.landmark)
        return axes[0] if axes else 0.0


def _near(visit: Visit, circles: float) -> Mask:
    gaps, closest = visit.gaps, visit.gaps.min()
    if circles:
        turns = abs(np.diff(visit.bearings, prepend=visit.bearings[0]))
        return np.asarray(gaps < 1.3 * (gaps @ turns) / turns.sum() + TOUCH / 2)
    halfway = (closest + gaps[0]) / 2
    return np.asarray(gaps <= np.clip(halfway, closest + TOUCH / 2, max(NEAR, 1.5 * closest)))


def _core(
    example: Example, visit: Visit, tied: Mask, *, pushes: bool, circles: bool
) -> range | None:
    """The poses that make the event. To come and stay is no event, but a goal."""
    course, loop, marked = example.course, example.loop, np.flatnonzero(tied)
    if pushes:
        moved = length(course.pushed)
        share = moved / max(moved.max(), 1e-9)
        return range(max(int((share > 0.05).argmax()) - 1, 0), int((share > 0.95).argmax()) + 1)
    if not len(marked):
        return None
    first, last = int(marked[0]), int(marked[-1])
    if circles:
        return range(first, last + 1)
    if loop and tied[loop].mean() > 0.5:
        touching = np.flatnonzero(tied & (np.maximum(visit.gaps, abs(visit.heights)) < TOUCH / 2))
        ends = [loop[0], loop[-1], *(touching.tolist() if visit.tip is None else ())]
        return range(min(ends), max(ends) + 1)
    if visit.tip is not None and course.tilts[-1] < course.tilts[marked].max() - TIPPED:
        tipping = np.flatnonzero((course.tilts > TIPPED / 2) & (visit.gaps < 2 * NEAR))
        return range(min(first, int(tipping[0])), max(last, int(tipping[-1])) + 1)
    dips = visit.over[-1] and visit.heights[visit.over].min() < visit.heights[-1] - DIP
    leaves = visit.gaps[-1] > visit.gaps[marked].max() + TOUCH / 2
    comes = visit.gaps[0] > visit.gaps[marked].max()
    return range(first, last + 1) if comes and (leaves or dips) else None


def _rebounds(course: Course, steps: range) -> bool:
    first, middle, last = course.positions[[steps[0], steps[len(steps) // 2], steps[-1]]]
    return bool((middle - first) @ (last - middle) < 0)


def _kind(example: Example, visit: Visit, steps: range, landmark: int) -> list[bool]:
    course, other = example.course, example.course.setting.landmarks[landmark]
    over, heights = visit.over[steps], visit.heights[steps]
    enters = not course.flat and (over & (heights < -min(DIP, other.half_height))).any()
    crosses = course.flat and over.any()
    touches = np.maximum(visit.gaps[steps], heights).min() < TOUCH and not (enters or crosses)
    touches = touches and (over.any() or _rebounds(course, steps))  # or it only brushes past
    repeats = bool(example.loop) and example.loop[0] in steps and example.loop[-1] in steps
    kinds = repeats, course.tilts[steps].max() > TIPPED, touches, over.any(), enters
    return list(map(bool, kinds))


def _axes(examples: Sequence[Example], *, pushes: bool, repeats: bool) -> tuple[Axes, float]:
    """Those in which the direction of a push, or of level strokes, stays the same, and that
    direction."""
    if not (pushes or repeats):
        return Axes.LINE, 0.0
    directions = []
    for course, _, loop, _ in examples:
        strokes = planar(np.diff(course.positions[loop or slice(None)], axis=0))
        shift = planar(course.pushed[-1])
        directions.append(cmath.phase(shift) if pushes else cmath.phase((strokes**2).sum()) / 2)
    settings, period = [e.course.setting for e in examples], math.tau if pushes else math.pi
    priors = PUSHES if pushes else STROKES
    fits = {axes: agreement(np.array(directions), axes, settings, period) for axes in priors}
    best = max(priors, key=lambda axes: math.log(priors[axes]) + fits[axes][1])
    return best, fits[best][0]
