"""Scores performances against verbs, by their phases, statistics, convolutions and traits."""

from collections.abc import Callable, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np

from action_hmm.features.motion import MANNER
from action_hmm.features.steps import PROGRESS
from action_hmm.observation import Observation
from action_hmm.recognition.covariance import Density, Pool
from action_hmm.recognition.moments import Moments
from action_hmm.recognition.ridge import Ridge
from action_hmm.verb import Verb
from qtc_perception.tracks import Floats

# Steps are far from independent, so all of a sequence counts for this many.
STEPS_WORTH, STEPS_WORTH_PARTIAL = 1.5, 3.0
# With no statistics to go on, the sequence alone carries the answer.
STEPS_WORTH_ALONE = 18.0
# What a full lead in the ridge regression counts for, and a nat of each group of statistics.
RIDGE_WORTH = 1.2
GROUP_WORTH = {"repetition": 0.7, "rotation": 3.0, "surfaces": 1.3, "between": 1.0}
# What halving the squared distance to a verb's nearest attitude counts for, down to this distance.
ATTITUDE_WORTH, SAME_ATTITUDE = 1.4, 0.06
# Traits decide among verbs that are done tidily, and mislead among others. So they count only
# beyond the nats that a rough likeness gives, and more for each unit of novelty.
COINCIDENCE, CONTRADICTION = 15.0, 12.0
# The statistics vary with the objects' sizes, so they call a motion novel only where traits
# cannot: fully from this sloppiness on, and by this share for the tidiest verb.
SLOPPY, LEAST_SAY = 0.75, 0.4

# A verb is a tuple of synonymous phrases.
Synonyms = tuple[str, ...]


class Scores(NamedTuple):
    """Each (performances, verbs). All but the last are terms of the log-odds."""

    states: Floats
    statistics: Floats
    traits: Floats
    # These two compare verbs on one performance, and say nothing of which performance fits best.
    handling: Floats
    convolutions: Floats
    novelty: Floats  # above 1, the performance is unlike the verb

    @property
    def fit(self) -> Floats:
        """Comparable between readings of one episode."""
        return self.states + self.statistics + self.traits

    @property
    def odds(self) -> Floats:
        return self.fit + self.handling + self.convolutions


def pooled(moments: Sequence[Moments], spreads: Floats) -> Floats:
    pool = Pool(spreads)
    for own in moments:
        pool.count(own)
    return pool.covariance()


