"""The ways that a verb is done, kept apart: the average of both ways round does not circle."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from action_hmm.frames import DISTANCE, FRAMES, Anchor, Frame, endings, steadiest
from action_hmm.observation import Observation
from qtc_perception.compiled import compiled
from qtc_perception.tracks import Floats

MOST_WAYS = 6
# Two ways are one if their outlines (root mean square, in sizes) and windings (in whole turns)
# are closer than this.
SAME_WAY = 0.5
# Imitating needs few examples, so it follows the recent ones: this many times faster than fading.
FRESHER = 8
FORGOTTEN = 1e-3


@dataclass(frozen=True, eq=False)
class Ways:
    """Weighted sums over the examples of each of W ways."""

    counts: Floats  # (W,)
    outlines: Floats  # (W, points, 2, 3), see `Paths.outlines`
    windings: Floats  # (W,)
    statistics: Floats  # (W, stages, D)
    recent: Floats  # (W,) the counts that go with the sums below
    courses: Floats  # (W, points, 7), see `Paths.courses`
    endings: Floats  # (W, frames, 2), see `frames.endings`
    ending_squares: Floats
    closest: Floats  # (W,) metres

    @classmethod
    def of(cls, seen: Observation) -> Self:
        ends, closest = endings(seen.course), seen.course[:, DISTANCE].min()
        lasting = 1.0, seen.outline, seen.winding, seen.statistics
        recent = 1.0, seen.course, ends, ends**2, closest
        return cls(*(np.array([value]) for value in (*lasting, *recent)))

    def faded(self, share: float) -> Self:
        sums, kept = list(vars(self).values()), self.counts > FORGOTTEN
        shares = [share] * 4 + [share**FRESHER] * 5
        return type(self)(*(field[kept] * s for field, s in zip(sums, shares, strict=True)))

    def __add__(self, other: Self) -> Self:
        sums = [
            np.concatenate(both)
            for both in zip(vars(self).values(), vars(other).values(), strict=True)
        ]
        while pair := _closest(*sums[:3]):
            kept = np.arange(len(sums[0])) != pair[1]
            for field in sums:
                field[pair[0]] += field[pair[1]]
            sums = [field[kept] for field in sums]
        return type(self)(*sums)

    @property
    def span(self) -> float:
        """Metres from the landmark at which the verb usually starts."""
        return float(-self.courses[:, 0, 0].sum() / self.recent.sum())

    @property
    def frame(self) -> Frame:
        sums = self.endings.sum(axis=0), self.ending_squares.sum(axis=0)
        return steadiest(self.recent.sum(), *sums, self.span)

    def misses(self, courses: Sequence[Floats]) -> tuple[Floats, float]:
        """How far each course ends from where the verb does in its frame, and how far the verb's
        own examples do, as a root mean square. Both in metres."""
        frame, count = self.frame, self.recent.sum()
        row, unit = FRAMES.index(frame), self.span if frame.anchor == Anchor.SPAN else 1.0
        mean = self.endings[:, row].sum(axis=0) / count
        variance = self.ending_squares[:, row].sum() / count - mean @ mean
        ends = np.array([endings(course)[row] for course in courses])
        return unit * np.linalg.norm(ends - mean, axis=1), unit * math.sqrt(max(variance, 0))

    def typical(self) -> Floats:
        """Each way's mean outline."""
        return self.outlines / self.counts[:, None, None, None]


@compiled
def _closest(counts: Floats, outlines: Floats, windings: Floats) -> tuple[int, int] | None:
    """The two ways to join next, if any."""
    shapes, points = outlines.reshape(len(counts), -1), outlines.shape[1]
    least, cost = np.inf, np.inf
    nearest = cheapest = 0, 0
    for i in range(len(counts)):
        for j in range(i + 1, len(counts)):
            squares = 0.0
            for k in range(shapes.shape[1]):
                squares += (shapes[i, k] / counts[i] - shapes[j, k] / counts[j]) ** 2
            gap = squares / points + (windings[i] / counts[i] - windings[j] / counts[j]) ** 2 / 4
            ward = gap / (1 / counts[i] + 1 / counts[j])  # by this cost, rare ways give way first
            if gap < least:
                least, nearest = gap, (i, j)
            if ward < cost:
                cost, cheapest = ward, (i, j)
    if least < SAME_WAY**2:
        return nearest
    return cheapest if len(counts) > MOST_WAYS else None
