"""Which grasps leave the gripper room, and which of those suit the arm, for many at once."""

import numpy as np
from numpy.typing import NDArray

from arm_motion.geometry.collisions import Collisions, Obstacles
from arm_motion.geometry.convex import gaps
from arm_motion.geometry.links import Links
from arm_motion.geometry.poses import UP, pose_of, shifted
from arm_motion.geometry.shapes import form_of, hulls
from arm_motion.planning.adapting import anchored, descent, poses_of, tips_and_returns
from arm_motion.planning.carrying import Course
from arm_motion.planning.grasps import CLEARANCES, Candidates, candidates
from grounding_base.errors import MotionError
from qtc_perception.motions import Mask
from qtc_perception.rotations import about, matrices
from qtc_perception.solids import Solid
from qtc_perception.tracks import Floats

# Metres by which a grasp stops short, where the table or the object leaves no room for more.
SHORT = 0.0, 0.002, 0.004, 0.007, 0.011, 0.016, 0.024, 0.034
KEY_POSES = 8
NEAR = 0.08  # metres from the object at which something may be in the gripper's way


class Ranking:
    def __init__(self, links: Links, obstacles: Obstacles, thing: str, solid: Solid) -> None:
        self._links, self._obstacles, self._thing, self._solid = links, obstacles, thing, solid

    def at_start(self) -> Candidates:
        """The grasps that fit the object where it is. Raises if there is none."""
        found, pose = candidates(form_of(self._solid), self._links), pose_of(self._solid)
        if not len(found.tools):
            raise MotionError(f"{self._thing} is too wide for my gripper")
        usable = (pose @ found.tools)[:, 2, 2] < 0.1
        tools, widths, slack, costs = (column[usable] for column in found)
        fits, backward = np.zeros(len(tools), bool), -tools[:, :3, 2]
        for short in SHORT:
            left = np.flatnonzero(~fits & (short <= slack))
            tried = shifted(tools[left], short * backward[left])
            free = ~self._blocked(pose @ tried, widths[left], self._obstacles, opened=True)
            free[free] = ~self._blocked(pose @ tried[free], widths[left[free]], self._obstacles)
            tools[left[free]], fits[left[free]] = tried[free], True
            costs[left[free]] += 12 * short + 0.4 * (slack[left[free]] - short < 0.004)
        if not fits.any():
            best = (costs + (pose @ tools)[:, 2, 2]).argmin() if len(tools) else None
            raise self._cause(None if best is None else pose @ tools[best])
        return Candidates(tools[fits], widths[fits], slack[fits], costs[fits])

    def costs(self, found: Candidates, course: Course, drop: float) -> Floats:
        """(m,): low for a grasp that is handy all along, and infinite for one that cannot do."""
        motion, poses = course.motion, poses_of(course.motion)
        costs = found.costs + self._awkwardness(poses[_spread(np.ones(len(poses), bool))], found)
        if (self._solid.shape.open or self._solid.shape.round) and tips_and_returns(motion):
            costs += 1.2 * (-found.tools[:, 2, 2]).clip(0)  # a palm over its mouth is in the way
        strict = anchored(motion) & ~(descent(motion) & (drop > 0))
        for key in dict.fromkeys(
            [len(poses) - 1, *self._tightest(poses, strict), *_spread(strict)[1:]]
        ):
            left = np.flatnonzero(np.isfinite(costs))
            obstacles = self._obstacles.moved({n: at[key] for n, at in course.pushed.items()})
            tools, widths = poses[key] @ found.tools[left], found.widths[left]
            blocked = self._blocked(tools, widths, obstacles)
            if not strict[key]:  # the end, which may be higher
                costs[left[blocked]] += 0.6
                higher = shifted(tools[blocked], (drop or 0.1) * UP)
                blocked[blocked] = self._blocked(higher, widths[blocked], obstacles)
            costs[left[blocked]] = np.inf
        return costs

    def _tightest(self, poses: Floats, among: Mask) -> list[int]:
        """Those of the poses that come nearest to each other object, if that is near."""
        obstacles, indices = self._obstacles, np.flatnonzero(among)
        within = np.full((1, len(obstacles.names)), NEAR)
        within[0, [0, obstacles.index[self._thing]]] = 0
        own = hulls(form_of(self._solid)), poses[indices, None]
        apart = gaps(*own, obstacles.hulls, obstacles.poses, within)[:, 0]
        return list(indices[apart.argmin(axis=0)[np.isfinite(apart).any(axis=0)]])

    def _awkwardness(self, poses: Floats, found: Candidates) -> Floats:
        links, tools = self._links, poses[:, None] @ found.tools
        pointing, bearings = tools[..., :3, 2], np.arctan2(poses[:, 1, 3], poses[:, 0, 3])
        pitch = np.arccos((-pointing[..., 2]).clip(-1, 1))
        outward = np.column_stack([np.cos(bearings), np.sin(bearings)])[:, None]
        inward = -(pointing[..., :2] * outward).sum(axis=-1)
        home = links.kinematics.frames(links.kinematics.home[None])[0, -1]
        easy = matrices(about(UP, bearings - np.arctan2(home[1, 3], home[0, 3]))) @ home[:3, :3]
        twist = (3 - (easy[:, None] * tools[..., :3, :3]).sum(axis=(-2, -1))) / 4
        stretch = np.linalg.norm((tools @ links.wrist)[..., :3] - links.shoulder, axis=-1)
        stretch = stretch.max(axis=0) / links.reach
        return np.asarray(
            0.25 * (pitch[0] + pitch.max(axis=0))
            + 1.5 * pointing[..., 2].max(axis=0).clip(0)
            + 0.8 * inward.max(axis=0).clip(0)
            + 0.4 * twist.max(axis=0)
            + np.where(stretch > 1.01, np.inf, 8 * (stretch - 0.9).clip(0))
        )

    def _blocked(
        self, tools: Floats, widths: Floats, obstacles: Obstacles, *, opened: bool = False
    ) -> Mask:
        """With the fingers just `opened` round the object, or else closed on it."""
        blocked, rounded = np.zeros(len(tools), bool), np.ceil(widths * 1000 - 1e-6) / 1000
        # A fixed jaw keeps the whole clearance, so a narrower opening is all on the other side.
        clearance = CLEARANCES[0 if self._links.fixed_jaw else -1] * opened
        for gap in np.unique(rounded):
            fingers = self._links.jaws(gap + 2 * clearance).position
            collisions = Collisions(self._links, obstacles, fingers, near=self._thing)
            if not opened:
                collisions.margins[:, obstacles.index[self._thing]] = 0
            blocked[rounded == gap] = collisions.blocked(tools[rounded == gap])
        return blocked

    def _cause(self, tool: Floats | None) -> MotionError:
        collisions = Collisions(self._links, self._obstacles, self._links.widest.position)
        collisions.margins[:, [0, self._obstacles.index[self._thing]]] = 0
        fault = None if tool is None else collisions.gripper_fault(tool[None])
        return fault or MotionError(f"I find no way to grasp {self._thing} as it lies")


def _spread(among: Mask) -> NDArray[np.intp]:
    indices = np.flatnonzero(among)
    return np.unique(indices[np.linspace(0, len(indices) - 1, KEY_POSES).astype(int)])
