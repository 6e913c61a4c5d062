"""An example's course, redrawn through the poses that a new setting calls for."""

import cmath
import math
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np

from action_hmm.features.paths import Complexes, planar
from action_hmm.performing.courses import Setting
from action_hmm.performing.events import TOUCH, Event, Example, Visit, tip_towards
from action_hmm.performing.outlines import OVERLAP, Outlines, half_heights, spatial
from action_hmm.performing.turning import UP, lean
from qtc_perception.motions import Mask
from qtc_perception.rotations import about, matrices
from qtc_perception.solids import Solid
from qtc_perception.tracks import Floats, covered

# Metres: before a push; past first contact for a light touch, since a tracker is off by as much;
# and above a surface that is slid on.
RUN_UP, GRAZE, HOVER = 0.025, 0.004, 0.001
# A stretch whose ends are closer, in metres, has no direction. Its bends grow by at most so much.
SHORTEST_CHORD, MOST_GROWTH = 0.03, 1.3


@dataclass
class Draft:
    """n poses, with the example's own between a first and a last that are added. Those that are
    `tied` have been placed, and the rest are still the example's."""

    thing: Solid
    level: Complexes
    bottoms: Floats
    orientations: Floats  # (n, 4)
    progress: Floats
    pauses: Floats
    pushed: Complexes  # the landmark's displacement
    tied: Mask
    looping: Mask
    beside: Mask  # where it is meant to meet the landmark's side

    @classmethod
    def of(cls, example: Example, thing: Solid, orientations: Floats) -> Self:
        course = example.course
        steps = np.r_[0, : len(course), len(course) - 1]
        poses = planar(course.positions)[steps], course.bottoms[steps], orientations[steps]
        progress, nowhere = np.linspace(0, 1, len(steps)), np.zeros(len(steps), bool)
        masks = nowhere.copy(), np.isin(steps, example.loop), nowhere
        return cls(
            thing, *poses, progress, course.pauses[steps], np.zeros(len(steps), complex), *masks
        )

    def since(self, first: int) -> Self:
        arrays = [value[first:].copy() for value in vars(self).values() if value is not self.thing]
        return type(self)(self.thing, *arrays)

    def copy(self) -> Self:
        return self.since(0)

    @property
    def centres(self) -> Floats:
        return spatial(self.level, self.bottoms + half_heights(self.thing, self.orientations))

    def tie(self, steps: slice, level: Complexes | complex, bottoms: Floats | float) -> None:
        self.level[steps], self.bottoms[steps], self.tied[steps] = level, bottoms, True

    def bend(self, shown: Self, turn: float, bow: float = 0.0) -> None:
        """Join the tied poses by stretches shaped as those `shown`. `turn` is for a stretch with
        no direction of its own, and `bow` bends each to its left by so many metres."""
        marks = np.flatnonzero(self.tied).tolist()
        for first, last in pairwise(marks):
            if last == first + 1:
                continue
            steps, free = slice(first, last + 1), slice(first + 1, last)
            old, chord = (
                shown.level[steps] - shown.level[first],
                self.level[last] - self.level[first],
            )
            factor = cmath.exp(1j * turn)
            if min(abs(old[-1]), abs(chord)) > SHORTEST_CHORD and not self.looping[free].any():
                factor = chord / old[-1] * min(MOST_GROWTH * abs(old[-1] / chord), 1)
            elif abs(old[-1]) > SHORTEST_CHORD and not self.looping[free].any():
                factor *= abs(chord / old[-1])
            across = _shares(spatial(old), self.looping[steps])
            level = self.level[first] + old * factor + across * (chord - old[-1] * factor)
            level += bow * 1j * cmath.exp(1j * cmath.phase(chord)) * np.sin(math.pi * across)
            along = _shares(spatial(old, shown.bottoms[steps]), self.looping[steps])
            raised = self.bottoms[[first, last]] - shown.bottoms[[first, last]]
            bottoms = shown.bottoms[steps] + np.interp(along, [0, 1], raised)
            self.level[free], self.bottoms[free] = level[1:-1], np.maximum(bottoms[1:-1], 0)


def _shares(points: Floats, looping: Mask) -> Floats:
    """From 0 to 1 along a path. A loop takes no share, so that it keeps its shape."""
    metres = np.r_[0, (np.diff(covered(points)) * ~looping[1:] + 1e-4).cumsum()]
    return np.asarray(metres / metres[-1])


