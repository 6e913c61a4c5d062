"""The action side of learning: a verb model for each phrase, and proposals to merge them."""

import math
from collections.abc import Mapping, Sequence
from functools import reduce
from operator import add
from statistics import fmean

import numpy as np

from action_hmm.covariance import Density, Pool
from action_hmm.likeness import FEWEST_EXAMPLES, Comparison
from action_hmm.observation import Observation
from action_hmm.presets import PRESETS
from action_hmm.recogniser import Recogniser, Scores, temperature
from action_hmm.verb import Verb
from grounding_base.verdicts import Likeness, Verdict
from qtc_perception.tracks import Floats

MOST_PROPOSALS = 3
# A phrase is compared with the others each time that its examples have grown by this factor.
REVIEW_GROWTH = 1.15


class ActionLearner:
    """Phrases are opaque keys here. Synonyms keep their own models, so they can part again."""

    def __init__(self, preset: str = "default") -> None:
        self.load(preset, {})

    def load(self, preset: str, stored: Mapping[str, Mapping[str, Floats]]) -> None:
        """Start again from each phrase's arrays, as `changes` gave them."""
        self.preset = PRESETS[preset]
        self.phrases = {p: Verb.from_arrays(arrays, self.preset) for p, arrays in stored.items()}
        self._groups: dict[str, tuple[str, ...]] = {}
        # For whole and for partial performances: the pool, and the verbs as it last counted them.
        self._pools: dict[bool, tuple[Pool, dict[str, Verb]]] = {}
        self._shared: dict[bool, Floats] = {}
        self._merged: dict[tuple[str, ...], Verb] = {}
        self._changed: set[str] = set()
        self._recognisers: dict[tuple[tuple[str, ...], bool], Recogniser] = {}

    def learn(self, phrase: str, seen: Observation) -> dict[str, Verdict]:
        """Memorise an example and generalise.

        Proposes other phrases that now look the same, and those synonyms that no longer do.
        """
        example, known = Verb.of(seen, self.preset), self.phrases.get(phrase)
        self._put(phrase, example.generalised() if known is None else known.faded() + example)
        return self._review(phrase, [p for p in self._groups.get(phrase, ()) if p != phrase])

    def group(self, synonyms: Sequence[str]) -> None:
        self._groups |= dict.fromkeys(synonyms, tuple(synonyms))

    def _review(self, phrase: str, synonyms: Sequence[str]) -> dict[str, Verdict]:
        examples = self.phrases[phrase].examples
        if examples < FEWEST_EXAMPLES or _stage(examples) == _stage(examples - 1):
            return {}
        comparison = Comparison(phrase, self.phrases, self.shared())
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
        comparison = Comparison(phrase, self.phrases, self.shared())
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
        if missing := [verb for verb in verbs if (verb, partial) not in self._recognisers]:
            shared = self.shared(partial=partial)
            for verb in missing:
                recogniser = Recogniser(self.verb(verb), shared, partial=partial)
                self._recognisers[verb, partial] = recogniser
        heat = self._temperature()
        scores = [self._recognisers[verb, partial].scores(seen, heat) for verb in verbs]
        return Scores(*np.transpose(scores, (1, 2, 0)))

    def held_out(self, verb: tuple[str, ...], seen: Observation, age: int) -> float:
        """The log-odds that a verb's statistics would give one of its own examples, had it not
        been taught. `age` counts the later examples of its phrase."""
        others = self.verb(verb).whole.without(seen.statistics[:1], self.preset.fading**age)
        logs, _ = Density(others, self.shared()).judge(seen.statistics[:1])
        return float(logs[0]) / self._temperature()

    def _temperature(self) -> float:
        return temperature(fmean(verb.examples for verb in self.phrases.values()))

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
        self._shared.clear()
        self._merged.clear()
        self._recognisers.clear()

    def shared(self, *, partial: bool = False) -> Floats:
        """(D, D): the covariance within verbs. Only phrases that changed are counted again."""
        if partial in self._shared:
            return self._shared[partial]
        spreads = next(iter(self.phrases.values())).layout.statistic_spreads
        pool, pooled = self._pools.get(partial) or (Pool(spreads), {})
        for phrase in sorted(pooled | self.phrases):
            old, new = pooled.get(phrase), self.phrases.get(phrase)
            if old is not new:
                for verb, times in ((old, -1), (new, 1)):
                    if verb is not None:
                        pool.count(verb.staged if partial else verb.whole, times)
        self._pools[partial] = pool, dict(self.phrases)
        return self._shared.setdefault(partial, pool.covariance())


def _stage(examples: int) -> int:
    return int(math.log(examples, REVIEW_GROWTH))
