"""A solid as a body in PyBullet, with its mass and its look."""

import colorsys
import os
import zlib
from functools import cache, lru_cache
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import trimesh
from PIL import ImageColor
from scipy.spatial import ConvexHull

from arm_motion.bullet import Bullet, hushed
from arm_motion.geometry.shapes import Form, blocks, form_of, pieces, unit_mesh
from qtc_perception.solids import FLOOR, WALL, Solid
from qtc_perception.tracks import Floats

# Kilograms in a cubic metre: wood, and a vessel's plastic. A large thing is partly hollow.
DENSITY, VESSEL_DENSITY = 780.0, 950.0
LIGHTEST, HEAVIEST = 0.02, 0.4
# Metres. The solver lets a body with a smaller radius of gyration twist out of the fingers.
GYRATION = 0.015
FRICTION = 0.8
_numbers = count()


def colour_of(words: str) -> tuple[float, ...]:
    """The colour that a name mentions, or else one that it always gets."""
    for word in words.lower().split():
        if word in ImageColor.colormap:
            return tuple(0.12 + value / 330 for value in ImageColor.getrgb(word)[:3])
    return colorsys.hsv_to_rgb(zlib.crc32(words.encode()) / 2**32, 0.55, 0.9)


def mass_of(form: Form) -> float:
    if form.mesh:
        volume = sum(ConvexHull(piece).volume for piece in pieces(form))
    else:
        volume = sum(b.size.prod() * (np.pi / 4 if b.round else 1) for b in blocks(form))
    density = VESSEL_DENSITY if form.shape.open else DENSITY
    return float(np.clip(volume * density, LIGHTEST, HEAVIEST))


def build(bullet: Bullet, solid: Solid, words: str) -> int:
    """Coloured as `words` say."""
    with hushed():
        body = int(bullet.loadURDF(_description(form_of(solid))))
    bullet.put(body, solid.position, solid.orientation)
    mass, _, inertia, *_ = bullet.getDynamicsInfo(body, -1)
    inertia = np.maximum(inertia, mass * GYRATION**2).tolist()
    bullet.changeDynamics(body, -1, lateralFriction=FRICTION, localInertiaDiagonal=inertia)
    bullet.changeVisualShape(body, -1, rgbaColor=(*colour_of(words), 1))
    return body


@lru_cache(256)
def _description(form: Form) -> str:
    """A URDF file, since no other way gives PyBullet a body of over sixteen pieces."""
    size = np.array(form.size)
    if form.mesh:
        parts = [_hull(piece * Bullet.within(size)) for piece in pieces(form)]
    else:
        parts = [
            _hull((b.points - b.centre) * Bullet.within(b.size) + b.centre)
            if b.round
            else f'<origin xyz="{_text(b.centre)}" rpy="0 0 {b.yaw}"/>{_box(b.size)}'
            for b in blocks(form)
        ]
    if form.mesh or form.shape.round:
        surface = unit_mesh(form.mesh) if form.mesh else _revolved(form)
        sized = trimesh.Trimesh(surface.vertices * size, surface.faces)
        looks = [_mesh(_shaded(sized))]
    else:
        looks = parts
    # PyBullet works out the inertia from the pieces.
    inertia = 'ixx="1" ixy="0" ixz="0" iyy="1" iyz="0" izz="1"'
    return _file(
        "urdf",
        '<robot name="object"><link name="object">'
        f'<inertial><mass value="{mass_of(form)}"/><inertia {inertia}/></inertial>'
        + "".join(f"<visual>{look}</visual>" for look in looks)
        + "".join(f"<collision>{part}</collision>" for part in parts)
        + "</link></robot>",
    )


def _revolved(form: Form) -> trimesh.Trimesh:
    """Within a centred cube of side 1."""
    outline = [(0, -0.5), (0.5, -0.5), (0.5, 0.5), (0, 0.5)]
    if len(blocks(form)) > 1:
        inner, floor = 0.5 - WALL / form.size[0], FLOOR / form.size[2] - 0.5
        outline[3:] = (inner, 0.5), (inner, floor), (0, floor)
    return trimesh.creation.revolve(outline, sections=48)


def _shaded(mesh: trimesh.Trimesh) -> str:
    """As OBJ text, smooth but for its sharp edges."""
    around = mesh.vertex_faces[mesh.faces]  # (faces, 3, most), padded with -1
    normals = mesh.face_normals[around] * (around >= 0)[..., None]
    alike = np.einsum("fcki,fi->fck", normals, mesh.face_normals) > 0.8
    smooth = trimesh.unitize((normals * alike[..., None]).sum(axis=2).reshape(-1, 3))
    corners = np.arange(len(smooth)).reshape(-1, 3) + 1
    return "".join(
        [f"v {_text(point)}\n" for point in mesh.triangles.reshape(-1, 3)]
        + [f"vn {_text(normal)}\n" for normal in smooth]
        + [f"f {a}//{a} {b}//{b} {c}//{c}\n" for a, b, c in corners.tolist()]
    )


def _hull(points: Floats) -> str:
    faces = ConvexHull(points).simplices + 1
    lines = [f"v {_text(p)}\n" for p in points] + [f"f {a} {b} {c}\n" for a, b, c in faces]
    return _mesh("".join(lines))


def _mesh(text: str) -> str:
    return f'<geometry><mesh filename="{_file("obj", text)}"/></geometry>'


def _box(size: Floats) -> str:
    return f'<geometry><box size="{_text(size)}"/></geometry>'


def _text(values: Floats) -> str:
    return " ".join(f"{value:.6f}" for value in values.tolist())


def _file(suffix: str, text: str) -> str:
    """Under a new name, since PyBullet remembers files by theirs."""
    path = Path(_folder(os.getpid()).name, f"{next(_numbers)}.{suffix}")
    path.write_text(text)
    return str(path)


@cache
def _folder(process: int) -> TemporaryDirectory[str]:
    """One for each `process`, so that forked ones do not overwrite each other's files."""
    return TemporaryDirectory(prefix=f"tabletop-{process}-")
