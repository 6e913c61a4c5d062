"""Did the verb happen, as a person means it? Plain geometry, with no code of the learner's.

A check raises `FailedError`, or returns its measures: what a verb's meaning leaves to the lessons,
such as the number of shakes. Those are then compared with the lessons' own.
"""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import reduce
from typing import NamedTuple

import numpy as np

from arm_geometry import Solid, degrees_between, flat, reversals, winding
from qtc_perception.tracks import Episode, Floats, Roles

TOUCH = 0.005  # metres within which surfaces meet
FLOOR = 0.015  # the most that a vessel's floor is above its bottom
UPRIGHT, CARRIED = 10, 30  # degrees of tilt at rest, and on the way
BYSTANDER, LANDMARK = 0.005, 0.01  # metres that each may be moved
HANDOVER = np.array([0.45, -0.3, 0.27])
SIZE_SHARE = 0.3  # by which a size may lie outside those taught


class FailedError(Exception):
    """Says which check failed."""


class Measure(NamedTuple):
    """It may lie `slack` plus a `share` outside what was taught, either as it is or in proportion
    to `scale`. One that is `signed` must have a sign that was taught."""

    name: str
    value: float
    slack: float = 0.0
    share: float = 0.0
    scale: float = 1.0
    signed: bool = False


class Seen(NamedTuple):
    """A run on one clock. `since` is the first sample after anything was moved by others."""

    times: Floats
    thing: Solid
    landmarks: list[Solid]
    since: int = 0

    @property
    def other(self) -> Solid:
        return self.landmarks[0]

    @property
    def gap(self) -> float:
        """At the end."""
        return self.thing.at([-1]).gaps(self.other.at([-1]))[0]

    @property
    def offsets(self) -> Floats:
        return self.thing.places - self.other.places


type Check = Callable[[Seen], list[Measure] | None]


class Meaning(NamedTuple):
    """`gives` is how far, in metres, the verb may move its first landmark."""

    check: Check
    gives: float = LANDMARK


class Upset(NamedTuple):
    """Somebody else moved `name`, between these times."""

    name: str
    start: float
    end: float


def judge(
    meaning: Meaning,
    run: Episode,
    roles: Roles,
    taught: Iterable[list[Measure]],
    upset: Upset | None = None,
) -> str | None:
    """Which check failed, or None. After an `upset`, the verb may be finished or done afresh."""
    times = clock(run)
    parts = [times]
    if upset:
        after = times[times >= min(upset.end, times[-1])]
        parts = [np.append(times[times <= upset.start], after), after]
    reasons = []
    for part in parts:
        try:
            since = len(part) - len(parts[-1])
            seen = _seen(run, roles, part, since)
            _as_taught(meaning.check(seen) or [], taught)
            _undisturbed(meaning, run, roles, upset)
        except FailedError as failure:
            reasons.append(str(failure))
        else:
            return None
    return reasons[0]


def measures(meaning: Meaning, lessons: Iterable[Episode]) -> list[list[Measure]]:
    """Of each lesson, with its true roles marked, that is a fair example of the verb."""
    found = []
    for lesson in lessons:
        with suppress(FailedError):
            found.append(meaning.check(_seen(lesson, Roles(*lesson.marks), clock(lesson))) or [])
    return found


def collision(run: Episode, roles: Roles) -> str | None:
    """For plans, which no physics keeps apart: what the thing passes through while upright."""
    times = clock(run)
    thing = Solid.of(run, roles.trajector, times)
    if thing.bottoms.min() < -2 * TOUCH:
        return "path: it passes through the table"
    for name in sorted(run.bodies.keys() - {roles.trajector}):
        other = Solid.of(run, name, times)
        depths = np.minimum(other.tops - thing.bottoms, -thing.gaps(other))
        if run.bodies[name].shape.open and name in roles:
            depths = np.minimum(depths, thing.size[:2].min() / 2 - other.margins(thing.centres))
        if (depths[thing.tilts < UPRIGHT] > 2 * TOUCH).any():
            return f"path: it passes through {name}"
    return None


def clock(run: Episode) -> Floats:
    return reduce(np.union1d, (track.times for track in run.tracks.values()))


def _seen(run: Episode, roles: Roles, times: Floats, since: int = 0) -> Seen:
    thing, *landmarks = (Solid.of(run, name, times) for name in roles if name)
    return Seen(times, thing, landmarks, since)


