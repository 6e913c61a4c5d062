"""A verb's HMM, whose states are its phases: a chain for each mode, with a loop if it repeats."""

from collections.abc import Sequence
from functools import reduce
from operator import add
from typing import NamedTuple

import numpy as np

from action_hmm.features.poses import CYCLES_KEPT, LOOP
from action_hmm.observation import Layout, Observation
from action_hmm.states.hmm import Hmm
from qtc_perception.compiled import compiled
from qtc_perception.tracks import Floats, Ints

# Rounds of Viterbi training, from phases of equal length.
ROUNDS = 2
LOOP_PHASES = 4
BEGINS, ENDS, CYCLES, RADIUS, UPWARD, COS, SIN, ROUND = map(
    LOOP.index, ("begins", "ends", "cycles", "radius", "upward", "cos", "sin", "round")
)


class Loop(NamedTuple):
    """A repetition, as the mean of those that a mode's examples showed."""

    phases: range  # its states
    cycles: float
    radius: float  # metres
    upward: float  # the share of its motion, from 0 to 1
    heading: float  # of its level strokes, in radians from x
    roundness: float  # 0 for to and fro, 1 for an anticlockwise circle and −1 for a clockwise one


class Phases(NamedTuple):
    hmm: Hmm
    loops: list[Loop]

    @classmethod
    def of(cls, modes: Sequence[Sequence[Observation]], layout: Layout, count: int) -> "Phases":
        """With at most `count` phases for each mode's examples."""
        chains, loops, states = [], [], 0
        for examples in modes:
            examples, labels, cycle = segmented(examples, layout, count)
            values = np.array([seen.values for seen in examples])
            shown = np.array([seen.loop for seen in examples])
            symbols = np.array([seen.symbols for seen in examples])
            chains.append(hmm := _counted(labels, symbols, values, layout.alphabet))
            if cycle:
                mean = shown.mean(axis=0).tolist()
                _repeat(hmm, cycle, float((shown[:, CYCLES] - CYCLES_KEPT).clip(0).sum()))
                heading = float(np.arctan2(mean[SIN], mean[COS]) / 2)
                own = range(states + cycle.start, states + cycle.stop)
                loops.append(
                    Loop(own, mean[CYCLES], mean[RADIUS], mean[UPWARD], heading, mean[ROUND])
                )
            states += len(hmm)
        return cls(reduce(add, chains), loops)


def segmented(
    examples: Sequence[Observation], layout: Layout, count: int
) -> tuple[Sequence[Observation], Ints, range]:
    """The examples that fit one chain, each step's phase in them, (n, steps), and the phases that
    form a loop. If most examples repeat, those that do not are left out."""
    repeating = [seen for seen in examples if seen.loop[CYCLES] > 0 and count > LOOP_PHASES]
    if 2 * len(repeating) > len(examples):
        shown = np.array([seen.loop for seen in repeating])
        return repeating, *_with_loop(shown, len(examples[0].values), count)
    values = np.array([seen.values for seen in examples])
    return examples, _aligned(np.nan_to_num(values / layout.value_spreads), count), range(0)


def _with_loop(loops: Floats, steps: int, count: int) -> tuple[Ints, range]:
    """Each step's phase, (n, steps), and the phases of the loop, between those before and after."""
    begins, ends, middles = loops[:, [BEGINS]], loops[:, [ENDS]], np.arange(steps) + 0.5
    around = (count - LOOP_PHASES + 1) // 2
    cycles = np.minimum(loops[:, [CYCLES]], CYCLES_KEPT)
    within = (middles - begins) / (ends - begins) * cycles % 1 * LOOP_PHASES
    before = middles / np.maximum(begins, 1e-9) * around
    after = (middles - ends) / np.maximum(steps - ends, 1e-9) * around
    stages = [before, around + LOOP_PHASES + after]
    labels = np.select([middles < begins, middles > ends], stages, around + within).astype(int)
    used, labels = np.unique(labels, return_inverse=True)
    first, end = np.searchsorted(used, [around, around + LOOP_PHASES]).tolist()
    return labels.reshape(len(loops), steps), range(first, end)


def _repeat(hmm: Hmm, cycle: range, times: float) -> None:
    """Count the cycles that were cut out of the sequences."""
    for state in cycle:
        hmm.transitions[1 + state, 1 + (state + 1 if state + 1 in cycle else cycle.start)] += times


def _counted(labels: Ints, symbols: Ints, values: Floats, alphabet: int) -> Hmm:
    count = int(labels.max()) + 1
    transitions, emitted = np.zeros((count + 1, count + 1)), np.zeros((count, alphabet))
    walks = np.zeros((len(labels), labels.shape[1] + 2), int)
    walks[:, 1:-1] = labels + 1
    np.add.at(transitions, (walks[:, :-1], walks[:, 1:]), 1)
    np.add.at(emitted, (labels, symbols), 1)
    members, rows = np.eye(count)[labels.ravel()].T, values.reshape(labels.size, -1)
    shown = ~np.isnan(rows)
    rows = np.where(shown, rows, 0)
    # As if every step had shown what some did. A value that none did stays NaN.
    share = members @ shown / members.sum(axis=1, keepdims=True)
    share[share == 0] = np.nan
    return Hmm(transitions, emitted, members @ rows / share, members @ rows**2 / share)


@compiled
def _aligned(values: Floats, count: int) -> Ints:
    """Each step's phase, (n, steps), for `values`, (n, steps, F), in spreads. None is skipped."""
    examples, steps, width = values.shape
    labels = np.empty((examples, steps), np.int64)
    for step in range(steps):
        labels[:, step] = step * count // steps
    costs = np.empty((steps, count))
    for _ in range(ROUNDS):
        means, visits = np.zeros((count, width)), np.zeros(count)
        for n in range(examples):
            for step in range(steps):
                visits[labels[n, step]] += 1
                for f in range(width):
                    means[labels[n, step], f] += values[n, step, f]
        for phase in range(count):
            for f in range(width):
                means[phase, f] /= visits[phase]
        for n in range(examples):
            costs.fill(np.inf)
            for step in range(steps):
                for phase in range(max(0, count - steps + step), min(step + 1, count)):
                    cost = 0.0
                    for f in range(width):
                        cost += (values[n, step, f] - means[phase, f]) ** 2
                    if step:
                        cost += min(costs[step - 1, phase], costs[step - 1, max(phase - 1, 0)])
                    costs[step, phase] = cost
            phase = count - 1
            for step in range(steps - 1, -1, -1):
                labels[n, step] = phase
                if step and phase and costs[step - 1, phase - 1] < costs[step - 1, phase]:
                    phase -= 1
    return labels
