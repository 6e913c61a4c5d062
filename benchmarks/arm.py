"""Commands carried out on the simulated table, beside dynamic movement primitives (DMPs).

Usage: arm.py [SCENES A VERB]
"""

import sys
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
from movement_primitives.dmp import DMP

from action_hmm.imitation import Imitation, imitations
from arm_checks import succeeded
from arm_motion.scene import Body, Scene
from command_executive.simulated import SimulatedArm, Simulation
from grounding import Episode, Model
from jobs import side_by_side
from qtc_perception.frames import Pose
from qtc_perception.tracks import Floats
from sim_tutor.table import BLOCKS, COMMANDS, demonstrate, scenes

# Each teacher gives other demonstrations, and gets an equal share of the scenes.
TEACHERS = range(10, 15)


class Trial(NamedTuple):
    demonstrations: int = 5
    robot: str = "panda"
    degraded: bool = False
    baseline: str | None = None  # the DMP's axes: "line" or "world"


TRIALS = {
    "5 demonstrations": Trial(),
    "1 demonstration": Trial(demonstrations=1),
    "5, poor tracking": Trial(degraded=True),
    "5, xArm 6": Trial(robot="xarm6"),
    "DMP on the line": Trial(baseline="line"),
    "DMP in the world": Trial(baseline="world"),
}


class PoorlyTracked(SimulatedArm):
    """Poses come 100 ms late and 5 mm off, and the gripper hides any marker near it."""

    def __init__(self, simulation: Simulation, random: np.random.Generator) -> None:
        super().__init__(simulation.arm.table)
        self._random, self._kinematics = random, simulation.planner.kinematics
        self._past: list[dict[str, Pose]] = []

    def advance(self) -> None:
        if self.table.time == 0:
            error = self._random.normal(size=3)
            self._past, self._error = [], 0.005 * error / np.linalg.norm(error)
        self._past.append(self.table.markers())
        super().advance()

    def scene(self) -> Scene:
        tool = self._kinematics.forward(self.joints())[0]
        return {
            name: Body.at(
                Pose(position + self._error + self._random.normal(0, 0.001, 3), turn),
                name,
                self.table.robot,
            )
            for name, (position, turn) in self._past[-3].items()
            if np.linalg.norm(tool - position) > 0.1
        }


def dmp(lessons: list[Episode], axes: str) -> Callable[..., list[Imitation]]:
    """The mean of the demonstrations' weights, aimed at their mean end. It may touch the landmark
    wherever a demonstration was near it, and gets our planner, which clears the bystanders."""

    def turn(start: Floats) -> Floats:
        angle = np.arctan2(start[1], start[0]) if axes == "line" else 0.0
        return np.array(
            [[np.cos(angle), -np.sin(angle), 0], [np.sin(angle), np.cos(angle), 0], [0, 0, 1]]
        )

    primitive, times = DMP(3, 1.0, 0.01, n_weights_per_dim=20), np.linspace(0, 1, 101)
    weights, ends = [], []
    for lesson in lessons:
        track, landmark = lesson.tracks[lesson.trajector], lesson.tracks[lesson.landmark]
        path = track.at(times * track.times[-1]) - landmark.positions[0]
        primitive.imitate(times, path := path @ turn(path[0]))
        weights.append(primitive.get_weights().copy())
        ends.append(path[-1])
    primitive.set_weights(np.mean(weights, axis=0))

    def imitate(_: object, start: Floats, landmark: Floats) -> list[Imitation]:
        rotation = turn(start - landmark)
        primitive.configure(start_y=(start - landmark) @ rotation, goal_y=np.mean(ends, axis=0))
        path = primitive.open_loop()[1] @ rotation.T
        near = np.flatnonzero(np.linalg.norm(path, axis=1) < 0.08)
        return [Imitation(path + landmark, (near[0], near[-1]) if len(near) else None, 0.0)]

    return imitate


def run(trial: Trial, teacher: int, count: int) -> list[tuple[str, bool, bool, float]]:
    """For each scene: the action, its success, the robot's claim, and planning's share of time."""
    lessons, results = list(demonstrate(trial.demonstrations, teacher)), []
    with TemporaryDirectory() as folder:
        model = Model(Path(folder) / "verbs.model")
        for block, name in BLOCKS.items():
            model.name(block, name)
        model.teach(lessons)
        simulation = Simulation(model, trial.robot)
        if trial.degraded:
            simulation.arm = PoorlyTracked(simulation, np.random.default_rng(teacher))
        plan, planning = simulation.planner.plan, []

        def timed(*arguments: object) -> object:
            start = time.perf_counter()
            try:
                return plan(*arguments)
            finally:
                planning.append(time.perf_counter() - start)

        simulation.planner.plan = timed
        makers = {
            action: dmp([e for e in lessons if f"-{action}-" in e.name], trial.baseline)
            if trial.baseline
            else imitations
            for action in COMMANDS
        }
        for action, scene in scenes(count, 1000 + teacher):
            planning.clear()
            with patch("command_executive.executive.imitations", makers[action]):
                outcome, tracks = simulation.perform(scene)
            share = sum(planning) / tracks.end if outcome.moved else np.nan
            results.append((action, bool(succeeded(action, tracks)), outcome.achieved, share))
    return results


def main(count: int) -> None:
    print(f"| simulated, of {count} scenes | {' | '.join(COMMANDS)} | all |\n|---|{'---|' * 9}")
    notes = []
    for name, trial in TRIALS.items():
        parts = side_by_side(partial(run, trial, t, count // len(TEACHERS)) for t in TEACHERS)
        results, wins = [result for part in parts for result in part], defaultdict(int)
        for action, success, _, _ in results:
            wins[action] += success
        overall = f"{sum(wins.values()) / len(results):.1%}"
        print(f"| {name} | {' | '.join(map(str, wins.values()))} | {overall} |", flush=True)
        if not trial.baseline:
            _, success, claimed, share = map(np.array, zip(*results, strict=True))
            notes.append(
                f"{name}: {(claimed & ~success).sum()} failures reported as done, "
                f"{(success & ~claimed).sum()} successes reported as failed. Planning took "
                f"{np.nanmedian(share):.1%} of the motion's time, at most {np.nanmax(share):.1%}."
            )
    print("", *notes, sep="\n")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100)
