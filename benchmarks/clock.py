"""The default learner beside Stable-Baselines3's DQN and chance, on the simulated clock.

Give a folder to keep finished runs in, and a repeated command goes on from them.
"""

import math
from functools import partial
from statistics import fmean, median

import numpy as np

from clock_explorer.scoring import scores
from clock_explorer.settings import Settings
from clock_peer import TUNED, theirs
from clock_runs import FRESH, Run, kept, ours

SEEDS, PEER_SEEDS = 10, 5
WHOLE_RUNS = {"scans": 2, "features": 1}  # of the peer, whose other seeds stop at 60%


def row(name: str, runs: list[Run], races: list[Run]) -> None:
    found = [run["score"] for run in runs]
    reached = sorted(run["to_60"] or math.inf for run in runs + races)
    print(
        f"| {name} | {len(runs)} | {fmean(found):.1%} | {min(found):.1%} "
        f"| {fmean(run['greedy'] for run in runs):.1%} "
        f"| {median(reached):.1f} ({reached[0]:.1f} to {reached[-1]:.1f}) "
        f"| {median(run['seconds'] for run in runs):.0f} |",
        flush=True,
    )


if __name__ == "__main__":
    print("| | seeds | mean score | worst | greedy alone | CPU s to 60% | CPU s in all |")
    print("|---|---|---|---|---|---|---|")
    row("default", kept({f"default-{s}": partial(ours, Settings(), s) for s in range(SEEDS)}), [])
    for inputs, whole in WHOLE_RUNS.items():
        run = partial(theirs, TUNED | {"inputs": inputs})
        runs = kept({f"{inputs}-{s}": partial(run, s, race=s >= whole) for s in range(PEER_SEEDS)})
        row(f"SB3 on {inputs}", runs[:whole], runs[whole:])
    random = np.random.default_rng(0)
    print(f"\nRandom actions: {fmean(scores(lambda _: int(random.integers(6)), FRESH)):.1%}")
    best = max(fmean(scores(lambda _, a=action: a, FRESH)) for action in range(6))
    print(f"The best constant action: {best:.1%}")
