"""Bayesian model merging (thesis, §2.3 and §3.3.3): merge states while the posterior rises.

The posterior is −λ·states + (1 − λ)·log₁₀ P(X | M), in the base of the thesis's own example. The
likelihood comes from Viterbi counts, so no example is read again.
"""

import numpy as np

from action_hmm.presets import Preset
from action_hmm.states.hmm import Hmm
from qtc_perception.compiled import compiled
from qtc_perception.tracks import Floats, Ints

CANDIDATES = 3
LONGEST_CHAIN = 48
# Added to each symbol's share, or the divergence of different symbols would be infinite.
SMOOTHING = 0.05
LOG_SMOOTHING = np.log(SMOOTHING)  # most symbols never occur in a state, and logarithms are slow

# Transitions (S + 1, S + 1); states (S + 1, 1 + K) as visits and symbols; their profiles
# (2K + 1, S + 1), whose last row is room to work in; and the unlikeness of each pair
# (S + 1, S + 1), below the diagonal. State 0 is virtual. One that was merged away has no visits.
Work = tuple[Floats, Floats, Floats, Floats]


def memorise(symbols: Ints, alphabet: int, preset: Preset) -> Hmm:
    """One sequence as a chain. Merging is cubic in the states, so a long one is done in halves."""
    if len(symbols) <= LONGEST_CHAIN:
        return Hmm.chain(symbols, alphabet)
    halves = np.array_split(symbols, 2)
    first, second = (generalise(memorise(half, alphabet, preset), preset) for half in halves)
    return first.then(second)


def generalise(hmm: Hmm, preset: Preset) -> Hmm:
    """The model with its states merged."""
    used = np.flatnonzero(hmm.symbols.sum(axis=0))
    reward = np.log(10) * preset.prior_weight / (1 - preset.prior_weight)
    transitions, states, _, _ = _search(_work(hmm, used), len(used), reward, preset.most_states)
    kept = states[:, 0] > 0
    symbols = np.zeros((kept.sum(), hmm.symbols.shape[1]))
    symbols[:, used] = states[kept, 1:]
    kept[0] = True
    transitions = transitions[np.ix_(kept, kept)]  # in C order, or scoring would compile twice
    return Hmm(transitions, symbols, *np.empty((2, len(symbols), 0)))


def log_posterior(hmm: Hmm, preset: Preset) -> float:
    """What merging maximises, and the thesis's confidence in a model (eq. 3.7, §4.3)."""
    likelihood = 0.0
    for counts in (hmm.transitions, hmm.symbols):
        shares = counts / counts.sum(axis=1, keepdims=True)
        likelihood += float(counts[shares > 0] @ np.log10(shares[shares > 0]))
    return -preset.prior_weight * len(hmm) + (1 - preset.prior_weight) * likelihood


def _work(hmm: Hmm, used: Ints) -> Work:
    states = np.zeros((len(hmm) + 1, 1 + len(used)))
    states[1:] = np.hstack([hmm.visits, hmm.symbols[:, used]])
    profiles = np.zeros((2 * len(used) + 1, len(states)))
    return hmm.transitions.copy(), states, profiles, np.full(hmm.transitions.shape, np.inf)


@compiled
def _xlogx(x: float) -> float:
    return float(x * np.log(x)) if x > 0 and x != 1 else 0.0


@compiled
def _pooling(a: float, b: float) -> float:
    """What Σ c·ln c gains when two counts become one."""
    return _xlogx(a + b) - _xlogx(a) - _xlogx(b) if a > 0 and b > 0 else 0.0


@compiled
def _fit(states: Floats, i: int, j: int, k: int) -> float:
    """The log-likelihood of what states i and j emitted, as one state; j = 0 for i alone."""
    visits = states[i, 0] + states[j, 0]
    total = -_xlogx(visits)
    for column in range(1, 1 + k):
        total += _xlogx(states[i, column] + states[j, column])
    return total


@compiled
def _transition_change(work: Work, i: int, j: int) -> float:
    t, states, _, _ = work
    change = -_pooling(states[i, 0], states[j, 0])
    for other in range(len(t)):
        if other != i and other != j:
            change += _pooling(t[i, other], t[j, other]) + _pooling(t[other, i], t[other, j])
    change += _pooling(t[i, i], t[i, j]) + _pooling(t[j, i], t[j, j])
    return change + _pooling(t[i, i] + t[i, j], t[j, i] + t[j, j])


