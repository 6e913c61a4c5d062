"""Performs on the simulated table, with no ROS."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image

from arm_motion.planning import Planner
from arm_motion.robot import Robot
from arm_motion.scene import Body, Scene
from arm_motion.timing import Trajectory
from command_executive.executive import Executive, Outcome
from coordinator.model import Model
from grounding_base.errors import MotionError
from qtc_perception import bodies
from qtc_perception.frames import Snapshot
from qtc_perception.history import History
from qtc_perception.tracks import Episode, Floats, Track
from tabletop_sim.controllers import accepted
from tabletop_sim.table import RATE, Table

TICKS_A_SAMPLE = RATE // 30
PICTURE_PERIOD = 0.2


class SimulatedArm:
    """Steps the table while the arm moves, and records every object at 30 Hz."""

    def __init__(self, table: Table, live: bool = False) -> None:
        self.table, self._live = table, live
        self.history = History()
        self.pictures: list[Image.Image] | None = None

    def joints(self) -> Floats:
        return self.table.joints

    def fingers(self) -> float:
        return self.table.fingers

    def scene(self) -> Scene:
        return {n: Body.at(pose, n, self.table.robot) for n, pose in self.table.markers().items()}

    def follow(self, trajectory: Trajectory, progress: Callable[[float], None]) -> None:
        table, robot, start = self.table, self.table.robot, self.table.time
        table.follow(
            accepted(robot.joints, robot.joints, list(zip(*trajectory, strict=True)), table.joints)
        )
        while table.following:
            self.advance()
            progress(table.time - start)
            if abs(table.joints - table.desired).max() > robot.tracking_error:
                table.halt()
                raise MotionError("I have halted: something holds the arm back")

    def grip(self, position: float) -> None:
        self.table.grip(position)
        while self.table.gripping:
            self.advance()

    def advance(self) -> None:
        """By one sample."""
        table = self.table
        self.history.add(Snapshot(round(table.time, 6), table.markers()))
        if (
            self.pictures is not None
            and round(table.time * RATE) % round(PICTURE_PERIOD * RATE) == 0
        ):
            self.pictures.append(table.picture())
        for _ in range(TICKS_A_SAMPLE):
            table.step()
        if self._live:
            time.sleep(TICKS_A_SAMPLE / RATE)


class Simulation:
    """`robot` is a YAML file or the name of a shipped one."""

    def __init__(self, model: Model, robot: str | Path = "panda", window: bool = False) -> None:
        self._model, self._robot = model, Robot.load(robot)
        self.arm = SimulatedArm(Table(self._robot, window), window)
        self.planner = Planner(self._robot)

    def perform(self, scene: Episode) -> tuple[Outcome, Episode]:
        """Carry out the episode's sentence, with its objects at their first positions.

        Gives the outcome, and every object's track as the simulator measured it.
        """
        known, sentence = self._model.interpreter(), scene.sentence or ""
        places = {
            name: self._place(name, track.positions[0]) for name, track in scene.tracks.items()
        }
        self.arm.table.lay_out(places, {name: known.language.speaker.name(name) for name in places})
        self.arm.history = History()
        for _ in range(3):  # to settle
            self.arm.advance()
        outcome = Executive(self.arm, self.planner).perform(sentence, known)
        self.arm.advance()
        meaning = known.understand(sentence)
        named = meaning.trajector, meaning.landmark, meaning.second_landmark
        trajector, landmark, second = marks = [n if n in places else None for n in named]
        return outcome, replace(
            scene,
            tracks=self.arm.history.tracks(3),
            trajector=trajector,
            landmark=landmark,
            second_landmark=landmark and second,
            agents=tuple(name for name in scene.agents if name not in marks),
            bystanders=tuple(name for name in scene.bystanders if name not in marks),
            bodies={name: self._simulated_body(name, scene) for name in places},
            flaw=None,
        )

    def _simulated_body(self, name: str, scene: Episode) -> bodies.Body:
        """The table holds a box of the size in the robot's file, whatever the scene says."""
        labels = scene.bodies.get(name, bodies.Body()).labels
        return bodies.Body(size=self._robot.thing(name).size, labels=labels)

    def scene(self, sentence: str, seed: int = 0) -> Episode:
        """A layout for a sentence's objects, amid the workspace."""
        meaning, random = self._model.understand(sentence), np.random.default_rng(seed)
        reach = self._robot.workspace.high[0]
        middle = np.array([0.56, random.uniform(-0.1, 0.1)]) * reach
        angle = random.uniform(-2.2, -1.0)
        start = middle + 0.2 * reach * np.array([np.cos(angle), np.sin(angle)])
        places = {meaning.trajector or "block": start, meaning.landmark: middle}
        tracks = {name: Track(np.zeros(1), place[None]) for name, place in places.items() if name}
        return Episode("run", tracks, sentence)

    def _place(self, name: str, position: Floats) -> Sequence[float]:
        """An object with no height, or one below the table's top, stands on the table."""
        resting = self._robot.table + self._robot.thing(name).size[2] / 2
        return [*position[:2], max(resting, *position[2:], -np.inf)]