def _undisturbed(meaning: Meaning, run: Episode, roles: Roles, upset: Upset | None) -> None:
    most: Mapping[str | None, float] = {roles[2]: LANDMARK, roles.landmark: meaning.gives}
    for name in sorted(run.bodies.keys() - {roles.trajector}):
        times = run.tracks[name].times
        spells = [times]
        if upset and upset.name == name:
            spells = [times[times <= upset.start], times[times >= min(upset.end, times[-1])]]
        for other in (Solid.of(run, name, spell) for spell in spells if len(spell)):
            allowed = most.get(name, BYSTANDER)
            shift = np.linalg.norm(other.centres - other.centres[0], axis=1).max()
            turn = 0 if other.round else np.degrees(np.ptp(other.headings))
            need(shift <= allowed, f"disturbed: {name} moved {_cm(shift)}")
            need(other.tilts[-1] <= UPRIGHT, f"disturbed: {name} was tipped")
            need(turn <= 10 or allowed > LANDMARK, f"disturbed: {name} turned {turn:.0f}°")


def _as_taught(found: list[Measure], taught: Iterable[list[Measure]]) -> None:
    for own, *shown in zip(found, *taught, strict=True):
        values = np.array([measure.value for measure in shown])
        sizes, scales = abs(values), np.array([measure.scale for measure in shown])
        if not shown:
            continue
        if own.signed:
            need((values * own.value > 0).any(), f"{own.name}: the other way than was taught")
        need(
            any(
                known.min() * (1 - own.share) - own.slack
                <= abs(own.value)
                <= known.max() * (1 + own.share) + own.slack
                for known in (sizes, sizes / scales * own.scale)
            ),
            f"{own.name}: {abs(own.value):.3g}, but taught {sizes.min():.3g} to {sizes.max():.3g}",
        )


def need(holds: bool, reason: str) -> None:
    if not holds:
        raise FailedError(reason)


def _cm(metres: float) -> str:
    return f"{100 * metres:.1f} cm"


def upright(seen: Seen, *, throughout: bool = True) -> None:
    tilts = seen.thing.tilts
    need(tilts[-1] <= UPRIGHT, f"upright: it ends tilted by {tilts[-1]:.0f}°")
    need(tilts.max() <= CARRIED or not throughout, f"upright: tipped by {tilts.max():.0f}°")


def on_table(seen: Seen) -> None:
    height = seen.thing.bottoms[-1]
    need(abs(height) <= TOUCH, f"goal: it ends {_cm(height)} above the table")


def set_down(seen: Seen) -> None:
    on_table(seen)
    upright(seen)


def near_start(seen: Seen, most: float) -> None:
    away = abs(seen.thing.places[-1] - seen.thing.places[0])
    need(away <= most, f"goal: it ends {_cm(away)} from where it began")


def gap_within(seen: Seen, least: float, most: float) -> None:
    need(least <= seen.gap <= most, f"goal: it ends {_cm(seen.gap)} from the landmark")


def slid(seen: Seen) -> None:
    height = seen.thing.bottoms.max()
    need(height <= 0.015, f"event: it was lifted {_cm(height)}, not slid")


def is_on(seen: Seen) -> Floats:
    thing, other = seen.thing, seen.other
    return (abs(thing.bottoms - other.tops) <= TOUCH) & (other.margins(thing.centres) > 0)


def is_in(seen: Seen) -> Floats:
    thing, other = seen.thing, seen.other
    within = other.margins(thing.centres) > thing.size[:2].min() / 2 - TOUCH
    return within & (thing.bottoms - other.bottoms <= FLOOR) & (thing.bottoms > -TOUCH)


def strokes(values: Floats, scale: float = 1.0) -> list[Measure]:
    swings = abs(np.diff(reversals(values, 0.015)))
    need(len(swings) >= 3, "event: it did not go to and fro")
    size = np.median(swings)
    return [
        Measure("cycles", swings.sum() / size / 2, slack=0.8),
        Measure("stroke", size, share=SIZE_SHARE, scale=scale),
    ]


def put_on(seen: Seen) -> None:
    need(is_on(seen)[-1], "goal: it is not on the landmark")
    upright(seen)


def put_in(seen: Seen) -> None:
    need(is_in(seen)[-1], "goal: it is not in the landmark")
    upright(seen)


def next_to(seen: Seen) -> None:
    gap_within(seen, -TOUCH, 0.055)
    set_down(seen)


