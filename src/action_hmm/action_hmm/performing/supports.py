"""What holds the trajector up at the start and the end. Heights count from the table."""

import math
from collections.abc import Sequence
from enum import Enum, auto
from statistics import median
from typing import NamedTuple, Self

import numpy as np

from action_hmm.performing.courses import Course, Setting
from action_hmm.performing.evidence import scatter
from action_hmm.performing.outlines import OVERLAP, separation
from qtc_perception.solids import Solid

# Metres by which a thing may seem sunk into its support, and from which it is held above it.
SUNK, ALOFT = 0.014, 0.03
HEIGHT_STRAY = 0.02


class Relation(Enum):
    TABLE = auto()  # or whatever else lies there that is no landmark
    ON = auto()
    IN = auto()
    AIR = auto()


class Support(NamedTuple):
    relation: Relation
    landmark: int | None = None

    @classmethod
    def of(cls, thing: Solid, landmarks: Sequence[Solid], *, flat: bool = False) -> Self:
        """A `flat` recording has no heights, so there to be over a landmark is to be on it."""
        for index, landmark in enumerate(landmarks):
            covers = thing.shape.open and thing.top > landmark.top > thing.bottom + SUNK
            if covers and not landmark.holds and not flat:
                continue
            level = abs(thing.bottom - landmark.top) < min(SUNK, landmark.half_height)
            if separation(thing, landmark) < -OVERLAP * (0.1 if level else 0.8):
                height = 0.0 if flat else thing.bottom - landmark.top
                if height > ALOFT:
                    return cls(Relation.AIR, index)
                sunk = height < -(landmark.half_height if landmark.holds else SUNK)
                return cls(Relation.IN if sunk else Relation.ON, index)
        lowest = min((landmark.bottom for landmark in landmarks), default=0.0)
        return cls(Relation.AIR if thing.bottom > lowest + ALOFT else Relation.TABLE)

    def __str__(self) -> str:
        words = {Relation.ON: "on", Relation.IN: "in", Relation.AIR: "held above"}
        return words.get(self.relation, "beside")


class Height(NamedTuple):
    """Of a thing that ends in the air, in metres above what `datum` names."""

    datum: str
    metres: float

    @classmethod
    def of(cls, courses: Sequence[Course], landmark: int | None, *, fixed_place: bool) -> Self:
        priors = {"start": 0.5, "table": 0.1, "centre": 4.0 if fixed_place else 0.05}
        priors |= {"landmark": 4.0} if landmark is not None else {}
        options = []
        for datum, prior in priors.items():
            own = np.array(
                [c.bottoms[-1] - cls(datum, 0).bottom(c.setting, c.end, landmark) for c in courses]
            )
            evidence = scatter(float(own.var() * len(own)), len(own) - 1, HEIGHT_STRAY)
            options.append((math.log(prior) + evidence, cls(datum, median(own.tolist()))))
        return max(options)[1]

    def bottom(self, setting: Setting, end: Solid, landmark: int | None) -> float:
        """The height of the thing's underside."""
        if self.datum == "landmark":
            return self.metres + setting.landmarks[landmark or 0].top
        datums = {"start": setting.thing.bottom, "table": 0.0, "centre": -end.half_height}
        return self.metres + datums[self.datum]
