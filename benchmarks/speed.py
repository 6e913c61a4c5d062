"""Teaching, scoring, describing and starting, each beside its peer in the same run."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import grounding
import peers
from action_hmm.presets import PRESETS
from action_hmm.states.hmm import Hmm
from action_hmm.states.scoring import Scorer
from grounding import Episode, Model
from grounding.evaluation.classifiers import BaumWelch
from sim_tutor.wording import action_of
from timing import BARE_SCRIPT, command, medians, python


def race(title: str, jobs: dict[str, Callable[[], object]], rounds: int = 3) -> None:
    """The first job is the peer."""
    times = medians(*jobs.values(), rounds=rounds)
    print(f"\n| {title} | seconds | times as fast |\n|---|---|---|")
    for name, taken in zip(jobs, times, strict=True):
        print(f"| {name} | {taken:.3g} | {times[0] / taken:.1f} |", flush=True)


def teaching(folder: Path, episodes: list[Episode]) -> None:
    data, model, peer = folder / "tutor.csv", folder / "verbs.model", BaumWelch(40, 10)
    grounding.write(episodes, data)
    sequences = [peer.sequence(pair) for pair in peers.pairs(episodes)]

    def afresh(work: Callable[[], object]) -> Callable[[], object]:
        return lambda: (model.unlink(missing_ok=True), work())

    jobs = {
        "hmmlearn's fit alone": partial(
            peer.fit_sequences, sequences, list(map(action_of, episodes)), 2
        ),
        "`grounding teach`, the whole process": afresh(
            partial(command, "teach", data, "-m", model)
        ),
        "`Model.teach`": afresh(lambda: Model(model).teach(episodes)),
    }
    race("teaching 1,200 simulated demonstrations", jobs, rounds=5)
    scoring(next(iter(peer.models.values())), sequences)


def scoring(peer: object, sequences: list) -> None:
    """The same 40 states on both sides, with every transition present."""
    links = np.block([[np.zeros((1, 1)), peer.startprob_], [np.ones((40, 1)), 99 * peer.transmat_]])
    hmm = Hmm(links, 99 * peer.emissionprob_, np.empty((40, 0)), np.empty((40, 0)))
    scorer = Scorer(hmm, np.empty(0), PRESETS["thesis"])
    flat = [(sequence.ravel(), np.empty((len(sequence), 0))) for sequence in sequences]
    jobs = {
        "hmmlearn's `score`": lambda: [peer.score(sequence) for sequence in sequences],
        "ours": lambda: [scorer.forward(*sequence) for sequence in flat],
    }
    race("scoring 1,200 sequences", jobs)


def describing(folder: Path, episodes: list[Episode]) -> None:
    tests, model = list(grounding.play(4, 25, seed=3)), Model(folder / "verbs.model")
    nearest = peers.KNeighborsTimeSeriesClassifier(distance="dtw")
    nearest.fit(peers.series(episodes), np.array(list(map(action_of, episodes))))
    for some in (tests, tests[:1]):
        jobs = {
            "1-NN DTW over 1,200": lambda some=some: nearest.predict(peers.series(some)),
            "`Model.describe`": partial(model.describe, some),
        }
        race(f"describing {len(some)}", jobs)
    grounding.write(tests[:1], folder / "one.csv")
    (folder / "bare.py").write_text(BARE_SCRIPT)
    jobs = {
        "a script with one cached Numba call": partial(python, folder / "bare.py"),
        "`describe`, one episode": partial(
            command, "describe", folder / "one.csv", "-m", model.path
        ),
        "`understand`": partial(command, "understand", tests[0].sentence, "-m", model.path),
        "`--help`": partial(command, "--help"),
    }
    race("a whole process", jobs, rounds=7)


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        tutored = list(grounding.play())
        teaching(Path(scratch), tutored)
        describing(Path(scratch), tutored)
