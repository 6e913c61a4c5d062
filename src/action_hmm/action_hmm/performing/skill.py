"""What a verb's lessons agree on: its precondition, its goal, its turning and its event."""

import math
from collections.abc import Sequence
from functools import cached_property
from statistics import median, mode

import numpy as np

from action_hmm.features.paths import length
from action_hmm.features.poses import CYCLES_KEPT, LOOP, PHASE_STEPS
from action_hmm.features.traits import PRIORS
from action_hmm.observation import Observation, layout
from action_hmm.performing.courses import Course
from action_hmm.performing.events import Event, Example, Visit
from action_hmm.performing.goals import Origin, goals
from action_hmm.performing.outlines import OVERLAP
from action_hmm.performing.supports import Height, Relation, Support
from action_hmm.performing.turning import Tipping, yaws
from action_hmm.presets import PRESETS
from action_hmm.states.phases import RADIUS, segmented
from qtc_perception.tracks import Ints

TOLERANCES = np.array([prior.tolerance for prior in PRIORS.values()])
# Metres: a thing that rises less is slid, and one that goes less far after its event stays there.
SLID, STAYS = 0.012, 0.035
# Radians that a thing turns and turns back, from which that is meant.
TWISTS = 0.7
# A loop grows with its landmark if it varies less so, by this factor, than it does in metres.
PROPORTIONAL = 0.6
# A loop of a smaller radius, in metres, is the hand's tremor.
TREMOR = 0.006
TURNING = LOOP.index("turning")


class Skill:
    """From each lesson as the verb's HMM observes it, and as a course."""

    def __init__(self, seen: Sequence[Observation], courses: Sequence[Course]) -> None:
        self.goals, odd = goals(courses)
        course_of = {
            one: c for i, (one, c) in enumerate(zip(seen, courses, strict=True)) if i != odd
        }
        shape, count = layout(seen[0].dimension, metric=True), PRESETS["default"].phases
        self._seen, labels, loop = segmented(list(course_of), shape, count)
        radius, turning = np.median([one.loop[[RADIUS, TURNING]] for one in self._seen], axis=0)
        repeats = bool(loop) and bool(radius > TREMOR or turning > 0.5)
        self.examples = [
            _example(course_of[one], one, own, repeats=repeats)
            for one, own in zip(self._seen, labels, strict=True)
        ]
        self.courses = list(course_of.values())
        self.tipping, self.yaws = Tipping.of(self.courses), yaws(self.courses)
        events = (
            Event.of(self.examples, index, tips=self.tipping is not None)
            for index in range(len(courses[0].setting.landmarks))
        )
        self.event = next(filter(None, events), None)

    @cached_property
    def typical(self) -> list[int]:
        """The examples to imitate, the most like the others first. A mean would blur their
        strokes and turning points, since each has them at other moments."""
        counts = np.array([[example.cycles] for example in self.examples])
        values = np.hstack([np.array([one.traits for one in self._seen]) / TOLERANCES, 3 * counts])
        apart = np.nansum(abs(values[:, None] - values), axis=(1, 2))
        usable = self.event.steps if self.event else range(len(self.examples))
        grazing = self._grazing()
        return sorted(usable, key=lambda i: (i in grazing, apart[i], -i))

    def _grazing(self) -> set[int]:
        """The examples that pass over the landmark's edge, where most pass over its middle."""
        event = self.event
        if not event or not event.over or event.tips or event.touches or event.enters:
            return set()
        visits = (Visit.of(e.course, event.landmark, tips=False) for e in self.examples)
        closest = [float(visit.separations.min()) for visit in visits]
        return {i for i, own in enumerate(closest) if own > median(closest) + OVERLAP / 2}

    @cached_property
    def precondition(self) -> Support | None:
        """Where the trajector must be, if it began on or in a landmark in nearly every lesson."""
        found = [Support.of(*course.setting, flat=course.flat) for course in self.courses]
        usual = mode(found)
        held = [one for one in found if one.relation in (Relation.ON, Relation.IN)]
        return usual if usual in held and len(held) >= 0.8 * len(found) else None

    @cached_property
    def support(self) -> Support:
        """At the end."""
        found = [Support.of(c.end, c.final_setting.landmarks, flat=c.flat) for c in self.courses]
        rise = median(course.bottoms[-1] - course.bottoms[0] for course in self.courses)
        usual = mode(found)
        # It came from a shelf and went back there, or it was held just above its landmark.
        return (
            Support(Relation.TABLE)
            if usual == Support(Relation.AIR) and abs(rise) < SLID
            else usual
        )

    @cached_property
    def caps(self) -> bool:
        """Whether it ends on top of a landmark that it could have gone into, as a lid does."""
        index = self.support.landmark
        return index is not None and all(c.setting.landmarks[index].holds for c in self.courses)

    @cached_property
    def height(self) -> Height:
        origin = max(self.goals, key=lambda goal: goal[1])[0].frame.origin
        return Height.of(self.courses, self.support.landmark, fixed_place=origin == Origin.WORLD)

    @cached_property
    def slides(self) -> bool:
        return median(np.ptp(course.bottoms) for course in self.courses) < SLID

    @cached_property
    def twists(self) -> bool:
        """Whether it is turned to and fro about the vertical."""
        spare = (np.ptp(course.yaws) - abs(course.yaws[-1]) for course in self.courses)
        return self.tipping is None and median(spare) > TWISTS

    @cached_property
    def ends_with_event(self) -> bool:
        """Whether the trajector just stays where a push or a circle leaves it."""
        if not (self.event and (self.event.pushes or self.event.circles)):
            return False
        paths = ((self.examples[i].course.positions, own) for i, own in self.event.steps.items())
        return median(math.dist(path[-1, :2], path[own[-1], :2]) for path, own in paths) < STAYS

    @cached_property
    def loop_grows(self) -> bool:
        """Whether the loop's size follows the landmark's."""
        if not (self.event and self.event.repeats):
            return False
        radii, sizes = np.log(
            [
                (
                    self.loop_radius(e),
                    e.course.setting.landmarks[self.event.landmark].size[:2].mean(),
                )
                for e in self.examples
            ]
        ).T
        return bool(np.std(radii - sizes) < PROPORTIONAL * np.std(radii))

    @staticmethod
    def loop_radius(example: Example) -> float:
        points = example.course.positions[example.loop]
        return float(np.quantile(length(points - points.mean(axis=0)), 0.8))


def _example(course: Course, seen: Observation, labels: Ints, *, repeats: bool) -> Example:
    """The HMM's steps are equal shares of the path, once all but two cycles are cut out."""
    begins, _, cycles, share = seen.loop[: LOOP.index("share") + 1].tolist()
    cut = share * max(1 - CYCLES_KEPT / cycles, 0) if cycles else 0.0
    first = begins / PHASE_STEPS * (1 - cut)
    shares = course.shares - np.clip(course.shares - (first + share - cut), 0, cut)
    steps = np.minimum(shares / (1 - cut) * PHASE_STEPS, PHASE_STEPS - 1).astype(int)
    start, end = np.searchsorted(course.shares, [first, first + share]).tolist()
    loop = range(start, min(end + 1, len(course)) if repeats else start)
    return Example(course, labels[steps], loop, cycles * repeats)
