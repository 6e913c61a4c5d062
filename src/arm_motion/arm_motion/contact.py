"""Fits a taught path to the landmark's real size, so that only the taught contact is made.

A taught path is one of centres, and may come from objects of other sizes. What contact it calls
for is read from its shape and from how far the landmark moved. No code here knows any verb.
"""

from typing import NamedTuple

import numpy as np

from arm_motion.clearing import ABOVE, HOVER, SLOPE, STEEPER, Mask, Route, ramp, subdivided
from arm_motion.footprints import Complexes, Footprints, flat
from arm_motion.scene import Body
from qtc_perception.tracks import Floats, covered

# Metres that a landmark moves in the lessons if it is touched at all, and if it is pushed.
NUDGED, PUSHED = 0.003, 0.015
# Metres that a tracker may be off, and so the least that a stroke goes past first contact.
GRAZE = 0.005
# Metres of path that give a stroke's heading, and of height within which a path is level.
BASELINE, LEVEL = 0.02, 0.012
# Metres before contact from which a stroke keeps its height, whatever stands nearby.
RUN_UP = 0.012
# The most, in metres, that a stroke is lengthened, and that a goal gives way to the gripper.
STRETCH, GIVE = 0.015, 0.03
# The fewest points over which the gripper turns to face the landmark.
TURNING = 8


class Stroke(NamedTuple):
    """The level part of a path that meets the landmark's side."""

    first: int
    last: int
    heading: complex  # of unit length
    depth: float  # metres that the landmark is to give way


