"""The trials, and one run of each: teach, perform or plan, and judge."""

from dataclasses import replace
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, NamedTuple

import arm_block_checks
from arm_attempts import Attempt, planned
from arm_baseline import Baseline, Settings, as_tracks
from arm_checks import clock, collision, judge
from arm_groups import GROUPS, VERBS
from arm_lessons import demonstrations, lessons, taught
from arm_scenes import layout
from grounding import Model
from qtc_perception.tracks import Track
from sim_tutor import table as blocks
from sim_tutor.kitchen import with_roles
from sim_tutor.kitchen_things import NAMES
from sim_tutor.kitchen_verbs import Start

if TYPE_CHECKING:
    from arm_performing import Arm

# Each teacher gives other lessons. A scene's seed, modulo this, chooses among them.
TEACHERS = 4
# The first seed of the scenes and of the teachers. Nothing is ever tuned on those reported.
TUNING, REPORTED = 0, 10_000


class Trial(NamedTuple):
    """`scenes` is for each verb, and `upset` names a method of `Saboteur`."""

    title: str
    scenes: int
    lessons: int = 3
    robot: str = "panda"
    upset: str | None = None
    sabotaged: bool = False
    kind: str = ""

    def verbs(self, group: str) -> list[str]:
        """Those to which it can be done."""
        if self.kind == "blocks":
            return list(blocks.COMMANDS) * (group == "main")
        return [key for key in GROUPS[group] if self._suits(key)]

    def _suits(self, key: str) -> bool:
        verb = VERBS[key].verb
        rests_on_landmark = verb.start in (Start.ON, Start.IN)
        if self.upset == "move_landmark":
            return len(verb.nouns) > 1 and not rests_on_landmark
        if self.upset in ("knock_off_goal", "block_goal"):
            return not verb.kept
        return rests_on_landmark or self.kind != "unmet"


TRIALS = {
    "three": Trial("3 lessons", 16),
    "xarm": Trial("3, xArm 6", 8, robot="xarm6"),
    "one": Trial("1 lesson", 8, lessons=1),
    "slip": Trial("6, one mislabelled", 8, lessons=6, kind="mislabelled"),
    "moved": Trial("3, landmark moved", 8, upset="move_landmark"),
    "knocked": Trial("3, knocked from the gripper", 4, upset="knock_out"),
    "poor": Trial("3, poor tracking", 4, kind="poor"),
    "promp": Trial("3, TP-ProMP", 4, kind="baseline"),
    "blocks": Trial("5, blocks", 12, lessons=5, kind="blocks"),
    "taken": Trial("object taken away", 2, upset="take_away", sabotaged=True),
    "undone": Trial("knocked off its goal", 2, upset="knock_off_goal", sabotaged=True),
    "shoved": Trial("bystander shoved in the way", 2, upset="shove_bystander", sabotaged=True),
    "blocked": Trial("goal blocked", 2, upset="block_goal", sabotaged=True),
    "unmet": Trial("precondition false", 8, sabotaged=True, kind="unmet"),
}


class Result(NamedTuple):
    """`reason` is the judge's, and None for a success."""

    verb: str
    seed: int
    reason: str | None
    robot: Attempt


class Job(NamedTuple):
    """The runs that share a model."""

    trial: Trial
    group: str
    teacher: int
    cases: list[tuple[str, int]]
    plan_only: bool = False
    keep_tracks: bool = False
    settings: Settings = Settings()

    def __call__(self) -> list[Result]:
        trial, results = self.trial, []
        variant = trial.kind if trial.kind in ("blocks", "mislabelled") else ""
        model = None
        if not (trial.kind == "baseline" and self.plan_only):
            model = _model(self.group, trial.lessons, self.teacher, variant)[0]
        arm = None
        if not self.plan_only:  # so that plans can be judged without the arm's libraries
            from arm_performing import Arm

            arm = Arm(model, trial.robot)
        one = self._blocks if trial.kind == "blocks" else self._kitchen
        for key, seed in self.cases:
            try:
                result = one(key, seed, model, arm)
            except Exception as error:
                error.add_note(f"in {trial.title!r}, with --verbs {key} --seeds {seed}")
                raise
            if result:
                result.robot.run = result.robot.run if self.keep_tracks else None
                results.append(result)
        return results

    def _blocks(self, key: str, seed: int, model: Model, arm: "Arm | None") -> Result:
        scene = dict(blocks.scenes(1, seed + 1000))[key]
        attempt = arm.perform(scene) if arm else planned(model, scene)
        times = clock(attempt.run)
        tracks = {name: Track(times, track.at(times)) for name, track in attempt.run.tracks.items()}
        done = arm_block_checks.succeeded(key, replace(scene, tracks=tracks))
        return Result(key, seed, None if done else "the block verb's check failed", attempt)

    def _kitchen(self, key: str, seed: int, model: Model, arm: "Arm | None") -> Result | None:
        """None if the table had no room for the trial's upset."""
        trial = self.trial
        laid = layout(key, seed, Start.APART if trial.kind == "unmet" else None)
        scene, roles = laid.episode(), laid.roles
        if trial.kind == "baseline":
            motion = _baseline(key, trial.lessons, self.teacher, self.settings).motion(scene, roles)
            attempt = arm.follow(scene, motion) if arm else Attempt(as_tracks(motion, scene), "")
        elif not arm:
            attempt = planned(model, scene)
        elif not (attempt := arm.attempt(laid, trial.upset, poorly=trial.kind == "poor")):
            return None
        elif trial == TRIALS["three"]:
            attempt.times |= planned(model, scene).times
        known = taught(key, trial.lessons - (trial.kind == "mislabelled"), self.teacher)
        reason = judge(VERBS[key].meaning, attempt.run, roles, known, attempt.upset)
        reason = reason or attempt.unfinished
        if not arm and trial.kind != "baseline":  # whose paths our planner is left to clear
            reason = reason or collision(attempt.run, roles)
        return Result(key, seed, reason, attempt)


@cache
def _model(group: str, count: int, teacher: int, variant: str) -> tuple[Model, TemporaryDirectory]:
    folder = TemporaryDirectory()
    model = Model(Path(folder.name) / "verbs.model")
    for name, words in (blocks.BLOCKS if variant == "blocks" else NAMES).items():
        model.name(name, words)
    if variant == "blocks":
        model.teach(blocks.demonstrate(count, teacher))
    else:
        keys = list(GROUPS["main"] | GROUPS[group])
        model.teach(lessons(keys, count, teacher, mislabelled=bool(variant)))
    model.interpreter()  # loading the file is no part of a plan's time
    return model, folder


@cache
def _baseline(key: str, count: int, teacher: int, settings: Settings) -> Baseline:
    return Baseline([with_roles(e) for e in demonstrations(key, count, teacher)], settings)
