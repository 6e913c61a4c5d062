"""Statistics of how a thing is handled in a whole episode: turned, repeated, brought to another.

Each group stands alone, as a recording may lack orientation, sizes or a second landmark.
"""

import numpy as np

from action_hmm.features.paths import CONTACT, Paths, length, planar
from action_hmm.features.poses import Poses
from action_hmm.features.table import LOOSE, TIGHT, Columns, Table, each, saturated, stacked
from qtc_perception.tracks import Floats

# Metres between surfaces from which they are clearly apart, and radians that are clearly a turn.
APART, TURNED = 0.03, 0.4
MOMENTS = "first", "last", "least", "most", "mean"


def handling(paths: Paths, poses: Poses) -> dict[str, Columns]:
    """(B, D) for each group."""
    return {
        "repetition": stacked(_repetition(paths, poses)),
        "rotation": stacked(_rotation(poses)),
        "surfaces": stacked(_surfaces(poses)),
        "between": stacked(_between(poses)),
    }


def _moments(values: Floats) -> list[Floats]:
    return [values[:, 0], values[:, -1], values.min(1), values.max(1), values.mean(1)]


def _repetition(paths: Paths, poses: Poses) -> Table:
    loop = poses.loop
    yield 2 * TIGHT, {"log cycles": np.log1p(loop("cycles")) / 2}
    loops = {
        "share in the loop": loop("share"),
        "radius of the loop": saturated(loop("radius") / paths.size[:, 0], 4 * CONTACT),
        "loop goes up and down": loop("upward"),
        "loop is round": abs(loop("round")),
    }
    yield TIGHT, loops
    yield LOOSE, each("loop's {}", ("cos", "sin", "round"), map(loop, ("cos", "sin", "round")))
    steps = np.diff(paths.trajector, axis=1)
    squares = np.square(steps).sum(axis=(1, 2)) + 1e-9
    level = np.square(planar(steps)).sum(axis=1) / squares  # a stroke and its return agree in this
    yield LOOSE, {"strokes' cos": level.real, "strokes' sin": level.imag}
    upward = np.square(steps[..., 2]).sum(axis=1) / squares
    yield TIGHT, {"strokes are parallel": abs(level), "strokes go up and down": np.sqrt(upward)}


def _rotation(poses: Poses) -> Table:
    path = poses.path
    tilt, yaw = (np.arcsinh(angle / TURNED) / 2 for angle in (path.tilt, path.yaw))
    yield TIGHT, each("{} tilt", ("last", "most", "mean"), (tilt[:, -1], tilt.max(1), tilt.mean(1)))
    yield 2 * TIGHT, {"last yaw": abs(yaw[:, -1]), "most yaw": abs(yaw).max(axis=1)}
    yield LOOSE, {"last yaw left": yaw[:, -1], "mean yaw left": yaw.mean(axis=1)}
    spin = length(path.spins).sum(axis=1)
    yield TIGHT, {"all turning": np.arcsinh(spin / (2 * TURNED)) / 2}
    shares = abs(path.spins).sum(axis=1) / (spin[:, None] + TURNED)
    yield 2 * TIGHT, each("turning about {}", "xyz", shares.T)
    lean = path.lean.mean(axis=1)
    lean = lean * (1 / (abs(lean) + TURNED / 2))
    toward = planar(path.reference - path.trajector).mean(axis=1)
    yield 2 * TIGHT, {"lean to the landmark": (lean * np.exp(-1j * np.angle(toward))).real}
    yield LOOSE, {"lean x": lean.real, "lean y": lean.imag}


def _surfaces(poses: Poses) -> Table:
    gap, clearance, offset = poses.path.surfaces
    above, outside = saturated(clearance, APART), saturated(offset, 1.0)
    yield 2 * TIGHT, each("{} gap", MOMENTS, _moments(saturated(gap, 2 * APART)))
    yield 2 * TIGHT, each("{} clearance", MOMENTS, _moments(above))
    yield TIGHT, each("{} offset", MOMENTS, _moments(2 * outside))
    near = np.exp(-np.maximum(gap, 0) / APART) + 1e-9
    yield 2 * TIGHT, {"clearance when near": (above * near).sum(axis=1) / near.sum(axis=1)}


def _between(poses: Poses) -> Table:
    place = poses.path.between
    yield 2 * TIGHT, each("{} along the landmarks", MOMENTS, _moments(np.arcsinh(place.real)))
    yield 2 * TIGHT, each("{} off the landmarks", MOMENTS, _moments(np.arcsinh(abs(place.imag))))
