"""A skill in a new scene: the reading to follow, and the motions that follow from it."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from action_hmm.features.paths import planar
from action_hmm.performing.axes import Axes
from action_hmm.performing.clearing import SUNK, cleared
from action_hmm.performing.courses import Setting
from action_hmm.performing.drafts import Draft, Variant, tie_event
from action_hmm.performing.events import Example
from action_hmm.performing.evidence import choose
from action_hmm.performing.goals import Goal, Origin
from action_hmm.performing.obstacles import Obstacles
from action_hmm.performing.outlines import spatial
from action_hmm.performing.skill import Skill
from action_hmm.performing.supports import Relation, Support
from action_hmm.performing.turning import UP, Yaw, tipped
from grounding_base.errors import MotionError
from qtc_perception.motions import Motion
from qtc_perception.rotations import (
    UNTURNED,
    about,
    angles_between,
    interpolated,
    inverse,
    matrices,
    product,
)
from qtc_perception.solids import Scene, Solid
from qtc_perception.tracks import Floats

# Examples that are imitated in turn, and places that are tried for the goal with each.
EXAMPLES, PLACES = 3, 6
# Metres by which a sliding thing's path is bent, to pass what is in its way.
BOWS = 0.0, 0.05, -0.05, 0.1, -0.1, 0.16, -0.16
# A loop is shrunk by this factor at a time to fit its landmark, down to this share of the size
# that it would have in proportion.
SHRINKING, SMALLEST = 0.9, 0.75
# Metres by which a circle is widened, where an arm needs the room.
WIDER = 0.025, 0.06, 0.1
# Metres between a thing that is set down and its neighbours.
ROOM = 0.002


class Reproduction:
    """`names` are the trajector's and the landmarks' ids. Heights count from the table."""

    def __init__(self, skill: Skill, names: tuple[str, ...], scene: Scene) -> None:
        self.skill, self.names, self.start = skill, names, scene[names[0]]
        setting = self.setting(scene)
        self._check(setting, scene)
        turn = choose(skill.yaws, lambda y: y.turn(setting), lambda y, t: y.accepts(setting, t))
        self.yaw = Yaw() if skill.tipping else turn.reading
        orientations = next(self._orientations(skill.examples[skill.typical[0]], setting))[0]
        end = self.start._replace(orientation=orientations[-1])

        def place(goal: Goal) -> Solid:
            return end._replace(position=spatial(next(goal.places(setting, end))))

        goal = choose(skill.goals, place, lambda one, at: not one.miss(setting, at))
        self.goal = goal.reading
        doubts = [goal] * (not skill.ends_with_event) + [turn] * (not skill.tipping)
        self.probability = math.prod(doubt.probability for doubt in doubts)
        worst = min(doubts, key=lambda doubt: doubt.probability, default=None)
        rivals = (worst.reading, worst.rival) if worst and worst.rival else ()
        self.readings = [self.worded(reading) for reading in rivals]

    def worded(self, reading: object) -> str:
        return str(reading).format(*self.names[1:])

    def setting(self, scene: Scene) -> Setting:
        """The trajector as it was at first, and the landmarks as they are in this scene."""
        return Setting(self.start, tuple(scene[name] for name in self.names[1:]))

    def _check(self, setting: Setting, scene: Scene) -> None:
        skill, thing = self.skill, self.names[0]
        if needed := skill.precondition:
            found = Support.of(*setting)
            if found.landmark != needed.landmark or found.relation == Relation.AIR:
                raise MotionError(f"{thing} is not {needed} {self._name(needed.landmark)}")
        for moved in self.names[: 1 + bool(skill.event and skill.event.pushes)]:
            for name, other in scene.items():
                if name != moved and other.lies_on(below := scene[moved]):
                    raise MotionError(f"{name} lies {'in' if below.holds else 'on'} {moved}")
        entered = [skill.support.landmark] * (skill.support.relation == Relation.IN)
        for index in entered + (
            [skill.event.landmark] if skill.event and skill.event.enters else []
        ):
            if not setting.landmarks[index or 0].holds:
                raise MotionError(
                    f"{self._name(index)} is not open at the top, as a cup or a tray is"
                )
        if skill.event and skill.event.pushes and len(self.names) > 2:
            raise MotionError("I cannot push one object to another")

    def _name(self, landmark: int | None) -> str:
        return self.names[1 + (landmark or 0)]

    def motions(self, scene: Scene, progress: float = 0.0) -> Iterator[Motion]:
        """From where the trajector is in `scene`, once so much of the verb is done. The best
        comes first. If there is none, it raises a `MotionError` that says what is in the way."""
        faults, found = list[MotionError](), False
        setting = self.setting(scene)._replace(thing=self._restarted(scene[self.names[0]]))
        for index in self.skill.typical[:EXAMPLES]:
            options = [
                self._with_goals(index, setting, scene, progress, faults, *option)
                for option in self._orientations(self.skill.examples[index], setting)
            ]
            for motion in _in_turn(options):
                found = True
                yield motion
        if not found:
            raise faults[0]

    def _restarted(self, now: Solid) -> Solid:
        """A verb that does not turn its thing by a set angle takes it as it is now turned."""
        if self.skill.tipping or (self.yaw.angle and not self.yaw.axes):
            return self.start
        turn = product(now.orientation, inverse(self.start.orientation))
        if np.ptp(now.size) < 0.002 and not now.shape.round and not now.shape.open:
            return self.start._replace(orientation=now.orientation)  # a cube has no top
        yaw = about(UP, 2 * math.atan2(turn[3], turn[0]))
        return self.start._replace(orientation=product(yaw, self.start.orientation))

    def _orientations(self, example: Example, setting: Setting) -> Iterator[tuple[Floats, Variant]]:
        """Each way to turn the thing, (n, 4) for the example's poses, with the event's variant."""
        skill, course, start = self.skill, example.course, setting.thing.orientation
        if tipping := skill.tipping:
            rests, ways = skill.support.relation != Relation.AIR, []
            for variant in self._variants():
                slant = np.median(course.tilts[course.tilts > 0.8 * course.tilts.max()])
                scale = math.pi / 2 / slant if variant.upright else 1.0
                for lean in tipping.leans(setting):
                    lean += variant.turn * (tipping.axes == Axes.LINE)
                    ways.append((tipped(course, start, lean, scale, rests=rests), variant))
            upward = np.array([matrices(way[-1])[2, 2] for way, _ in ways])
            misses = abs(upward - tipping.upward)
            yield from (
                way for way, miss in zip(ways, misses, strict=True) if miss < misses.min() + 0.5
            )
            return
        turn, shown = self.yaw.turn(setting), course.yaws
        yaws = turn * np.interp(course.shares, [0.15, 0.8], [0, 1])
        if skill.twists:
            yaws += shown - shown[-1] * course.shares
        for variant in self._variants():
            yield product(about(UP, yaws), start), variant

    def _variants(self) -> list[Variant]:
        event, found = self.skill.event, [Variant()]
        if event is None or event.pushes:
            return found
        if event.enters:
            found += [Variant(upright=True)] * event.tips
            found.append(Variant(depth=0.65, upright=event.tips))
        if event.circles:
            return found + [Variant(wider=metres) for metres in WIDER]
        if event.tips or event.repeats or event.touches:  # then any side of the landmark will do
            turns = (0.7, -0.7, 1.5, -1.5, math.pi) if event.axes == Axes.LINE else (math.pi,)
            found += [Variant(turn) for turn in turns[: 5 if event.over else 2] if not event.enters]
        return found

    def _with_goals(
        self,
        index: int,
        setting: Setting,
        scene: Scene,
        progress: float,
        faults: list[MotionError],
        orientations: Floats,
        variant: Variant,
    ) -> Iterator[Motion]:
        skill, example = self.skill, self.skill.examples[index]
        shown = Draft.of(example, setting.thing, orientations)
        others = {name: solid for name, solid in scene.items() if name != self.names[0]}
        try:
            draft = self._with_event(shown, index, setting, variant, others)
        except MotionError as fault:
            faults.append(fault)
            return
        end = setting.thing._replace(orientation=orientations[-1])
        if draft.pushed.any():
            moved = setting.landmarks[0].position + spatial(draft.pushed[-1])
            setting = Setting(setting.thing, (setting.landmarks[0]._replace(position=moved),))
        places = self.goal.places(setting, end)
        if skill.ends_with_event:
            places = iter([complex(draft.level[draft.tied][-1])])
        found = 0
        for place in places:
            try:
                bottom = self._rest(end._replace(position=spatial(place)), setting, others)
                (own := draft.copy()).tie(slice(-1, None), place, bottom)
                yield self._joined(own, shown, example, setting, scene, progress)
            except MotionError as fault:
                faults.append(fault)
            else:
                if (found := found + 1) == PLACES:
                    return

    def _with_event(
        self, shown: Draft, index: int, setting: Setting, variant: Variant, others: Scene
    ) -> Draft:
        """A loop is as large as was shown, or as fits."""
        event, example = self.skill.event, self.skill.examples[index]
        if event is None:
            return shown.copy()
        name, landmark = self._name(event.landmark), setting.landmarks[event.landmark]
        taught = example.course.setting.landmarks[event.landmark]
        ratio = float(landmark.size[:2].mean() / taught.size[:2].mean())
        scale = ratio if self.skill.loop_grows else 1.0
        while scale > SMALLEST * min(ratio, 1):
            draft = shown.copy()
            tie_event(draft, event, index, example, setting, replace(variant, scale=scale))
            if not (event.repeats and event.over):
                return draft
            centres, turns = draft.centres[draft.tied], draft.orientations[draft.tied]
            if event.enters:
                walls = Obstacles(setting.thing, {name: others[name]})
                least = walls.heights(planar(centres), turns, np.array([SUNK]))[:, 0]
                if (least < centres[:, 2] + 3 * SUNK).all():
                    return draft
            elif event.tips or all(map(landmark.covers, centres[::3])):
                return draft
            scale *= SHRINKING
        raise MotionError(f"{name} is too small for that")

    def _rest(self, end: Solid, setting: Setting, others: Scene) -> float:
        """The height of the thing's underside at the goal."""
        support, thing = self.skill.support, self.names[0]
        if pushed := self.skill.event and self.skill.event.pushes:
            others = {name: solid for name, solid in others.items() if name != self.names[1]}
        obstacles, margins = Obstacles(end, others), np.full(len(others), ROOM)
        [heights] = obstacles.heights(planar(end.position[None]), end.orientation[None], margins)
        bottom = max(float(heights.max(initial=-np.inf)) - end.half_height, 0.0)
        below = obstacles.names[int(heights.argmax())] if bottom else None
        if support.relation == Relation.AIR:
            wanted = self.skill.height.bottom(setting, end, support.landmark)
            if below and bottom > wanted:
                raise MotionError(f"{below} is in the way")
            return max(wanted, bottom + 5 * SUNK)
        if support.relation == Relation.TABLE:
            # What the thing or a landmark stands on serves as the table.
            back = self.goal.frame[:2] == (Origin.START, None) or pushed
            standing = (self.start, *setting.landmarks)
            if below and not (
                others[below].covers(end.position)
                and (back or below not in self.names)
                and any(one.lies_on(others[below]) for one in standing)
            ):
                raise MotionError(f"{below} is in the way")
            return bottom
        name = self._name(support.landmark)
        if below != name:
            raise MotionError(f"{below or thing} is in the way")
        inside = bottom < others[name].top - SUNK
        if support.relation == Relation.IN and not inside:
            raise MotionError(f"{thing} does not fit into {name}")
        if support.relation == Relation.ON and inside and self.skill.caps:
            raise MotionError(f"{thing} would fall into {name}")
        return bottom

    def _joined(
        self,
        draft: Draft,
        shown: Draft,
        example: Example,
        setting: Setting,
        scene: Scene,
        progress: float,
    ) -> Motion:
        """From the trajector's present pose, through the draft's tied ones."""
        skill, event, now = self.skill, self.skill.event, scene[self.names[0]]
        first = _resumption(draft, now, progress)
        draft, shown = draft.since(first), shown.since(first)
        draft.tie(slice(1), complex(planar(now.position)), now.bottom)
        draft.looping[0] = False
        next_tied = 1 + int(draft.tied[1:].argmax())
        offset = product(now.orientation, inverse(draft.orientations[0]))
        steps = np.arange(len(draft.level), dtype=float)
        fading = interpolated(steps, np.array([0, 0.7 * next_tied]), np.array([offset, UNTURNED]))
        draft.orientations = product(fading, draft.orientations)

        axes = Axes.THING if self.goal.frame.axes == Axes.THING else Axes.LINE
        old, new = axes.of(example.course.setting), axes.of(setting)
        names = (
            self.names if not (event and event.landmark) else (self.names[0], *self.names[:0:-1])
        )
        others = {name: solid for name, solid in scene.items() if name != names[0]}
        exact = bool(event and (event.touches or event.repeats or event.enters))
        tries = []
        for bow in BOWS if skill.slides else BOWS[:1]:
            draft.bend(shown, new[0] - old[0] if old and new else 0.0, bow)
            tries.append(cleared(draft, names, others, slides=skill.slides, may_rise=not exact))
            if not tries[-1].lifted:
                break
        motion, _, blocker = tries[0] if tries[-1].lifted else tries[-1]
        if blocker and (exact or (skill.tipping and blocker not in names)):
            raise MotionError(f"{blocker} is in the way")
        turnable = not (skill.tipping or skill.twists or self.yaw.angle)
        return motion._replace(held=skill.support.relation == Relation.AIR, turnable=turnable)


def _resumption(draft: Draft, now: Solid, progress: float) -> int:
    """The pose to go on from. An event or a loop that was cut short is done again."""
    busy = np.flatnonzero((draft.tied | draft.looping)[:-1])
    reached = min(int(np.searchsorted(draft.progress, progress)), len(draft.progress) - 2)
    if len(busy) and reached > busy[-1]:
        return reached
    before = draft.orientations[: max(min(reached, busy[0] - 1) if len(busy) else reached, 0) + 1]
    angles = angles_between(before, now.orientation)
    return int((angles < angles.min() + 0.05).argmax())


def _in_turn(options: list[Iterator[Motion]]) -> Iterator[Motion]:
    """The first of each, then the second of each, and so on."""
    while options:
        for option in list(options):
            if found := list(islice(option, 1)):
                yield found[0]
            else:
                options.remove(option)