@dataclass(frozen=True)
class Variant:
    """Ways to do an event other than just as it was shown."""

    turn: float = 0.0  # radians round the landmark
    depth: float = 1.0  # as a share of that shown
    wider: float = 0.0  # metres further from the landmark
    scale: float = 1.0  # of a loop
    upright: bool = False  # a tool that was held at a slant stands straight


def tie_event(
    draft: Draft, event: Event, index: int, example: Example, setting: Setting, variant: Variant
) -> None:
    """Place the event's poses at the landmark in `setting`. `index` is the example's."""
    course, own = example.course, event.steps[index]
    steps, landmark = slice(own.start + 1, own.stop + 1), setting.landmarks[event.landmark]
    visit, orientations = (
        Visit.of(course, event.landmark, tips=event.tips),
        draft.orientations[steps],
    )
    turn = event.frame(setting) - event.frame(course.setting) + variant.turn
    outlines = Outlines(landmark, None if event.tips else draft.thing, orientations)
    separations, bearings = visit.separations[own] + variant.wider, visit.bearings[own] + turn
    heights = _heights(
        event, visit.heights[own], course.setting.landmarks[event.landmark], landmark
    )
    heights = np.where(heights < 0, heights * variant.depth, heights) + HOVER
    if event.pushes:
        heading = event.frame(setting) + event.direction
        metres = np.r_[-RUN_UP, np.linspace(0, event.pushes, len(own))][-len(own) :]
        metres[0] = -RUN_UP
        contact = outlines.offsets(0 * metres, np.full(len(own), heading + math.pi))
        offsets = contact + metres * cmath.exp(1j * heading)
        heights[:] = np.median(heights)
        draft.pushed[steps] = metres.clip(0) * cmath.exp(1j * heading)
        draft.pushed[steps.stop :] = draft.pushed[steps.stop - 1]
        draft.beside[steps.start :] = True
    elif event.repeats:
        shown = planar(
            course.point(visit.tip)[own] - course.setting.landmarks[event.landmark].position
        )
        middle = np.full(len(own), shown.mean())
        old = Outlines(course.setting.landmarks[event.landmark], None, course.orientations[own])
        offsets = Outlines(landmark, None, orientations).offsets(
            old.separations(middle), np.angle(middle) + turn
        )
        offsets *= not variant.upright  # it was off centre to make room for the slant
        offsets += (shown - middle) * cmath.exp(1j * turn) * variant.scale
    elif event.touches and not event.over:
        gaps = np.maximum(separations - max(separations.min(), 0), 0)
        offsets = outlines.offsets(gaps, bearings) - GRAZE * np.exp(1j * bearings) * (gaps < GRAZE)
        draft.beside[steps] = True
    else:
        least = -2 * OVERLAP if event.over or event.tips else TOUCH
        offsets = outlines.offsets(np.maximum(separations, least), bearings)
    level, bottoms = planar(landmark.position) + offsets, landmark.top + heights
    if visit.tip is not None:
        peak = int(course.tilts[own].argmax())
        turned = about(UP, _lean(draft) - lean(course))
        towards = matrices(turned) @ matrices(course.orientations[own][peak]) @ visit.tip
        tips = matrices(orientations) @ tip_towards(draft.thing, orientations[peak], towards)
        level -= planar(tips)
        bottoms -= tips[:, 2] + half_heights(draft.thing, orientations)
    draft.tie(steps, level, np.maximum(bottoms, HOVER))


def _lean(draft: Draft) -> float:
    axes = matrices(draft.orientations) @ matrices(draft.orientations[0])[2]
    sideways = planar(axes)
    return cmath.phase(sideways[int((abs(sideways) >= 0.95 * abs(sideways).max()).argmax())])


def _heights(event: Event, shown: Floats, taught: Solid, landmark: Solid) -> Floats:
    """Above the landmark's top they stay metres. Below it they are shares of its depth."""
    if event.touches and event.over:
        shown = shown - max(shown.min(), 0)
        return np.where(shown < 0.8 * TOUCH, 0.0, shown)
    old, new = (
        solid.top - (solid.floor if event.enters and solid.holds else solid.bottom)
        for solid in (taught, landmark)
    )
    return np.where(shown < 0, np.maximum(shown / old, -1) * new, shown)
