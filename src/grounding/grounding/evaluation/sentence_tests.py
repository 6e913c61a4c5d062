"""Matching, choosing and generation (thesis, §4.4), and the Levenshtein baseline."""

import random
from collections.abc import Sequence
from dataclasses import replace

from rapidfuzz.distance import Levenshtein

from action_hmm.learner import ActionLearner
from action_hmm.observation import Observation
from coordinator.answering.describing import Description, Interpreter
from grounding.evaluation.corpus import Example, Fold, taught
from grounding.evaluation.results import Tally
from grounding_base.text import split
from grounding_base.verdicts import Likeness, Verdict
from language_net.learner import LanguageLearner
from qtc_perception.qtc import relations, symbols

Seen = Sequence[tuple[Example, Description]]


class Unchecked(ActionLearner):
    """Without synonym detection: whatever the language side proposes is merged."""

    def learn(self, phrase: str, seen: Observation) -> dict[str, Verdict]:
        super().learn(phrase, seen)
        return {}

    def compare(self, phrase: str, others: Sequence[str]) -> list[Verdict]:
        return [Verdict(Likeness.SAME, "unchecked")] * len(others)


def sentence_tests(fold: Fold, novelty: str, preset: str, detection: bool) -> list[Tally]:
    learners = None if detection else (Unchecked(), LanguageLearner())
    with taught([example.episode for example in fold.train], preset, learners) as model:
        said, known = model.describe(e.episode for e in fold.test), model.interpreter()
    seen, draw = list(zip(fold.test, said, strict=True)), random.Random(0)
    answers = {
        "matching": _matching(known, seen, draw),
        "choosing": _choosing(known, seen, draw),
        "generation": [
            None if s.sentence is None else split(s.sentence) in e.right for e, s in seen
        ],
    }
    method = preset if detection else f"{preset}, no synonym detection"
    return [Tally(test, method, novelty, own) for test, own in answers.items()]


def _matching(known: Interpreter, seen: Seen, draw: random.Random) -> list[bool | None]:
    """Every second sentence comes with the motion of another."""
    answers = []
    for number, (example, own) in enumerate(seen):
        others = [(e, s) for e, s in seen if (e.verb, e.roles) != (example.verb, example.roles)]
        fits = number % 2 == 0 or not others
        motion, said = (example, own) if fits else draw.choice(others)
        answer = known.match(replace(motion.episode, sentence=example.episode.sentence), said)
        answers.append(None if answer is None else answer == fits)
    return answers


def _choosing(known: Interpreter, seen: Seen, draw: random.Random) -> list[bool | None]:
    """Beside its motion stand another verb's, given the same objects, and the same verb's with
    other objects, where the fold has them."""
    answers: list[bool | None] = []
    for example, own in seen:
        other_verbs = [
            replace(s, trajector=own.trajector, landmark=own.landmark)
            for e, s in seen
            if e.verb != example.verb
        ]
        other_objects = [s for e, s in seen if e.verb == example.verb and e.roles != example.roles]
        if not (other_verbs or other_objects):
            continue
        rivals = (
            draw.choice(other_verbs or other_objects),
            draw.choice(other_objects or other_verbs),
        )
        meaning = known.understand(example.episode.sentence or "")
        fit, *rival_fits = (meaning.chance(said) for said in (own, *rivals))
        answers.append(None if meaning.action is None else fit > max(rival_fits))
    return answers


def levenshtein(fold: Fold, novelty: str) -> list[Tally]:
    """Say what was said of the nearest QTC sequence, among those with the same objects if any."""
    lessons = [(e, symbols(relations(e.pair)).tolist()) for e in fold.train]
    answers = []
    for example in fold.test:
        own = symbols(relations(example.pair)).tolist()
        alike = [lesson for lesson in lessons if lesson[0].roles == example.roles] or lessons
        nearest, _ = min(alike, key=lambda lesson: Levenshtein.normalized_distance(own, lesson[1]))
        answers.append(split(nearest.episode.sentence or "") in example.right)
    return [Tally("generation", "Levenshtein", novelty, answers)]
