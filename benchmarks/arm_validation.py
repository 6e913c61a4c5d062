"""Tests the judge: the tutor must pass, and doing nothing or another verb must fail."""

from collections import Counter

import numpy as np

from arm_checks import judge, measures
from arm_groups import VERBS
from arm_lessons import acted, taught, truths
from arm_scenes import TYPICAL, layout
from qtc_perception.tracks import Episode, Roles
from sim_tutor.kitchen import with_roles


def validate(keys: list[str], count: int, seed: int) -> None:
    print("| simulated | lessons that pass | test scenes, done by the tutor | doing nothing "
          "| other verbs |\n|---|---|---|---|---|")  # fmt: skip
    notes = []
    for key in keys:
        meaning, random = VERBS[key].meaning, np.random.default_rng(seed)
        layouts = [layout(key, seed + number) for number in range(count)]
        lessons = [_own_verdict(key, lesson) for lesson in truths(key, count, seed)]
        shown = [_own_verdict(key, with_roles(scene.episode(shown=True))) for scene in layouts]
        known, passed, tried = taught(key, 3, seed), Counter[str](), 0
        idle = sum(not judge(meaning, scene.episode(), scene.roles, known) for scene in layouts)
        for scene in layouts:
            for other, entry in VERBS.items():
                if other != key and len(entry.verb.nouns) <= len(scene.things):
                    motions = acted(entry, scene.things[: len(entry.verb.nouns)], TYPICAL, random)
                    run = scene._replace(shown=motions).episode(shown=True)
                    passed.update([other] * (not judge(meaning, run, scene.roles, known)))
                    tried += 1
        print(
            f"| {key} | {lessons.count(None)} of {count} | {shown.count(None)} of {count} "
            f"| {idle} of {count} | {passed.total()} of {tried} |"
        )
        notes += [f"- {key}, by the tutor: {reason}" for reason in lessons + shown if reason]
        notes += [f"- {other} passed as {key} {times} times" for other, times in passed.items()]
    print("", *notes, sep="\n")


def _own_verdict(key: str, run: Episode) -> str | None:
    meaning = VERBS[key].meaning
    return judge(meaning, run, Roles(*run.marks), measures(meaning, [run]))