class Recogniser:
    """Every phrase's model at one moment. It works out what it needs when first asked."""

    def __init__(self, phrases: Mapping[str, Verb], verb: Callable[[Synonyms], Verb]) -> None:
        self._phrases, self._verb = phrases, verb
        self._shared: dict[str, Floats] = {}
        self._densities: dict[tuple[Synonyms, str], Density | None] = {}
        self._ridges: dict[int, tuple[list[str], Ridge]] = {}

    def scores(
        self, verbs: Sequence[Synonyms], seen: Sequence[Observation], *, partial: bool
    ) -> Scores:
        """`partial` performances stop before the action ends."""
        # The statistics overlap, and verbs that have few examples are roughly known. Scores that
        # are divided by this give probabilities about as sure as they are right.
        heat = 7.5 + 12 / fmean(len(verb.kept) for verb in self._phrases.values())
        models, scores = [self._verb(verb) for verb in verbs], np.zeros((6, len(seen), len(verbs)))
        states, statistics, traits, handling, convolutions, novelty = scores
        if not models[0].preset.metric:
            states[:] = [
                [
                    m.scorer.forward(s.symbols, s.values, partial=partial) / len(s.symbols)
                    for m in models
                ]
                for s in seen
            ]
            states *= STEPS_WORTH_ALONE / heat
            return Scores(*scores)
        symbols, values, motion, own_traits, own_handling = (
            np.array([getattr(one, name) for one in seen])
            for name in ("symbols", "values", "statistics", "traits", "handling")
        )
        if partial:
            values[..., PROGRESS] = np.nan
        worth = (STEPS_WORTH_PARTIAL if partial else STEPS_WORTH) / symbols.shape[1] / heat
        for v, (verb, model) in enumerate(zip(verbs, models, strict=True)):
            states[:, v] = model.scorer.forward_each(symbols, values, partial=partial) * worth
            if density := self._density(verb, "staged" if partial else "whole"):
                logs, novelty[:, v] = density.judge(motion[:, 0])
                statistics[:, v] = logs / heat
            if not partial:
                evidence, novel = model.judge(own_traits)
                say = min(max(model.sloppiness / SLOPPY, LEAST_SAY), 1)
                traits[:, v] = np.logaddexp(0, evidence - COINCIDENCE - CONTRADICTION * novel)
                novelty[:, v] = np.maximum(novelty[:, v] * say, novel)
        if not partial:
            for group, columns in models[0].layout.groups.items():
                handling += (
                    self._handling(verbs, group, own_handling[:, columns])
                    * GROUP_WORTH[group]
                    / heat
                )
            handling += _attitudes(models, seen) * ATTITUDE_WORTH
            convolutions[:] = self._convolutions(verbs, seen) * RIDGE_WORTH
        return Scores(*scores)

    def shared(self, part: str) -> Floats:
        """(D, D): the covariance within verbs, of "whole" or "staged" motion or a group."""
        if part not in self._shared:
            moments = [own for verb in self._phrases.values() if (own := _moments(verb, part))]
            layout = next(iter(self._phrases.values())).layout
            columns = layout.groups.get(part)
            spreads = layout.handling_spreads[columns] if columns else layout.statistic_spreads
            self._shared[part] = pooled(moments, spreads)
        return self._shared[part]

    def _density(self, verb: Synonyms, part: str) -> Density | None:
        if (verb, part) not in self._densities:
            moments = _moments(self._verb(verb), part)
            manner = MANNER if part in ("whole", "staged") else 0
            density = Density(moments, self.shared(part), manner) if moments else None
            self._densities[verb, part] = density
        return self._densities[verb, part]

    def _handling(self, verbs: Sequence[Synonyms], group: str, values: Floats) -> Floats:
        """Against the best verb. A verb that was never shown with this group neither gains nor
        loses by it, and nor does any if the performance lacks it."""
        logs, shown = np.zeros((len(values), len(verbs))), ~np.isnan(values).any(axis=1)
        if shown.any():
            known = {v: d for v, verb in enumerate(verbs) if (d := self._density(verb, group))}
            if known:
                own = np.column_stack([d.judge(values[shown])[0] for d in known.values()])
                logs[np.ix_(shown, list(known))] = own - own.max(axis=1, keepdims=True)
        return logs

    def _convolutions(self, verbs: Sequence[Synonyms], seen: Sequence[Observation]) -> Floats:
        """Among the phrases with as many landmarks as each performance has."""
        scores, counts = np.zeros((len(seen), len(verbs))), np.array([s.landmarks for s in seen])
        for count in set(counts.tolist()):
            rivals = {p: v for p, v in self._phrases.items() if v.landmarks == count}
            if len(rivals) < 2:
                continue
            if count not in self._ridges:
                examples = [np.array([s.convolutions for s in v.trusted]) for v in rivals.values()]
                self._ridges[count] = list(rivals), Ridge(examples)
            phrases, ridge = self._ridges[count]
            rows = np.flatnonzero(counts == count).tolist()
            members = np.array([[phrase in verb for verb in verbs] for phrase in phrases], float)
            scores[rows] = ridge.scores(np.array([seen[i].convolutions for i in rows])) @ members
        return scores


def _attitudes(verbs: Sequence[Verb], seen: Sequence[Observation]) -> Floats:
    """Against the best verb, and 0 where either side has none."""
    scores, own = np.zeros((len(seen), len(verbs))), np.array([one.attitude for one in seen])
    if len(rows := np.flatnonzero(~np.isnan(own[:, 0, 0]))):
        squares = (np.square(own[rows, None] - verb.attitudes).sum(axis=3) for verb in verbs)
        nearest = np.column_stack([np.fmin.reduce(one.mean(axis=2), axis=1) for one in squares])
        logs = np.log2(nearest + SAME_ATTITUDE)
        scores[rows] = np.nan_to_num(np.fmin.reduce(logs, axis=1, keepdims=True) - logs)
    return scores


def _moments(verb: Verb, part: str) -> Moments | None:
    return (
        verb.whole
        if part == "whole"
        else verb.staged
        if part == "staged"
        else verb.handling.get(part)
    )
