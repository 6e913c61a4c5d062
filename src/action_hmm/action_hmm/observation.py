"""What a verb model sees of one performance."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cache
from itertools import pairwise
from typing import Any, Self

import numpy as np

from action_hmm.features.convolutions import convolutions
from action_hmm.features.handling import handling
from action_hmm.features.motion import motion
from action_hmm.features.paths import Paths
from action_hmm.features.poses import Poses
from action_hmm.features.steps import steps
from action_hmm.features.traits import traits
from action_hmm.presets import Preset
from qtc_perception.qtc import TOLERANCE, Variant, constraints, relations, symbols
from qtc_perception.tracks import Floats, Ints, Pair

# A lesson also teaches how its action looks up to these shares of its path.
BEGINNINGS = 0.2, 0.45, 0.7
OUTLINE_STRIDE = 2
MOMENTS = slice(4, None, 8)


@dataclass(frozen=True, eq=False)
class Observation:
    """The thesis's preset measures nothing, so there F, D, H and K are 0."""

    symbols: Ints  # (T,) QTC C1 states
    values: Floats  # (T, F), see `features.steps`
    statistics: Floats  # (stages, D) of the motion: of the whole and, in a lesson, each beginning
    handling: Floats  # (H,), the groups of `features.handling` in turn
    traits: Floats  # see `features.traits`
    convolutions: Floats  # (K,)
    attitude: Floats  # (moments, 3), see `Samples.attitude`
    loop: Floats  # see `features.poses.LOOP`
    outline: Floats  # (points, 2, 3), see `Paths.outlines`
    course: Floats  # see `Paths.courses`
    winding: float  # of the trajector round the landmark, in half turns, anticlockwise
    size: float  # metres
    dimension: int
    landmarks: int
    lesson: int = 0  # its number, if it is one

    def arrays(self) -> dict[str, Floats]:
        """The observation as named arrays, for sending."""
        return {name: np.asarray(value, float) for name, value in vars(self).items()}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Floats]) -> Self:
        own: dict[str, Any] = {field.name: arrays[field.name] for field in fields(cls)}
        own |= {name: int(own[name]) for name in ("dimension", "landmarks", "lesson")}
        own |= {name: float(own[name]) for name in ("winding", "size")}
        return cls(**own | {"symbols": own["symbols"].astype(np.int64)})


@dataclass(frozen=True, eq=False)
class Layout:
    """What all observations of one dimension have in common."""

    alphabet: int
    value_names: tuple[str, ...]
    value_spreads: Floats  # (F,)
    statistic_names: tuple[str, ...]
    statistic_spreads: Floats  # (D,)
    groups: dict[str, slice]  # of `Observation.handling`
    handling_names: tuple[str, ...]
    handling_spreads: Floats  # (H,)


@cache
def layout(dimension: int, *, metric: bool) -> Layout:
    alphabet = 3 ** len(Variant.C1.columns(dimension))
    if not metric:
        return Layout(alphabet, (), np.empty(0), (), np.empty(0), {}, (), np.empty(0))
    path = np.outer(np.arange(3.0), [1, 0, 0])  # any motion shows the names and spreads
    pairs = [Pair(np.arange(3.0), path, 0 * path, dimension)]
    paths, poses = Paths(pairs), Poses(pairs)
    groups = handling(paths, poses)
    ends = np.cumsum([0, *(len(group.names) for group in groups.values())]).tolist()
    return Layout(
        alphabet,
        *steps(paths, poses, [False])[:2],
        *motion(paths)[:2],
        {name: slice(*span) for name, span in zip(groups, pairwise(ends), strict=True)},
        tuple(name for group in groups.values() for name in group.names),
        np.concatenate([group.spreads for group in groups.values()]),
    )


def observe(pairs: Sequence[Pair], preset: Preset, *, lessons: bool = False) -> list[Observation]:
    """`pairs` are steadied, move, and share a dimension. Many at once are much cheaper."""
    paths, count = Paths(pairs), len(pairs)
    if preset.metric:
        measured = _measured(pairs, paths, lessons)
    else:
        sequences = [symbols(relations(pair, compressed=preset.compressed)) for pair in pairs]
        values = [np.empty((len(sequence), 0)) for sequence in sequences]
        measured = [sequences, values, np.empty((count, 1, 0)), *np.empty((5, count, 0))]
    shapes = paths.outlines(OUTLINE_STRIDE), paths.courses()
    numbers = paths.turns.sum(axis=1).tolist(), paths.size[:, 0].tolist()
    counts = [paths.dimension] * count, [pair.landmarks for pair in pairs]
    return [Observation(*own) for own in zip(*measured, *shapes, *numbers, *counts, strict=True)]


def _measured(pairs: Sequence[Pair], paths: Paths, lessons: bool) -> list[Any]:
    """The first fields of the observations, each for all pairs."""
    poses, dimension, staged = Poses(pairs), paths.dimension, motion(paths).values[:, None]
    if lessons:
        early = motion(Paths(pairs, BEGINNINGS)).values
        staged = np.hstack([staged, early.reshape(len(pairs), len(BEGINNINGS), -1)])
    # All paths in one pass; the step from one path's end to the next one's start is dropped.
    own, other = (p.reshape(-1, 3).copy() for p in (poses.phases.trajector, poses.phases.reference))
    joined = symbols(constraints(own, other, TOLERANCE)[:, Variant.C1.columns(dimension)])
    alone = [not pair.landmarks for pair in pairs]
    return [
        np.append(joined, 0).reshape(len(pairs), -1)[:, :-1],
        steps(paths, poses, alone).values,
        staged,
        np.hstack([group.values for group in handling(paths, poses).values()]),
        traits(paths, poses, alone),
        convolutions(paths, poses, alone),
        poses.timed.attitude[:, MOMENTS],
        poses.loops,
    ]
