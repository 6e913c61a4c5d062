"""From one example a verb: how many repeats are named, and how much other motion is not.

A third of the verbs is left untaught in turn. The objects' names are given, since one sentence a
verb cannot show them, but no roles are. The priors were chosen on seeds below 200 and on the real
episodes that are not `reserved`, and only the others are tested here.
"""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import grounding
import real_data
from grounding import Episode
from jobs import side_by_side
from sim_tutor import kitchen, kitchen_things, table

GROUPS, DRAWS, TESTED_PERFORMERS = 3, 6, 4
TUNING = "--tuning" in sys.argv
FIRST_SEED = 100 if TUNING else 400
Verb = Callable[[Episode], str]


def trial(
    lessons: list[Episode], tests: list[Episode], verb: Verb, names: dict[str, str]
) -> list[int]:
    """Repeats that are named, named rightly, and all; other motions that are unnamed, and all."""
    with TemporaryDirectory() as folder:
        model = grounding.Model(Path(folder) / "verbs.model")
        for thing, words in names.items():
            model.name(thing, words)
        model.teach(lessons)
        said, verbs = model.describe(tests), {e.name: verb(e) for e in lessons}
        meant = {entry.phrase: verbs[entry.episode] for entry in model.lessons()}
    answers = [seen.sentence and meant[seen.ranking[0].action] for seen in said]
    pairs = list(zip(answers, map(verb, tests), strict=True))
    repeats = [(answer, true) for answer, true in pairs if true in verbs.values()]
    others = [answer for answer, true in pairs if true not in verbs.values()]
    named, right = sum(a is not None for a, _ in repeats), sum(a == true for a, true in repeats)
    return [named, right, len(repeats), others.count(None), len(others)]


def report(
    title: str, splits: list[tuple[list[Episode], list[Episode]]], verb: Verb, names: dict[str, str]
) -> None:
    jobs = []
    for draw, (lessons, tests) in enumerate(splits):
        untaught = sorted({verb(episode) for episode in lessons})[draw % GROUPS :: GROUPS]
        taught = [episode for episode in lessons if verb(episode) not in untaught]
        jobs.append(partial(trial, taught, tests, verb, names))
    named, right, repeats, unnamed, others = np.sum(list(side_by_side(jobs)), axis=0)
    shares = (
        f"{100 * share:.0f}" for share in (named / repeats, right / repeats, unnamed / others)
    )
    print(f"| {title} | {' | '.join(shares)} |", flush=True)


def simulated(shown: Callable[..., object]) -> list[tuple[list[Episode], list[Episode]]]:
    seeds = range(FIRST_SEED, FIRST_SEED + DRAWS)
    return [([*shown(1, seed=s)], [*shown(TESTED_PERFORMERS, seed=s + 50)]) for s in seeds]


def table_verb(episode: Episode) -> str:
    return episode.name.split("-")[2]


def real_verb(episode: Episode) -> str:
    return real_data.verb(episode.sentence)


if __name__ == "__main__":
    print("| | repeats named | named rightly | other motion unnamed |\n|---|---|---|---|")
    report(
        "simulated kitchen", simulated(kitchen.demonstrate), kitchen.verb_of, kitchen_things.NAMES
    )
    report("simulated blocks", simulated(table.demonstrate), table_verb, table.NAMES)
    for name in real_data.FILES:
        splits = real_data.splits(real_data.load(name), 1, 2 * DRAWS, tuning=TUNING)
        report(name, splits, real_verb, {})
