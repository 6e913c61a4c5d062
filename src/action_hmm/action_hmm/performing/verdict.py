"""Whether what was observed is the verb: its goal holds and its event happened."""

import cmath
import math
from dataclasses import replace
from statistics import median

import numpy as np

from action_hmm.features.paths import length, planar
from action_hmm.performing.courses import Course
from action_hmm.performing.events import DIP, Event, Visit
from action_hmm.performing.evidence import wrapped
from action_hmm.performing.outlines import spatial
from action_hmm.performing.reproduction import Reproduction
from action_hmm.performing.skill import Skill
from action_hmm.performing.supports import Relation, Support
from qtc_perception.compiled import compiled
from qtc_perception.motions import Motion
from qtc_perception.rotations import inverse, matrices, product
from qtc_perception.solids import Scene, Solid
from qtc_perception.tracks import Floats

# Metres between surfaces that meet, by which a height at rest and one in the air may be missed,
# and by which a landmark may give way to a touch on its side or to any other.
CONTACT, RESTING, HELD, GIVES, SHIFTS = 0.006, 0.008, 0.03, 0.022, 0.009
# Radians by which a thing may lean, and a push may stray.
LEANING, ASTRAY = 0.16, 0.4
# The share of what was taught that is enough: of an angle or a distance, and of a loop's size.
ENOUGH, SMALLEST_LOOP = 0.8, 0.3
DIRECTIONS = np.vstack([spatial(np.exp(1j * np.arange(4) * math.pi / 4)), [0, 0, 1]])


def verdict(
    plan: Reproduction, motion: Motion, run: Course, scene: Scene, *, upset: bool
) -> str | None:
    """Which part failed, or None. `motion` was carried last, and `scene` is seen at the end.

    `upset` says that somebody else has moved the first landmark.
    """
    fault = _goal(plan, motion, scene) or _path(plan, run)
    if fault or not plan.names[1:]:
        return fault
    # Somebody may have turned the landmark, before the event or after it.
    turned = [
        first._replace(orientation=scene[name].orientation)
        for first, name in zip(run.setting.landmarks, plan.names[1:], strict=True)
    ]
    other = replace(run, setting=run.setting._replace(landmarks=tuple(turned)))
    return _landmark(plan, motion, run, upset) and _landmark(plan, motion, other, upset)


def _goal(plan: Reproduction, motion: Motion, scene: Scene) -> str | None:
    skill, thing, setting = plan.skill, plan.names[0], plan.setting(scene)
    end, support = scene[thing], plan.skill.support
    meant = end._replace(position=motion.positions[-1], orientation=motion.orientations[-1])
    if support.relation in (Relation.ON, Relation.IN):
        found = Support.of(end, setting.landmarks)
        if found.landmark != support.landmark or found.relation == Relation.AIR:
            return f"{thing} is not {support} {plan.names[1 + (support.landmark or 0)]}"
    if (leans := _lean(end, meant)) > LEANING * (1 + motion.held):
        return f"{thing} leans by {math.degrees(leans):.0f}°"
    if abs(high := end.bottom - meant.bottom) > (HELD if motion.held else RESTING):
        return f"{thing} ended {100 * abs(high):.0f} cm too {'high' if high > 0 else 'low'}"
    if not skill.ends_with_event and (miss := plan.goal.miss(setting, end)):
        return f"{thing} ended {100 * miss:.0f} cm from its goal"
    turn = product(end.orientation, inverse(plan.start.orientation))
    wanted = plan.yaw.turn(setting)
    off = wrapped(2 * math.atan2(turn[3], turn[0]) - wanted)
    return (
        None
        if plan.yaw.accepts(setting, wanted + off)
        else f"{thing} is not {plan.worded(plan.yaw)}"
    )


def _lean(solid: Solid, meant: Solid) -> float:
    axis = matrices(meant.orientation)[2]  # the one of its own that should point up
    if solid.shape.round:  # which may have rolled
        return abs(_slant(meant) - _slant(solid))
    return math.acos(min(float(matrices(solid.orientation)[2] @ axis), 1.0))


