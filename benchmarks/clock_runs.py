"""What the clock's benchmarks share: one measured training run, and a folder of finished ones."""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any

import torch

from clock_explorer.geometry import Singles
from clock_explorer.learner import Learner
from clock_explorer.policy import unjammed
from clock_explorer.scoring import scores
from clock_explorer.settings import Settings
from clock_explorer.training import practise, world_for
from jobs import side_by_side

EPISODES = 100
FRESH = range(100, 110)  # the seeds of the starts that are scored
PROBES = range(3)  # and of those on which 60% is looked for
Act = Callable[[Singles], int]
Run = dict[str, Any]

torch.set_num_threads(1)


def kept(runs: dict[str, Callable[[], Run]]) -> list[Run]:
    """Each run's figures, kept in the folder that the command line names, if it names one."""
    with TemporaryDirectory() as scratch:
        (folder := Path(sys.argv[1] if sys.argv[1:] else scratch)).mkdir(exist_ok=True)
        files = {name: folder / f"{name}.json" for name in runs}
        missing = [name for name in runs if not files[name].exists()]
        for name, run in zip(missing, side_by_side(runs[name] for name in missing), strict=True):
            files[name].write_text(json.dumps(run))
        return [json.loads(file.read_text()) for file in files.values()]


class Stopwatch:
    """CPU seconds of training alone, until a policy first scores 60%, and in all."""

    def __init__(self, greedy: Act, probing: bool = True) -> None:
        self._greedy, self._probing = greedy, probing
        self._seconds, self.reached, self._since = 0.0, None, time.process_time()

    def act(self, observation: Singles) -> int:
        return unjammed(observation, self._greedy(observation))

    def lap(self) -> None:
        """After each episode."""
        self._seconds += time.process_time() - self._since
        if self._probing and fmean(scores(self.act, PROBES)) >= 0.6:
            self.reached, self._probing = self._seconds, False
        self._since = time.process_time()

    def result(self, starts: range = FRESH) -> Run:
        return {
            "seconds": self._seconds,
            "to_60": self.reached,
            "score": fmean(scores(self.act, starts)),
            "greedy": fmean(scores(self._greedy, starts)),
        }


def ours(settings: Settings, seed: int, probing: bool = True) -> Run:
    """The steps of `grounding explore`, without its files."""
    warm = Learner(settings, seed)
    practise(warm, env := world_for(settings))  # loads the compiled loops, as imports are untimed
    learner, curve = Learner(settings, seed), []
    watch = Stopwatch(learner.policy.greedy, probing)
    for episode in range(EPISODES):
        learner.begin(episode, EPISODES)
        curve.append(practise(learner, env))
        watch.lap()
    return watch.result() | {"curve": [f.score for f in curve], "entropy": curve[-1].entropy}
