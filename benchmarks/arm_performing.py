"""One command given to the simulated arm, with the true poses recorded."""

import math
import time
from collections import defaultdict, deque
from collections.abc import Callable
from dataclasses import replace
from unittest.mock import patch

import numpy as np

from arm_attempts import Attempt
from arm_groups import VERBS
from arm_scenes import Layout
from arm_upsets import BLOCKER, Saboteur
from command_executive.simulated import Simulation
from grounding import Episode, Model
from grounding_base.errors import MotionError
from qtc_perception.frames import Pose
from qtc_perception.motions import Motion
from qtc_perception.rotations import product
from qtc_perception.solids import Solid
from qtc_perception.tracks import Floats, Track
from tabletop_sim.table import RATE, Table

AFTERWARDS = 0.5  # seconds for which the judge goes on watching


class Witness:
    """Records the true poses, apart from the executive."""

    def __init__(self) -> None:
        self._samples = defaultdict[str, dict[float, Pose]](dict)

    def __call__(self, table: Table) -> None:
        for name, pose in table.markers().items():
            self._samples[name][round(table.time, 6)] = pose

    def run(self, table: Table, scene: Episode) -> Episode:
        self(table)
        for _ in range(round(AFTERWARDS * RATE)):
            table.step()
        self(table)
        tracks = {
            name: Track(list(poses), *zip(*poses.values(), strict=True))
            for name, poses in self._samples.items()
        }
        return replace(scene, tracks=tracks)


class PoorTracker:
    """Poses come 100 ms late and 5 mm off, with noise, and the gripper hides any marker near it."""

    def __init__(self, tool: Callable[[], Floats], seed: list[int]) -> None:
        self._tool, self._random = tool, np.random.default_rng(seed)
        error = self._random.normal(size=3)
        self._error = 0.005 * error / np.linalg.norm(error)
        self._past = deque[dict[str, Pose]](maxlen=4)

    def __call__(self, table: Table) -> dict[str, Pose]:
        self._past.append(table.markers())
        seen, gripper = {}, self._tool()
        for name, (position, orientation) in self._past[0].items():
            if np.linalg.norm(gripper - position) > 0.1:
                turn = product(
                    np.append(1, self._random.normal(0, 0.005, 3)), np.array(orientation)
                )
                place = position + self._random.normal(self._error, 0.001)
                seen[name] = Pose(place.tolist(), (turn / np.linalg.norm(turn)).tolist())
        return seen


class Arm:
    def __init__(self, model: Model, robot: str) -> None:
        self._simulation = Simulation(model, robot)
        self._table, self._planner = self._simulation.arm.table, self._simulation.planner

    def tool(self) -> Floats:
        return self._planner.kinematics.forward(self._table.joints)[0]

    def attempt(self, laid: Layout, upset: str | None, *, poorly: bool) -> Attempt | None:
        """None if the table had no room for the `upset`."""
        saboteur = Saboteur(upset, laid, self._table, self.tool) if upset else None
        tracker = PoorTracker(self.tool, list(laid.name.encode())) if poorly else Table.markers
        attempt, thing = self.perform(laid.episode(), saboteur, tracker), laid.roles.trajector
        if BLOCKER in attempt.run.tracks:
            attempt.run.bodies[BLOCKER] = attempt.run.bodies[thing]
        if (pose := self._table.markers().get(thing)) is None:
            attempt.unfinished = "goal: the thing is gone"
        elif not VERBS[laid.key].verb.kept and (
            math.dist(self.tool(), pose.position) < np.linalg.norm(laid.things[0].size) / 2
        ):
            attempt.unfinished = "goal: the gripper has not let go and drawn back"
        return None if saboteur and saboteur.stuck else attempt

    def perform(
        self,
        scene: Episode,
        saboteur: Saboteur | None = None,
        tracker: Callable[[Table], dict[str, Pose]] = Table.markers,
    ) -> Attempt:
        """The table stands still while the executive computes, so a delay is the simulated time
        that has passed plus the processor's time since the last sample."""
        table, witness, times, sampled = self._table, Witness(), {}, time.process_time()
        plan, halt = self._planner.plan, table.halt

        def each_sample(*_: object) -> None:
            nonlocal sampled
            witness(table)
            if saboteur:
                saboteur()
            sampled = time.process_time()

        def note(event: str) -> None:
            if saboteur and saboteur.kind == "move_landmark" and saboteur.upset:
                passed = table.time - saboteur.upset.start
                times.setdefault(event, passed + time.process_time() - sampled)

        def timed_plan(*arguments: object, **options: object) -> object:
            found = plan(*arguments, **options)
            times.setdefault("share", (time.process_time() - sampled) / found.duration)
            note("reaction")
            note("replanned")
            return found

        def timed_halt() -> None:
            note("reaction")
            halt()

        with (
            patch.object(self._planner, "plan", timed_plan),
            patch.object(table, "halt", timed_halt),
        ):
            outcome, _ = self._simulation.perform(scene, each_sample, tracker)
        said = outcome.answer, outcome.achieved, bool(outcome.question)
        return Attempt(witness.run(table, scene), *said, saboteur and saboteur.upset, times=times)

    def follow(self, scene: Episode, motion: Motion) -> Attempt:
        """Our planner and arm carry out a given motion."""
        arm, witness, answer, solids = self._simulation.arm, Witness(), "carried out", {}
        for name, track in scene.tracks.items():
            body, pose = scene.bodies[name], (track.positions[0], track.orientations[0])
            solids[name] = Solid(*pose, np.array(body.size), body.shape)
        arm.lay_out(solids)
        arm.each_sample = witness
        witness(self._table)
        try:
            for leg in self._planner.plan(motion, self._table.solids(), arm.joints()).legs:
                arm.grip(leg.grasp.opening)
                arm.follow(leg.approach, lambda _: None)
                arm.grip(self._table.robot.gripper.closed)
                arm.follow(leg.carry, lambda _: None)
                if leg.retreat:
                    arm.grip(leg.grasp.opening)
                    arm.follow(leg.retreat, lambda _: None)
        except MotionError as error:
            answer = str(error)
        return Attempt(witness.run(self._table, scene), answer)
