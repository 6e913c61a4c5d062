"""One command, read in the scene at hand: what to ask, how to move, and whether it was done."""

import math
import re
from collections.abc import Collection, Iterator, Mapping

import numpy as np

from action_hmm.observation import observe
from action_hmm.performing.courses import Course
from action_hmm.performing.reproduction import Reproduction
from action_hmm.performing.setting_down import places_to_set_down
from action_hmm.performing.verdict import verdict
from coordinator.answering.describing import Interpreter, Meaning
from coordinator.commands.scenes import raised, tracks_of
from coordinator.commands.skills import skill_of
from grounding_base.errors import MotionError
from qtc_perception.bodies import Body
from qtc_perception.dead_band import jitter, moves, steady
from qtc_perception.frames import Pose
from qtc_perception.motions import Motion
from qtc_perception.rotations import angles_between
from qtc_perception.solids import Scene
from qtc_perception.tracks import Episode, Floats, Roles, Track

# A reading is sure from this probability on, for each number of lessons. What doubt is left after
# more is about how sloppy the teacher was, and another lesson would not settle it.
SURE = {1: 0.9, 2: 0.9, 3: 0.6, 4: 0.6}
# A verb whose motion is larger, in metres, was not taught at a table.
LARGEST = 2.0
# Metres, beyond the tracker's noise, and radians by which a bystander is disturbed.
DISTURBED, TURNED = 0.004, 0.15
# The novelty by which a run may be less like its verb than its plan was.
UNRECOGNISED = 1.5


class Intent:
    """Raises a `MotionError` if the sentence is not understood, or cannot apply in this scene.

    `table` is the height of its top. See `skill_of` for `sizes` and `tracker`. `question` is None
    if the reading is sure.
    """

    def __init__(
        self,
        known: Interpreter,
        sentence: str,
        scene: Scene,
        table: float = 0.0,
        sizes: Mapping[str, Body] | None = None,
        tracker: Pose | None = None,
    ) -> None:
        self.action, self.roles = _understood(known, known.understand(sentence))
        self.thing, self.landmarks = self.roles.trajector, self.roles.landmarks
        self._verb, self._table, self._first = known.verb(self.action), table, scene
        names = self.thing, *self.landmarks
        if unseen := [name for name in names if name not in scene]:
            raise MotionError(f"I cannot see {' or '.join(unseen)}")
        if self._verb.size > LARGEST:
            raise MotionError(
                f'"{self.action}" spans {self._verb.size:.2g} m, which is too large for me'
            )
        skill = skill_of(known, self.action, sizes or {}, tracker)
        self._plan = Reproduction(skill, names, raised(scene, -table))
        self.probability, self.question = self._plan.probability, None
        sure = SURE.get(len(skill.courses), 0.0)
        if self.probability < sure and (readings := self._plan.readings):
            self.question = (
                f"should {self.thing} end {readings[0]}, or {readings[1]}? "
                "Show me once more, with things placed otherwise."
            )

    def motions(self, scene: Scene, progress: float = 0.0) -> Iterator[Motion]:
        """See `Reproduction.motions`."""
        if unseen := [name for name in (self.thing, *self.landmarks) if name not in scene]:
            raise MotionError(f"I cannot see {' or '.join(unseen)}")
        for motion in self._plan.motions(raised(scene, -self._table), progress):
            yield _raised(motion, self._table)

    def verdict(
        self, motion: Motion, seen: Mapping[str, Track], scene: Scene, upset: Collection[str] = ()
    ) -> str | None:
        """Which part failed, or None. `motion` was carried last, `seen` has the centres' poses
        over the whole command, and `scene` is what is seen at the end. The `upset` objects were
        moved by somebody else."""
        names = self.thing, *self.landmarks
        if unseen := [name for name in names if name not in seen or name not in scene]:
            return f"I have moved, but cannot see {' or '.join(unseen)} to check the result"
        run = Course.of(
            self._episode(seen, scene).pair(self.roles), [scene[n] for n in names], self._table
        )
        carried, theirs = _raised(motion, -self._table), not set(upset).isdisjoint(names[1:2])
        return (
            verdict(self._plan, carried, run, raised(scene, -self._table), upset=theirs)
            or self._disturbed({n: own for n, own in seen.items() if n not in upset}, scene)
            or self._unrecognised(motion, seen, scene)
        )

    def _episode(self, tracks: Mapping[str, Track], scene: Scene) -> Episode:
        names = self.thing, *self.landmarks
        bodies = {name: Body(scene[name].shape, tuple(scene[name].size)) for name in names}
        return Episode("run", {name: tracks[name] for name in names}, bodies=bodies)

    def _disturbed(self, seen: Mapping[str, Track], scene: Scene) -> str | None:
        riders = [self._first[name] for name in (self.thing, *self.landmarks)]
        for name in sorted(seen.keys() & scene.keys() & self._first.keys() - {*self.roles}):
            before, after = self._first[name], scene[name]
            if any(before.lies_on(other) for other in riders):
                continue
            shift = math.dist(before.position, after.position)
            if shift > DISTURBED + 2 * jitter(seen[name].positions):
                return f"I moved {name} by {100 * shift:.1f} cm"
            if (
                not after.shape.round
                and angles_between(before.orientation, after.orientation) > TURNED
            ):
                return f"I turned {name}"
        return None

    def _unrecognised(self, motion: Motion, seen: Mapping[str, Track], scene: Scene) -> str | None:
        """Other sizes make any run somewhat novel, so it is held against its plan. One that was
        taken up again after a disturbance has detours that no verb has, and is not judged so."""
        resumed = math.dist(motion.positions[0], self._first[self.thing].position) > 2 * DISTURBED
        shifts = [math.dist(self._first[n].position, scene[n].position) for n in self.landmarks]
        pushed = float(np.linalg.norm(motion.pushed[-1]))
        if resumed or max(shifts, default=0.0) > pushed + 0.03 or not self._verb.preset.metric:
            return None
        runs = seen, tracks_of(motion, self._first)
        pairs = [steady(self._episode(tracks, scene).pair(self.roles)) for tracks in runs]
        if not all(map(moves, pairs)) or self._verb.kept[0].dimension != 3:
            return None
        traits = np.array([one.traits for one in observe(pairs, self._verb.preset)])
        run, plan = self._verb.judge(traits)[1]
        return (
            f'what I did does not look like "{self.action}"' if run > plan + UNRECOGNISED else None
        )


