"""The things in the simulated kitchen, and where they stand.

Metres from the cook: x forward, y left, and the table's top at z = 0.
"""

from typing import NamedTuple

import numpy as np

from qtc_perception.bodies import Body, Shape
from qtc_perception.tracks import Floats

AHEAD, LEFT, UP = np.eye(3)
SIZES = {
    "mug": (Shape.CUP, 0.085, 0.085, 0.095),
    "glass": (Shape.CUP, 0.065, 0.065, 0.13),
    "bowl": (Shape.CUP, 0.18, 0.18, 0.075),
    "pot": (Shape.CUP, 0.22, 0.22, 0.13),
    "basket": (Shape.TRAY, 0.26, 0.19, 0.07),
    "plate": (Shape.CYLINDER, 0.21, 0.21, 0.02),
    "board": (Shape.BOX, 0.3, 0.2, 0.018),
    "bottle": (Shape.CYLINDER, 0.07, 0.07, 0.24),
    "jar": (Shape.CYLINDER, 0.08, 0.08, 0.11),
    "lid": (Shape.CYLINDER, 0.085, 0.085, 0.015),
    "egg": (Shape.CYLINDER, 0.043, 0.043, 0.055),
    "sponge": (Shape.BOX, 0.1, 0.065, 0.035),
    "carton": (Shape.BOX, 0.12, 0.07, 0.17),
    "spoon": (Shape.BOX, 0.2, 0.035, 0.015),
}
# Ids say nothing about the words, nor about which are hands.
HANDS = "obj5", "obj11"  # the one that works, and the other
IDS = dict(zip(SIZES, (f"obj{n}" for n in range(1, 17) if f"obj{n}" not in HANDS), strict=True))
NAMES = {name: f"the {noun}" for noun, name in IDS.items()}
BODIES = {IDS[noun]: Body(shape, (x, y, z)) for noun, (shape, x, y, z) in SIZES.items()}


class Thing(NamedTuple):
    """One of `SIZES`, upright with its centre at `place`, (3,), and turned by `yaw` radians."""

    noun: str
    place: Floats
    yaw: float

    @property
    def size(self) -> Floats:
        return np.array(SIZES[self.noun][1:])

    @property
    def height(self) -> float:
        return float(self.size[2])

    @property
    def top(self) -> float:
        return float(self.place[2] + self.height / 2)

    def reach(self, direction: Floats) -> float:
        """How far it extends from its centre along a level unit `direction`, (3,)."""
        if SIZES[self.noun][0].round:
            return float(self.size[0] / 2)
        angle = np.arctan2(direction[1], direction[0]) - self.yaw
        return float(abs(np.array([np.cos(angle), np.sin(angle)])) @ self.size[:2] / 2)

    def at(self, spot: Floats, base: float = 0.0) -> Floats:
        """Its centre when it stands over `spot`, (3,), with its bottom at the height `base`."""
        return np.array([spot[0], spot[1], base + self.height / 2])

    def beside(self, other: "Thing", direction: Floats, gap: float) -> Floats:
        """Its centre when it stands `gap` from the `other`, on the side of `direction`."""
        apart = self.reach(direction) + gap + other.reach(direction)
        return self.at(other.place + apart * direction)

    def gap(self, other: "Thing") -> float:
        """The level distance between the two, negative where they overlap."""
        line = (other.place - self.place) * [1, 1, 0]
        return float(np.linalg.norm(line)) - self.reach(line) - other.reach(line)


def level(angle: float) -> Floats:
    """The level unit vector, (3,), at `angle` radians from ahead."""
    return np.array([np.cos(angle), np.sin(angle), 0.0])


def side(of: Thing, towards: Thing) -> Floats:
    """The level unit vector, (3,), from one thing to another."""
    x, y, _ = towards.place - of.place
    return level(np.arctan2(y, x))


def standing(noun: str, spot: Floats, random: np.random.Generator) -> Thing:
    thing = Thing(noun, spot, random.uniform(-np.pi, np.pi))
    return thing._replace(place=thing.at(spot))


def anywhere(noun: str, taken: list[Thing], random: np.random.Generator) -> Thing:
    """On the table and clear of those `taken`. A crowded table is used further out."""
    spread = np.array([0.22, 0.3, 0.0])
    while True:
        thing = standing(noun, 0.5 * AHEAD + random.uniform(-spread, spread), random)
        if all(thing.gap(other) > 0.03 for other in taken):
            return thing
        spread *= [1.005, 1.02, 1]
