"""A hidden Markov model kept as Viterbi counts and sums, so that merging only ever adds."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from qtc_perception.tracks import Floats, Ints


@dataclass(frozen=True, eq=False)
class Hmm:
    """S states that each emit one of K symbols and F metric values.

    Index 0 of `transitions` is virtual: its row is the initial state, its column the final one.
    """

    transitions: Floats  # (S + 1, S + 1) counts
    symbols: Floats  # (S, K) counts
    sums: Floats  # (S, F); NaN for a value that no example showed
    squares: Floats  # (S, F)

    @classmethod
    def chain(cls, symbols: Ints, alphabet: int) -> Self:
        """Memorise one sequence, (T,), with a state for each step (thesis, §3.3.3)."""
        steps = np.arange(len(symbols))
        transitions = np.eye(len(steps) + 1, k=1)
        transitions[-1, 0] = 1
        counts = np.zeros((len(steps), alphabet))
        counts[steps, symbols] = 1
        return cls(transitions, counts, *np.empty((2, len(steps), 0)))

    def __add__(self, other: Self) -> Self:
        """Both models side by side, between one initial and one final state."""
        own = len(self.transitions)
        transitions = np.zeros((own + len(other), own + len(other)))
        transitions[:own, :own] = self.transitions
        transitions[own:, own:] = other.transitions[1:, 1:]
        transitions[0, own:] = other.transitions[0, 1:]
        transitions[own:, 0] = other.transitions[1:, 0]
        return type(self)(
            transitions,
            np.concatenate([self.symbols, other.symbols]),
            np.concatenate([self.sums, other.sums]),
            np.concatenate([self.squares, other.squares]),
        )

    def then(self, other: Self) -> Self:
        """This model followed by `other`, where each holds a single sequence."""
        joined = self + other
        last, first = self.transitions[:, 0].argmax(), len(self) + other.transitions[0].argmax()
        joined.transitions[last, 0] = joined.transitions[0, first] = 0
        joined.transitions[last, first] = 1
        return joined

    def __len__(self) -> int:
        return len(self.symbols)

    @property
    def visits(self) -> Floats:
        """(S, 1) steps spent in each state."""
        return np.asarray(self.symbols.sum(axis=1, keepdims=True))

    @property
    def scatter(self) -> Floats:
        """(S, F) summed squared deviations from each state's mean."""
        return np.asarray(np.maximum(self.squares - self.sums**2 / self.visits, 0))
