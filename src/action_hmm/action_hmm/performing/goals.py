"""Where a verb leaves its trajector: the frame in which the examples' ends agree."""

import cmath
import math
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from statistics import median
from typing import NamedTuple, Self

import numpy as np

from action_hmm.features.paths import planar
from action_hmm.performing.axes import Axes
from action_hmm.performing.courses import Course, Setting
from action_hmm.performing.evidence import Fit, about_mean, angles, scatter, wrapped
from action_hmm.performing.outlines import OVERLAP, Outlines, separation
from qtc_perception.rotations import matrices
from qtc_perception.solids import Solid
from qtc_perception.tracks import Floats

# How far repeats stray: metres, the share of a distance, and radians.
STRAY, STRAY_SHARE, STRAY_ANGLE = 0.008, 0.12, 0.13
# Metres by which people miss where a thing came from, a centre, and a place in the room.
BACK, CENTRED, SOMEWHERE = 0.018, 0.012, 0.03
# The usual gap to a landmark and the usual displacement, in metres, and a table's area.
USUAL_GAP, USUAL_SHIFT, AREA = 0.06, 0.2, 0.5
# What a goal may be missed by: metres, radians, and the examples' own deviations.
MISS, MISS_ANGLE, DEVIATIONS = 0.02, 0.3, 2.0
# The least gap that is aimed at, in metres, so as not to knock the landmark.
HAIR = 0.004
# The share of its radius by which a thing shifts when it is laid on another side.
ROLLING = 0.4


class Origin(Enum):
    START = auto()
    SURFACE = auto()  # the landmark's outline
    SPAN = auto()  # the landmark, with distances as shares of the start's
    MIDDLE = auto()  # of the gap between two landmarks
    WORLD = auto()


class Frame(NamedTuple):
    """With no `axes`, the goal is the origin itself or, in the world, one place."""

    origin: Origin
    axes: Axes | None
    prior: float
    landmark: int = 0

    def centre(self, setting: Setting) -> complex:
        thing, landmarks = setting
        if self.origin == Origin.WORLD:
            return 0j
        if self.origin != Origin.MIDDLE:
            own = thing if self.origin == Origin.START else landmarks[self.landmark]
            return complex(planar(own.position))
        first, second = landmarks
        line = (second.position - first.position) * [1, 1, 0]
        line /= np.linalg.norm(line) + 1e-9
        ends = (
            first.position + line * first.reach(line),
            second.position - line * second.reach(line),
        )
        return complex(planar(ends[0] + ends[1])) / 2

    def span(self, setting: Setting) -> float:
        return abs(complex(planar(setting.thing.position)) - self.centre(setting)) + 1e-6


def frames(landmarks: int) -> list[Frame]:
    """The candidates, with how often verbs use each."""
    own, world = Origin.START, Axes.WORLD
    if not landmarks:
        shifts = (world, 0.25), (Axes.THING, 0.03), (Axes.FREE, 0.03)
        places = [Frame(own, None, 0.45), Frame(Origin.WORLD, None, 0.24)]
        return [*places, *(Frame(own, axes, prior) for axes, prior in shifts)]
    found = [Frame(own, None, 0.15), Frame(own, world, 0.005), Frame(Origin.WORLD, None, 0.003)]
    sides = (None, 0.25), (Axes.LINE, 0.2), (world, 0.1), (Axes.LANDMARK, 0.01), (Axes.FREE, 0.1)
    for k in range(landmarks):
        share = 1 / landmarks**3
        found += [Frame(Origin.SURFACE, axes, prior * share, k) for axes, prior in sides]
        found += [Frame(own, Axes.LINE, 0.08 * share, k)]
        found += [Frame(Origin.SPAN, Axes.LINE, 0.01 * share, k)]
    between = [Frame(Origin.MIDDLE, None, 0.8), Frame(Origin.MIDDLE, Axes.BETWEEN, 0.05)]
    return found + between * (landmarks > 1)


