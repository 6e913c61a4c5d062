"""How each object is drawn, and what it is called until the teacher says otherwise."""

import zlib
from collections.abc import Mapping

from grounding_base.text import split
from grounding_base.thesis_wording import OBJECTS
from qtc_perception.bodies import Body, Shape
from teaching_page.board import Fields

# The thesis's nine objects, under the tutor's ids, so that a model it taught knows them.
LABELS = {thing: f"the {colour} {shape}" for thing, (colour, shape) in OBJECTS.items()}
# Each label without its article, and its object.
BARE_LABELS = {" ".join(words): thing for thing, words in OBJECTS.items()}
COLOURS = ("red", "blue", "green", "yellow", "purple", "orange")
SHAPES = ("circle", "rectangle", "triangle", "hexagon", "diamond", "pentagon")
BLOCKS = ("block", "cube", "box", "square")
# Metres: each side of an object whose size is unknown, and the least that a side is taken to be.
SIZE, THINNEST = 0.04, 0.004


def size_of(body: Body | None) -> list[float]:
    """Metres along its own x, y and z."""
    return [max(side, THINNEST) for side in body.size] if body and body.size else [SIZE] * 3


def named_in(sentence: str, names: Mapping[str, str]) -> list[str]:
    """The objects whose names stand in a sentence. `names` gives each name's object."""
    text, things = f" {' '.join(split(sentence))} ", []
    for name in sorted(names, key=len, reverse=True):  # "the cup holder" does not name the cup
        if (words := f" {' '.join(split(name))} ") in text:
            text = text.replace(words, " ")
            things.append(names[name])
    return list(dict.fromkeys(things))


def look(thing: str, name: str | None, body: Body | None = None) -> Fields:
    """Its body's shape, or else the one in its name, or else one that its id always gets."""
    words = [*OBJECTS.get(thing, ()), *(name or "").lower().split()]
    own = zlib.crc32(thing.encode())
    shapes = ("block" if w in BLOCKS else w for w in words if w in SHAPES or w in BLOCKS)
    shape = next(shapes, SHAPES[own % len(SHAPES)])
    if body and (body.size or body.shape != Shape.BOX):  # labels alone tell no shape
        shape = "round" if body.shape.round else "block"
    return {
        "id": thing,
        "name": name or LABELS.get(thing, thing),
        "named": name is not None,
        "shape": shape,
        "size": size_of(body),
        "open": body is not None and body.shape.open,
        "labels": body.labels if body else (),
        "colour": next((w for w in words if w in COLOURS), COLOURS[own // 7 % len(COLOURS)]),
    }
