"""Named features as the columns of an array.

Each comes with a spread: how far it may differ within one verb before examples say otherwise.
Values tied to a side or to the world's axes start loose, so that one example of circling holds
from any side, and tighten where the examples agree.
"""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from qtc_perception.tracks import Floats

# Raise it with any change to what is measured. Stored models are then learned again.
VERSION = 3
TIGHT, LOOSE = 0.3, 0.9

Table = Iterable[tuple[float, Mapping[str, Floats]]]


class Columns(NamedTuple):
    names: tuple[str, ...]
    spreads: Floats  # (D,)
    values: Floats  # (..., D); NaN where the recording does not show it


def stacked(table: Table) -> Columns:
    rows = [(name, spread, value) for spread, group in table for name, value in group.items()]
    names, spreads, values = zip(*rows, strict=True)
    return Columns(names, np.array(spreads), np.stack(values, axis=-1))


def each(name: str, labels: Iterable[object], values: Iterable[Floats]) -> dict[str, Floats]:
    """`name` has a place, {}, for each value's label."""
    return {name.format(label): value for label, value in zip(labels, values, strict=True)}


def saturated(values: Floats, half: Floats | float) -> Floats:
    """From −1 to 1, with `half` at ½: whether there is any matters more than how much."""
    return np.asarray(values / (abs(values) + half))
