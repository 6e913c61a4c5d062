"""What the HMM sees at each step: the trajector's pose in each candidate frame, and its heading."""

import numpy as np

from action_hmm.features.handling import APART
from action_hmm.features.paths import CONTACT, STEPS, Paths, length, midway, planar
from action_hmm.features.poses import PHASE_STEPS, Poses
from action_hmm.features.table import LOOSE, TIGHT, Columns, each, saturated, stacked
from qtc_perception.tracks import Floats

# The candidate frames, each with a position x y z in metres: the world; the trajector's start and
# the landmark, with the world's axes; and the landmark, with x along the first line to it.
FRAMES = "world", "start", "landmark", "line"
# These come first. They tell where a phase is, and are not scored: which frame matters is the
# traits' to say, and the scored values below follow the size of the motion, as metres do not.
PLACES = tuple(f"{frame} {axis}" for frame in FRAMES for axis in "xyz")
# The share of the path. Only a finished action has one, so partial scoring skips it.
PROGRESS = len(PLACES)


def steps(paths: Paths, poses: Poses, alone: list[bool]) -> Columns:
    """(B, PHASE_STEPS, F), each at the end of its step."""
    phases, size, to_line = poses.phases, paths.size, paths.first_line.conj()
    offset, own = phases.trajector - phases.reference, phases.trajector - phases.trajector[:, :1]
    on_line = planar(offset) * to_line
    frames = phases.trajector, own, offset, np.dstack([on_line.real, on_line.imag, offset[..., 2]])
    progress = np.broadcast_to(np.linspace(0, 1, PHASE_STEPS + 1), on_line.shape)
    places = np.moveaxis(np.concatenate(frames, axis=2), 2, 0)

    distance = length(offset) / size
    line = -planar(offset) / size / np.hypot(distance, CONTACT / 2)
    log_distance, bearing = paths.log_metres(distance), line * to_line
    moves = np.diff([phases.trajector, phases.reference], axis=2, prepend=0)
    moves /= length(moves[:, :, 1:]).sum(axis=0).mean(axis=1)[:, None, None] + 1e-9
    own_on_line, other_on_line = planar(moves) * line.conj()
    gap, clearance, _ = phases.surfaces
    tight: dict[str, Floats] = {
        "log metres apart": log_distance,
        "change in log distance": log_distance - log_distance[:, :1],
        "trajector along the line": own_on_line.real,
        "landmark along the line": other_on_line.real,
        "landmark's step": length(moves[1]),
        "line along the first": bearing.real,
        "from the start": length(own) / size,
        "tilt": phases.tilt,
        "gap": saturated(gap, 2 * APART),
        "clearance": saturated(clearance, APART),
        "along the landmarks": np.arcsinh(phases.between.real),
        "off the landmarks": np.arcsinh(abs(phases.between.imag)),
    }
    if paths.dimension == 3:
        tight |= each("{} upward", ("trajector", "landmark"), moves[..., 2])
        tight |= {"elevation": offset[..., 2] / size / (distance + CONTACT)}
        tight |= {"lift": own[..., 2] / size}
    sides = abs(own_on_line.imag), abs(other_on_line.imag), abs(bearing.imag)
    heading = moves[0] * np.where(alone, 1.0, np.nan)[:, None, None]  # with no line to go by
    table = [
        (np.inf, dict(zip(PLACES, places, strict=True))),
        (TIGHT / 3, {"progress": progress}),
        (TIGHT, tight),
        (2 * TIGHT, each("{} sideways", ("trajector", "landmark", "line"), sides)),
        (2 * TIGHT, {"log speed": midway(paths.log_speed)[:, np.r_[0, 0:STEPS:2]]}),
        (LOOSE, {"step x": heading[..., 0], "step y": heading[..., 1], "yaw": phases.yaw}),
        (LOOSE, {"line to the left": bearing.imag}),
    ]
    names, spreads, values = stacked(table)
    return Columns(names, spreads, values[:, 1:])
