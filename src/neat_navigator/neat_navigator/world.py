"""The world of §5.3. Lengths are its units; the agent starts at the origin, facing +x.

The last axis of every array runs over scenes.
"""

import math
from collections.abc import Sequence
from itertools import permutations
from typing import NamedTuple

import numpy as np

from neat_navigator.network import Singles, inner, kernel
from qtc_perception.tracks import Floats, Ints

OBJECTS = ("blue_square", "red_square", "red_triangle", "blue_triangle")
TASKS = tuple(permutations(range(len(OBJECTS)), 2))  # the first target, and the second
RADIUS = 100.0
STRIDE, YAW = 2.5, 0.3  # the most that one step moves, and turns in radians
REACH = 10.0

# The rows of a state: the pose, the last motion, targets reached, steps taken, length reversed.
X, Y, COS, SIN, FORWARD, TURN, REACHED, TAKEN, REVERSED = range(ROWS := 9)


class Scenes(NamedTuple):
    objects: Floats  # (4, 2, n): x and y of each of OBJECTS
    tasks: Ints  # (n,): indices into TASKS
    agility: Floats  # (n,): the share of a change of speed that one step achieves; 1 in the paper
    reach: float = REACH

    @property
    def targets(self) -> Floats:
        """(2, 2, n): x and y of the first target, and of the second."""
        chosen = np.array(TASKS)[self.tasks].T[:, None, :]
        return np.ascontiguousarray(np.take_along_axis(self.objects, chosen, 0))

    def part(self, which: slice) -> "Scenes":
        objects = np.ascontiguousarray(self.objects[..., which])
        return Scenes(objects, self.tasks[which], self.agility[which], self.reach)


def on_circle(tasks: Sequence[int], runs: int, rng: np.random.Generator) -> Scenes:
    """The paper's scenes: `runs` layouts for each task, with each object anywhere on the circle."""
    angles = rng.uniform(-math.pi, math.pi, (len(OBJECTS), len(tasks) * runs))
    objects = RADIUS * np.stack([np.cos(angles), np.sin(angles)], 1)
    return Scenes(objects, np.repeat(tasks, runs), np.ones(angles.shape[1]))


def roughened(scenes: Scenes, rng: np.random.Generator) -> Scenes:
    """Harder scenes, with less reach. Every second one is scattered, and has a sluggish base."""
    objects, agility = scenes.objects.copy(), scenes.agility.copy()
    count = len(agility[::2])
    objects[..., ::2] *= rng.uniform(0.1, 1, (len(OBJECTS), 1, count))
    agility[::2] = rng.uniform(0.4, 1, count)
    return Scenes(objects, scenes.tasks, agility, 0.8 * REACH)


@kernel
def start(count: int) -> Floats:
    state = np.zeros((ROWS, count))
    for i in range(count):
        state[COS, i] = 1
    return state


@inner
def move(state: Floats, outputs: Singles, agility: Floats) -> None:
    """Turn, then advance. `outputs`, (2, n), are forward and yaw from 0 to 1; 0.5 is rest."""
    for i in range(state.shape[1]):
        going = 1.0 if state[REACHED, i] < 2 else 0.0
        forward, turn = state[FORWARD, i], state[TURN, i]
        state[FORWARD, i] = going * (
            forward + agility[i] * ((2 * outputs[0, i] - 1) * STRIDE - forward)
        )
        state[TURN, i] = going * (turn + agility[i] * ((2 * outputs[1, i] - 1) * YAW - turn))
        state[TAKEN, i] += going
        state[REVERSED, i] -= min(state[FORWARD, i], 0.0)
    for i in range(state.shape[1]):
        # Series, good to 1e-11 at so small an angle.
        turn = state[TURN, i]
        t = turn * turn
        cos = 1 + t * (-1 / 2 + t * (1 / 24 + t * (-1 / 720 + t * (1 / 40320))))
        sin = turn * (1 + t * (-1 / 6 + t * (1 / 120 + t * (-1 / 5040 + t * (1 / 362880)))))
        cos, sin = (
            state[COS, i] * cos - state[SIN, i] * sin,
            state[SIN, i] * cos + state[COS, i] * sin,
        )
        state[COS, i], state[SIN, i] = cos, sin
    for axis in (X, Y):
        for i in range(state.shape[1]):
            state[axis, i] += state[FORWARD, i] * state[COS + axis, i]


@inner
def referee(state: Floats, targets: Floats, reach: float) -> bool:
    """Count targets reached in order, and say whether all scenes are done. No network sees this."""
    done = 0
    for i in range(state.shape[1]):
        x, y, reached = state[X, i], state[Y, i], state[REACHED, i]
        first = (targets[0, X, i] - x) ** 2 + (targets[0, Y, i] - y) ** 2
        second = (targets[1, X, i] - x) ** 2 + (targets[1, Y, i] - y) ** 2
        reached += (reached < 2) & ((first if reached == 0 else second) <= reach * reach)
        state[REACHED, i] = reached
        done += reached == 2
    return bool(done == state.shape[1])


def succeeded(states: Floats) -> Floats:
    """1 or 0 for each scene of final states, (..., ROWS, n)."""
    return np.asarray(states[..., REACHED, :] == 2, np.float64)


def reward(states: Floats, scenes: Scenes, steps: int, early: bool) -> Floats:
    """§5.3.4 as a share of its maximum. With `early`, the distance left unspent counts too."""
    first, second = scenes.targets
    reached, place = states[..., REACHED, :], states[..., : Y + 1, :]
    way = np.where(reached[..., None, :] == 0, first, second) - place
    left = np.sqrt((way * way).sum(-2)) * (reached < 2) + np.hypot(*(second - first)) * (
        reached == 0
    )
    if early:
        left -= STRIDE * (steps - states[..., TAKEN, :])
    return np.asarray(np.maximum(1 - left / (2 * STRIDE * steps), 0) ** 2)
