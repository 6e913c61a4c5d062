"""How each object is drawn, and what it is called until the teacher says otherwise."""

import zlib

from sim_tutor.wording import OBJECTS
from teaching_page.board import Fields

# The thesis's nine objects, under the tutor's ids, so that a model it taught knows them.
LABELS = {thing: f"the {colour} {shape}" for thing, (colour, shape) in OBJECTS.items()}
# Each label without its article, and its object.
BARE_LABELS = {" ".join(words): thing for thing, words in OBJECTS.items()}
COLOURS = ("red", "blue", "green", "yellow", "purple", "orange")
SHAPES = ("circle", "rectangle", "triangle", "hexagon", "diamond", "pentagon")
BLOCKS = ("block", "cube", "box", "square")


def look(thing: str, name: str | None) -> Fields:
    """The shape and colour that its name mentions, or else ones that its id always gets."""
    words = [*OBJECTS.get(thing, ()), *(name or "").lower().split()]
    own = zlib.crc32(thing.encode())
    shapes = ("block" if w in BLOCKS else w for w in words if w in SHAPES or w in BLOCKS)
    return {
        "id": thing,
        "name": name or LABELS.get(thing, thing),
        "named": name is not None,
        "shape": next(shapes, SHAPES[own % len(SHAPES)]),
        "colour": next((w for w in words if w in COLOURS), COLOURS[own // 7 % len(COLOURS)]),
    }
