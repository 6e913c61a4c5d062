"""The few facts about a performance that make it the verb that it is, or not.

A verb either fixes a trait, to within its tolerance, or leaves it free. One example cannot show
which, so each trait has a prior: contact, height and rotation are seldom accidents, and sides and
the world's axes often are.
"""

from typing import NamedTuple

import numpy as np

from action_hmm.features.handling import APART, TURNED
from action_hmm.features.paths import CONTACT, Paths, length, planar
from action_hmm.features.poses import Poses
from action_hmm.features.table import saturated
from qtc_perception.tracks import Floats


class Prior(NamedTuple):
    tolerance: float  # the deviation among repeats, where the verb fixes the trait
    range: float  # the deviation where it does not
    fixed: float  # the probability that it does


PRIORS = {
    "how near it starts": Prior(0.10, 0.35, 0.9),
    "how high above the landmark it starts": Prior(0.15, 0.5, 0.7),
    "how near it ends": Prior(0.10, 0.35, 0.99),
    "how far away it ends": Prior(0.25, 0.9, 0.8),
    "how high above the landmark it ends": Prior(0.15, 0.5, 0.9),
    "how near it gets": Prior(0.13, 0.35, 0.6),
    "how much it approaches": Prior(0.14, 0.4, 0.97),
    "how much it retreats": Prior(0.13, 0.4, 0.9),
    "whether it comes back": Prior(0.12, 0.4, 0.99),
    "how high it is lifted": Prior(0.10, 0.4, 0.99),
    "how high it ends": Prior(0.12, 0.45, 0.97),
    "how far it goes across": Prior(0.12, 0.4, 0.9),
    "how far the landmark moves": Prior(0.10, 0.4, 0.99),
    "how far round it goes": Prior(0.15, 0.6, 0.8),
    "which way round it goes": Prior(0.15, 0.7, 0.05),
    "whether it ends beyond the landmark": Prior(0.22, 0.8, 0.55),
    "where it ends along x": Prior(0.15, 0.7, 0.3),
    "where it ends along y": Prior(0.15, 0.7, 0.3),
    "where it goes along x": Prior(0.15, 0.7, 0.3),
    "where it goes along y": Prior(0.15, 0.7, 0.3),
    "how direct it is": Prior(0.22, 0.7, 0.9),
    "how large it is": Prior(0.3, 0.9, 0.7),
    "whether it repeats": Prior(0.12, 0.45, 0.97),
    "whether its loop is round": Prior(0.15, 0.45, 0.97),
    "whether its loop goes up and down": Prior(0.15, 0.45, 0.9),
    "how far it is tipped": Prior(0.12, 0.4, 0.99),
    "how far it ends tipped": Prior(0.12, 0.4, 0.99),
    "how far it is turned": Prior(0.15, 0.4, 0.6),
    "the gap at the start": Prior(0.18, 0.6, 0.8),
    "the gap at the end": Prior(0.16, 0.6, 0.95),
    "whether it starts on or in the landmark": Prior(0.15, 0.5, 0.97),
    "whether it ends on or in the landmark": Prior(0.15, 0.5, 0.99),
    "where it ends along the landmarks": Prior(0.2, 1.2, 0.97),
    "how far off the landmarks' line it ends": Prior(0.18, 1.2, 0.97),
}
NAMES = tuple(PRIORS)
# An unusual layout can change any one of these in a right performance.
INCIDENTAL = (
    "how near it gets",
    "whether it comes back",
    "how high it is lifted",
    "how far it goes across",
    "how far round it goes",
    "which way round it goes",
    "how direct it is",
    "whether it repeats",
    "how large it is",
)
# Lengths that hardly count: as a share of the motion's size, and in metres.
SLIGHT, TREMOR = 3 * CONTACT, 0.01
RETURNS = 0.6  # of the way back
# Within this share of the way from their middle to either landmark, it is on no side of them.
AMID = 0.6


def traits(paths: Paths, poses: Poses, alone: list[bool]) -> Floats:
    """(B, len(NAMES)), and NaN where the recording does not show it or it does not apply."""
    lone = np.where(alone, 1.0, np.nan)
    found = _own(paths, lone) | _handling(poses)
    found |= {name: np.where(alone, np.nan, trait) for name, trait in _relative(paths).items()}
    # On or in a landmark, heights follow from the two sizes, and the surfaces say more.
    starts_on, ends_on = (poses.path.surfaces[2][:, [0, -1]] < 1).T
    found["how high it ends"][starts_on | ends_on] = np.nan
    # Back at its start, where that happens to lie says nothing.
    returns = found["whether it comes back"] > RETURNS
    amid = abs(poses.path.between[:, -1]) < AMID
    for name in ("how far away it ends", "where it ends along x", "where it ends along y"):
        found[name][ends_on | returns | amid] = np.nan
    found["whether it ends beyond the landmark"][amid] = np.nan
    found["the gap at the end"][returns] = np.nan
    for end, known in (("starts", starts_on), ("ends", ends_on)):
        found[f"how high above the landmark it {end}"][known] = np.nan
    return np.stack([found[name] for name in NAMES], axis=-1)


