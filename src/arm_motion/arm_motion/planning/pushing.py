"""Where a load meets a landmark's side: how it is to meet it, and how the landmark gives way."""

import math
from typing import NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

from arm_motion.bullet import Bullet
from arm_motion.geometry.collisions import TOUCH, Obstacles
from arm_motion.geometry.convex import first_contact, gaps
from arm_motion.geometry.poses import UP, placed, pose_of, shifted
from arm_motion.geometry.shapes import Form, corners_of, form_of, hulls, pieces
from arm_motion.planning.adapting import bearing, easing, moved, poses_of
from arm_motion.robot import Robot
from grounding_base.errors import MotionError
from qtc_perception.motions import Motion
from qtc_perception.rotations import matrices
from qtc_perception.solids import Scene, Solid
from qtc_perception.tracks import Floats, covered

# Metres a second and seconds. So slow a push hardly depends on mass or on the table's friction.
SPEED, TICK = 0.12, 1 / 240
FRICTION = 0.7
# Metres from which a landmark is pushed, not tapped, and that it then keeps from all else.
PUSHED, DRIFT = 0.015, 0.008
# A landmark this many times as tall as it is wide falls over when it is pushed or tapped.
SLENDER = 3.0
TOPPLING = 0.15  # radians
# Metres below a landmark's top from which a load is at its side, and above the table.
BESIDE, ALOFT = 0.005, 0.01
AWAY = 0.06  # metres that a load goes on after its stroke, if it has a goal of its own
# The share of the way that a pushed landmark must go, and the radians by which it may stray.
ENOUGH, ASTRAY = 0.8, 0.3


class Stroke(NamedTuple):
    """The part of a motion that meets the landmark's side."""

    landmark: str
    first: int
    last: int
    heading: Floats  # (3,) level, and of unit length
    depth: float  # metres that the landmark is to give way


def stroke_of(motion: Motion, scene: Scene, robot: Robot) -> Stroke | None:
    """Raises if something would fall."""
    if not (motion.landmarks and motion.touching.any()):
        return None
    name, (first, last) = motion.landmarks[0], np.flatnonzero(motion.touching)[[0, -1]]
    landmark, load = scene[name], placed(scene[motion.thing], poses_of(motion)[first])
    ahead = (motion.positions[min(first + 1, last)] - motion.positions[max(first - 2, 0)]) * (
        1,
        1,
        0,
    )
    if load.bottom > landmark.top - BESIDE or landmark.covers(load.position):
        return None
    if np.linalg.norm(ahead) < 1e-4:
        ahead = (landmark.position - load.position) * (1, 1, 0)
    heading, depth = ahead / np.linalg.norm(ahead), float(np.linalg.norm(motion.pushed[-1]))
    if landmark.half_height >= SLENDER * landmark.reach(_level_axes(landmark)).min() - 1e-4:
        raise MotionError(f"{name} is so tall and narrow that I would topple it")
    if depth > PUSHED:
        others = {key: one for key, one in scene.items() if key not in (name, motion.thing)}
        if above := [key for key, other in others.items() if other.lies_on(landmark)]:
            raise MotionError(f"{above[0]} lies on {name}")
        if landmark.bottom > robot.table + ALOFT:
            below = (key for key, other in others.items() if landmark.lies_on(other))
            raise MotionError(f"I would push {name} off {next(below, 'what it stands on')}")
    return Stroke(name, int(first), int(last), heading, depth)


def facing_turns(motion: Motion, solid: Solid, stroke: Stroke) -> list[float]:
    """The turns, in radians, after which one of the load's faces leads."""
    there = solid._replace(orientation=motion.orientations[stroke.first])
    off = bearing(stroke.heading) - bearing(_level_axes(there)[0])
    return [math.remainder(off + k * math.pi / 2, math.tau) for k in range(4)]


def meeting_alike(changed: Motion, motion: Motion, scene: Scene, stroke: Stroke) -> Motion:
    """The `changed` motion, moved along the stroke so that it meets the landmark as soon."""
    load, landmark = (hulls(form_of(scene[name])) for name in (motion.thing, stroke.landmark))
    steps, there = np.arange(-0.12, 0.12, 0.001), pose_of(scene[stroke.landmark])[None, None]
    met = []
    for one in (motion, changed):
        line = shifted(poses_of(one)[stroke.first], np.outer(steps, stroke.heading))
        hit = first_contact(load, line[:, None], landmark, there, np.array([[TOUCH]]))
        met.append(steps[hit[0]] if hit else 0.0)
    return moved(changed, np.outer(during(motion, stroke), (met[1] - met[0]) * stroke.heading))


def during(motion: Motion, stroke: Stroke) -> Floats:
    """(n,) rising to 1 before the stroke, and falling to 0 again if the load then goes far."""
    onward = covered(motion.positions[stroke.last :])
    shares = easing(motion)
    if onward[-1] > AWAY:
        shares[stroke.last :] *= np.interp(onward, [AWAY / 2, onward[-1]], [1, 0])
    return shares


