"""The shipped champion, through the node's pilot, on simulated bases that are not its own world's.

The base drives in arcs, starts anywhere within 1.5 m of the centre, and has objects anywhere
within 2 m of it. Name agents' files to try those instead.
"""

import cmath
import math
import sys
from collections import deque
from pathlib import Path

import numpy as np

from neat_navigator.agent import CHAMPION, Agent
from neat_navigator.language import SENTENCES
from neat_navigator.pilot import Pilot
from neat_navigator.world import OBJECTS
from qtc_perception.frames import Pose, Snapshot

RUNS, TICK = 240, 0.05
# The wheels' time constant and the poses' delay, in seconds, and the poses' noise in metres.
BASES = ((0.0, 0.0, 0.0), (0.2, 0.1, 0.005), (0.5, 0.2, 0.02))


def errand(pilot: Pilot, sentence: str, base: tuple[float, ...], rng: np.random.Generator) -> bool:
    lag, delay, noise = base
    *objects, place = (
        np.sqrt(rng.random(5)) * np.exp(math.tau * 1j * rng.random(5)) * [2, 2, 2, 2, 1.5]
    )
    heading, velocity, wanted = math.tau * rng.random(), np.zeros(2), np.zeros(2)
    past: deque[tuple[float, complex, float]] = deque(maxlen=1 + round(delay / TICK))
    for tick in range(10**6):
        past.append((now := tick * TICK, place, heading))
        if tick % round(pilot.period / TICK) == 0:
            then, was, faced = past[0]
            seen = np.array([*objects, was]) + rng.normal(0, noise, (5, 2)) @ [1, 1j]
            turn = math.cos(faced / 2), 0.0, 0.0, math.sin(faced / 2)
            poses = [Pose((one.real, one.imag, 0.0), turn) for one in seen]
            pilot.see(Snapshot(then, dict(zip((*OBJECTS, "base"), poses, strict=True))))
            if not tick:
                pilot.command(sentence, now)
            *wanted[:], answer = pilot.step(now)
            if answer:
                return answer.startswith("Done")
        velocity += (wanted - velocity) * TICK / max(lag, TICK)
        heading += velocity[1] * TICK
        place += cmath.rect(velocity[0] * TICK, heading)
    return False


if __name__ == "__main__":
    for path in map(Path, sys.argv[1:] or [CHAMPION]):
        pilot, rng = Pilot(Agent.load(path), "base", 2.0, 0.2, 1.2, 0.5), np.random.default_rng(1)
        for base in BASES:
            done = sum(errand(pilot, SENTENCES[run % 12], base, rng) for run in range(RUNS))
            print(
                "{}: lag {} s, delay {} s, noise {} m:".format(path.name, *base),
                f"{done} of {RUNS}",
            )
