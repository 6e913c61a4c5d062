"""An object's shape and size as an RViz marker."""

import math
from itertools import pairwise

from geometry_msgs.msg import Point, Vector3
from visualization_msgs.msg import Marker

from qtc_perception.bodies import Body, Shape

THINNEST = 0.001  # metres; RViz refuses a scale of zero
CUP_SIDES = 16


def _open_box(rim: list[tuple[float, float]]) -> list[Point]:
    """Triangles of a floor and walls that fill the unit cube. RViz has no open shapes."""
    corners = []
    for start, end in pairwise([*rim, rim[0]]):
        low, next_low, high, next_high = ((*at, z) for z in (-0.5, 0.5) for at in (start, end))
        corners += [(0.0, 0.0, -0.5), next_low, low, low, next_low, next_high, low, next_high, high]
    return [Point(x=x, y=y, z=z) for x, y, z in corners]


_ANGLES = [math.tau * side / CUP_SIDES for side in range(CUP_SIDES)]
SOLIDS = {Shape.BOX: Marker.CUBE, Shape.CYLINDER: Marker.CYLINDER}
TRIANGLES = {
    Shape.CUP: _open_box([(math.cos(angle) / 2, math.sin(angle) / 2) for angle in _ANGLES]),
    Shape.TRAY: _open_box([(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)]),
}


def shape_marker(marker: Marker, body: Body) -> None:
    """Give the marker this body's shape and, if that is known, its size."""
    marker.type = SOLIDS.get(body.shape, Marker.TRIANGLE_LIST)
    marker.points = TRIANGLES.get(body.shape, [])
    if body.size:
        x, y, z = (max(side, THINNEST) for side in body.size)
        marker.scale = Vector3(x=x, y=y, z=z)
