"""A solid as convex pieces in its own frame. The planner and the simulator use the same ones."""

import math
from functools import lru_cache
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np
from scipy.spatial import ConvexHull

from arm_motion.bullet import hushed, pybullet
from arm_motion.geometry.convex import Hulls
from grounding_base.errors import GroundingError
from qtc_perception.bodies import Shape
from qtc_perception.solids import FLOOR, WALL, Solid
from qtc_perception.tracks import Floats

CORNERS = np.array(list(product((-0.5, 0.5), repeat=3)))
FACETS = 32  # of a round shape. The wall of a cup that is narrower than `WIDE` has half as many.
WIDE = 0.11


class Form(NamedTuple):
    """A solid without its pose, to cache by."""

    shape: Shape
    size: tuple[float, ...]
    mesh: str | None = None


class Block(NamedTuple):
    """An upright box or cylinder."""

    size: Floats
    centre: Floats = np.zeros(3)
    yaw: float = 0.0
    round: bool = False

    @property
    def points(self) -> Floats:
        corners = CORNERS
        if self.round:
            angles = (np.arange(FACETS) + 0.5) * math.tau / FACETS
            corners = np.array([(math.cos(a), math.sin(a), z) for a in angles for z in (-1, 1)]) / 2
        cos, sin = math.cos(self.yaw), math.sin(self.yaw)
        turn = np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]])
        return np.asarray(corners * self.size @ turn + self.centre)


def form_of(solid: Solid) -> Form:
    return Form(solid.shape, tuple(map(float, solid.size)), solid.mesh)


def blocks(form: Form) -> list[Block]:
    """Of a form with no mesh. A vessel's floor comes first, and then its walls."""
    size = np.array(form.size)
    if not form.shape.open or size[2] <= FLOOR or min(size[:2]) <= 3 * WALL:
        return [Block(size, round=form.shape.round)]
    if form.shape.round:
        count = FACETS if max(size[:2]) > WIDE else FACETS // 2
        angles = (np.arange(count) + 0.5) * math.tau / count
        rim = (size[0] * np.cos(angles) + 1j * size[1] * np.sin(angles)) / 2
    else:
        rim = (size[0] * np.array([1, -1, -1, 1]) + 1j * size[1] * np.array([1, 1, -1, -1])) / 2
    floor = np.array([*size[:2], FLOOR]), np.array([0, 0, (FLOOR - size[2]) / 2])
    made = [Block(*floor, round=form.shape.round)]
    for start, end in zip(np.roll(rim, 1), rim, strict=True):
        outward = (end - start) / abs(end - start) / 1j
        middle = (start + end - WALL * outward) / 2
        # The walls begin within the floor, so that the floor alone meets the table.
        sides = np.array([WALL, abs(end - start), size[2] - FLOOR / 2])
        centre = np.array([middle.real, middle.imag, FLOOR / 4])
        made.append(Block(sides, centre, float(np.angle(outward))))
    return made


@lru_cache(256)
def pieces(form: Form) -> list[Floats]:
    """The corners of each convex piece, (n, 3)."""
    if form.mesh is None:
        return [block.points for block in blocks(form)]
    return [piece * form.size for piece in _decomposed(form.mesh)]


@lru_cache(256)
def hulls(form: Form) -> Hulls:
    return Hulls.of(pieces(form))


def shrunk(form: Form, metres: float) -> Form:
    """With each side moved in, as far as it is thick enough."""
    return form._replace(size=tuple(max(side - 2 * metres, side / 8) for side in form.size))


def corners_of(points: Floats) -> Floats:
    """Those of the points, (n, 3), that span their hull."""
    return points if len(points) < 9 else points[ConvexHull(points, qhull_options="QJ").vertices]


@lru_cache(64)
def unit_mesh(file: str) -> Any:
    """A file's surface as a `trimesh.Trimesh`, scaled to fill a centred cube of side 1."""
    import trimesh  # slow to import, and most scenes have no mesh

    try:
        mesh = trimesh.load_mesh(file)
        low, high = mesh.bounds
    except Exception as error:  # each format's reader has errors of its own
        raise GroundingError(f"cannot read the mesh {file}; give an OBJ or STL file") from error
    if not (high > low).all():
        raise GroundingError(f"the mesh {file} is flat")
    return trimesh.Trimesh((mesh.vertices - (low + high) / 2) / (high - low), mesh.faces)


@lru_cache(64)
def _decomposed(file: str) -> list[Floats]:
    """By V-HACD, which takes some seconds, unless the mesh is convex."""
    mesh = unit_mesh(file)
    if mesh.is_watertight and abs(mesh.volume) > 0.97 * ConvexHull(mesh.vertices).volume:
        return [corners_of(np.array(mesh.vertices))]
    with TemporaryDirectory() as folder, hushed():
        whole, parts, log = (str(Path(folder, name)) for name in ("in.obj", "out.obj", "log"))
        mesh.export(whole)
        pybullet.vhacd(whole, parts, log, resolution=50_000, maxNumVerticesPerCH=32)
        groups = f"\n{Path(parts).read_text()}".split("\no ")[1:]
    found = [
        np.array([line.split()[1:] for line in group.splitlines() if line[:2] == "v "], float)
        for group in groups
    ]
    if not found:
        raise GroundingError(f"the mesh {file} has no volume")
    return [piece.clip(-0.5, 0.5) for piece in found]  # voxels stand out a little
