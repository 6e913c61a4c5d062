"""How whole-episode statistics vary: within verbs in general, and within one.

A verb's own variance says what matters for it. With few examples it leans on what all verbs
share, and that in turn leans on the spreads of `features`.
"""

import numpy as np

from action_hmm.features.table import TIGHT
from action_hmm.recognition.moments import Moments
from qtc_perception.tracks import Floats

# How many examples each prior counts for.
SPREADS_WEIGHT, TOTAL_WEIGHT, DIAGONAL_WEIGHT = 4.0, 10.0, 60.0
SHARED_VARIANCE_WEIGHT, SHARED_CORRELATION_WEIGHT = 15.0, 100.0
VERB_MEAN_WEIGHT = 4.0
# Before it is measured, the variance within a verb is taken as this share of that over all verbs.
WITHIN = 0.5
# No statistic is trusted to repeat more exactly than this.
FLOOR = 0.1
# Student's degrees of freedom: for a sloppy performance, and for a single odd statistic.
FREEDOM, OWN_FREEDOM = 8.0, 3.0
# A performance is familiar within this many times the usual squared distance from a verb, and
# more while the verb has few examples.
FAMILIAR, FAMILIAR_WHILE_NEW = 2.0, 1.5


class Pool:
    """Sums over all verbs."""

    def __init__(self, spreads: Floats) -> None:
        self._spreads = spreads
        self._within = np.zeros((len(spreads), len(spreads)))
        self._squares, self._sums = np.zeros(len(spreads)), np.zeros((1, len(spreads)))
        self._weight = self._verbs = 0.0

    def count(self, verb: Moments) -> None:
        self._within += verb.scatter
        self._squares += verb.products.diagonal()
        self._sums = self._sums + verb.weight * verb.means
        self._weight += verb.weight
        self._verbs += 1

    def covariance(self) -> Floats:
        """(D, D), within a verb."""
        total = self._squares - np.square(self._sums).mean(axis=0) / self._weight
        guess = WITHIN * total * self._spreads / TIGHT + SPREADS_WEIGHT * self._spreads**2
        guess /= self._weight + SPREADS_WEIGHT
        freedom = self._weight - self._verbs
        variance = (self._within.diagonal() + TOTAL_WEIGHT * guess) / (freedom + TOTAL_WEIGHT)
        shrunk: Floats = self._within + DIAGONAL_WEIGHT * np.diag(variance)
        return shrunk / (freedom + DIAGONAL_WEIGHT)


def floored(covariance: Floats) -> Floats:
    return covariance + FLOOR**2 * np.eye(len(covariance))


class Density:
    """A verb's statistics as a mixture of Student's t, with a component for each mode and stage."""

    def __init__(self, verb: Moments, shared: Floats, manner: int = 0) -> None:
        """The last `manner` statistics have no say in novelty."""
        self._essential = slice(len(shared) - manner)

        def shrunk(weight: float) -> Floats:
            return (verb.scatter + weight * shared) / (verb.weight - 1 + weight)

        covariance = shrunk(SHARED_CORRELATION_WEIGHT)
        stretch = np.sqrt(shrunk(SHARED_VARIANCE_WEIGHT).diagonal() / covariance.diagonal())
        factor = np.linalg.cholesky(floored(covariance * stretch * stretch[:, None]))
        self._whiten = np.linalg.inv(factor).T
        means = verb.sums + VERB_MEAN_WEIGHT * verb.means
        means /= verb.counts[:, None, None] + VERB_MEAN_WEIGHT
        self._centres = means.reshape(-1, len(factor)) @ self._whiten
        shares = np.repeat(verb.counts / verb.weight, len(verb.means))
        self._heights = np.log(shares) - np.log(factor.diagonal()).sum()
        # The floor and the priors make examples lie nearer than the covariance alone would say.
        essential = self._whiten[:, self._essential]
        usual = float(np.vdot(essential, shared @ essential))
        self._limit = usual * (FAMILIAR + FAMILIAR_WHILE_NEW / verb.weight)

    def judge(self, statistics: Floats) -> tuple[Floats, Floats]:
        """For `statistics`, (B, D): the log density, up to a constant that all verbs share, and
        the novelty. Both are (B,)."""
        squares = np.square((statistics @ self._whiten)[:, None] - self._centres)
        tamed = (OWN_FREEDOM + 1) * np.log1p(squares / OWN_FREEDOM).sum(axis=2)
        logs = self._heights - (FREEDOM + len(self._whiten)) / 2 * np.log1p(tamed / FREEDOM)
        # The whitening is triangular, so the first coordinates are the first statistics' own.
        novelty = squares[..., self._essential].sum(axis=2).min(axis=1) / self._limit
        return np.logaddexp.reduce(logs, axis=1), novelty
