"""Whether two phrases were shown the same action (thesis, §4.2), as far as their examples tell."""

from collections.abc import Mapping

import numpy as np

from action_hmm.recognition.covariance import floored
from action_hmm.verb import Verb
from grounding_base.verdicts import Likeness, Verdict
from qtc_perception.tracks import Floats

FEWEST_EXAMPLES = 3
# Bounds on the squared distance of two means, as multiples of what chance would give. The gap
# between them keeps a merge from flickering.
SAME, DIFFERENT = 1.6, 2.6
# The distance that style alone may add, as when each teacher prefers another word.
STYLE = 0.7
# "Same" is said only if a difference like that to the nearest other verb would have stood out
# this clearly. Where verbs lie close together, a merge therefore needs more examples.
POWER = 2.5
# The most that this nearest distance counts for, as when no other verb is known.
LARGEST_DISTANCE = 30.0
# With another verb nearer than this, motion tells too little for a likeness to mean the same.
CROWDED = 10.0
# How far above the preset's `alike` a divergence shows a difference.
DIVERGENT = 1.5
# The novelty that most examples of a synonym stay below.
ALIEN = 0.5


class Comparison:
    """One phrase against all others. `shared`, (D, D), is the covariance within verbs."""

    def __init__(self, phrase: str, verbs: Mapping[str, Verb], shared: Floats) -> None:
        self._own, self._verbs = verbs[phrase], verbs
        self._others = [other for other in verbs if other != phrase]
        self._precision = np.linalg.inv(floored(shared))
        self._usual_scatter = float(np.vdot(self._precision, shared))
        self._distances = {other: self._distance(verbs[other]) for other in self._others}

    def nearest(self, count: int) -> list[str]:
        ready = [o for o in self._others if self._verbs[o].examples >= FEWEST_EXAMPLES]
        return sorted(ready, key=lambda other: (self._distances[other], other))[:count]

    def judge(self, other: str, *, merged: bool = False) -> Verdict:
        """Phrases that are `merged` already are only checked for a difference, which is cheaper."""
        rival, alike = self._verbs[other], self._own.preset.alike
        if min(self._own.examples, rival.examples) < FEWEST_EXAMPLES:
            return Verdict(Likeness.UNSURE, f"needs {FEWEST_EXAMPLES} examples of each")
        if self._own.preset.metric:
            return self._judge_statistics(other, merged)
        divergence = self._own.scorer.divergence(rival.scorer)
        reason = f"their states diverge by {divergence:.2f} nats a step"
        if divergence > DIVERGENT * alike:
            return Verdict(Likeness.DIFFERENT, reason)
        return Verdict(Likeness.SAME if divergence < alike else Likeness.UNSURE, reason)

    def _judge_statistics(self, other: str, merged: bool) -> Verdict:
        rival = self._verbs[other]
        chance = self._chance(self._own) + self._chance(rival)
        ratio = self._distances[other] / (chance + STYLE)
        reason = f"their motions differ {ratio:.1f} times as much as chance would have it"
        crowded = self._nearest_verb(other) < CROWDED
        if ratio > SAME:
            differs = crowded or ratio > DIFFERENT
            return Verdict(Likeness.DIFFERENT if differs else Likeness.UNSURE, reason)
        if crowded:
            return Verdict(Likeness.UNSURE, "other verbs look much the same too")
        if POWER * chance > self._nearest_verb(other):
            return Verdict(Likeness.UNSURE, "too few examples to rule out a difference")
        if not merged and _handled_apart(self._own, rival):
            return Verdict(Likeness.UNSURE, "they differ in a trait")
        return Verdict(Likeness.SAME, reason)

    def _distance(self, rival: Verb) -> float:
        """Mahalanobis, squared; with QTC alone, between how often each symbol occurs."""
        if self._own.preset.metric:
            gap = self._own.overall.means[0] - rival.overall.means[0]
            return float(gap @ self._precision @ gap)
        own, other = (v.hmm.symbols.sum(axis=0) / v.hmm.visits.sum() for v in (self._own, rival))
        return float(1 - np.sqrt(own * other).sum())

    def _chance(self, verb: Verb) -> float:
        """The squared distance by which a verb's mean is expected to miss the true one."""
        scatter = float(np.vdot(self._precision, verb.overall.scatter)) + 2 * self._usual_scatter
        return scatter / (verb.overall.weight + 1) / verb.overall.weight

    def _nearest_verb(self, besides: str) -> float:
        """The distance, beyond chance, to the nearest phrase that is not like this one."""
        gaps = [LARGEST_DISTANCE]
        for other, distance in self._distances.items():
            shares = 1 / self._own.overall.weight + 1 / self._verbs[other].overall.weight
            chance = self._usual_scatter * shares
            if other != besides and distance > SAME * (chance + STYLE):
                gaps.append(distance - chance)
        return min(gaps)


def _handled_apart(first: Verb, second: Verb) -> bool:
    """Whether most examples of one would be strange to the other, as a pour is to a lift."""
    return any(
        np.median(verb.judge(np.array([seen.traits for seen in other.trusted]))[1]) > ALIEN
        for verb, other in ((first, second), (second, first))
    )
