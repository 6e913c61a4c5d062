"""Poses: of one coordinate frame in another, and of the objects at one time."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from qtc_perception.declarations import Declaration


class Pose(NamedTuple):
    position: Sequence[float]  # x y z
    orientation: Sequence[float] = (1.0, 0.0, 0.0, 0.0)  # w x y z, as transforms3d orders it


IDENTITY = Pose((0.0, 0.0, 0.0))


class Reading(NamedTuple):
    """Where `frame` was in `parent`, at a time in seconds."""

    frame: str
    parent: str
    time: float
    pose: Pose


class Snapshot(NamedTuple):
    """The objects seen at one time. `timeline` changes when earlier poses no longer apply.

    `declared` has the bodies and roles of those that have one, and may have those of others.
    """

    time: float
    poses: dict[str, Pose]
    timeline: int = 0
    stale: Sequence[str] = ()
    declared: Mapping[str, Declaration] = MappingProxyType({})
