"""What is known of an object besides its pose. Lengths are metres."""

import math
from dataclasses import dataclass, replace
from enum import StrEnum, auto
from typing import Self

from grounding_base.errors import RecordingError


class Shape(StrEnum):
    """A round shape's axis, and an open shape's opening, is the object's own z."""

    BOX = auto()
    CYLINDER = auto()
    CUP = auto()
    TRAY = auto()

    @property
    def round(self) -> bool:
        return self in (Shape.CYLINDER, Shape.CUP)

    @property
    def open(self) -> bool:
        return self in (Shape.CUP, Shape.TRAY)


@dataclass(frozen=True)
class Body:
    """`size` is the bounding box along the object's own axes, centred on its position.

    `labels` are a detector's opaque ids, and never words.
    """

    shape: Shape = Shape.BOX
    size: tuple[float, float, float] | None = None
    labels: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.shape not in Shape:
            raise RecordingError(f"unknown shape {self.shape!r}; use {', '.join(Shape)}")
        object.__setattr__(self, "shape", Shape(self.shape))
        # Files separate labels by spaces, so a label holds none.
        given = self.labels if isinstance(self.labels, str) else " ".join(map(str, self.labels))
        object.__setattr__(self, "labels", tuple(given.split()))
        if self.size is not None:
            if len(self.size) != 3 or not all(0 <= side < math.inf for side in self.size):
                raise RecordingError(f"a size is three lengths of 0 or more, not {self.size}")
            object.__setattr__(self, "size", tuple(map(float, self.size)))

    def scaled(self, factor: float) -> Self:
        if self.size is None:
            return self
        x, y, z = self.size
        return replace(self, size=(x * factor, y * factor, z * factor))
