"""The modes that a verb is done in, kept apart: the average of both ways round does not circle."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from action_hmm.frames import DISTANCE, Frame, endings, steadiest
from action_hmm.observation import Observation
from qtc_perception.compiled import compiled
from qtc_perception.tracks import Floats, Ints

MOST_MODES = 6
# Two modes are one if their outlines (root mean square, in sizes) and windings (in whole turns)
# are closer than this.
SAME_MODE = 0.5
# A mean path needs few examples, so it follows the recent ones: each later one leaves this share
# of an example's weight, for so many. No mode is ever forgotten for that.
FADING, OLDEST = 0.886, 100


@dataclass(frozen=True, eq=False)
class Modes:
    """Sums over the examples of each of W modes."""

    counts: Floats  # (W,)
    outlines: Floats  # (W, points, 2, 3), see `Paths.outlines`
    windings: Floats  # (W,)
    recent: Floats  # (W,) the faded counts, by which the sums below are weighted
    courses: Floats  # (W, points, 7), see `Paths.courses`
    endings: Floats  # (W, frames, 2), see `frames.endings`
    ending_squares: Floats
    closest: Floats  # (W,) metres

    @classmethod
    def of(cls, examples: Sequence[Observation], labels: Ints) -> Self:
        """`examples` are oldest first, and `labels` their modes."""
        members = np.eye(labels.max() + 1)[labels].T
        recent = members * FADING ** np.minimum(np.arange(len(examples))[::-1], OLDEST)
        courses = np.array([seen.course for seen in examples])
        ends = np.array([endings(course) for course in courses])
        lasting = [1.0] * len(labels), [s.outline for s in examples], [s.winding for s in examples]
        fading = lasting[0], courses, ends, ends**2, courses[..., DISTANCE].min(axis=1)
        return cls(
            *(np.tensordot(members, np.array(values), 1) for values in lasting),
            *(np.tensordot(recent, np.array(values), 1) for values in fading),
        )

    @property
    def span(self) -> float:
        """Metres from the landmark at which the verb usually starts."""
        return float(-self.courses[:, 0, 0].sum() / self.recent.sum())

    @property
    def frame(self) -> Frame:
        sums = self.endings.sum(axis=0), self.ending_squares.sum(axis=0)
        return steadiest(self.recent.sum(), *sums, self.span)

    def typical(self) -> Floats:
        """Each mode's mean outline."""
        return self.outlines / self.counts[:, None, None, None]


def labelled(examples: Sequence[Observation]) -> Ints:
    """(n,): each example's mode, counted from 0."""
    outlines = np.array([seen.outline for seen in examples])
    shapes = outlines.reshape(len(examples), -1) / np.sqrt(outlines.shape[1])
    labels = _clusters(np.column_stack([shapes, [seen.winding / 2 for seen in examples]]))
    return np.unique(labels, return_inverse=True)[1]


@compiled
def _clusters(points: Floats) -> Ints:
    """Add each of the (n, d) points in turn, and join the clusters that are then too close."""
    labels, means, counts = np.arange(len(points)), points.copy(), np.ones(len(points))
    clusters = [0]
    for new in range(1, len(points)):
        clusters.append(new)
        while len(clusters) > 1:
            least = cost = np.inf
            nearest = cheapest = 0, 0
            for a, i in enumerate(clusters):
                for j in clusters[a + 1 :]:
                    gap = 0.0
                    for k in range(means.shape[1]):
                        gap += (means[i, k] - means[j, k]) ** 2
                    if gap < least:
                        least, nearest = gap, (i, j)
                    ward = gap / (1 / counts[i] + 1 / counts[j])  # by this, rare ones join first
                    if ward < cost:
                        cost, cheapest = ward, (i, j)
            if least >= SAME_MODE**2 and len(clusters) <= MOST_MODES:
                break
            i, j = nearest if least < SAME_MODE**2 else cheapest
            counts[i] += counts[j]
            for k in range(means.shape[1]):
                means[i, k] += (means[j, k] - means[i, k]) * counts[j] / counts[i]
            for point in range(new + 1):
                labels[point] = i if labels[point] == j else labels[point]
            clusters.remove(j)
    return labels
