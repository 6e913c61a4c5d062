"""An HMM's counts as probabilities: scoring, sampling, and the divergence of two models."""

import math
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from action_hmm.presets import Preset
from action_hmm.states.hmm import Hmm
from qtc_perception.compiled import compiled
from qtc_perception.tracks import Floats, Ints

# Metric values follow Student's t, so that one odd step cannot outweigh the rest.
FREEDOM = 4.0
PEAK = math.gamma((FREEDOM + 1) / 2) / math.gamma(FREEDOM / 2) / math.sqrt(FREEDOM * math.pi)
# Each state's variance starts as this share of the spreads squared, with this many steps' weight.
SHARED_VARIANCE, SHARED_STEPS = 0.5, 30.0
UNSEEN_VARIANCE = 2.0
# With this share of transitions observed, vector instructions over all of them are faster.
DENSE = 0.25
# Thesis, §4.2.
SAMPLES, LONGEST = 10, 1000


@compiled
def _emissions(
    shares: Floats, means: Floats, scales: Floats, symbols: Ints, values: Floats
) -> Floats:
    count = shares.shape[1]
    densities = np.empty((len(symbols), count))
    sharpness = 1 / scales
    tails = np.empty(count)
    for step in range(len(symbols)):
        row = densities[step]
        for state in range(count):
            row[state], tails[state] = shares[symbols[step], state], 1.0
        if not len(means):
            continue
        for f in range(len(means)):
            if np.isnan(values[step, f]):
                continue
            for state in range(count):
                deviation = (values[step, f] - means[f, state]) * sharpness[f, state]
                tails[state] *= 1 + deviation * deviation / FREEDOM
                row[state] *= PEAK * sharpness[f, state]
        for state in range(count):  # the power is (FREEDOM + 1) / 2
            row[state] = max(row[state] / (tails[state] ** 2 * np.sqrt(tails[state])), 1e-280)
    return densities


@compiled
def _advance(
    edges: NDArray[np.uint64],
    chances: Floats,
    rows: Floats,
    floors: Floats,
    emissions: Floats,
    belief: Floats,
    best: bool,
) -> float:
    """Rabiner's scaled forward pass or, if `best`, Viterbi's. Updates `belief`.

    All unobserved transitions from a state share one floor, so a step costs only the observed.
    They come as `edges` with their `chances` or, where they are many, as whole `rows`.
    """
    total = 0.0
    ahead = np.empty_like(belief)
    for step in range(len(emissions)):
        unobserved = 0.0
        for i in range(len(belief)):
            flow = belief[i] * floors[i]
            unobserved = max(unobserved, flow) if best else unobserved + flow
        for j in range(len(belief)):
            ahead[j] = unobserved
        for edge in range(len(edges)):
            i, j = edges[edge, 0], edges[edge, 1]
            flow = belief[i] * chances[edge]
            ahead[j] = max(ahead[j], flow + belief[i] * floors[i]) if best else ahead[j] + flow
        for i in range(len(rows)):
            weight, row, floor = belief[i], rows[i], floors[i]
            if best:
                for j in range(len(row)):
                    ahead[j] = max(ahead[j], weight * (row[j] + floor))
            else:
                for j in range(len(row)):
                    ahead[j] += weight * row[j]
        mass = belief[0] = 0.0
        for j in range(1, len(belief)):
            belief[j] = ahead[j] * emissions[step, j - 1]
            mass += belief[j]
        for j in range(1, len(belief)):
            belief[j] /= mass
        total += np.log(mass)
    return total


@compiled
def _walk(transitions: Floats, draws: Floats) -> Ints:
    states = np.empty(len(draws), np.int64)
    state = 0
    for step, draw in enumerate(draws):
        row, state = transitions[state], 0
        left = draw * row.sum() - row[0]
        while left >= 0:
            state += 1
            left -= row[state]
        if state == 0:
            return states[:step]
        states[step] = state - 1
    return states


