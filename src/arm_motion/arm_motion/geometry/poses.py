"""Poses as homogeneous matrices, (..., 4, 4)."""

import numpy as np
from scipy.spatial.transform import Rotation

from qtc_perception.rotations import matrices
from qtc_perception.solids import Solid
from qtc_perception.tracks import Floats

UP = np.array([0.0, 0.0, 1.0])


def posed(positions: Floats, rotations: Floats) -> Floats:
    """From (..., 3) and (..., 3, 3)."""
    poses = np.zeros((*np.shape(positions)[:-1], 4, 4))
    poses[..., :3, :3], poses[..., :3, 3], poses[..., 3, 3] = rotations, positions, 1
    return poses


def pose_of(solid: Solid) -> Floats:
    return posed(solid.position, matrices(np.asarray(solid.orientation, float)))


def placed(solid: Solid, pose: Floats) -> Solid:
    orientation = Rotation.from_matrix(pose[:3, :3]).as_quat()[[3, 0, 1, 2]]
    return solid._replace(position=pose[:3, 3].copy(), orientation=orientation)


def shifted(poses: Floats, offsets: Floats) -> Floats:
    """Moved by `offsets`, (..., 3), along the world's axes. The two are broadcast."""
    return posed(poses[..., :3, 3] + offsets, poses[..., :3, :3])


def transformed(points: Floats, pose: Floats) -> Floats:
    """(n, 3), from the frame that is at `pose` to the frame that `pose` is given in."""
    return np.asarray(points @ pose[:3, :3].T + pose[:3, 3])
