"""Follows the sentences of recorded scenes."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from neat_navigator.agent import Agent
from neat_navigator.errors import CommandError, NavigatorError
from neat_navigator.language import NAMES, task_of
from neat_navigator.world import OBJECTS, RADIUS, REACH, REACHED, TAKEN, TASKS, Scenes
from qtc_perception.tracks import Episode, Floats, Track

AGENT = "agent"
PERIOD = 0.25  # seconds a step, in a written track
FARTHEST = 4 * RADIUS  # from the agent to a target
AWAY = (-1e7, 0.0)  # where an absent object is put


class Run(NamedTuple):
    episode: Episode  # the scene, and the agent's track
    achieved: bool
    steps: int
    answer: str


def lay_out(task: int, places: Mapping[str, Sequence[float]], unit: float) -> Floats:
    """(4, 2) in the world's units, from x and y in metres. One unit is `unit` metres."""
    layout = np.array([np.divide(places[o][:2], unit) if o in places else AWAY for o in OBJECTS])
    for target in TASKS[task]:
        if OBJECTS[target] not in places:
            raise CommandError(f"I do not see the {NAMES[target]} (the object {OBJECTS[target]})")
        if (distance := math.hypot(*layout[target])) > FARTHEST:
            raise CommandError(
                f"The {NAMES[target]} is {distance * unit:.3g} m away, far outside my arena of "
                f"radius {RADIUS * unit:g} m"
            )
    return layout.clip(AWAY[0], -AWAY[0])


def verdict(task: int, reached: int) -> str:
    first, second = (NAMES[target] for target in TASKS[task])
    return (
        f"I did not reach the {first} in time.",
        f"I reached the {first}, but not the {second} in time.",
        f"Done: I went from the {first} to the {second}.",
    )[reached]


def navigate(
    agent: Agent, episodes: Sequence[Episode], radius: float = RADIUS, steps: int | None = None
) -> list[Run]:
    """Each episode's run from the origin, facing +x, with its objects at their first positions.

    `radius` is the arena's, in metres.
    """
    if not 0 < radius < math.inf:
        raise NavigatorError(f"the radius is {radius}; give a length above 0")
    unit, steps = radius / RADIUS, steps or agent.settings.steps
    scenes = [
        {
            name: track.positions[0, :2].tolist()
            for name, track in e.tracks.items()
            if name in OBJECTS
        }
        for e in episodes
    ]
    extents = [max(math.hypot(*place) for place in places.values()) for places in scenes if places]
    if extents and not REACH < (extent := float(np.median(extents))) / unit <= FARTHEST:
        raise NavigatorError(
            f"{episodes[0].source or 'the scenes'}: objects stand up to {extent:.3g} m from the "
            f"origin, but the arena's radius is {radius:g} m; give yours with --radius"
        )
    runs, tasks, layouts = {}, {}, []
    for number, (episode, places) in enumerate(zip(episodes, scenes, strict=True)):
        try:
            task = task_of(episode.sentence or "")
            layouts.append(lay_out(task, places, unit))
            tasks[number] = task
        except CommandError as error:
            runs[number] = Run(_with_track(episode, np.zeros((0, 2))), False, 0, f"{error}.")
    if tasks:
        batch = Scenes(np.stack(layouts, -1), np.array([*tasks.values()]), np.ones(len(tasks)))
        traces = np.zeros((steps, 2, len(tasks)))
        states = agent.run(batch, steps, traces)
        for k, (number, task) in enumerate(tasks.items()):
            reached, taken = int(states[REACHED, k]), int(states[TAKEN, k])
            episode = _with_track(episodes[number], traces[:taken, :, k] * unit)
            runs[number] = Run(episode, reached == 2, taken, verdict(task, reached))
    return [runs[number] for number in range(len(episodes))]


def _with_track(episode: Episode, path: Floats) -> Episode:
    positions = np.zeros((1 + len(path), episode.dimension))
    positions[1:, :2] = path
    tracks = {name: replace(t[:1], times=np.zeros(1)) for name, t in episode.tracks.items()}
    tracks[AGENT] = Track(PERIOD * np.arange(len(positions), dtype=float), positions)
    return replace(episode, tracks=tracks)
