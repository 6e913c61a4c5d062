"""Predicts how a landmark slides and turns when it is pushed, in a small world of its own."""

import math
from collections.abc import Sequence

import numpy as np

from arm_motion.bullet import Bullet
from arm_motion.clearing import Mask
from arm_motion.scene import Body

# Metres a second and seconds. So slow a push hardly depends on mass or on the table's friction.
SPEED, TICK = 0.12, 1 / 240
FRICTION = 0.7


class Pushing:
    def __init__(self) -> None:
        self._bullet = bullet = Bullet()
        bullet.setGravity(0, 0, -9.81)
        bullet.setPhysicsEngineParameter(fixedTimeStep=TICK, deterministicOverlappingPairs=1)
        table = bullet.createMultiBody(0, bullet.createCollisionShape(bullet.GEOM_PLANE))
        bullet.changeDynamics(table, -1, lateralFriction=FRICTION)

    def predict(self, landmark: Body, carried: Sequence[Body], meeting: Mask) -> list[Body]:
        """The landmark at each of the `carried` poses, which push it where they are `meeting`."""
        bullet, floor = self._bullet, np.array([0, 0, landmark.bottom])
        pusher = bullet.box(carried[0].size, (0, 0, 0), mass=1e4)
        pushed = bullet.box(landmark.size, (0, 0, 0), mass=0.1)
        for body in (pusher, pushed):
            bullet.changeDynamics(body, -1, lateralFriction=FRICTION)
        bullet.put(pushed, landmark.centre - floor, landmark.yaw)
        poses = [landmark]
        for before, after, meets in zip(carried, carried[1:], meeting[1:], strict=False):
            if not meets:
                poses.append(poses[-1])
                continue
            step = after.centre - before.centre
            ticks = max(math.ceil(math.hypot(*step) / SPEED / TICK), 1)
            velocity = (step / ticks / TICK).tolist()
            bullet.put(pusher, before.centre - floor, after.yaw)
            for _ in range(ticks):
                bullet.resetBaseVelocity(pusher, velocity, (0, 0, 0))
                bullet.stepSimulation()
            (x, y, _), turn = bullet.getBasePositionAndOrientation(pushed)
            centre = np.array([x, y, landmark.centre[2]])
            poses.append(Body(centre, bullet.getEulerFromQuaternion(turn)[2], landmark.size))
        bullet.removeBody(pusher)
        bullet.removeBody(pushed)
        return poses
