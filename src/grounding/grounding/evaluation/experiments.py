"""Each of the thesis's experiments as jobs that can run anywhere."""

import random
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import product

from action_hmm.presets import PRESETS
from grounding.evaluation.classifiers import BaumWelch, Classifier, Incremental
from grounding.evaluation.corpus import Example, Fold, novel_performers, novel_utterances
from grounding.evaluation.results import Tally
from grounding.evaluation.sentence_tests import levenshtein, sentence_tests
from grounding_base.extras import needing
from qtc_perception.dead_band import moves, steady

Job = Callable[[], list[Tally]]

STATES = 1, 2, 5, 10, 20, 40
PHASES = 1, 2, 5, 10, 20  # of each mode
PRIOR_WEIGHTS = 0.1, 0.4, 0.7, 0.85, 0.95, 0.999
EXAMPLES = 1, 2, 3, 5, 10, 25
SHARES = 0.2, 0.4, 0.6, 0.8, 1.0


def jobs(name: str, corpus: list[Example], most_folds: int | None, epochs: int) -> Iterator[Job]:
    if name == "tests":
        for novelty, folds in (novel_performers(corpus), novel_utterances(corpus)):
            for fold in folds[:most_folds]:
                for preset, detection in product(PRESETS, (True, False)):
                    yield partial(sentence_tests, fold, novelty, preset, detection)
                yield partial(levenshtein, fold, novelty)
    else:
        for fold in novel_performers(corpus)[1][:most_folds]:
            yield from _action_jobs(name, fold, epochs)


def _action_jobs(name: str, fold: Fold, epochs: int) -> Iterator[Job]:
    def job(method: str, setting: str | float, classifier: Classifier, own: Fold = fold) -> Job:
        return partial(_classify, name, method, setting, classifier, own)

    def all_methods() -> dict[str, Classifier]:
        ours: dict[str, Classifier] = {label: Incremental(p) for label, p in PRESETS.items()}
        return ours | {"LSTM": _lstm(epochs)}

    if name == "states":
        yield from (job("Baum-Welch", states, BaumWelch(states)) for states in STATES)
        for count in PHASES:
            yield job("default", count, Incremental(replace(PRESETS["default"], phases=count)))
    elif name == "compression":
        yield job("default", "steps of path", Incremental(PRESETS["default"]))
        for setting, compressed in (("compressed", True), ("not compressed", False)):
            yield job(
                "thesis", setting, Incremental(replace(PRESETS["thesis"], compressed=compressed))
            )
            yield job("Baum-Welch", setting, BaumWelch(20, compressed=compressed))
            yield job("LSTM", setting, _lstm(epochs, compressed=compressed))
    elif name == "prior":
        for weight in PRIOR_WEIGHTS:
            yield job(
                "thesis", weight, Incremental(replace(PRESETS["thesis"], prior_weight=weight))
            )
    elif name == "curve":
        for count in EXAMPLES:
            few = Fold(_few(fold, count), fold.test)
            if len(few.train) == count * len({example.verb for example in fold.train}):
                yield from (job(label, count, c, few) for label, c in all_methods().items())
    else:
        yield from (partial(_early, label, c, fold) for label, c in all_methods().items())


def _lstm(epochs: int, *, compressed: bool = True) -> Classifier:
    with needing("evaluate"):
        from grounding.evaluation.lstm import Lstm
    return Lstm(epochs, compressed=compressed)


def _few(fold: Fold, count: int) -> list[Example]:
    """So many of each verb, drawn anew for each fold."""
    examples = random.Random(fold.test[0].episode.name).sample(fold.train, len(fold.train))
    taken, kept = Counter[str](), []
    for example in examples:
        taken[example.verb] += 1
        kept += [example] * (taken[example.verb] <= count)
    return kept


def _fit(classifier: Classifier, fold: Fold) -> float | None:
    return classifier.fit([e.pair for e in fold.train], [e.verb for e in fold.train])


def _classify(
    experiment: str, method: str, setting: str | float, classifier: Classifier, fold: Fold
) -> list[Tally]:
    states, said = _fit(classifier, fold), classifier.predict([e.pair for e in fold.test])
    answers = [verb == example.verb for verb, example in zip(said, fold.test, strict=True)]
    return [Tally(experiment, method, setting, answers, states)]


def _early(method: str, classifier: Classifier, fold: Fold) -> list[Tally]:
    """Each test is cut off at a share of its duration. Before it moves there is no answer."""
    _fit(classifier, fold)
    tallies = []
    for share in SHARES:
        pairs = [steady(e.episode.until(share).pair(e.roles)) for e in fold.test]
        moving = [pair for pair in pairs if moves(pair)]
        said = iter(classifier.predict(moving, partial=share < 1) if moving else ())
        answers = [
            next(said) == example.verb if moves(pair) else None
            for pair, example in zip(pairs, fold.test, strict=True)
        ]
        tallies.append(Tally("early", method, share, answers))
    return tallies
