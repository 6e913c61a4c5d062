"""Tells phrases apart by their convolutions, with a ridge regression on the kept examples."""

from collections.abc import Sequence

import numpy as np

from qtc_perception.tracks import Floats

# The penalty, as a share of an example's mean squared length.
PENALTY = 0.2
# A feature's variance is raised by this share of the mean one, or a nearly constant one would rule.
FLOOR = 0.3


class Ridge:
    """`examples` holds each phrase's, (n, K), with NaN for what a recording does not show."""

    def __init__(self, examples: Sequence[Floats]) -> None:
        self._examples = np.concatenate(examples)
        self._owners = np.repeat(np.eye(len(examples)), [len(own) for own in examples], axis=0)
        self._fits: dict[bytes, tuple[Floats, Floats]] = {}

    def scores(self, seen: Floats) -> Floats:
        """(B, phrases): near 1 for the right phrase and near 0 for the others."""
        scores = np.empty((len(seen), self._owners.shape[1]))
        shown = ~np.isnan(seen) & ~np.isnan(self._examples).all(axis=0)
        counts = shown.sum(axis=1)  # they go missing together, so the count tells which
        for count in set(counts.tolist()):
            rows = np.flatnonzero(counts == count)
            columns = shown[rows[0]]
            if (key := columns.tobytes()) not in self._fits:
                self._fits[key] = self._fit(self._examples[:, columns])
            centre, weights = self._fits[key]
            scores[rows] = (seen[rows][:, columns] - centre) @ weights
        return np.asarray(scores + 1 / scores.shape[1])

    def _fit(self, examples: Floats) -> tuple[Floats, Floats]:
        owners, shown = self._owners, ~np.isnan(examples)
        centre = np.nanmean(examples, axis=0)
        centred = np.where(shown, examples - centre, 0)
        if not shown.all():  # what an example lacks, the others of its phrase fill in
            means = owners.T @ centred / np.maximum(owners.T @ shown, 1)
            centred = np.where(shown, centred, owners @ means)
        variances = np.square(centred).mean(axis=0)
        scales = np.sqrt(variances + FLOOR * variances.mean() + 1e-9)
        rows, targets = centred / scales, owners - owners.mean(axis=0)
        penalty = PENALTY * len(scales)
        if len(rows) < len(scales):  # whichever system is smaller
            gram = rows @ rows.T + penalty * np.eye(len(rows))
            weights = rows.T @ np.linalg.solve(gram, targets)
        else:
            gram = rows.T @ rows + penalty * np.eye(len(scales))
            weights = np.linalg.solve(gram, rows.T @ targets)
        return centre, weights / scales[:, None]
