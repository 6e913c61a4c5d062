"""Lifts a draft over what is in its way, and makes it a motion. Heights count from the table."""

from typing import NamedTuple

import numpy as np

from action_hmm.features.paths import length, planar
from action_hmm.performing.drafts import HOVER, Draft
from action_hmm.performing.obstacles import Obstacles
from action_hmm.performing.outlines import Outlines, half_heights, spatial
from qtc_perception.motions import STRIDE, TURNING_STRIDE, Mask, Motion
from qtc_perception.rotations import angles_between, continuous, matrices
from qtc_perception.solids import Scene
from qtc_perception.tracks import Floats, covered

# Metres kept beside an obstacle: the first that the tied poses leave room for.
MARGINS = 0.015, 0.008, 0.005, 0.002, 0.0, -0.003
# Metres kept above one, and by which a pose may seem to sink into one.
ABOVE, SUNK = 0.018, 0.004
# Height gained for each metre of the way to an obstacle.
SLOPE = 2.5
# The columns of a table of poses.
PLACE, TURN, PUSHED = slice(0, 3), slice(3, 7), slice(11, 14)
PROGRESS, TIED, LOOPING, BESIDE, PAUSE = 7, 8, 9, 10, 14


class Cleared(NamedTuple):
    motion: Motion
    lifted: bool  # over anything
    blocker: str | None  # what a tied pose had to be lifted over


def cleared(
    draft: Draft, names: tuple[str, ...], others: Scene, *, slides: bool, may_rise: bool
) -> Cleared:
    """`names` are the trajector's and the landmarks', with the one that it may touch first. With
    `may_rise`, tied poses on the way can go higher too."""
    marks = draft.progress, draft.tied, draft.looping, draft.beside
    poses = draft.centres, continuous(draft.orientations)
    rows = _dense(np.column_stack([*poses, *marks, spatial(draft.pushed), draft.pauses]))
    tied, looping, beside = (rows[:, column] > 0.999 for column in (TIED, LOOPING, BESIDE))
    half, heights = half_heights(draft.thing, rows[:, TURN]), rows[:, 2]
    inner = np.r_[False, np.ones(len(rows) - 2, bool), False]
    pinned = ~inner if may_rise and not slides else tied
    needed = _needed(Obstacles(draft.thing, others), rows, pinned, names[1:2])
    least = needed.max(axis=1, initial=-np.inf)
    blocked = (least > heights + SUNK) & inner
    deficits = np.where(blocked & tied, least - heights, 0)
    blocker = None
    if deficits.max() > ABOVE:
        blocker = list(others)[int(needed[deficits.argmax()].argmax())]
    free = inner & (~tied | (may_rise & (blocked | (not slides))))
    floor = np.maximum(least, half) + (ABOVE * blocked + HOVER if slides else ABOVE)
    if (loose := looping & free).any():  # a loop rises as a whole
        heights[loose] += max((floor - heights)[loose].max(), 0)
        floor[loose] = heights[loose]
    metres, over = covered(rows[:, :2]), blocked & free
    ramps = floor[over] - SLOPE * abs(metres[:, None] - metres[over])
    risen = np.maximum(np.maximum(heights, floor), ramps.max(axis=1, initial=-np.inf))
    if slides:  # nothing is gained by following the tracker's noise
        risen = np.where(risen < half + 3 * SUNK, np.minimum(risen, floor), risen)
    heights[:] = np.where(free, risen, np.where(blocked, least + HOVER, heights))
    # An arm may raise a path that only passes, but not one on which the thing is tipped or slid.
    tipped = tied & (matrices(rows[:, TURN])[:, 2] @ matrices(rows[0, TURN])[2] < 0.9)
    rows[:, TIED] = ~free | looping | tipped | (slides & (heights < floor + SUNK) & ~blocked)
    rows[:, BESIDE] = beside
    return Cleared(
        _motion(draft, names, others, _dense(_stepped(rows))), bool(blocked.any()), blocker
    )


def _needed(obstacles: Obstacles, rows: Floats, tied: Mask, touched: tuple[str, ...]) -> Floats:
    """(n, k): the least height of each pose over each obstacle."""
    level = planar(rows[:, PLACE])
    exempt = np.outer(rows[:, BESIDE] > 0.999, np.isin(obstacles.names, touched))
    margins = np.full(len(obstacles.names), MARGINS[0])
    for narrower in MARGINS[1:]:
        least = obstacles.heights(level[tied], rows[tied, TURN], margins)
        meets = (least > rows[tied, 2:3] + SUNK) & ~exempt[tied]
        # Only where it starts or ends may it be closer to a bystander than a tracker is exact.
        needed = (narrower >= SUNK) | np.isin(obstacles.names, touched)
        tight = (meets.any(axis=0) & needed) | meets[0] | meets[-1]
        if not tight.any():
            break
        margins[tight] = narrower
    return np.where(exempt, -np.inf, obstacles.heights(level, rows[:, TURN], margins))


def _stepped(rows: Floats) -> Floats:
    """Where a pose is far above its neighbour, it goes up first, or down last."""
    rises = np.diff(rows[:, 2])
    steps = np.flatnonzero(abs(rises) > 1.3 * STRIDE)
    corners = rows[steps + (rises[steps] < 0)].copy()
    corners[:, 2], corners[:, [TIED, PAUSE]] = rows[steps + (rises[steps] > 0), 2], 0
    return np.insert(rows, steps + 1, corners, axis=0)


def _dense(rows: Floats) -> Floats:
    metres = length(np.diff(rows[:, PLACE], axis=0))
    radians = angles_between(rows[1:, TURN], rows[:-1, TURN])
    parts = np.ceil(np.maximum(metres / STRIDE, radians / TURNING_STRIDE) + 1e-6)
    marks = np.r_[0, parts.cumsum()].astype(int)
    dense = np.column_stack([np.interp(np.arange(marks[-1] + 1), marks, own) for own in rows.T])
    dense[:, TURN] /= length(dense[:, TURN])[:, None]
    dense[:, PAUSE] = 0
    dense[marks, PAUSE] = rows[:, PAUSE]
    return dense


def _motion(draft: Draft, names: tuple[str, ...], others: Scene, rows: Floats) -> Motion:
    positions, orientations, pushed = rows[:, PLACE], rows[:, TURN], rows[:, PUSHED]
    touching = np.zeros(len(rows), bool)
    if len(names) > 1:
        landmark = others[names[1]]
        offsets = planar(positions - landmark.position - pushed)
        gaps = Outlines(landmark, draft.thing, orientations).separations(offsets)
        bottoms = positions[:, 2] - half_heights(draft.thing, orientations)
        rests = np.minimum(abs(bottoms - landmark.top), abs(bottoms - landmark.floor)) < SUNK
        touching = np.where(rows[:, BESIDE] > 0, gaps < SUNK / 2, rests & (gaps < 0))
        touching &= rows[:, TIED] > 0.999
    marks = rows[:, PROGRESS], rows[:, TIED] > 0.999, touching, pushed, rows[:, PAUSE]
    return Motion(names[0], names[1:], positions, orientations, *marks)