def _slant(solid: Solid) -> float:
    return math.acos(np.clip(matrices(solid.orientation)[2, 2], -1, 1))


def _path(plan: Reproduction, run: Course) -> str | None:
    skill, thing = plan.skill, plan.names[0]
    if skill.tipping and run.tilts.max() < ENOUGH * _least_tilt(skill):
        return f"{thing} was not tipped far enough"
    if cycles := min(example.cycles for example in skill.examples):
        stroke = 2 * min(map(skill.loop_radius, skill.examples))
        swings = max(_swings(run.positions @ d, SMALLEST_LOOP * stroke) for d in DIRECTIONS)
        if swings < 2 * cycles - 2 and not skill.twists:
            return f"{thing} went to and fro {swings // 2} times, not {cycles:.0f}"
    if not plan.names[1:] and plan.goal.frame.axes is None and not skill.tipping:
        reach = min(_reach(course) for course in skill.courses)
        if plan.skill.support.relation == Relation.TABLE and _reach(run) < reach / 2 - CONTACT:
            return f"{thing} did not go far enough"
    return None


def _reach(course: Course) -> float:
    """Metres further from both its ends than those are from each other."""
    first, last = (length(course.positions - course.positions[i]) for i in (0, -1))
    return float((first + last).max() - first[-1]) / 2


def _least_tilt(skill: Skill) -> float:
    return median(float(course.tilts.max()) for course in skill.courses if course.oriented)


def _landmark(plan: Reproduction, motion: Motion, run: Course, upset: bool) -> str | None:
    event, thing = plan.skill.event, plan.names[0]
    near = Visit.of(run, 0, tips=False)
    meeting = np.maximum(near.gaps, near.heights) < 2 * CONTACT
    given = complex(planar(np.diff(run.pushed, axis=0))[meeting[1:] & meeting[:-1]].sum())
    if event and event.pushes:
        stray = abs(wrapped(cmath.phase(given) - cmath.phase(planar(motion.pushed[-1]))))
        if abs(given) < ENOUGH * event.pushes - CONTACT:
            return f"{plan.names[1]} moved {100 * abs(given):.0f} cm, not {100 * event.pushes:.0f}"
        return f"{plan.names[1]} went astray" if stray > ASTRAY and motion.pushed.any() else None
    if not upset and abs(given) > (GIVES if event and event.touches and not event.over else SHIFTS):
        return f"{thing} moved {plan.names[1]} by {100 * abs(given):.0f} cm"
    missing = event and _missing(plan.skill, event, run)
    return (
        f"{thing} did not {missing} {plan.names[1 + event.landmark]}" if event and missing else None
    )


def _missing(skill: Skill, event: Event, run: Course) -> str | None:
    visit = Visit.of(run, event.landmark, tips=event.tips)
    there = visit.over if event.over else np.ones(len(run), bool)
    if not there.any():
        return "get over"
    if event.circles and np.ptp(visit.bearings) < ENOUGH * event.circles:
        return "go right round"
    if event.tips and run.tilts[there].max() < ENOUGH * _least_tilt(skill):
        return "tip at"
    depth = min(DIP, run.setting.landmarks[event.landmark].half_height) / 2
    if event.enters and visit.heights[there].min() > -depth:
        return "go into"
    apart = np.maximum(visit.gaps, visit.heights)[there].min()
    return "touch" if event.touches and not event.tips and apart > CONTACT else None


@compiled
def _swings(values: Floats, least: float) -> int:
    """How often the values turn back by more than `least`."""
    count, sign, extreme = 0, 1.0, values[0]
    for value in values:
        if sign * (value - extreme) > 0:
            extreme = value
        elif sign * (extreme - value) > least:
            count, sign, extreme = count + 1, -sign, value
    return count
