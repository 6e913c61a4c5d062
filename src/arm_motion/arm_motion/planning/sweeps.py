"""The space that the rest of a plan passes through."""

import math
from collections.abc import Iterator

import numpy as np

from arm_motion.geometry.collisions import TOUCH, Collisions, Load, Obstacles
from arm_motion.geometry.convex import Hulls, gaps
from arm_motion.geometry.links import Links
from arm_motion.geometry.poses import posed
from arm_motion.plans import Plan
from qtc_perception.solids import Scene
from qtc_perception.tracks import Floats

# The share of the planned margins that must be left, since a tracker's poses jitter.
LEEWAY = 0.3
POINT = Hulls.of([np.zeros((1, 3))])


def obstruction(links: Links, plan: Plan, scene: Scene, seconds: float) -> str | None:
    motion = plan.motion
    moving = {motion.thing, *motion.landmarks[: int(motion.touching.any())]}
    obstacles = Obstacles(links.robot, {n: one for n, one in scene.items() if n not in moving})
    for collisions, path in _parts(links, obstacles, plan, seconds, math.inf):
        collisions.margins[:-1] *= LEEWAY
        collisions.margins[-2], collisions.margins[:, 0] = TOUCH, 0  # the table stays
        if fault := collisions.object_fault(path):
            return str(fault)
    return None


def distance(links: Links, points: Floats, plan: Plan, seconds: float, horizon: float) -> float:
    places = posed(np.reshape(points, (1, -1, 3)), np.eye(3))
    targets, nearest = Hulls.joined([POINT] * places.shape[1]), math.inf
    for collisions, path in _parts(links, Obstacles(links.robot, {}), plan, seconds, horizon):
        frames = links.kinematics.frames(path)
        for some in (frames[::8], frames):  # a first estimate spares most of the work
            within = np.full((len(collisions.margins), places.shape[1]), nearest)
            nearest = min(nearest, gaps(collisions.hulls, some, targets, places, within).min())
    return float(nearest)


def _parts(
    links: Links, obstacles: Obstacles, plan: Plan, seconds: float, horizon: float
) -> Iterator[tuple[Collisions, Floats]]:
    """Each trajectory's joint positions from `seconds` until `horizon` seconds later."""
    seconds = min(seconds, plan.duration - 1e-6)
    for leg in plan.legs:
        for part in leg.parts:
            first, last = np.searchsorted(part.times, [seconds, seconds + horizon])
            if seconds <= part.times[-1] and seconds + horizon >= 0:
                grasp, carries = leg.grasp, part is leg.carry
                load = Load(grasp.thing, plan.solid, grasp.pose) if carries and plan.solid else None
                fingers = grasp.fingers if carries else grasp.opening
                path = part.positions[max(first - 1, 0) : last + 1]
                yield Collisions(links, obstacles, fingers, load), path
            seconds -= part.times[-1]
