"""Which of its own examples a model would take for another verb, had it not been taught them."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from action_hmm.recognition.recogniser import Recogniser
from action_hmm.verb import Verb

FOLDS = 5
FEWEST_TESTED = 3  # examples of a verb
# An example that is more novel than this to another verb does not look like it.
RIVAL = 2.0


class Mistake(NamedTuple):
    lesson: int
    verb: str
    taken_for: str
    odds: float  # the log-odds by which that fits better
    unfamiliar: bool  # to its own verb


def _only(verbs: Mapping[str, Verb], synonyms: tuple[str, ...]) -> Verb:
    return verbs[synonyms[0]]


def mistakes(verbs: Mapping[str, Verb]) -> Iterator[Mistake]:
    names = list(verbs)
    landmarks = np.array([verb.landmarks for verb in verbs.values()])
    for fold in range(FOLDS):
        held = {n: v.kept[fold::FOLDS] for n, v in verbs.items() if len(v.kept) >= FEWEST_TESTED}
        if not (tests := [(name, seen) for name, kept in held.items() for seen in kept]):
            continue
        rest = {
            name: replace(verb, kept=tuple(s for s in verb.kept if s not in held.get(name, ())))
            for name, verb in verbs.items()
        }
        recogniser = Recogniser(rest, partial(_only, rest))
        scores = recogniser.scores([(n,) for n in names], [s for _, s in tests], partial=False)
        for (name, seen), odds, novelty in zip(tests, scores.odds, scores.novelty, strict=True):
            best = int(np.where(landmarks == seen.landmarks, odds, -np.inf).argmax())
            if names[best] != name and novelty[best] < RIVAL:
                lead = float(odds[best] - odds[own := names.index(name)])
                yield Mistake(seen.lesson, name, names[best], lead, novelty[own] > 1)
