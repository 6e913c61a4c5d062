"""Did a block verb happen? Plain geometry on the tracks, with no code of the learner's."""

import numpy as np

from qtc_perception.tracks import Episode

CUBE = 0.04


def succeeded(action: str, run: Episode) -> bool:
    tracks = {name: track.positions for name, track in run.tracks.items()}
    mover, other = tracks.pop(run.trajector), tracks.pop(run.landmark)
    if any(np.linalg.norm(still - still[0], axis=1).max() > 0.005 for still in tracks.values()):
        return False
    offset, height = (mover - other) @ [1, 1j, 0], mover[:, 2] - other[:, 2]
    shift, toward = (other[-1] - other[0]) @ [1, 1j, 0], -offset[0] / abs(offset[0])
    end, closest = offset[-1] / toward, abs(offset).argmin()
    if action == "onto":
        return abs(end) < CUBE / 2 and abs(height[-1] - CUBE) < 0.003 and abs(shift) < 0.01
    if abs(height[-1]) > 0.003:
        return False
    if action in ("push", "rightward"):
        along = shift / (toward if action == "push" else -1j)
        return along.real > 0.05 and abs(np.angle(along)) < np.radians(25)
    if action == "tap":
        back = np.linalg.norm(mover[-1] - mover[0]) < 0.025
        return (
            back
            and abs(offset[closest]) < 1.35 * CUBE
            and abs(height[closest]) < 0.02
            and abs(shift) < 0.025
        )
    turns = abs(np.angle(offset[1:] / offset[:-1]).sum()) / (2 * np.pi)
    return (
        abs(shift) < 0.005
        and {
            "over": abs(offset[closest]) < 0.03
            and height[closest] > CUBE
            and end.real > 1.25 * CUBE,
            "around": turns > 0.85 and abs(offset).min() > 1.25 * CUBE,
            "behind": 1.25 * CUBE < offset[-1].real < 0.16 and abs(offset[-1].imag) < 0.035,
            "away": abs(end) > abs(offset[0]) + 0.06 and abs(np.angle(-end)) < np.radians(25),
        }[action]
    )
