"""The simulated arm and its objects. Objects move only by contact and friction."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from PIL import Image
from scipy.interpolate import PPoly

from arm_motion.robot import Robot
from arm_motion.workcell import Workcell
from grounding_base.errors import GroundingError
from qtc_perception.frames import Pose
from qtc_perception.solids import Scene, Solid
from qtc_perception.tracks import Floats
from tabletop_sim.objects import build

RATE = 240
# The gripper's travel for each second, and how far its set-point may lead it, as shares of all.
GRIPPER_SPEED, SQUEEZE = 2.0, 0.06
# kg m² of a geared motor, as a knuckle feels it. Without it, the solver lets the linkage fold.
GEARED = 5e-4
# Metres, like a cloth. Without it, the solver's jitter keeps a lying bottle rolling.
ROLLING = 0.001
LIGHT = {"lightDirection": (1.2, -0.8, 1.6), "lightAmbientCoeff": 0.5, "lightDiffuseCoeff": 0.6}


class Table:
    def __init__(self, robot: Robot, window: bool = False) -> None:
        self.robot, self.bullet = robot, Workcell(robot, window=window)
        bullet = self.bullet
        self._joints = [bullet.joints[name] for name in robot.joints]
        self._forces = [max(bullet.info[joint][10], 50.0) for joint in self._joints]
        self._objects: dict[str, int] = {}
        self._solids: Scene = {}
        bullet.setGravity(0, 0, -9.81)
        bullet.setPhysicsEngineParameter(
            fixedTimeStep=1 / RATE, numSolverIterations=80, deterministicOverlappingPairs=1
        )
        bullet.changeDynamics(bullet.table, -1, lateralFriction=0.4, rollingFriction=ROLLING)
        for link in range(-1, len(bullet.info)):
            if link <= self._joints[0]:  # it is bolted to the table
                bullet.setCollisionFilterPair(bullet.arm, bullet.table, link, -1, 0)
            elif link > self._joints[-1]:
                # Without the anchor, a held object creeps out of the fingers on a long path.
                bullet.changeDynamics(
                    bullet.arm, link, lateralFriction=1.5, spinningFriction=0.01, frictionAnchor=1
                )
        for joint, _, _ in bullet.fingers:
            if bullet.info[joint][2] == bullet.JOINT_REVOLUTE:
                bullet.changeDynamics(bullet.arm, joint, localInertiaDiagonal=[GEARED] * 3)
        for joint, multiplier, _ in bullet.fingers[1:]:  # the linkage that a URDF can only hint at
            ends = bullet.arm, bullet.fingers[0][0], bullet.arm, joint
            gear = bullet.createConstraint(
                *ends, bullet.JOINT_GEAR, (1, 0, 0), (0, 0, 0), (0, 0, 0)
            )
            bullet.changeConstraint(gear, gearRatio=-1 / multiplier, erp=0.5, maxForce=200)
        if window:
            bullet.configureDebugVisualizer(bullet.COV_ENABLE_GUI, 0)
            bullet.resetDebugVisualizerCamera(1.0, 60, -30, (0.4, 0, 0.1))
        self.lay_out({})

    def lay_out(self, scene: Scene, names: Mapping[str, str] | None = None) -> None:
        """Start afresh, with these objects, coloured as their `names` say."""
        bullet = self.bullet
        for thing in list(self._objects):
            self.remove(thing)
        for thing, solid in scene.items():
            self.add(thing, solid, (names or {}).get(thing))
        for joint, position in zip(self._joints, self.robot.home, strict=True):
            bullet.resetJointState(bullet.arm, joint, position)
        bullet.set_fingers(self.robot.gripper.open)
        self.time = 0.0
        self._gripping = self.robot.gripper.open
        self.grip(self._gripping)
        self._squeeze()
        self.halt()

    def add(self, name: str, solid: Solid, words: str | None = None) -> None:
        """In place of any object of that name. It is coloured as `words` say."""
        if name in self._objects:
            self.remove(name)
        self._objects[name], self._solids[name] = build(self.bullet, solid, words or name), solid

    def remove(self, name: str) -> None:
        self.bullet.removeBody(self._body(name))
        del self._objects[name], self._solids[name]

    def move(
        self, name: str, position: Sequence[float] | Floats, orientation: Floats | None = None
    ) -> None:
        """At once, and to rest, as if someone had picked it up and put it there."""
        body = self._body(name)
        turn = self.solids()[name].orientation if orientation is None else orientation
        self.bullet.put(body, position, turn)

    def knock(self, name: str, position: Sequence[float] | Floats | None = None) -> None:
        """Out of the gripper. It lands as it was laid out, at `position` (x, y) or close by."""
        self._body(name)
        solid, (x, y, _) = self._solids[name], self.solids()[name].position
        around = [
            (x + far * math.cos(angle), y + far * math.sin(angle))
            for far in np.arange(0.06, 0.4, 0.03)
            for angle in math.atan2(y, x) + math.pi + np.array([1, -1, 0.5, -0.5, 0, 1.6, -1.6])
        ]
        others = [self.bullet.arm, *self.bullet.obstacles, *self._objects.values()]
        others.remove(body := self._objects[name])
        for place in around if position is None else [(position[0], position[1])]:
            self.move(name, (*place, self.robot.table + solid.half_height), solid.orientation)
            if not any(self.bullet.getClosestPoints(body, other, 0.03) for other in others):
                return

    def solids(self) -> Scene:
        """Every object where it truly is."""
        found = {}
        for name, body in self._objects.items():
            position, (x, y, z, w) = self.bullet.getBasePositionAndOrientation(body)
            found[name] = self._solids[name]._replace(
                position=np.array(position), orientation=np.array([w, x, y, z])
            )
        return found

    @property
    def joints(self) -> Floats:
        return np.array([s[0] for s in self.bullet.getJointStates(self.bullet.arm, self._joints)])

    @property
    def fingers(self) -> float:
        return float(self.bullet.getJointState(self.bullet.arm, self.bullet.fingers[0][0])[0])

    @property
    def following(self) -> bool:
        return self._tick < len(self._course)

    @property
    def gripping(self) -> bool:
        return (self._grip_goal != self._gripping and not self._stalled) or self._settling > 0

    def follow(self, curve: PPoly, delay: float = 0.0) -> None:
        """Begin to follow joint positions against time, after `delay` seconds."""
        times = np.clip(np.arange(-delay, curve.x[-1] + 0.1, 1 / RATE), 0, curve.x[-1])
        speeds = curve(times, 1) * ((times > 0) & (times < curve.x[-1]))[:, None]
        self._course, self._tick = list(zip(curve(times).tolist(), speeds.tolist(), strict=True)), 0

    def halt(self) -> None:
        """Hold the arm where it is."""
        self._course, self._tick = [], 0
        self._drive(self.joints.tolist(), [0.0] * len(self._joints))

    def grip(self, position: float) -> None:
        """Begin to move the fingers. They stop for as long as something holds them up."""
        self._grip_goal, self._stalled = position, False

    def step(self) -> None:
        if self.following:
            self._drive(*self._course[self._tick])
            self._tick += 1
        if self._grip_goal != self._gripping:
            travel = abs(self.robot.gripper.open - self.robot.gripper.closed)
            stride, left = GRIPPER_SPEED * travel / RATE, self._grip_goal - self._gripping
            if (self._gripping - self.fingers) * math.copysign(1, left) > SQUEEZE * travel:
                self._stalled = True
            else:
                onward = self._gripping + math.copysign(stride, left)
                self._gripping = self._grip_goal if abs(left) < stride else onward
                self._squeeze()
            if left * (self.robot.gripper.open - self.robot.gripper.closed) > 0:
                self._forget_contacts()
        self._settling -= 1
        self.bullet.stepSimulation()
        self.time += 1 / RATE

    def markers(self) -> dict[str, Pose]:
        """Where a tracker would see each object."""
        poses = {}
        for thing, body in self._objects.items():
            centre = self.bullet.getBasePositionAndOrientation(body)
            offset = self.robot.thing(thing).marker, (0, 0, 0, 1)
            position, (x, y, z, w) = self.bullet.multiplyTransforms(*centre, *offset)
            poses[thing] = Pose(position, (w, x, y, z))
        return poses

    def picture(self, width: int = 480, height: int = 360) -> Image.Image:
        """Drawn at twice the size and then reduced, for smooth edges."""
        view = self.bullet.computeViewMatrix((1.4, -0.3, 0.68), (0.42, 0, 0.15), (0, 0, 1))
        lens = self.bullet.computeProjectionMatrixFOV(36, width / height, 0.1, 5)
        pixels = self.bullet.getCameraImage(2 * width, 2 * height, view, lens, **LIGHT)[2]
        colours = np.array(pixels, np.uint8).reshape(2 * height, 2 * width, 4)[..., :3]
        return Image.fromarray(colours).reduce(2)

    def _body(self, name: str) -> int:
        if name not in self._objects:
            raise GroundingError(f"there is no {name} on the table")
        return self._objects[name]

    def _drive(self, positions: list[float], velocities: list[float]) -> None:
        self.desired = positions
        self.bullet.setJointMotorControlArray(
            self.bullet.arm,
            self._joints,
            self.bullet.POSITION_CONTROL,
            positions,
            velocities,
            self._forces,
        )

    def _forget_contacts(self) -> None:
        """PyBullet keeps anchored contacts, and a stale one can hook an opening finger."""
        for joint, _, _ in self.bullet.fingers:
            self.bullet.setCollisionFilterGroupMask(self.bullet.arm, joint, 1, -1)

    def _squeeze(self) -> None:
        bullet, self._settling = self.bullet, RATE // 10
        for joint, multiplier, offset in bullet.fingers:
            target = multiplier * self._gripping + offset
            bullet.setJointMotorControl2(
                bullet.arm,
                joint,
                bullet.POSITION_CONTROL,
                target,
                force=self.robot.gripper.effort,
                positionGain=0.5,
            )
