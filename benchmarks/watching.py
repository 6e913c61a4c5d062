"""Watching unaided: roles, uncut streams, early answers, unfamiliar motion and calibration."""

import argparse
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

import real_data
from grounding import Description, Episode, Track
from grounding.evaluation.corpus import taught
from jobs import side_by_side
from sim_tutor.stream import stream
from sim_tutor.table import demonstrate

NOISE = 0.001
EARLY = 0.6
# By then these have only hopped, or slid, toward the landmark.
ALIKE_EARLY = [{"onto", "over", "behind", "rightward"}, {"push", "tap"}]

Figures = dict[str, Sequence[bool]]


def unmarked(episodes: Sequence[Episode]) -> list[Episode]:
    return [replace(episode, trajector=None, landmark=None) for episode in episodes]


def found(said: Sequence[Description], start: float, end: float) -> Description | None:
    """The one description that covers most of this time, if it covers little else."""
    inside = [d for d in said if min(d.end, end) - max(d.start, start) > (d.end - d.start) / 2]
    return inside[0] if len(inside) == 1 else None


def best(said: Description | None) -> str | None:
    return said.ranking[0].sentence if said and said.ranking else None


def untaught(
    lessons: Sequence[Episode], tests: Sequence[Episode], verb: Callable[[Episode], str]
) -> list[bool]:
    """Whether each test is left unnamed by a model that was taught every other verb."""
    unnamed = []
    for left_out in sorted({verb(episode) for episode in tests})[:8]:
        with taught([e for e in lessons if verb(e) != left_out]) as model:
            said = model.describe([e for e in tests if verb(e) == left_out])
        unnamed += [one.sentence is None for one in said]
    return unnamed


def action(episode: Episode) -> str:
    return episode.name.split("-")[2]


def simulated(examples: int, bystanders: int, seed: int) -> Figures:
    lessons = unmarked(list(demonstrate(examples, seed, bystanders, NOISE)))
    tests = unmarked(list(demonstrate(10, 100 + seed, bystanders, NOISE)))
    recording, acts = stream(80, 100 + seed, 2 + bystanders, NOISE)
    with taught(lessons) as model:
        said, cut = model.describe(tests), model.describe([recording], uncut=True)
        guesses = model.describe([e.until(EARLY) for e in tests], partial=True)
        actions = {model.understand(e.sentence).action: action(e) for e in tests}
    guessed = [actions.get(g.ranking[0].action) if g.ranking else None for g in guesses]
    return {
        "sentence right, no roles given": [
            s.sentence == e.sentence for s, e in zip(said, tests, strict=True)
        ],
        "found and named in a stream": [
            (one := found(cut, a.start, a.end)) is not None and one.sentence == a.sentence
            for a in acts
        ],
        "right at 60%": [best(g) == e.sentence for g, e in zip(guesses, tests, strict=True)],
        "right at 60%, or a verb that begins alike": [
            best(g) == e.sentence
            or any({a, action(e)} <= alike and a != action(e) for alike in ALIKE_EARLY)
            for g, a, e in zip(guesses, guessed, tests, strict=True)
        ],
        "taught verbs named": [one.sentence is not None for one in said],
        "untaught verbs unnamed": untaught(lessons, tests, action),
    }


def joined(episodes: Sequence[Episode]) -> tuple[Episode, list[tuple[float, float]]]:
    """One recording, with the objects out of sight for 3 s while they are laid out again."""
    parts: dict[str, list[Track]] = {}
    spans, clock = [], 0.0
    for episode in episodes:
        for name, track in episode.tracks.items():
            parts.setdefault(name, []).append(
                replace(track, times=track.times - episode.start + clock)
            )
        spans.append((clock, clock + episode.end - episode.start))
        clock = spans[-1][1] + 3
    tracks = {
        name: Track(
            np.concatenate([t.times for t in own]),
            np.vstack([t.positions for t in own]),
            None if own[0].orientations is None else np.vstack([t.orientations for t in own]),
        )
        for name, own in parts.items()
    }
    return Episode("joined", tracks), spans


def real(lessons: list[Episode], tests: list[Episode]) -> Figures:
    verbs = [real_data.verb(episode.sentence) for episode in tests]
    recording, spans = joined(tests)
    with taught(lessons) as model:
        said, cut = model.describe(unmarked(tests)), model.describe([recording], uncut=True)
        guesses, marked = (
            model.describe([e.until(EARLY) for e in tests], partial=True),
            model.describe(tests),
        )
    streamed = [found(cut, *span) for span in spans]
    return {
        "sentence right, no roles given": [
            (real_data.verb(s.sentence), s.trajector, s.landmark) == (v, e.trajector, e.landmark)
            for s, v, e in zip(said, verbs, tests, strict=True)
        ],
        "found and named in a stream": [
            s is not None and (real_data.verb(s.sentence), s.trajector) == (v, e.trajector)
            for s, v, e in zip(streamed, verbs, tests, strict=True)
        ],
        "right at 60%": [real_data.verb(best(g)) == v for g, v in zip(guesses, verbs, strict=True)],
        "taught verbs named": [one.sentence is not None for one in marked],
        "untaught verbs unnamed": untaught(lessons, tests, lambda e: real_data.verb(e.sentence)),
    }


def report(name: str, results: Iterable[Figures]) -> None:
    runs = list(results)
    print(name)
    for figure in runs[0]:
        trials = [trial for run in runs for trial in run[figure]]
        print(f"  {figure}: {np.mean(trials):.1%} of {len(trials)}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs="+", default=[20, 21, 22, 23])
    options = parser.parse_args()
    for examples, bystanders in ((20, 3), (5, 3), (2, 3), (1, 3), (20, 8)):
        runs = side_by_side(
            partial(simulated, examples, bystanders, seed) for seed in options.seeds
        )
        report(f"simulated, {examples} examples a verb, {2 + bystanders} objects", runs)
    for name in real_data.FILES:
        splits = real_data.splits(real_data.load(name), None, 1)
        report(name, side_by_side(partial(real, *split) for split in splits))


if __name__ == "__main__":
    main()
