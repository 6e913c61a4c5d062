"""Sums of whole-episode statistics, and the means and scatter that follow from them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from qtc_perception.tracks import Floats, Ints


@dataclass(frozen=True, eq=False)
class Moments:
    """Of D statistics, for W modes, each taken at S stages of the action."""

    counts: Floats  # (W,)
    sums: Floats  # (W, S, D)
    products: Floats  # (D, D) summed outer products, averaged over the stages

    @classmethod
    def of(cls, statistics: Floats, modes: Ints) -> Self:
        """Of n examples, (n, S, D), each in one of the `modes`, (n,)."""
        members = (np.unique(modes)[:, None] == modes).astype(float)
        products = len(statistics) * outer(statistics.reshape(-1, statistics.shape[2]))
        return cls(members.sum(axis=1), np.tensordot(members, statistics, 1), products)

    @cached_property
    def weight(self) -> float:
        return float(self.counts.sum())

    @cached_property
    def means(self) -> Floats:
        """(S, D)."""
        return np.asarray(self.sums.sum(axis=0) / self.weight)

    @cached_property
    def scatter(self) -> Floats:
        """(D, D) summed outer products of the deviations from each stage's mean."""
        return self.products - self.weight * outer(self.means)


def outer(statistics: Floats) -> Floats:
    """(D, D): the mean outer product of (S, D) rows."""
    return statistics.T @ (statistics / len(statistics))