def _understood(known: Interpreter, meaning: Meaning) -> tuple[str, Roles]:
    if meaning.unknown:
        raise MotionError(f"I do not know the word {' or '.join(map(repr, meaning.unknown))}")
    if meaning.action is None or meaning.trajector is None:
        raise MotionError("I know these words, but not this sentence")
    roles = Roles(meaning.trajector, meaning.landmark, meaning.second_landmark)
    if len(roles.landmarks) != known.verb(meaning.action).landmarks:
        raise MotionError("I cannot tell which other object this is done to")
    if len({roles.trajector, *roles.landmarks}) <= len(roles.landmarks):
        raise MotionError("that names the same object twice")
    return meaning.action, roles


def _raised(motion: Motion, metres: float) -> Motion:
    return motion._replace(positions=motion.positions + np.array([0, 0, metres]))


def set_down(thing: str, scene: Scene, table: float, near: Floats) -> Iterator[Motion]:
    """To free places on the table, the nearest to `near`, (3,), first."""
    for motion in places_to_set_down(thing, raised(scene, -table), near):
        yield _raised(motion, table)


def in_words(answer: str, ids: Collection[str], known: Interpreter) -> str:
    """With each object's name in place of its id, and a capital."""
    if ids:
        pattern = "|".join(map(re.escape, sorted(ids, key=len, reverse=True)))
        answer = re.sub(
            rf"(?<![\w.'])({pattern})(?![\w']|\.\d| cm|°| times)",
            lambda found: known.language.speaker.name(found[0]),
            answer,
        )
    return answer[0].upper() + answer[1:]
