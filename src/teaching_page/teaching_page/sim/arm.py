"""The simulated arm at the page's own table, in real time."""

import asyncio
import time
from functools import cached_property, partial
from pathlib import Path
from typing import Protocol

import numpy as np

from arm_motion.planning import Planner
from arm_motion.robot import Robot
from command_executive.execution import Operator
from command_executive.executive import Executive
from command_executive.simulated_arm import SimulatedArm
from coordinator.model import Model
from grounding_base.errors import GroundingError, MotionError
from qtc_perception.solids import Scene
from tabletop_sim.table import Table
from teaching_page.board import Board, Fields, Lane, PageError, rounded
from teaching_page.scene.dialogue import Dialogue
from teaching_page.scene.posture import Figure


class Surroundings(Protocol):
    def check_nobody_demonstrates(self) -> None: ...
    def solids(self) -> Scene:
        """The objects at rest, with the arm at home."""

    def moved(self, scene: Scene) -> None: ...


class PageArm:
    """A command goes on from where the last one ended, unless the arm was sent home since."""

    def __init__(self, board: Board, model: Path, world: Surroundings) -> None:
        self._board, self._world = board, world
        self._robot, self._model, self._lane = Robot.load("panda"), Model(model), Lane()
        self._figure = Figure(self._robot)
        self._home = self._figure.posture(np.array(self._robot.home), self._robot.gripper.open)
        self._halted, self._at_home, self._began = False, True, 0.0
        self._scene: Scene | None = None  # that is still to be built
        self.dialogue = Dialogue(board)
        self.go_home()

    def command(self, sentence: str) -> None:
        if self.dialogue.busy:
            raise PageError("the arm is busy; wait, or press Stop")
        self._world.check_nobody_demonstrates()
        if self._at_home:
            self._scene = self._world.solids()
        self._halted = self._at_home = False
        self.dialogue.doing("planning")
        self._lane(self._perform, sentence).add_done_callback(self._finish)

    def stop(self) -> None:
        self._halted = True

    def confirm(self) -> None:
        raise PageError("no plan is waiting")

    def release(self) -> None:
        self._world.moved(self._world.solids())

    def go_home(self) -> None:
        self._at_home = True
        self._board.post(posture=self._home)

    def close(self) -> None:
        self.stop()
        self._lane.close()

    @cached_property
    def _cell(self) -> tuple[SimulatedArm, Executive]:
        arm = SimulatedArm(Table(self._robot))
        arm.each_sample = self._watch
        return arm, Executive(arm, Planner(self._robot))

    def _perform(self, sentence: str) -> str:
        if not self._model.path.exists():
            return "I know no verb yet. Teach me one first."
        (arm, executive), soon = self._cell, self._board.soon
        operator = Operator(
            lambda plan: soon(self.dialogue.plan, rounded(plan.path)),
            partial(soon, self.dialogue.doing),
        )
        try:
            if self._scene is not None:
                arm.lay_out(self._scene)
                self._scene = None
            arm.start_history()
            self._began = time.monotonic() - arm.table.time
            return executive.perform(sentence, self._model.interpreter(), operator).answer
        except GroundingError as error:
            return f"{error}."

    def _watch(self, table: Table) -> None:
        ahead = self._began + table.time - time.monotonic()
        self._began -= min(ahead, 0)  # on a busy machine it runs slow, not in leaps
        time.sleep(max(ahead, 0))
        if self._halted:
            raise MotionError("I have halted: I was told to stop")
        posture = self._figure.posture(table.joints, table.fingers)
        self._board.soon(self._show, table.solids(), posture)

    def _show(self, scene: Scene, posture: Fields) -> None:
        self._world.moved(scene)
        self._board.post(posture=posture)

    def _finish(self, run: "asyncio.Future[str]") -> None:
        self.dialogue.end()
        if not run.cancelled():
            self.dialogue.say("robot", run.result())