def left_of(seen: Seen) -> None:
    off = degrees_between(seen.offsets[-1], 1j)
    need(off <= 25, f"goal: it ends {off:.0f}° from the landmark's left")
    gap_within(seen, 0.02, 0.16)
    set_down(seen)


def between(seen: Seen) -> None:
    thing, first, second = (solid.at([-1]) for solid in (seen.thing, *seen.landmarks))
    line = (second.places - first.places)[0]
    own = seen.offsets[-1] / line
    need(0 < own.real < 1 and abs(own.imag * line) <= 0.03, "goal: it is not between the two")
    gaps = thing.gaps(first)[0], thing.gaps(second)[0]
    need(min(gaps) >= -TOUCH, "goal: it overlaps a landmark")
    need(np.ptp(gaps) <= max(0.05, sum(gaps) / 2), "goal: it is much nearer one of the two")
    set_down(seen)


def take_out(seen: Seen) -> None:
    need(is_in(seen)[0], "precondition: it was not in the landmark")
    gap_within(seen, 0, 0.25)
    set_down(seen)


def take_off(seen: Seen) -> None:
    need(is_on(seen)[0], "precondition: it was not on the landmark")
    gap_within(seen, 0, 0.25)
    set_down(seen)


def pour(seen: Seen) -> None:
    thing, vessel = seen.thing, seen.other
    mouths, tipped = thing.centres + thing.axes[:, :, 2] * thing.size[2] / 2, thing.tilts >= 75
    need(np.diff(seen.times)[tipped[1:]].sum() >= 0.3, "event: it was not tipped for long enough")
    need((vessel.margins(mouths)[tipped] > 0).all(), "event: it spilled beside the landmark")
    heights = (mouths[:, 2] - vessel.tops)[tipped]
    need(heights.min() > -0.01 and heights.max() < 0.15, "event: it poured from the wrong height")
    on_table(seen)
    upright(seen, throughout=False)
    near_start(seen, 0.08)


def stir(seen: Seen) -> list[Measure]:
    thing, vessel = seen.thing, seen.other
    shafts = thing.axes[:, :, 0] * np.sign(thing.axes[:, 2:, 0])
    tips = thing.centres - shafts * thing.size[0] / 2
    dipped = (vessel.margins(tips) > 0) & (tips[:, 2] < vessel.tops - vessel.size[2] / 3)
    dipped &= shafts[:, 2] > np.sin(np.radians(45))
    need(dipped.sum() > 8, "event: its end was not dipped into the landmark")
    ring = (flat(tips) - vessel.places)[dipped]
    # Weighted by distance, so that a pause on the ring does not shift its middle.
    steps = abs(np.gradient(ring)) + 1e-9
    ring -= np.average(ring, weights=steps)
    turns, width = winding(ring), 2 * np.average(abs(ring), weights=steps)
    need(abs(turns) >= 1.5 and width >= 0.015, "event: it did not circle in the landmark")
    on_table(seen)
    upright(seen, throughout=False)
    near_start(seen, 0.08)
    return [
        Measure("cycles", turns, slack=0.8, signed=True),
        Measure("circle", width, share=SIZE_SHARE, scale=vessel.size[0]),
    ]


def wipe(seen: Seen) -> list[Measure]:
    rubbed = (seen.thing.centres - seen.other.centres)[is_on(seen)] * [1, 1, 0]
    need(len(rubbed) > 8, "event: it did not rub the landmark's top")
    along = np.linalg.eigh(np.cov(rubbed.T))[1][:, -1]
    found = strokes(rubbed @ along, seen.other.extents(along[None, None])[-1, 0])
    set_down(seen)
    near_start(seen, 0.08)
    return found


def shake(seen: Seen) -> list[Measure]:
    aloft = seen.thing.bottoms > 2 * TOUCH
    aloft[: seen.since] = False  # a lift that was cut short is no stroke
    need(aloft.any(), "event: it was not lifted")
    found = strokes(seen.thing.centres[aloft, 2])
    set_down(seen)
    near_start(seen, 0.08)
    return found


def tap(seen: Seen) -> list[Measure]:
    thing, other = seen.thing, seen.other
    heights = (thing.bottoms - other.tops)[thing.gaps(other) < 0]
    # A touch is over once it has risen by a centimetre more.
    states = np.sign(heights - 2 * TOUCH)[(abs(heights) <= TOUCH) | (heights > 3 * TOUCH)]
    touches = (np.diff(states, prepend=1) < 0).sum()
    need(touches >= 2, f"event: it touched the landmark's top {touches} times")
    set_down(seen)
    near_start(seen, 0.08)
    return [Measure("touches", touches)]


