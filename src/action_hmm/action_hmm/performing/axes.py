"""The directions that a candidate frame's x axis may follow."""

import cmath
import math
from enum import Enum, auto

from action_hmm.features.paths import planar
from action_hmm.performing.courses import Setting
from action_hmm.performing.evidence import Peak, cardinal
from action_hmm.performing.outlines import heading

# Metres within which one object is over the other, so that there is no line between them.
IN_LINE = 0.025


class Axes(Enum):
    LINE = auto()  # from the landmark to the trajector's start
    WORLD = auto()
    LANDMARK = auto()  # its longest side
    THING = auto()  # the trajector's longest side
    BETWEEN = auto()  # from the first landmark to the second
    FREE = auto()  # any direction will do

    def of(self, setting: Setting, landmark: int = 0) -> tuple[float, float] | None:
        """The direction, and the turn after which it is the same, in radians. None if there is
        no such direction in this setting."""
        thing, landmarks = setting
        if self in (Axes.WORLD, Axes.FREE):
            return 0.0, math.tau
        if self == Axes.THING:
            return heading(thing)
        if len(landmarks) <= (1 if self == Axes.BETWEEN else landmark):
            return None
        if self == Axes.LANDMARK:
            return heading(landmarks[landmark])
        if self == Axes.BETWEEN:
            return cmath.phase(planar(landmarks[1].position - landmarks[0].position)), math.tau
        line = complex(planar(thing.position - landmarks[landmark].position))
        return (cmath.phase(line), math.tau) if abs(line) > IN_LINE else None

    def peaks(self, period: float) -> list[Peak]:
        if self == Axes.LINE and period == math.tau:
            ahead = [Peak(0, 0.07, 0.3), Peak(0, 0.35, 0.2), Peak(math.pi, 0.12, 0.3)]
            return [*ahead, Peak(math.pi / 2, 0.2, 0.03), Peak(-math.pi / 2, 0.2, 0.03)]
        return cardinal(0.8, 0.17, period)