@compiled
def _likelihood_change(work: Work, i: int, j: int, k: int) -> float:
    states = work[1]
    emissions = _fit(states, i, j, k) - _fit(states, i, 0, k) - _fit(states, j, 0, k)
    return emissions + _transition_change(work, i, j)


@compiled
def _rank(work: Work, i: int, k: int, upto: int) -> None:
    """Work out how unlike state i is to each state before `upto`.

    As in the thesis, states that emit the same single symbol come first, here in the order of
    their transitions' likeness. The rest follow by symmetrised Kullback-Leibler divergence,
    weighted by their visits so that it estimates the likelihood that a merge would lose.
    """
    _, states, profiles, unlikeness = work
    divergences = profiles[-1]
    divergences.fill(0)
    # The inner loops run along rows, so that they compile to vector instructions.
    for c in range(k):
        shares, logs = profiles[c], profiles[k + c]
        share = shares[i] = states[i, 1 + c] / states[i, 0] + SMOOTHING
        log = logs[i] = np.log(share) if share > SMOOTHING else LOG_SMOOTHING
        for j in range(upto):
            divergences[j] += (share - shares[j]) * (log - logs[j])
    for j in range(1, upto):
        if j == i or states[j, 0] == 0:
            continue
        weight = states[i, 0] * states[j, 0] / (states[i, 0] + states[j, 0])
        if divergences[j] == 0:
            unlikeness[max(i, j), min(i, j)] = -1 / (1 - _transition_change(work, i, j))
        else:
            unlikeness[max(i, j), min(i, j)] = weight * divergences[j]


@compiled
def _merge(work: Work, i: int, j: int, k: int) -> None:
    """State i takes over state j."""
    transitions, states, _, unlikeness = work
    for column in range(states.shape[1]):
        states[i, column] += states[j, column]
        states[j, column] = 0
    for other in range(len(states)):
        transitions[i, other] += transitions[j, other]
        transitions[j, other] = 0
    for other in range(len(states)):
        transitions[other, i] += transitions[other, j]
        transitions[other, j] = 0
        unlikeness[j, other] = unlikeness[other, j] = np.inf
    _rank(work, i, k, len(states))


@compiled
def _candidates(work: Work, k: int, among: int) -> tuple[Ints, Floats]:
    """The most alike pairs (3, 2), of those with state `among` unless it is 0, and the change in
    log-likelihood that each would bring, (3,); −∞ where there are too few pairs."""
    _, states, _, unlikeness = work
    pairs, least = np.zeros((CANDIDATES, 2), np.int64), np.full(CANDIDATES, np.inf)
    bound = np.inf
    for j in range(2, len(states)):
        if states[j, 0] == 0:
            continue
        first, last = (1, j) if among == 0 or among == j else (among, among + 1)
        for i in range(first, last):
            if unlikeness[j, i] < bound:
                place = CANDIDATES - 1
                while place > 0 and unlikeness[j, i] < least[place - 1]:
                    least[place] = least[place - 1]
                    pairs[place, 0], pairs[place, 1] = pairs[place - 1, 0], pairs[place - 1, 1]
                    place -= 1
                least[place], pairs[place, 0], pairs[place, 1] = unlikeness[j, i], i, j
                bound = least[CANDIDATES - 1]
    changes = np.full(CANDIDATES, -np.inf)
    for c in range(CANDIDATES):
        if pairs[c, 0]:
            changes[c] = _likelihood_change(work, pairs[c, 0], pairs[c, 1], k)
    return pairs, changes


@compiled
def _search(work: Work, k: int, reward: float, most_states: int) -> Work:
    """Algorithm 1, until no merge helps. `reward` is the log-likelihood that a state is worth."""
    size = len(work[0]) - 1
    for i in range(1, size + 1):
        _rank(work, i, k, i)
    while size > 1:
        pairs, changes = _candidates(work, k, 0)
        best = np.argmax(changes)
        if changes[best] + reward > 0 or size > most_states:
            _merge(work, pairs[best, 0], pairs[best, 1], k)
            size -= 1
            continue
        before = size
        for c in range(min(CANDIDATES, size * (size - 1) // 2)):  # look one merge ahead
            trial = work[0].copy(), work[1].copy(), work[2].copy(), work[3].copy()
            _merge(trial, pairs[c, 0], pairs[c, 1], k)
            further, more = _candidates(trial, k, pairs[c, 0])
            best = np.argmax(more)
            if changes[c] + more[best] + 2 * reward > 0:
                _merge(trial, further[best, 0], further[best, 1], k)
                work, size = trial, size - 2
                break
        if size == before:
            break
    return work