class Ending(NamedTuple):
    """One end in one frame."""

    offset: complex
    distance: float  # metres, a separation or a share, as the origin has it
    bearing: float  # radians from the frame's x axis; NaN if it has none
    period: float
    slack: float  # metres that a thing may shift just by being laid on another side

    @classmethod
    def of(cls, frame: Frame, setting: Setting, end: Solid) -> Self:
        offset = complex(planar(end.position)) - frame.centre(setting)
        distance = abs(offset)
        if frame.origin == Origin.SURFACE:
            distance = separation(end, setting.landmarks[frame.landmark])
        elif frame.origin == Origin.SPAN:
            distance *= USUAL_SHIFT / frame.span(setting)
        axes = frame.axes and frame.axes.of(setting, frame.landmark)
        direction, period = axes or (math.nan, math.tau)
        upward = matrices(np.array([end.orientation, setting.thing.orientation]))[:, 2]
        slack = ROLLING * end.radius * bool(upward[0] @ upward[1] < 0.8)
        return cls(offset, distance, cmath.phase(offset) - direction, period, slack)


class Goal(NamedTuple):
    frame: Frame
    distance: Fit
    bearing: Fit
    period: float = math.tau
    place: complex = 0j  # where the frame has no axes

    @classmethod
    def fitted(cls, frame: Frame, endings: Sequence[Ending]) -> tuple[Self, float]:
        """With the log evidence for it."""
        offsets, count = np.array([ending.offset for ending in endings]), len(endings)
        if frame.axes is None:
            anywhere = frame.origin == Origin.WORLD
            place = complex(offsets.mean()) * anywhere
            spread = SOMEWHERE if anywhere else BACK if frame.origin == Origin.START else CENTRED
            spread += median(ending.slack for ending in endings)
            squares = float(np.square(abs(offsets - place)).sum())
            evidence = scatter(squares, 2 * (count - anywhere), spread)
            evidence += math.log(frame.prior) - anywhere * math.log(AREA * count)
            fit = Fit(0.0, math.sqrt((squares / 2 + spread**2) / (count + 1)), 0.0)
            return cls(frame, fit, fit, place=place), evidence
        distances, bearings = np.array([ending[1:3] for ending in endings]).T
        usual = USUAL_GAP if frame.origin == Origin.SURFACE else USUAL_SHIFT
        mean = median(distances.tolist())
        density = math.exp(-mean / usual) / usual if mean > -STRAY else 0.1 / OVERLAP
        spread = STRAY + STRAY_SHARE * max(mean, 0)
        distance = about_mean(mean, distances - distances.mean(), spread, density)
        period, radii = min(ending.period for ending in endings), abs(offsets) + CENTRED
        known = bearings[~np.isnan(bearings)]
        bearing = Fit(0.0, math.inf, 0.0)
        if frame.axes != Axes.FREE and len(known):
            spread = STRAY_ANGLE + STRAY / float(radii.mean())
            bearing = angles(known, frame.axes.peaks(period), spread, period)
        told = len(known) * (frame.axes != Axes.FREE)
        evidence = distance.evidence + bearing.evidence - float(np.log(radii).sum())
        evidence -= told * math.log(math.tau / period) + (count - told) * math.log(math.tau)
        if frame.axes != Axes.FREE and 2 * len(known) <= count:
            evidence = -math.inf
        return cls(frame, distance, bearing, period), evidence + math.log(frame.prior)

    @property
    def leeway(self) -> float:
        """Radians by which the bearing may be missed."""
        return min(MISS_ANGLE + DEVIATIONS * max(self.bearing.deviation - STRAY_ANGLE, 0), math.pi)

    def places(self, setting: Setting, end: Solid) -> Iterator[complex]:
        """Where `end`, turned as it is, meets the goal: the best place first."""
        frame, centre = self.frame, self.frame.centre(setting)
        if frame.axes is None:
            yield centre + self.place
            if frame.origin == Origin.SURFACE:  # there may be room off centre
                ring = np.linspace(0, math.tau, 6, endpoint=False)
                yield from self._at(setting, end, -1.55 * OVERLAP, ring.tolist())
            return
        line = Axes.LINE.of(setting, frame.landmark) or (cmath.phase(-centre), 0.0)
        direction, _ = (frame.axes != Axes.FREE and frame.axes.of(setting, frame.landmark)) or line
        sides = direction + self.bearing.mean + np.arange(0, math.tau - 1e-6, self.period)
        sides = sides[np.argsort(abs(wrapped(sides - line[0])), kind="stable")]
        free = self.leeway > 1.2
        turns = np.arange(1, 6) * 0.6 if free else np.array([0.3, 0.6]) * self.leeway
        turns = np.r_[0, np.outer(turns[turns < self.leeway], [1, -1]).ravel()]
        yield from self._at(setting, end, self.distance.mean, (turns[:, None] + sides).ravel())

    def _at(
        self, setting: Setting, end: Solid, distance: float, bearings: Sequence[float] | Floats
    ) -> list[complex]:
        frame, directions = self.frame, np.array(bearings)
        if frame.origin == Origin.SURFACE:
            gaps = np.full(
                len(directions), max(distance, HAIR) if distance > -OVERLAP / 2 else distance
            )
            outlines = Outlines(setting.landmarks[frame.landmark], end, end.orientation[None])
            offsets = outlines.offsets(gaps, directions)
        else:
            scale = frame.span(setting) / USUAL_SHIFT if frame.origin == Origin.SPAN else 1.0
            offsets = distance * scale * np.exp(1j * directions)
        return [frame.centre(setting) + offset for offset in offsets.tolist()]

    def miss(self, setting: Setting, end: Solid) -> float:
        """Metres from the goal, or 0 if `end` is near enough."""
        ending = Ending.of(self.frame, setting, end)
        allowed = max(MISS, DEVIATIONS * self.distance.deviation)
        if self.frame.axes is None:
            off = abs(ending.offset - self.place)
            over = self.frame.origin == Origin.SURFACE and ending.distance < -1.3 * OVERLAP
            return 0.0 if over or off < allowed else off
        off = abs(ending.distance - self.distance.mean)
        turn = abs(wrapped(ending.bearing - self.bearing.mean, self.period))
        aside = abs(ending.offset) * turn if turn > self.leeway else 0.0
        return math.hypot(off * (off > allowed), aside * (aside > MISS))

    def __str__(self) -> str:
        """With {0} and {1} for the landmarks."""
        (origin, axes), other = self.frame[:2], f"{{{self.frame.landmark}}}"
        if origin == Origin.MIDDLE:
            return "between {0} and {1}"
        if origin == Origin.SPAN:
            return f"part of the way to {other}"
        if origin == Origin.WORLD:
            return "at the same place in the room as you showed"
        if axes is None:
            return "back where it was" if origin == Origin.START else f"at the middle of {other}"
        if origin == Origin.START:
            along = {Axes.LINE: f"from {other}", Axes.THING: "from its own sides"}
            seen = f"as seen {along[axes]}" if axes in along else "on the table"
            way = "in any direction" if axes == Axes.FREE else f"in the same direction {seen}"
            return f"moved as far as you showed, {way}"
        return {
            Axes.LINE: f"on a side of {other} that depends on where it starts",
            Axes.WORLD: f"on the same side of {other} as you showed",
            Axes.LANDMARK: f"on a side of {other} that turns with it",
        }.get(axes, f"on any side of {other}")


def goals(courses: Sequence[Course]) -> tuple[list[tuple[Goal, float]], int | None]:
    """Each candidate with its log evidence, and the index of a course that contradicts the rest."""
    endings = {
        frame: [Ending.of(frame, course.final_setting, course.end) for course in courses]
        for frame in frames(len(courses[0].setting.landmarks))
    }

    def without(odd: int | None) -> list[tuple[Goal, float]]:
        return [
            Goal.fitted(frame, [ending for i, ending in enumerate(own) if i != odd])
            for frame, own in endings.items()
        ]

    options = {odd: without(odd) for odd in (None, *range(len(courses) * (len(courses) > 3)))}
    slip = math.log(0.03 / AREA)  # a take that ends anywhere
    odd = max(options, key=lambda i: max(e for _, e in options[i]) + slip * (i is not None))
    return options[odd], odd