class Scorer:
    """Probabilities with pseudo-counts, under which no sequence is impossible.

    A sequence is its symbols, (T,), and values, (T, F), where NaN marks a value as unobserved.
    """

    def __init__(self, hmm: Hmm, spreads: Floats, preset: Preset) -> None:
        self.hmm = hmm
        pseudo_count = preset.transition_pseudo_count / len(hmm.transitions)
        transitions = hmm.transitions + pseudo_count
        transitions[0, 0] = 0  # a sequence has at least one step
        totals = transitions.sum(axis=1, keepdims=True)
        self.transitions = transitions / totals  # laid out as in `Hmm`
        chances, observed = hmm.transitions / totals, hmm.transitions > 0
        rows = chances if observed.mean() > DENSE else chances[:0]
        observed[: len(rows)] = False
        edges = np.ascontiguousarray(np.argwhere(observed), np.uint64)  # unsigned indexes faster
        self._graph = edges, chances[observed], rows, pseudo_count / totals[:, 0]
        symbols = hmm.symbols + preset.symbol_pseudo_count / hmm.symbols.shape[1]
        self.shares = (symbols / symbols.sum(axis=1, keepdims=True)).T.copy()  # (K, S)
        # Values count in spreads, so that leaving one out hardly shifts a score. One that is
        # infinite is not scored, and one that no example showed may lie anywhere near 0.
        self._scored = np.flatnonzero(np.isfinite(spreads))
        self._spreads = spreads[self._scored]
        self.means = np.nan_to_num(
            (hmm.sums / hmm.visits)[:, self._scored] / self._spreads
        ).T.copy()
        scatter = hmm.scatter[:, self._scored] / self._spreads**2 + SHARED_STEPS * SHARED_VARIANCE
        variances = np.nan_to_num(scatter / (hmm.visits + SHARED_STEPS), nan=UNSEEN_VARIANCE)
        self.scales = np.sqrt(variances).T.copy()  # (F, S), as the means

    def emissions(self, symbols: Ints, values: Floats) -> Floats:
        """(T, S): each step's density in each state."""
        scored = np.ascontiguousarray(values[:, self._scored] / self._spreads)
        return _emissions(self.shares, self.means, self.scales, symbols, scored)

    def start(self) -> Floats:
        """The belief, (S + 1,), before the first step."""
        belief = np.zeros(len(self.transitions))
        belief[0] = 1
        return belief

    def advance(self, belief: Floats, symbols: Ints, values: Floats) -> float:
        """Update `belief` with further steps of a stream; gives their log-likelihood."""
        return _advance(*self._graph, self.emissions(symbols, values), belief, False)

    def forward(self, symbols: Ints, values: Floats, *, partial: bool = False) -> float:
        """ln P(sequence), or of a sequence that begins like this one if `partial`."""
        belief = self.start()
        score = self.advance(belief, symbols, values)
        return score if partial else score + math.log(belief @ self.transitions[:, 0])

    def forward_each(self, symbols: Ints, values: Floats, *, partial: bool) -> Floats:
        """(B,): `forward` for sequences of one length, (B, T) and (B, T, F)."""
        emissions = self.emissions(symbols.ravel(), values.reshape(symbols.size, -1))
        beliefs = np.tile(self.start(), (len(symbols), 1))
        each = zip(emissions.reshape(*symbols.shape, -1), beliefs, strict=True)
        scores = np.array([_advance(*self._graph, own, belief, False) for own, belief in each])
        return scores if partial else scores + np.log(beliefs @ self.transitions[:, 0])

    def viterbi(self, symbols: Ints, values: Floats) -> float:
        """ln P(sequence, its likeliest path)."""
        belief = self.start()
        score = _advance(*self._graph, self.emissions(symbols, values), belief, True)
        return score + math.log((belief * self.transitions[:, 0]).max())

    def sample(self, random: np.random.Generator) -> tuple[Ints, Floats]:
        """A sequence from a walk along transitions that were observed."""
        states = _walk(self.hmm.transitions, random.random(LONGEST))
        thresholds = self.hmm.symbols.cumsum(axis=1)[states]
        symbols = (thresholds <= random.random((len(states), 1)) * thresholds[:, -1:]).sum(axis=1)
        values = (self.hmm.sums / self.hmm.visits)[states]
        drawn = random.normal(self.means.T[states], self.scales.T[states])
        values[:, self._scored] = drawn * self._spreads
        return symbols, values

    @cached_property
    def _walks(self) -> tuple[list[tuple[Ints, Floats]], float]:
        random = np.random.default_rng(0)
        walks = [self.sample(random) for _ in range(SAMPLES)]
        return walks, sum(self.forward(*walk) for walk in walks)

    def divergence(self, other: Self) -> float:
        """Thesis, eq. 4.1, smoothed, symmetrised and in nats a step: 0 for equal models."""
        total = 0.0
        for (walks, own_score), rival in ((self._walks, other), (other._walks, self)):
            lead = own_score - sum(rival.forward(*walk) for walk in walks)
            total += lead / sum(len(symbols) for symbols, _ in walks) / 2
        return max(total, 0.0)
