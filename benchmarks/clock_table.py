"""The thesis's Table 5.1 on our simulated clock: `clock_table.py [FOLDER [SEEDS [PICTURE]]]`."""

import sys
from functools import partial

import numpy as np
from matplotlib.figure import Figure

from clock_explorer.settings import settings_of
from clock_runs import Run, kept, ours

# Each row's changes to the preset, and the thesis's best score, mean and deviation.
ROWS = {
    "all rewards, Boltzmann, L1": ({}, "65, 59 ± 3.2"),
    "goal reward alone": ({"rewards": "goal"}, "47, 38 ± 4.0"),
    "goal and tutoring": ({"rewards": "tutoring"}, "69, 53 ± 6.8"),
    "ε-greedy": ({"exploration": "epsilon"}, "46, 39 ± 3.5"),
    "no regularisation": ({"regularisation": "none"}, "60, 53 ± 7.4"),
    "dropout": ({"regularisation": "dropout"}, "10, 5 ± 1.8"),
    "L2": ({"regularisation": "l2"}, "a little under L1"),
}


def summary(shares: list[float]) -> str:
    percent = 100 * np.array(shares)
    if len(percent) == 1:
        return f"{percent[0]:.0f}"
    return f"{percent.max():.0f}, {percent.mean():.0f} ± {percent.std(ddof=1):.0f}"


def plot(runs: dict[str, list[Run]], path: str) -> None:
    figure = Figure((8, 3.6), layout="constrained")
    axes = figure.subplots()
    for name, seeds in runs.items():
        curves = 100 * np.reshape([run["curve"] for run in seeds], (len(seeds), -1, 5)).mean(2)
        episodes = 5 * np.arange(curves.shape[1]) + 3
        [line] = axes.plot(episodes, curves.mean(0), label=name)
        axes.fill_between(episodes, curves.min(0), curves.max(0), color=line.get_color(), alpha=0.1)
    axes.set(xlabel="episode", ylabel="% of steps in which a hand moves", ylim=(0, 100))
    figure.legend(loc="outside right center", frameon=False)
    figure.savefig(path, dpi=90)


if __name__ == "__main__":
    runs: dict[str, list[Run]] = {}
    seeds = range(int(sys.argv[2]) if len(sys.argv) > 2 else 3)
    for number, (name, (changes, _)) in enumerate(ROWS.items()):
        run = partial(ours, settings_of("thesis", **changes), probing=False)
        runs[name] = kept({f"table-{number}-{seed}": partial(run, seed) for seed in seeds})
    print("| best, mean ± sd, in % | thesis | last 10 episodes | fresh starts | greedy | entropy |")
    print("|---|---|---|---|---|---|")
    for name, seeds in runs.items():
        cells = [summary([np.mean(run["curve"][-10:]) for run in seeds])]
        cells += [summary([run[key] for run in seeds]) for key in ("score", "greedy")]
        entropy = np.mean([run["entropy"] for run in seeds])
        print(f"| {name} | {ROWS[name][1]} | {' | '.join(cells)} | {entropy:.2f} |")
    if len(sys.argv) > 3:
        plot(runs, sys.argv[3])
