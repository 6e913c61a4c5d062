"""Drops the single samples in which a marker jumps and comes back."""

import math
from typing import Any

from qtc_perception.compiled import compiled
from qtc_perception.tracking.readings import Rows

# Samples further apart than this, in seconds, say too little about each other.
LONGEST_STEP = 0.15
# The rows that are held of an object. One whose time is NaN is absent.
BEFORE, LAST, SUSPECT = range(HELD := 3)


@compiled
def let_pass(held: Rows, sample: Any, jump: float, out: Rows, count: int) -> int:
    """Add the samples that can now be trusted to the `count` in `out`, and give the new count.

    A sample on course passes at once. One that is `jump` metres off waits for the next.
    """
    suspect = held[SUSPECT]
    if math.isnan(suspect["time"]):
        if _off_course(held, sample, jump, 0.0) > jump:
            held[SUSPECT] = sample
            return count
    elif 2 * _off_course(held, sample, jump, math.inf) >= _off_course(held, suspect, jump, 0.0):
        held[BEFORE] = held[LAST]
        out[count] = held[LAST] = suspect
        count += 1
    suspect["time"] = math.nan
    held[BEFORE] = held[LAST]
    out[count] = held[LAST] = sample
    return count + 1


@compiled
def _off_course(held: Rows, sample: Any, jump: float, unknown: float) -> float:
    """Metres from where the object would be had it gone on, or had it stopped."""
    before, last = held[BEFORE], held[LAST]
    if not sample["time"] - last["time"] <= LONGEST_STEP:
        return unknown
    steps = (sample["time"] - last["time"]) / (last["time"] - before["time"])
    stopped = gone_on = 0.0
    for axis in range(3):
        step = sample["pose"][axis] - last["pose"][axis]
        stopped += step**2
        gone_on += (step - steps * (last["pose"][axis] - before["pose"][axis])) ** 2
    return math.sqrt(gone_on if (jump / 4) ** 2 <= stopped and gone_on < stopped else stopped)
