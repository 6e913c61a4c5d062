"""The table, the clock and a lone fingertip in PyBullet. The hands move by contact alone."""

import math

import numpy as np
from numpy.typing import NDArray

from arm_motion.bullet import Bullet
from clock_explorer.clock import Clock, capsule, jointed
from clock_explorer.geometry import gap
from clock_explorer.limits import limited
from clock_explorer.toy import PERIOD, Pair, State, Toy

TICKS = 10  # of physics in a step
TICK = PERIOD / TICKS


class World:
    def __init__(self, toy: Toy, window: bool = False) -> None:
        self.toy = toy
        self._bullet = bullet = Bullet(window)
        self.close = bullet.close
        bullet.setPhysicsEngineParameter(numSolverIterations=20, deterministicOverlappingPairs=1)
        table = bullet.box((toy.side, toy.side, 0.02), (0, 0, -0.01), (0.87, 0.82, 0.72))
        bullet.setCollisionFilterGroupMask(table, -1, 0, 0)  # joints hold everything above it
        self.clock = Clock(bullet, toy)
        origin, tall = (0, 0, 0), 3 * toy.hand_width
        shapes = capsule(bullet, toy.tip_radius, tall, (0.2, 0.2, 0.2, 1))
        slides = [
            (0, -1, -1, origin, origin, 0, (1, 0, 0)),
            (toy.tip_mass, *shapes, origin, origin, 1, (0, 1, 0)),
        ]
        height = min(toy.tip_radius, toy.hand_width) + tall / 2
        self._tip = jointed(bullet, (0, 0, height), bullet.JOINT_PRISMATIC, slides)
        bullet.setJointMotorControlArray(self._tip, (0, 1), bullet.VELOCITY_CONTROL, forces=(0, 0))
        if window:
            bullet.configureDebugVisualizer(bullet.COV_ENABLE_GUI, 0)
            bullet.resetDebugVisualizerCamera(toy.side, 0, -60, origin)
        self._ticks = 0
        self.place((0.0, 0.0), (toy.reach, 0.0))

    def place(self, hands: Pair, position: Pair, friction: float = 1.0, mass: float = 1.0) -> None:
        """Everything at rest. `friction` and the fingertip's `mass` multiply the toy's."""
        self._mass, self._force = mass * self.toy.tip_mass, (0.0, 0.0)
        self._bullet.changeDynamics(self._tip, 1, mass=self._mass, lateralFriction=1.0)
        for x, y in ((10.0, 10.0), position):  # far away first, so that old contacts are dropped
            self._bullet.resetJointStatesMultiDof(self._tip, (0, 1), [[x], [y]], [[0], [0]])
            self.run(1)
            self.clock.set(hands, friction)
        self.state = State(hands, position, (0.0, 0.0))

    def scatter(self, random: np.random.Generator, friction: float = 1, mass: float = 1) -> None:
        """A random start: any angles, and the fingertip anywhere clear of the hands."""
        toy, (long, short) = self.toy, random.uniform(-math.pi, math.pi, 2).tolist()
        while True:
            x, y = random.uniform(-toy.reach, toy.reach, 2).tolist()
            if gap(toy, (long, short), (x, y)) > toy.tip_radius:
                return self.place((long, short), (x, y), friction, mass)

    def push(self, wanted: Pair) -> bool:
        """Set the force for this acceleration, for up to a step. True if it tried to leave."""
        (x, y), leaving = limited(self.toy, self.state.position, self.state.velocity, wanted)
        self._force = self._mass * x, self._mass * y
        return leaving

    def run(self, ticks: int = TICKS) -> None:
        bullet = self._bullet
        if ticks != self._ticks:  # one call for all ticks costs far less than a call for each
            bullet.setPhysicsEngineParameter(fixedTimeStep=ticks * TICK, numSubSteps=ticks)
            self._ticks = ticks
        bullet.setJointMotorControlArray(
            self._tip, (0, 1), bullet.TORQUE_CONTROL, forces=self._force
        )
        bullet.stepSimulation()
        x, y = bullet.getJointStates(self._tip, (0, 1))
        self.state = State(self.clock.hands, (x[0], y[0]), (x[1], y[1]))

    def picture(self, size: int = 256) -> NDArray[np.uint8]:
        """(size, size, 3), from above."""
        view = self._bullet.computeViewMatrix((0, 0, 2 * self.toy.side), (0, 0, 0), (0, 1, 0))
        lens = self._bullet.computeProjectionMatrixFOV(30, 1, 0.01, 10)
        pixels = self._bullet.getCameraImage(size, size, view, lens)[2]
        return np.array(pixels, np.uint8).reshape(size, size, 4)[..., :3]
