"""A table's objects from one line of text."""

import numpy as np

from arm_motion.robot import Robot, Thing
from grounding_base.errors import GroundingError
from qtc_perception.bodies import Shape
from qtc_perception.rotations import UNTURNED
from qtc_perception.solids import Scene, Solid

BLOCKS = "block1 0.4 -0.18 red; block2 0.62 0.2 green; block3 0.5 0 blue; block4 0.3 0.25 yellow"
EXAMPLE = "block1 0.4 -0.18 red; mug 0.5 0.1 green cup 0.08 0.08 0.1"


def read_layout(text: str, robot: Robot) -> tuple[Scene, dict[str, str]]:
    """Upright solids, and the words that colour each. The robot's file gives what is left out."""
    scene, words = {}, {}
    for entry in filter(str.strip, text.split(";")):
        try:
            name, x, y, *rest = entry.split()
            thing = robot.thing(name)
            if len(rest) > 3 and rest[-1][-1].isdigit():
                sides = float(rest[-3]), float(rest[-2]), float(rest[-1])
                thing = Thing(sides, shape=Shape(rest[-4]))
            size = np.array(thing.size)
            centre = np.array([float(x), float(y), robot.table + size[2] / 2])
            if not (np.isfinite([centre, size]).all() and size.min() > 0):
                raise ValueError("a length is not positive, or is no number")
        except ValueError as error:
            raise GroundingError(
                f"the parameter objects has {entry.strip()!r}; write {EXAMPLE!r}"
            ) from error
        scene[name], words[name] = Solid(centre, UNTURNED, size, thing.shape, thing.mesh), entry
    return scene, words