def _slight(paths: Paths) -> Floats:
    """(B,) sizes: a length that is about half way to none at all."""
    return np.asarray(SLIGHT + TREMOR / paths.size[:, 0])


def _own(paths: Paths, lone: Floats) -> dict[str, Floats]:
    own, slight = paths.trajector - paths.trajector[:, :1], _slight(paths)
    reach, shift = length(own).max(axis=1), planar(own[:, -1])
    heading, up = shift / (reach + 2 * slight), 1.0 if paths.dimension == 3 else np.nan
    return {
        "whether it comes back": (reach - length(own[:, -1])) / (reach + slight),
        "how high it is lifted": saturated(own[..., 2].max(axis=1), slight) * up,
        "how high it ends": saturated(own[:, -1, 2], 1.5 * slight) * up,
        "how far it goes across": saturated(length(own[..., :2]).max(axis=1), 2 * slight),
        "where it goes along x": heading.real * lone,
        "where it goes along y": heading.imag * lone,
        "how direct it is": np.log((paths.path_length[:, 0] + slight) / (reach + slight)),
        "how large it is": np.log(paths.size[:, 0]),
    }


def _relative(paths: Paths) -> dict[str, Floats]:
    offset, distance, slight = paths.trajector - paths.landmark, paths.distance, _slight(paths)
    level, closest = length(offset[..., :2]), distance.min(axis=1)
    near, winding = saturated(level, SLIGHT), paths.turns.sum(axis=1)
    elevation = offset[..., 2] / (distance + SLIGHT) * (1.0 if paths.dimension == 3 else np.nan)
    elevation *= np.minimum(2 - 2 * near, 1)  # beside it, this would only compare their heights
    side = planar(offset[:, -1]) / (level[:, -1] + SLIGHT / 2)
    # From on top of the landmark, there is no line to it.
    beyond = (side * paths.first_line[:, 0].conj()).real * np.where(near[:, 0] > 0.5, 1, np.nan)
    return {
        "how near it starts": near[:, 0],
        "how high above the landmark it starts": elevation[:, 0],
        "how near it ends": near[:, -1],
        "how far away it ends": np.log((distance[:, -1] + SLIGHT) * paths.size[:, 0]),
        "how high above the landmark it ends": elevation[:, -1],
        "how near it gets": near.min(axis=1),
        "how much it approaches": (distance[:, 0] - closest) / (distance[:, 0] + SLIGHT),
        "how much it retreats": saturated(distance[:, -1] - closest, 2 * slight),
        "how far the landmark moves": _clearly(length(paths.landmark).max(axis=1), slight),
        "how far round it goes": np.log1p(abs(winding)),
        "which way round it goes": saturated(winding, 1.0),
        "whether it ends beyond the landmark": beyond,
        "where it ends along x": side.real,
        "where it ends along y": side.imag,
    }


def _handling(poses: Poses) -> dict[str, Floats]:
    path, loop = poses.path, poses.loop
    gap, clearance, offset = path.surfaces
    on_or_in = saturated(clearance, APART) * np.where(offset < 1, 1.0, np.nan)
    looping = np.where(loop("cycles") > 0, 1.0, np.nan)
    return {
        "whether it repeats": saturated(np.maximum(loop("cycles") - 1.5, 0), 0.7),
        "whether its loop is round": abs(loop("round")) * looping,
        "whether its loop goes up and down": loop("upward") * looping,
        "how far it is tipped": _clearly(path.tilt.max(axis=1), 2 * TURNED),
        "how far it ends tipped": _clearly(path.tilt[:, -1], 2 * TURNED),
        "how far it is turned": _clearly(path.yaw[:, -1], 3 * TURNED),
        "the gap at the start": saturated(gap[:, 0], 2 * APART),
        "the gap at the end": saturated(gap[:, -1], 2 * APART),
        "whether it starts on or in the landmark": on_or_in[:, 0],
        "whether it ends on or in the landmark": on_or_in[:, -1],
        "where it ends along the landmarks": np.arcsinh(path.between[:, -1].real),
        "how far off the landmarks' line it ends": np.arcsinh(abs(path.between[:, -1].imag)),
    }


def _clearly(amount: Floats, half: Floats | float) -> Floats:
    """From 0 to 1, and near 0 for the wobble of a thing that is only carried or touched."""
    return saturated(np.square(amount), np.square(half))
