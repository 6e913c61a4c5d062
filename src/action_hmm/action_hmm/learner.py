"""The action side of learning: a verb model for each phrase, and proposals to merge them."""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property, reduce
from operator import add

import numpy as np

from action_hmm.observation import Observation
from action_hmm.presets import PRESETS
from action_hmm.recognition.likeness import FEWEST_EXAMPLES, Comparison
from action_hmm.recognition.recogniser import Recogniser, Scores, pooled
from action_hmm.verb import Verb
from grounding_base.verdicts import Likeness, Verdict
from qtc_perception.tracks import Floats

MOST_PROPOSALS = 3
# A phrase is compared with the others each time that its examples have grown by this factor.
REVIEW_GROWTH = 1.15


class ActionLearner:
    """Phrases are opaque keys here. Synonyms keep their own models, so they can part again."""

    def __init__(self, preset: str = "default") -> None:
        self.phrases: dict[str, Verb] = {}
        self.load(preset, {})

    def load(self, preset: str, stored: Mapping[str, Mapping[str, Floats]]) -> None:
        """Start again from each phrase's arrays, as `changes` gave them."""
        self.preset = PRESETS[preset]
        # A verb that has not changed keeps all that was worked out from its examples.
        same = {p: v for p, v in self.phrases.items() if p in stored and v.is_stored_as(stored[p])}
        self.phrases = {p: same.get(p) or Verb.from_arrays(stored[p], self.preset) for p in stored}
        self._groups: dict[str, tuple[str, ...]] = {}
        self._merged: dict[tuple[str, ...], Verb] = {}
        self._changed: set[str] = set()
        self.__dict__.pop("_recogniser", None)

    def learn(self, phrase: str, seen: Observation) -> dict[str, Verdict]:
        """Memorise an example and generalise.

        Proposes other phrases that now look the same, and those synonyms that no longer do.
        """
        example, known = Verb.of(seen, self.preset), self.phrases.get(phrase)
        self._put(phrase, example.generalised() if known is None else known + example)
        return self._review(phrase, [p for p in self._groups.get(phrase, ()) if p != phrase])

    def group(self, synonyms: Sequence[str]) -> None:
        self._groups |= dict.fromkeys(synonyms, tuple(synonyms))

    def _review(self, phrase: str, synonyms: Sequence[str]) -> dict[str, Verdict]:
        examples = self.phrases[phrase].examples
        if examples < FEWEST_EXAMPLES or _stage(examples) == _stage(examples - 1):
            return {}
        comparison = self._comparison(phrase)
        others = {*synonyms, *comparison.nearest(MOST_PROPOSALS + len(synonyms))}
        verdicts = {
            other: comparison.judge(other, merged=other in synonyms) for other in sorted(others)
        }
        return {
            other: verdict
            for other, verdict in verdicts.items()
            if verdict.likeness == (Likeness.DIFFERENT if other in synonyms else Likeness.SAME)
        }

    def compare(self, phrase: str, others: Sequence[str]) -> list[Verdict]:
        comparison = self._comparison(phrase)
        return [comparison.judge(other) for other in others]

    def regroup(self, moves: Mapping[str, str | None]) -> None:
        """Add each phrase's examples to another phrase, or drop them where that is None."""
        moving = [(self.phrases.get(old), new) for old, new in moves.items()]
        for old in moves:
            self._put(old, None)
        for verb, new in moving:
            if verb is not None and new is not None:
                self._put(new, self.phrases[new] + verb if new in self.phrases else verb)

    def verb(self, synonyms: Sequence[str]) -> Verb:
        """The merged model of these phrases."""
        if (key := tuple(synonyms)) not in self._merged:
            self._merged[key] = reduce(add, (self.phrases[phrase] for phrase in synonyms))
        return self._merged[key]

    def scores(
        self, verbs: Sequence[tuple[str, ...]], seen: Sequence[Observation], *, partial: bool
    ) -> Scores:
        """Each (len(seen), len(verbs)). A verb is a tuple of synonymous phrases."""
        return self._recogniser.scores(verbs, seen, partial=partial)

    @cached_property
    def _recogniser(self) -> Recogniser:
        return Recogniser(self.phrases, self.verb)

    def _comparison(self, phrase: str) -> Comparison:
        shared, verbs = np.empty((0, 0)), self.phrases.values()
        if self.preset.metric:
            spreads = self.phrases[phrase].layout.statistic_spreads
            shared = pooled([verb.overall for verb in verbs], spreads)
        return Comparison(phrase, self.phrases, shared)

    def changes(self) -> dict[str, dict[str, Floats]]:
        """The arrays of each phrase that changed since the last call; none if it is gone."""
        changed, self._changed = sorted(self._changed), set()
        return {p: self.phrases[p].arrays() if p in self.phrases else {} for p in changed}

    def _put(self, phrase: str, verb: Verb | None) -> None:
        if verb is None:
            self.phrases.pop(phrase, None)
        else:
            self.phrases[phrase] = verb
        self._changed.add(phrase)
        self._merged = {verb: model for verb, model in self._merged.items() if phrase not in verb}
        self.__dict__.pop("_recogniser", None)


def _stage(examples: int) -> int:
    return int(math.log(examples, REVIEW_GROWTH))
