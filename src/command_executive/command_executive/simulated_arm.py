"""The simulated table as an arm with a tracker."""

import time
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace

from PIL import Image

from arm_motion.robot import Robot, Thing
from arm_motion.timing import Trajectory
from command_executive.sight import Sight
from grounding_base.errors import MotionError
from qtc_perception.bodies import Body
from qtc_perception.declarations import Declaration
from qtc_perception.frames import Pose, Snapshot
from qtc_perception.solids import Scene
from qtc_perception.streams.history import History
from qtc_perception.tracks import Floats
from tabletop_sim.controllers import accepted
from tabletop_sim.table import RATE, Table

TICKS_A_SAMPLE = RATE // 30
PICTURE_PERIOD = 0.2
# Seconds that objects may take to settle, and metres a sample under which they have.
SETTLING, AT_REST = 3.0, 1e-4

Tracker = Callable[[Table], Mapping[str, Pose]]


class SimulatedArm:
    """Steps the table while it is waited for, and samples it at 30 Hz.

    `history` has the objects' true centres. The executive sees only what `tracker` gives.
    `each_sample` is called before each sample, and may change the table or raise.
    """

    def __init__(self, table: Table, live: bool = False) -> None:
        self.table, self._live = table, live
        self.pictures: list[Image.Image] | None = None
        self.tracker: Tracker = Table.markers
        self.each_sample: Callable[[Table], None] = lambda _: None
        self.lay_out({})

    def lay_out(
        self, scene: Scene, names: Mapping[str, str] | None = None, hands: Collection[str] = ()
    ) -> None:
        """Start afresh, once the objects have settled. `hands` are ids that `tracker` may give."""
        table = self.table
        table.lay_out(scene, names)
        moving = bool(scene)
        while moving and table.time < SETTLING:
            before = table.solids()
            self._step()
            moving = table.time < 0.1 or any(
                abs(solid.position - before[name].position).max() > AT_REST
                for name, solid in table.solids().items()
            )
        self.start_history()
        self.gripping: float | None = None
        self._declared = dict.fromkeys(hands, Declaration(role="agent"))
        self.sight = Sight(_with_markers_only(table.robot), clock=lambda: table.time)

    def start_history(self) -> None:
        self.history, self._began = History(), self.table.time

    def joints(self) -> Floats:
        return self.table.joints

    def fingers(self) -> float:
        return self.table.fingers

    def follow(self, trajectory: Trajectory, watch: Callable[[float], None]) -> None:
        table, robot, start = self.table, self.table.robot, self.table.time
        table.follow(
            accepted(robot.joints, robot.joints, list(zip(*trajectory, strict=True)), table.joints)
        )
        try:
            while table.following:
                self.wait()
                if abs(table.joints - table.desired).max() > robot.tracking_error:
                    raise MotionError("I have halted: something holds the arm back")
                watch(table.time - start)
        finally:
            if table.following:
                table.halt()

    def grip(self, position: float, watch: Callable[[], None] = lambda: None) -> None:
        self.gripping = position
        self.table.grip(position)
        while self.table.gripping:
            self.wait()
            watch()

    def wait(self) -> None:
        table = self.table
        self.each_sample(table)
        solids, now = table.solids(), round(table.time - self._began, 6)
        poses = {n: Pose(s.position.tolist(), s.orientation.tolist()) for n, s in solids.items()}
        self.history.add(Snapshot(now, poses))
        for name in solids.keys() - self._declared.keys():
            body = Body(solids[name].shape, tuple(solids[name].size))
            self._declared[name] = Declaration(body)
        seen = Snapshot(now, dict(self.tracker(table)), declared=self._declared)
        self.sight.see(seen, table.robot.base)
        if self.pictures is not None and round(now * RATE) % round(PICTURE_PERIOD * RATE) == 0:
            self.pictures.append(table.picture())
        self._step()
        if self._live:
            time.sleep(TICKS_A_SAMPLE / RATE)

    def _step(self) -> None:
        for _ in range(TICKS_A_SAMPLE):
            self.table.step()


def _with_markers_only(robot: Robot) -> Robot:
    """So that the bodies on the table count, and not those in the robot's file. A mesh stays."""
    things = {n: t if t.mesh else Thing(marker=t.marker) for n, t in robot.objects.items()}
    return replace(robot, objects=things)
