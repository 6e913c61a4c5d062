"""An empty PyBullet world of its own."""

import os
import sys
import weakref
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

MARGIN = 0.001  # metres


@contextmanager
def hushed() -> Iterator[None]:
    """PyBullet's C code prints banners and warnings, which would spoil --json."""
    sys.stdout.flush()
    saved = [os.dup(stream) for stream in (1, 2)]
    with Path(os.devnull).open("w") as nothing:
        for stream in (1, 2):
            os.dup2(nothing.fileno(), stream)
    try:
        yield
    finally:
        for stream, original in zip((1, 2), saved, strict=True):
            os.dup2(original, stream)
            os.close(original)


with hushed():
    import pybullet as pybullet  # for other modules too


class Bullet:
    """Attributes that it lacks are PyBullet's own, bound to this world."""

    error = pybullet.error

    def __init__(self, window: bool = False) -> None:
        with hushed():
            self._client = pybullet.connect(pybullet.GUI if window else pybullet.DIRECT)
        self.close = weakref.finalize(self, pybullet.disconnect, self._client)
        self._shapes: dict[tuple[float, ...], tuple[int, int]] = {}

    def __getattr__(self, name: str) -> Any:
        found = getattr(pybullet, name)
        self.__dict__[name] = (
            partial(found, physicsClientId=self._client) if callable(found) else found
        )
        return self.__dict__[name]

    def box(
        self, size: Any, centre: Any, colour: Sequence[float] = (1, 1, 1), mass: float = 0
    ) -> int:
        half = tuple(np.divide(size, 2).tolist())
        if (key := (*half, *colour)) not in self._shapes:  # PyBullet never frees a shape
            self._shapes[key] = (
                self.createCollisionShape(self.GEOM_BOX, halfExtents=half),
                self.createVisualShape(self.GEOM_BOX, halfExtents=half, rgbaColor=[*colour, 1]),
            )
        shape, look = self._shapes[key]
        return int(self.createMultiBody(mass, shape, look, list(centre)))

    def put(self, body: int, centre: Any, orientation: Any) -> None:
        """At rest. `orientation` is w x y z."""
        w, x, y, z = orientation
        self.resetBasePositionAndOrientation(body, list(centre), (x, y, z, w))

    @staticmethod
    def within(size: Any) -> Any:
        """The scale, (3,), that makes up for the margin that PyBullet adds round a hull."""
        return np.maximum(1 - 2 * MARGIN / np.asarray(size), 0.2)
