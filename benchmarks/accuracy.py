"""How often the verb is right on real recordings, beside peers on the same folds."""

import argparse
import warnings
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

import real_data
from action_hmm.learner import ActionLearner
from action_hmm.observation import observe
from grounding import Episode
from grounding.evaluation.corpus import taught
from jobs import side_by_side
from qtc_perception.agency.roles import likely_roles
from qtc_perception.dead_band import steady

# Examples a verb, and how often they are drawn. None is five-fold cross-validation.
SETTINGS = {1: 20, 5: 10, None: 1}
Answers = dict[str, list[str]]


def ours(train: Sequence[Episode], test: Sequence[Episode]) -> tuple[Answers, list[float]]:
    """Learns from the sentences alone, and answers with the verb of its best sentence.

    Also gives the answers of parts of the model, with phases and without, and its own confidence.
    """
    with taught(train) as model:
        said, known = model.describe(test), model.interpreter()
    answers = {"grounding": [real_data.verb(seen.ranking[0].sentence) for seen in said]}
    verbs = known.synonyms.verbs
    pairs = [steady(episode.pair(likely_roles(episode)[0])) for episode in test]
    seen, flat = observe(pairs, known.action.preset), ActionLearner()
    flat.phrases = {
        phrase: replace(verb, preset=replace(verb.preset, phases=1))
        for phrase, verb in known.action.phrases.items()
    }
    scores, unphased = (a.scores(verbs, seen, partial=False) for a in (known.action, flat))
    for name, odds in (
        ("its phases alone", scores.states),
        ("one state alone", unphased.states),
        ("all with one state", unphased.odds),
    ):
        answers[name] = [real_data.verb(verbs[best][0]) for best in odds.argmax(axis=1)]
    return answers, [  # of the verb, whichever synonyms it is spread over
        sum(g.probability for g in seen.ranking if real_data.verb(g.sentence) == verb)
        for seen, verb in zip(said, answers["grounding"], strict=True)
    ]


def rivals(train: Sequence[Episode], test: Sequence[Episode]) -> Answers:
    import peers

    warnings.simplefilter("ignore")
    methods: dict[str, Callable[..., list[str]]] = {
        "QTC + hmmlearn": peers.qtc_hmmlearn,
        "1-NN DTW": peers.dtw,
        "MiniRocket": peers.minirocket,
    }
    verbs = [real_data.verb(episode.sentence) for episode in train]
    return {name: method(train, verbs, test) for name, method in methods.items()}


def calibration_error(confidences: Sequence[float], right: Sequence[bool]) -> float:
    """The mean gap between confidence and accuracy, over five groups of equal size."""
    gaps = np.subtract(confidences, right)[np.argsort(confidences)]
    return float(np.mean([abs(group.mean()) for group in np.array_split(gaps, 5)]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--no-peers", action="store_true")
    parser.add_argument("--tuning", action="store_true", help="on the half that is not reported")
    options = parser.parse_args()
    for name in real_data.FILES:
        episodes = real_data.load(name)
        for examples, repeats in SETTINGS.items():
            splits = real_data.splits(episodes, examples, repeats, tuning=options.tuning)
            truth = [real_data.verb(e.sentence) for _, test in splits for e in test]
            own, confidences = zip(*side_by_side(partial(ours, *s) for s in splits), strict=True)
            others = (
                [] if options.no_peers else [[*side_by_side(partial(rivals, *s) for s in splits)]]
            )
            right = {
                method: np.equal([verb for fold in folds for verb in fold[method]], truth)
                for folds in (own, *others)
                for method in folds[0]
            }
            sure = np.concatenate(confidences)
            cells = [f"{method} {hits.mean():.3f}" for method, hits in right.items()]
            error = calibration_error(sure, right["grounding"])
            cells += [f"confidence {sure.mean():.2f}", f"calibration error {error:.2f}"]
            print(f"{name}, {examples or 'all'}: {', '.join(cells)}", flush=True)


if __name__ == "__main__":
    main()
