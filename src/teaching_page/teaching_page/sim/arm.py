"""The simulated arm at the page's own table, in real time."""

import asyncio
import time
from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path

import numpy as np

from arm_motion.planning import Planner
from arm_motion.robot import Robot, Thing
from command_executive.executive import Executive, Intent
from command_executive.simulated import SimulatedArm
from coordinator.model import Model
from grounding_base.errors import GroundingError, MotionError
from qtc_perception.history import History
from qtc_perception.tracks import Floats
from tabletop_sim.table import Table
from teaching_page.board import Board, Fields, Lane, PageError, rounded
from teaching_page.scene.dialogue import Dialogue
from teaching_page.scene.posture import Figure

Places = dict[str, Floats]


class WatchedArm(SimulatedArm):
    """Calls `watch` before each sample. It may raise to halt the arm."""

    def __init__(self, table: Table, watch: Callable[[Table], None]) -> None:
        super().__init__(table)
        self._watch = watch

    def advance(self) -> None:
        self._watch(self.table)
        super().advance()


class PageArm:
    """`places` gives the objects' centres at a command's start, and `moved` hears of new ones.

    `size` gives an object's sides, in metres.
    """

    def __init__(
        self,
        board: Board,
        model: Path,
        places: Callable[[], Places],
        moved: Callable[[Places], None],
        size: Callable[[str], Floats],
    ) -> None:
        self._board, self._places, self._moved, self._size = board, places, moved, size
        self._robot, self._model, self._lane = Robot.load("panda"), Model(model), Lane()
        self._figure = Figure(self._robot)
        self._home = self._figure.posture(np.array(self._robot.home), self._robot.gripper.open)
        self._halted, self._began = False, 0.0
        self.dialogue = Dialogue(board)
        self.go_home()

    def command(self, sentence: str) -> None:
        if self.dialogue.busy:
            raise PageError("the arm is busy; wait, or press Stop")
        places, self._halted = self._places(), False
        self._robot.objects.update({t: Thing(tuple(self._size(t).tolist())) for t in places})
        self.dialogue.doing("planning")
        self._lane(self._perform, sentence, places).add_done_callback(self._finish)

    def stop(self) -> None:
        self._halted = True

    def confirm(self) -> None:
        raise PageError("no plan is waiting")

    def release(self) -> None:
        self._moved(self._places())

    def go_home(self) -> None:
        self._board.post(posture=self._home)

    def close(self) -> None:
        self.stop()
        self._lane.close()

    @cached_property
    def _cell(self) -> tuple[WatchedArm, Planner]:
        return WatchedArm(Table(self._robot), self._watch), Planner(self._robot)

    def _perform(self, sentence: str, places: Places) -> str:
        if not self._model.path.exists():
            return "I know no verb yet. Teach me one first."
        (arm, planner), soon = self._cell, self._board.soon

        def approve(intent: Intent) -> None:
            soon(self.dialogue.plan, rounded(intent.plan.path))

        try:
            arm.table.lay_out({thing: place.tolist() for thing, place in places.items()})
            arm.history, self._began = History(), time.monotonic()
            for _ in range(3):  # to settle
                arm.advance()
            known, report = self._model.interpreter(), partial(soon, self.dialogue.doing)
            return Executive(arm, planner).perform(sentence, known, approve, report).answer
        except GroundingError as error:
            return f"{error}."

    def _watch(self, table: Table) -> None:
        ahead = self._began + table.time - time.monotonic()
        self._began -= min(ahead, 0)  # on a busy machine it runs slow, not in leaps
        time.sleep(max(ahead, 0))
        if self._halted:
            raise MotionError("I have halted: I was told to stop")
        places = {thing: np.array(pose.position) for thing, pose in table.markers().items()}
        self._board.soon(self._show, places, self._figure.posture(table.joints, table.fingers))

    def _show(self, places: Places, posture: Fields) -> None:
        self._moved(places)
        self._board.post(posture=posture)

    def _finish(self, run: "asyncio.Future[str]") -> None:
        self.dialogue.end()
        if not run.cancelled():
            self.dialogue.say("robot", run.result())
