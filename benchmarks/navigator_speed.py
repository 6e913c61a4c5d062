"""Agent steps a second beside neat-python's, on the same genomes, scenes and cores.

The genomes are a population of the paper's agents after some evolution. neat-python runs them in
one process a core. It is timed with a plain Python world, and also with no world at all.
"""

import math
import time
from collections.abc import Callable
from functools import partial
from statistics import median

import numpy as np
from joblib import Parallel, delayed
from neat.activations import sigmoid_activation
from neat.nn import FeedForwardNetwork

from neat_navigator.body import Body
from neat_navigator.evolution import Evolution
from neat_navigator.genome import Genome
from neat_navigator.network import SLOPE, cores
from neat_navigator.settings import PAPER, Settings
from neat_navigator.world import REACH, STRIDE, TAKEN, TASKS, YAW, Scenes, on_circle

ROUNDS, STEPS = 3, Settings().steps


def peer(genome: Genome) -> FeedForwardNetwork:
    """This class keeps its values between calls, so given our order it is recurrent as ours is."""
    neurons = [
        (
            neuron,
            sigmoid_activation,
            sum,
            SLOPE / 5 * sum(link.weight for link in links if not link.source),
            SLOPE / 5,
            [(link.source, link.weight) for link in links if link.source],
        )
        for neuron, links in genome.expressed().items()
    ]
    network = FeedForwardNetwork([*range(1, 9)], [*genome.output_ids], neurons)
    network.values |= dict.fromkeys(genome.neurons, 0.0)
    return network


def lifetimes(genomes: list[Genome], scenes: Scenes, steps: int = STEPS) -> list[tuple[float, ...]]:
    """The last x and y of each lifetime, and its steps."""
    ends = []
    for genome in genomes:
        network = peer(genome)
        for places, task in zip(
            scenes.objects.transpose(2, 0, 1).tolist(), scenes.tasks, strict=True
        ):
            network.values = dict.fromkeys(network.values, 0.0)
            targets, words = list(TASKS[task]), [0.0] * 4
            words[targets[0]], words[targets[1]] = 0.5, 1.0
            x = y = heading = taken = 0.0
            while targets and taken < steps:
                seen = [
                    (0.5 - (math.atan2(b - y, a - x) - heading) / math.tau) % 1 for a, b in places
                ]
                forward, yaw = network.activate(seen + words)
                heading += (2 * yaw - 1) * YAW
                x += (2 * forward - 1) * STRIDE * math.cos(heading)
                y += (2 * forward - 1) * STRIDE * math.sin(heading)
                taken += 1
                if math.dist((x, y), places[targets[0]]) <= REACH:
                    del targets[0]
            ends.append((x, y, taken))
    return ends


def with_world(genomes: list[Genome], scenes: Scenes) -> float:
    return sum(end[2] for end in lifetimes(genomes, scenes))


def without_world(genomes: list[Genome], scenes: Scenes) -> float:
    inputs, count = [0.5] * 8, STEPS * len(scenes.tasks)
    for network in map(peer, genomes):
        for _ in range(count):
            network.activate(inputs)
    return count * len(genomes)


def rate(work: Callable[[], float]) -> float:
    began, steps = time.perf_counter(), 0.0
    while time.perf_counter() - began < 0.3:
        steps += work()
    return steps / (time.perf_counter() - began)


def main() -> None:
    settings = Settings(**PAPER)
    evolution, body = Evolution(settings), Body(settings)
    evolution.run(genomes=6000)
    genomes = evolution.genomes
    links = np.mean([sum(map(len, genome.expressed().values())) for genome in genomes])
    print(f"{len(genomes)} genomes of {links:.0f} links on average; {cores()} cores")
    with Parallel(cores()) as pool:
        for tasks in (1, 12):
            scenes = on_circle(range(tasks), 5, np.random.default_rng(0))
            ours = (
                body.run({"control": genomes}, scenes, 20)[:, :2].transpose(0, 2, 1).reshape(-1, 2)
            )
            gap = np.median(np.hypot(*(ours - np.array(lifetimes(genomes, scenes, 20))[:, :2]).T))

            def compiled(scenes: Scenes = scenes) -> float:
                return body.run({"control": genomes}, scenes, STEPS)[:, TAKEN].sum()

            def shared(job: Callable[..., float], scenes: Scenes = scenes) -> float:
                return sum(
                    pool(delayed(job)(genomes[k :: cores()], scenes) for k in range(cores()))
                )

            jobs = compiled, partial(shared, with_world), partial(shared, without_world)
            rates = np.array([[rate(job) for job in jobs] for _ in range(1 + ROUNDS)])[1:]
            mine, world, bare = np.median(rates, 0) / 1e6
            print(
                f"{5 * tasks} scenes: {mine:.1f} million steps a second; neat-python {world:.2f} "
                f"({median(rates[:, 0] / rates[:, 1]):.0f} times), or {bare:.2f} with no world "
                f"({median(rates[:, 0] / rates[:, 2]):.0f} times); "
                f"positions after 20 steps differ by a median of {gap:.0e}"
            )


if __name__ == "__main__":
    main()
