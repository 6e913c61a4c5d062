"""Performs on the simulated table, with no ROS."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np

from arm_motion.planning import Planner
from arm_motion.robot import Robot
from command_executive.execution import Operator
from command_executive.executive import Executive, Outcome
from command_executive.simulated_arm import SimulatedArm, Tracker
from coordinator.commands.planning import layout
from coordinator.commands.scenes import scene_of
from coordinator.model import Model
from qtc_perception.bodies import Body
from qtc_perception.tracks import Episode
from tabletop_sim.table import Table

# Is given the table, the arm's phase, and the share of its present plan that is done.
Observer = Callable[[Table, str, float], None]


class Simulation:
    """`robot` is a YAML file or the name of a shipped one."""

    def __init__(self, model: Model, robot: str | Path = "panda", window: bool = False) -> None:
        self._model, self._robot = model, Robot.load(robot)
        self.arm = SimulatedArm(Table(self._robot, window), window)
        self.planner = Planner(self._robot)
        self._executive = Executive(self.arm, self.planner)

    def perform(
        self, scene: Episode, each_sample: Observer | None = None, tracker: Tracker = Table.markers
    ) -> tuple[Outcome, Episode]:
        """Carry out the episode's sentence, with its objects at their first poses.

        Gives the outcome, and every object's true track. `each_sample` is called at 30 Hz, and
        may change the table. `tracker` gives the markers' poses as the arm is to see them. It may
        add those of hands, under the ids in `scene.agents`: a hand is never built.
        """
        known = self._model.interpreter()
        scene = known.with_hands(scene)
        solids = scene_of(scene, self._assumed, self._robot.table)
        for name in solids.keys() & self._robot.objects.keys():
            if (thing := self._robot.objects[name]).mesh:
                solids[name] = solids[name]._replace(size=np.array(thing.size), mesh=thing.mesh)
        names = {name: known.language.speaker.name(name) for name in solids}
        self.arm.lay_out(solids, names, scene.agents)
        return self.go_on(scene, each_sample, tracker)

    def scene(self, sentence: str, seed: int = 0) -> Episode:
        """A layout for a bare sentence."""
        laid = layout(self._model.interpreter(), sentence, seed, self._assumed)
        shift = np.array([0, 0, self._robot.table])
        tracks = {n: replace(t, positions=t.positions + shift) for n, t in laid.tracks.items()}
        return replace(laid, tracks=tracks)

    def _assumed(self, name: str) -> Body:
        """For an object of no given size: as the robot's file has it, or else the lessons."""
        thing = self._robot.thing(name, self._model.interpreter().archive.body(name))
        return Body(thing.shape, thing.size)

    def go_on(
        self, scene: Episode, each_sample: Observer | None = None, tracker: Tracker = Table.markers
    ) -> tuple[Outcome, Episode]:
        """As `perform`, but from where the last command left the arm and the objects."""
        arm, known, sentence = self.arm, self._model.interpreter(), scene.sentence or ""
        doing = "planning", 0.0

        def report(phase: str, progress: float) -> None:
            nonlocal doing
            doing = phase, progress

        arm.start_history()
        arm.tracker = tracker
        arm.each_sample = lambda table: each_sample(table, *doing) if each_sample else None
        outcome = self._executive.perform(sentence, known, Operator(report=report))
        tracks, meaning = arm.history.tracks(3), known.understand(sentence)
        named = meaning.trajector, meaning.landmark, meaning.second_landmark
        trajector, landmark, second = marks = [n if n in tracks else None for n in named]
        return outcome, replace(
            scene,
            tracks=tracks or scene.tracks,
            trajector=trajector,
            landmark=landmark,
            second_landmark=landmark and second,
            agents=(),
            bystanders=tuple(name for name in scene.bystanders if name not in marks),
            bodies={
                name: Body(solid.shape, tuple(solid.size), scene.bodies.get(name, Body()).labels)
                for name, solid in arm.table.solids().items()
            },
            flaw=None,
        )
