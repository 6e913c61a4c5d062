"""Evolves every variant of the navigator, in simulation, and tests it on 12,000 fresh layouts.

Name groups to run only those: default, beyond, paper, tables. Runs end at a count of genomes, so
that they repeat exactly; only the default group has a limit of time, 10 minutes.
"""

import math
import sys
import time
from collections.abc import Sequence
from functools import partial
from statistics import median
from typing import Any

import numpy as np

from jobs import side_by_side
from neat_navigator.agent import Agent, fresh_scenes
from neat_navigator.base_runner import ESTIMATES, run_bases
from neat_navigator.evolution import Evolution
from neat_navigator.language import SENTENCES
from neat_navigator.settings import PAPER, Settings
from neat_navigator.world import TASKS, succeeded

# Each object stays the first target of two tasks, and the second of two.
HELD_OUT = tuple(sorted(TASKS.index((first, (first + 1) % 4)) for first in range(4)))


def evolved(settings: Settings, genomes: float) -> tuple[Agent, float, int]:
    """With the CPU seconds and the genomes that it took."""
    Evolution(settings).run(genomes=1)  # compiles
    began, evolution = time.process_time(), Evolution(settings)
    agent = evolution.run(600 if genomes == math.inf else math.inf, genomes)
    return agent, time.process_time() - began, evolution.tally.genomes


def row(name: str, seeds: int, genomes: float, **settings: Any) -> Sequence[Agent]:
    jobs = (partial(evolved, Settings(seed=seed, **settings), genomes) for seed in range(seeds))
    agents, seconds, counts = zip(*side_by_side(jobs), strict=True)
    success = np.array([agent.success() for agent in agents])
    line = f"{name}: {' '.join(f'{100 * one:.2f}' for one in success.mean(1))} %"
    if held_out := list(agents[0].settings.held_out):
        line += (
            f"; held out {' '.join(f'{100 * one:.2f}' for one in success[:, held_out].mean(1))} %"
        )
    if agents[0].settings.problem == "navigate":
        line += f"; base-runner {run_bases(fresh_scenes(0), agents[0].settings.steps).mean():.2%}"
    cost = f"{median(seconds):.1f} CPU s (at most {max(seconds):.1f})"
    print(f"{line}; median {median(counts):.0f} genomes, {cost}", flush=True)
    return agents


def default() -> None:
    agents = row("default", 10, math.inf)
    print(f"seeds at 99% or more: {sum(a.success().mean() >= 0.99 for a in agents)} of 10")
    row("default, 4 pairs held out", 3, math.inf, held_out=HELD_OUT)


def beyond() -> None:
    row("no distances", 3, 150_000, distances=False)
    row("SARDNET", 3, 150_000, words="sardnet")
    row("SARDNET, 4 pairs held out", 3, 100_000, words="sardnet", held_out=HELD_OUT)
    row("retina", 3, 150_000, sensors="retina")
    row("retina and SARDNET", 1, 150_000, sensors="retina", words="sardnet")
    row("one network, with distances", 3, 24_000, brain="single")


def paper() -> None:
    print("The paper's base-runners: {:.2%} and {:.2%}".format(*ESTIMATES))
    columns = {
        "simple sensors": {"sensors": "simple"},
        "bound sensors": {},
        "long life": {"steps": 500},
        "long life, early reward": {"steps": 500, "early": True},
    }
    rows = {name: row(name, 3, 24_000, **PAPER | change) for name, change in columns.items()}
    for name in ("long life", "long life, early reward"):
        short = [succeeded(agent.run(fresh_scenes(0), 150)).mean() for agent in rows[name]]
        print(f"{name}, given only 150 steps: {' '.join(f'{100 * one:.2f}' for one in short)} %")
    by_task = np.array([np.mean([a.success() for a in agents], 0) for agents in rows.values()]).T
    for sentence, figures in zip(SENTENCES, by_task, strict=True):
        print(f"{sentence:48}", *(f"{100 * figure:6.1f}" for figure in figures))


def tables() -> None:
    for problem in ("xor", "four-targets", "mux8", "mux16"):
        row(f"{problem}, NEAT", 3, 100_000, problem=problem)
        row(f"{problem}, Cascade-NEAT", 3, 100_000, problem=problem, algorithm="cascade")
        row(f"{problem}, NEAT with multiplying", 10, 1_000_000, problem=problem, multiply=True)


if __name__ == "__main__":
    groups = {group.__name__: group for group in (default, beyond, paper, tables)}
    print("One figure for each seed.")
    for name in sys.argv[1:] or groups:
        groups[name]()