class Contact:
    """`path` is (n, 3), tied to the landmark from point `near[0]` to `near[1]`, and `shift` is
    how many metres the landmark moved in the lessons."""

    def __init__(
        self,
        path: Floats,
        near: tuple[int, int] | None,
        shift: float,
        carried: Body,
        landmark: Body,
    ) -> None:
        points = subdivided(np.column_stack([path, np.arange(len(path))]))
        first, last = near or (len(path), 0)
        self._tied = (first <= points[:, 3]) & (points[:, 3] <= last)
        self._carried, self._landmark = carried, landmark
        self._offsets, self._heights = flat(points - np.r_[landmark.centre, 0]), points[:, 2]
        self._metres = covered(points[:, :3])
        self._footprints = Footprints(carried, np.zeros(len(points)), landmark)
        # Seen from the landmark's centre, what is more above than beside stays so at any size.
        rise, local = self._heights - landmark.centre[2], self._offsets / np.exp(1j * landmark.yaw)
        steep = abs(self._offsets) < np.maximum(rise, min(carried.size[:2]) / 2)
        inside = (abs(local.real) < landmark.size[0] / 2) & (abs(local.imag) < landmark.size[1] / 2)
        self._above = steep & (self._footprints.gaps(self._offsets) < -GRAZE)
        self._above |= inside & (self._heights > landmark.top)
        self.stroke = self._stroke(shift)

    def route(self, turn: float, margin: float) -> Route:
        """The path that keeps `margin` metres from the landmark wherever it is not to touch it.
        The carried object turns by `turn` radians before its stroke, if there is one."""
        return self._meeting(self.stroke, turn, margin) if self.stroke else self._passing(margin)

    def _stroke(self, shift: float) -> Stroke | None:
        """There is one if the path heads level into the landmark, and the lessons touched it."""
        offsets, heights, pushes = self._offsets, self._heights, shift > PUSHED
        if not self._tied.any():
            return None
        distances = np.hypot(abs(offsets), heights - heights[self._tied].min())
        closest = int(np.where(self._tied, distances, np.inf).argmin())
        before = max(int(np.searchsorted(self._metres, self._metres[closest] - BASELINE)) - 1, 0)
        step, width = offsets[closest] - offsets[before], min(self._carried.size[:2])
        if abs(heights[closest] - heights[before]) >= abs(step) / 2:
            return None
        if self._above[closest] and not pushes:
            return None
        heading = complex(step / abs(step))
        aim = -offsets[closest] / heading  # the landmark's centre: ahead, and to the left
        if abs(aim.imag) > max(aim.real / 2, (width + min(self._landmark.size[:2])) / 2 * pushes):
            return None
        breaks = np.flatnonzero(~self._tied | (abs(heights - heights[closest]) > LEVEL))
        # A light touch shows no shift, but the path comes within a hair of this landmark, or of
        # one like the carried object. A mean path that turns back falls shorter still.
        gap = self._footprints.gaps(offsets)[closest]
        hair = STRETCH if (breaks > closest).any() else HOVER
        if gap > STRETCH or not (shift > NUDGED or min(abs(gap), abs(aim) - width) < hair):
            return None
        first = breaks[breaks < closest].max(initial=-1) + 1
        last = breaks[breaks > closest].min(initial=len(offsets)) - 1
        return Stroke(int(first), int(last), heading, max(shift, GRAZE))

    def _meeting(self, stroke: Stroke, turn: float, margin: float) -> Route:
        """Moves the stroke back or forth until the landmark gives way as far as it was taught."""
        first, last, heading, depth = stroke
        steps = np.arange(len(self._offsets))
        within = (first <= steps) & (steps <= last)
        turns = turn * np.interp(steps, [1, max(first, TURNING)], [0, 1])
        footprints = Footprints(self._carried, turns, self._landmark)
        depths = footprints.travel(self._offsets, -heading)
        excess = max(depths[within].max() - depth, -STRETCH * (depth <= PUSHED))
        share = np.interp(steps, [-1, first, last, len(steps)], [0, 1, 1, 0])
        offsets, depths = self._offsets - heading * excess * share, depths - excess
        level = self._level(float(np.median(self._heights[within])), margin)
        heights = np.where(within, level, self._heights + (level - self._heights[first]) * share)
        given = np.maximum.accumulate(np.maximum(depths, 0) * within)
        pinned = within & (depths > given - RUN_UP - np.ptp(depths[first : first + 2]))
        gaps = footprints.gaps(offsets - heading * given)
        room = np.where(steps < first, gaps[first], gaps[last]) - 1e-3
        room = np.where(heights > level + LEVEL, margin, np.minimum(margin, room))
        if (gaps[:first] >= gaps[first]).all():  # it comes straight in
            room[:first] = -np.inf
        if (gaps[last:] >= gaps[last]).all():
            room[last:] = -np.inf
        heights = np.where(within, level, self._lifted(offsets, heights, (gaps < room) & ~within))
        route = Route(self._points(offsets, heights), turns, self._tied, pinned)
        if pinned[-1] and margin > GIVE:  # it backs off, so that the palm comes down clear
            again = np.r_[steps, steps[-1]]
            route = Route(route.points[again], turns[again], self._tied[again], pinned[again])
            route.points[-1, :2] -= GIVE * np.array([heading.real, heading.imag])
        return route

    def _level(self, taught: float, margin: float) -> float:
        """The stroke's height. If the gripper needs room, it is as high as is safe."""
        landmark, height = self._landmark, self._carried.size[2]
        # A push below half its width slides a box rather than tips it, for friction up to 1.
        safe = min(min(landmark.size[:2]) / 2, landmark.size[2] - min(height, landmark.size[2]) / 2)
        lowest = landmark.bottom + height / 2 + HOVER
        highest = max(landmark.bottom + height / 2 + safe, lowest)
        return float(np.clip(np.inf if margin > GIVE else taught, lowest, highest))

    def _passing(self, margin: float) -> Route:
        """Goes over the landmark or wider round it, and ends on it or clear of it."""
        offsets, heights, footprints = self._offsets, self._heights, self._footprints
        metres, rests = self._metres, bool(self._above[-1])
        gaps, outward = footprints.gaps(offsets), np.exp(1j * np.angle(offsets))
        # A goal within the landmark moves out, and any goal a little if the gripper needs room.
        wanted = HOVER + np.clip(-gaps[-1], 0, margin)
        if margin > GIVE:
            wanted = GIVE + max(gaps[-1], 0) * (margin > 2 * GIVE)
        if not rests and gaps[-1] < wanted:
            way_out = outward[-1] * footprints.travel(offsets, outward, wanted)[-1]
            offsets = offsets + way_out * metres / max(metres[-1], 1e-9)
            gaps, outward = footprints.gaps(offsets), np.exp(1j * np.angle(offsets))
        if self._above.any() or not self._tied.any():
            leaves = not self._above.any() and gaps.min() > gaps[0] - 1e-3
            heights = self._lifted(offsets, heights, (gaps < margin) & (not leaves))
        else:
            wider = np.maximum(footprints.travel(offsets, outward, margin), 0)
            from_ends = np.minimum(metres, metres[-1] - metres)
            needed = np.maximum(footprints.travel(offsets, outward, min(gaps[0], gaps[-1])), 0)
            wider = np.minimum(wider, needed + STEEPER * from_ends)
            offsets = offsets + outward * wider
        points, nowhere = self._points(offsets, heights), np.zeros(len(offsets), bool)
        support = self._landmark.top if rests else -np.inf
        return Route(points, np.zeros(len(points)), self._tied, nowhere, support)

    def _lifted(self, offsets: Complexes, heights: Floats, blocked: Mask) -> Floats:
        clear = self._landmark.top + self._carried.size[2] / 2 + ABOVE
        metres = covered(np.column_stack([offsets.real, offsets.imag]))
        return np.asarray(np.maximum(heights, ramp(metres, blocked, clear, SLOPE * STEEPER)))

    def _points(self, offsets: Complexes, heights: Floats) -> Floats:
        places = offsets + flat(self._landmark.centre)
        return np.column_stack([places.real, places.imag, heights])