def turn_over(seen: Seen) -> None:
    need(seen.thing.tilts[-1] >= 180 - UPRIGHT, "goal: it is not upside down")
    on_table(seen)
    near_start(seen, 0.1)


def lay_down(seen: Seen) -> None:
    need(abs(seen.thing.tilts[-1] - 90) <= UPRIGHT, "goal: it does not lie on its side")
    on_table(seen)
    near_start(seen, 0.05 + seen.thing.size[2])


def rotate(seen: Seen) -> list[Measure]:
    angle = np.degrees(seen.thing.headings[-1] - seen.thing.headings[0])
    need(abs(angle) >= 20, "goal: it was not turned")
    near_start(seen, 0.03)
    set_down(seen)
    return [Measure("degrees", angle, slack=8, signed=True)]


def align(seen: Seen) -> None:
    off = degrees_between(*(np.exp(2j * s.headings[-1]) for s in (seen.thing, seen.other))) / 2
    need(off <= 8, f"goal: it is {off:.0f}° from parallel")
    near_start(seen, 0.05)
    set_down(seen)


def lift(seen: Seen) -> list[Measure]:
    height = seen.thing.bottoms[-1]
    need(height >= 0.05, "goal: it is not held in the air")
    near_start(seen, 0.05)
    upright(seen)
    return [Measure("height", height, share=SIZE_SHARE)]


def hand_me(seen: Seen) -> None:
    away = np.linalg.norm(seen.thing.centres[-1] - HANDOVER)
    need(away <= 0.06, f"goal: it ends {_cm(away)} from the person's hand")
    upright(seen)


def push_to(seen: Seen) -> None:
    gap_within(seen, -TOUCH, 0.03)
    slid(seen)
    set_down(seen)


def pull_away(seen: Seen) -> list[Measure]:
    before, after = seen.offsets[[0, -1]]
    gained, off = abs(after) - abs(before), degrees_between(after, before)
    need(gained >= 0.06 and off <= 25, "goal: it did not go straight away from the landmark")
    slid(seen)
    set_down(seen)
    return [Measure("distance", gained, share=SIZE_SHARE)]


def push(seen: Seen) -> list[Measure]:
    thing, other = (solid.at(slice(seen.since, None)) for solid in (seen.thing, seen.other))
    shift = other.places[-1] - other.places[0]
    need(abs(shift) >= 0.03, f"goal: the landmark moved {_cm(abs(shift))}")
    starts = other.places[0] - np.array([seen.thing.places[0], thing.places[0]])
    off = min(degrees_between(shift, line) for line in starts)
    need(off <= 25, f"goal: the landmark went {off:.0f}° from straight ahead")
    steps = abs(np.diff(other.places))
    pushed = steps[thing.gaps(other)[1:] <= TOUCH].sum()
    need(pushed >= 0.8 * steps.sum(), "event: something else pushed the landmark")
    set_down(seen)
    return [Measure("distance", abs(shift), share=SIZE_SHARE)]


def knock(seen: Seen) -> None:
    thing, other = seen.thing, seen.other
    gaps = thing.gaps(other)[thing.bottoms < other.tops - TOUCH]
    need((gaps <= 0.003).any(), "event: it did not touch the landmark's side")
    set_down(seen)
    near_start(seen, 0.05)


def around(seen: Seen) -> list[Measure]:
    turns, thing = winding(seen.offsets), seen.thing
    need(0.85 <= abs(turns) <= 1.25, f"event: it went {abs(turns):.2f} times round")
    need(thing.gaps(seen.other).min() > 0, "event: it cut across the landmark")
    need((thing.bottoms < seen.other.tops).all(), "event: it went above the landmark")
    set_down(seen)
    return [Measure("turns", turns, slack=0.4, signed=True)]


def over(seen: Seen) -> None:
    thing, other = seen.thing, seen.other
    above = (other.margins(thing.centres) > 0) & (thing.bottoms > other.tops)
    need(above.any(), "event: it did not pass above the landmark")
    off = degrees_between(seen.offsets[-1], -seen.offsets[0])
    need(off <= 30, f"goal: it ends {off:.0f}° from the far side")
    gap_within(seen, 0, 0.25)
    set_down(seen)