def _level_axes(solid: Solid) -> Floats:
    """(2, 3): those of its own axes that are most nearly level, made level."""
    axes = matrices(solid.orientation).T
    level = np.delete(axes, abs(axes[:, 2]).argmax(), axis=0) * (1, 1, 0)
    return np.asarray(level / np.linalg.norm(level, axis=1, keepdims=True))


class Pushing:
    """Simulates a stroke in a small world of its own."""

    def __init__(self, robot: Robot) -> None:
        self._robot, self._bullet = robot, Bullet()
        self._shapes: dict[Form, int] = {}
        bullet = self._bullet
        bullet.setGravity(0, 0, -9.81)
        bullet.setPhysicsEngineParameter(fixedTimeStep=TICK, deterministicOverlappingPairs=1)
        table = bullet.createMultiBody(0, bullet.createCollisionShape(bullet.GEOM_PLANE))
        bullet.changeDynamics(table, -1, lateralFriction=FRICTION)

    def predict(self, motion: Motion, scene: Scene, stroke: Stroke) -> Floats:
        """(n, 4, 4): the landmark at each pose of the motion. Raises if that is unsafe."""
        name, box = stroke.landmark, self._robot.workspace
        poses = self._simulated(motion, scene, stroke)
        if (poses[:, 2, :3] @ poses[0, 2, :3]).min() < math.cos(TOPPLING):
            raise MotionError(f"I would topple {name}")
        if ((poses[:, :2, 3] < box.low[:2]) | (poses[:, :2, 3] > box.high[:2])).any():
            raise MotionError(f"I would push {name} out of my workspace")
        rest = {key: one for key, one in scene.items() if key not in (name, motion.thing)}
        others = Obstacles(self._robot, rest)
        pairs = hulls(form_of(scene[name])), poses[:, None], others.hulls, others.poses
        apart = gaps(*pairs, np.full((1, len(others.names)), 2 * DRIFT))[:, 0].clip(0, 2 * DRIFT)
        nearer = apart.min(axis=0) < np.minimum(apart[0] - 1e-3, DRIFT)
        for other, solid in rest.items():  # what it touches already, it must not press on
            if stroke.depth > PUSHED and apart[0, others.index[other]] < 1e-3:
                nearer[others.index[other]] = (
                    solid.position - poses[0, :3, 3]
                ) @ stroke.heading > 0
        if nearer[1:].any():
            raise MotionError(f"I would push {name} into {others.names[1 + nearer[1:].argmax()]}")
        gone = poses[-1, :3, 3] - poses[0, :3, 3]
        shift = math.hypot(*gone)
        if stroke.depth > PUSHED and gone @ stroke.heading < shift * math.cos(ASTRAY):
            raise MotionError(f"{name} would slide off to the side")
        if not ENOUGH * stroke.depth * (stroke.depth > PUSHED) <= shift < stroke.depth + PUSHED:
            raise MotionError(
                f"I would push {name} {100 * shift:.0f} cm, not {100 * stroke.depth:.0f} cm"
            )
        return poses

    def _simulated(self, motion: Motion, scene: Scene, stroke: Stroke) -> Floats:
        bullet, landmark = self._bullet, scene[stroke.landmark]
        floor = landmark.bottom * UP
        pusher, pushed = self._body(scene[motion.thing], 1e4), self._body(landmark, 0.1)
        bullet.put(pushed, landmark.position - floor, landmark.orientation)
        poses = np.repeat(pose_of(landmark)[None], len(motion.positions), axis=0)
        for i in range(max(stroke.first - 3, 1), min(stroke.last + 2, len(poses))):
            step = motion.positions[i] - motion.positions[i - 1]
            ticks = max(math.ceil(math.hypot(*step) / SPEED / TICK), 1)
            velocity = (step / ticks / TICK + 9.81 * TICK * UP).tolist()
            bullet.put(pusher, motion.positions[i - 1] - floor, motion.orientations[i])
            for _ in range(ticks):
                bullet.resetBaseVelocity(pusher, velocity, (0, 0, 0))
                bullet.stepSimulation()
            position, turn = bullet.getBasePositionAndOrientation(pushed)
            poses[i:, :3, 3] = position + floor
            poses[i:, :3, :3] = Rotation.from_quat(turn).as_matrix()
        bullet.removeBody(pusher)
        bullet.removeBody(pushed)
        return poses

    def _body(self, solid: Solid, mass: float) -> int:
        """Its hull, since only its outside is met."""
        bullet, form = self._bullet, form_of(solid)
        if form not in self._shapes:  # PyBullet never frees a shape
            if solid.mesh or solid.shape.round:
                corners = corners_of(np.concatenate(pieces(form))) * bullet.within(solid.size)
                shape = bullet.createCollisionShape(bullet.GEOM_MESH, vertices=corners.tolist())
            else:
                shape = bullet.createCollisionShape(bullet.GEOM_BOX, halfExtents=solid.size / 2)
            self._shapes[form] = shape
        body = int(bullet.createMultiBody(mass, self._shapes[form]))
        bullet.changeDynamics(body, -1, lateralFriction=FRICTION)
        return body
