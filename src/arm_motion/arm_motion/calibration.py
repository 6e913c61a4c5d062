"""Ties the tracker's frame to the arm's base, from points that both have measured."""

import math
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import yaml
from scipy.spatial.transform import Rotation
from transforms3d.quaternions import qmult, rotate_vector

from grounding_base.errors import GroundingError
from grounding_base.files import replacing
from grounding_base.text_files import read_settings
from qtc_perception.frames import Pose
from qtc_perception.tracks import Floats

FEWEST_POINTS = 4
# In metres: how far the points must spread off one line, and the largest residual accepted.
SPREAD, WORST = 0.03, 0.01


class Calibration(NamedTuple):
    frame: str  # the tracker's
    pose: Pose  # of that frame, in the base
    residual: float  # root mean square, in metres

    @classmethod
    def fit(cls, frame: str, tracked: Floats, touched: Floats) -> Self:
        """The same points, (n, 3), as the tracker saw them and as the tool touched them."""
        if len(tracked) < FEWEST_POINTS:
            raise GroundingError(f"{len(tracked)} of at least {FEWEST_POINTS} points; touch more")
        seen, felt = tracked - tracked.mean(axis=0), touched - touched.mean(axis=0)
        if np.linalg.svd(felt, compute_uv=False)[1] < SPREAD * math.sqrt(len(felt)):
            raise GroundingError("the points lie near one line; touch one off to the side")
        rotation, miss = Rotation.align_vectors(felt, seen)[:2]
        residual = float(miss / math.sqrt(len(felt)))
        if residual > WORST:
            raise GroundingError(
                f"the residual is {1000 * residual:.0f} mm; check the tracker's scale and the "
                "tool's offset, and start again"
            )
        x, y, z, w = rotation.as_quat().tolist()
        shift = touched.mean(axis=0) - rotation.apply(tracked.mean(axis=0))
        return cls(frame, Pose(shift.tolist(), [w, x, y, z]), residual)

    @classmethod
    def load(cls, path: Path) -> Self:
        saved = read_settings(path)
        try:
            (x, y, z), (w, i, j, k) = (map(float, saved[key]) for key in ("xyz", "wxyz"))
            if not (math.isfinite(x + y + z) and abs(math.hypot(w, i, j, k) - 1) < 1e-3):
                raise ValueError
            return cls(saved["frame"], Pose((x, y, z), (w, i, j, k)), float(saved["residual"]))
        except (KeyError, TypeError, ValueError) as error:
            raise GroundingError(
                f"{path} needs frame, xyz, residual and a unit wxyz; run the calibrate node"
            ) from error

    def in_base(self, pose: Pose) -> Pose:
        shift, turn = self.pose
        return Pose(rotate_vector(pose.position, turn) + shift, qmult(turn, pose.orientation))

    def save(self, path: Path) -> None:
        xyz, wxyz = map(list, self.pose)
        saved = {"frame": self.frame, "xyz": xyz, "wxyz": wxyz, "residual": self.residual}
        with replacing(path) as draft:
            draft.write_text(yaml.safe_dump(saved, default_flow_style=None))
