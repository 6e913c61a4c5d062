"""Agents, roles and whole sentences with no roles given, in a real and a simulated kitchen.

    python benchmarks/kitchen.py [roles] [sentences]

The cues for hands were chosen on the even-numbered episodes of `cooking`, the verb model on those
that are not `reserved`, and both on seeds below 200 of the simulated kitchen. Only the other
episodes and seeds are tested here.
"""

import re
import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import grounding
from grounding import Episode
from jobs import side_by_side
from qtc_perception.agency.agents import agents
from qtc_perception.agency.roles import likely_roles, second_landmarks
from qtc_perception.rotations import about, matrices, product
from qtc_perception.tracks import Roles, Track
from real_data import DATA, folds, reserved
from sim_tutor import kitchen

COOKS_HANDS = "HandLeft", "HandRight"
EXAMPLES, REPEATS = (1, 5, None), 3
SEEDS, TESTED_PERFORMERS = (201, 202, 203), 5
OFFERED = 4  # readings


def altered(
    episode: Episode, degrees: float = 0.0, scale: float = 1.0, *, mirrored: bool = False
) -> Episode:
    """Turned, rescaled or mirrored about the middle of the scene, as another cook might have it."""
    middle = np.mean([track.positions[0] for track in episode.tracks.values()], axis=0)
    turn, sign = about(np.array([0.0, 0.0, 1.0]), np.radians(degrees)), -1 if mirrored else 1
    tracks = {}
    for name, track in episode.tracks.items():
        offsets = (track.positions - middle) * [sign, 1, 1] @ matrices(turn).T
        turns = track.orientations
        turns = None if turns is None else product(turn, turns * [1, 1, sign, sign])
        tracks[name] = Track(track.times, middle + scale * offsets, turns)
    return replace(episode, tracks=tracks)


CHANGES: dict[str, Callable[[Episode], Episode]] = {
    "as recorded": lambda episode: episode,
    "turned by 20°": partial(altered, degrees=20),
    "mirrored": partial(altered, mirrored=True),
    "0.85 times the size": partial(altered, scale=0.85),
    "1.15 times the size": partial(altered, scale=1.15),
}


def cooking() -> list[Episode]:
    if not DATA.is_dir():
        print(f"cooking is skipped: the real recordings are not in {DATA}")
        return []
    return grounding.read(DATA / "cooking.csv.gz")


def cooks_roles(episode: Episode) -> Roles:
    sentence = episode.sentence or ""
    things = [noun.title() for noun in re.findall(r"the (\w+)", sentence)]
    return Roles(*(things[::-1] if " with " in sentence else things))


def judged(episode: Episode, truth: Roles, hands: tuple[str, ...]) -> list[bool]:
    """Whether a verb has no landmark, one or two is the verb model's to say, so that is given."""
    found, readings = set(agents(episode)), likely_roles(episode)
    if truth.second_landmark:
        readings = second_landmarks(episode, readings[0]) or readings
    right = [
        roles.trajector == truth.trajector and set(truth.landmarks) <= set(roles.landmarks)
        for roles in readings
    ]
    return [
        bool(found & set(hands)) or not hands,
        found == set(hands),
        bool(found - set(hands)),
        readings[0].trajector == truth.trajector,
        right[0],
        any(right[:OFFERED]),
    ]


def row(*cells: object) -> None:
    print("|", " | ".join(f"{c:.2f}" if isinstance(c, float) else str(c) for c in cells), "|")


def table(*heads: str) -> None:
    print()
    row(*heads)
    print("|---" * len(heads) + "|")


def roles(real: list[Episode]) -> None:
    found = "a hand found", "all hands found", "a thing taken for one"
    table("set", "episodes", *found, "trajector", "roles", f"roles in the first {OFFERED}")
    for label, change in CHANGES.items() if real else ():
        marks = [judged(change(e), cooks_roles(e), COOKS_HANDS) for e in real[1::2]]
        row(f"cooking, {label}", len(marks), *np.mean(marks, axis=0))
    for hands in (0, 1, 2):
        episodes = [
            e for seed in SEEDS for e in kitchen.demonstrate(TESTED_PERFORMERS, seed, hands=hands)
        ]
        for label, shown in (
            ("", episodes),
            (", no bodies", [replace(e, bodies={}) for e in episodes]),
        ):
            marks = [judged(e, kitchen.true_roles(e), kitchen.true_agents(e)) for e in shown]
            row(f"simulated, hands: {hands}{label}", len(marks), *np.mean(marks, axis=0))


def said(lessons: list[Episode], tests: list[Episode]) -> list[str | None]:
    with TemporaryDirectory() as folder:
        model = grounding.Model(Path(folder) / "kitchen.model")
        model.teach(lessons)
        answers = model.describe([replace(episode, sentence=None) for episode in tests])
    return [answer.sentence for answer in answers]


def real_fold(lessons: list[Episode], tests: list[Episode]) -> np.ndarray:
    """(changes, tests): which sentences are right. Only the tested episodes are changed."""
    changed = [change(episode) for change in CHANGES.values() for episode in tests]
    right = [s == e.sentence for s, e in zip(said(lessons, changed), changed, strict=True)]
    return np.reshape(right, (len(CHANGES), len(tests)))


def simulated_fold(seed: int, hands: int, examples: int) -> float:
    lessons = list(kitchen.demonstrate(examples, seed, hands=hands))
    tests = list(kitchen.demonstrate(TESTED_PERFORMERS, seed + 100, hands=hands))
    answers = zip(said(lessons, tests), tests, strict=True)
    return float(np.mean([sentence in kitchen.right_sentences(e) for sentence, e in answers]))


def sentences(real: list[Episode]) -> None:
    if real:
        columns = []
        for examples in EXAMPLES:
            jobs = [
                partial(
                    real_fold,
                    [real[i] for i in taught],
                    [real[i] for i in tested if i % 2 and reserved(real[i])],
                )
                for taught, tested in folds([e.sentence or "" for e in real], examples, REPEATS)
            ]
            columns.append(np.hstack(list(side_by_side(jobs))).mean(axis=1))
        table("whole sentences, cooking", "1 example", "5 examples", "all")
        for label, shares in zip(CHANGES, np.transpose(columns), strict=True):
            row(label, *shares)
    table("whole sentences, simulated", "1 example", "5 examples", "10 examples")
    for hands in (1, 2):
        jobs = [partial(simulated_fold, seed, hands, n) for n in (1, 5, 10) for seed in SEEDS]
        row(f"hands: {hands}", *np.reshape(list(side_by_side(jobs)), (3, -1)).mean(axis=1))


if __name__ == "__main__":
    recordings = cooking()
    for part in (roles, sentences):
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            part(recordings)
