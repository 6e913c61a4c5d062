"""Training steps a second on the simulated clock, beside Stable-Baselines3's DQN."""

import time
from dataclasses import replace
from functools import partial

import numpy as np
import torch

from clock_explorer.learner import Learner
from clock_explorer.settings import PRESETS, Settings
from clock_explorer.toy import STEPS
from clock_explorer.training import practise, world_for
from clock_peer import BASE, peer

ROUNDS = 5


def pace(name: str, settings: Settings) -> None:
    """Episodes in turn, with the same layers, inputs, batch, lookahead and updates a step."""
    torch.set_num_threads(1)
    same = {
        "inputs": "features" if settings.inputs == "features" else "scans",
        "hidden": list(settings.hidden),
        "activation": torch.nn.ELU if settings.activation == "elu" else torch.nn.ReLU,
        "batch_size": settings.batch,
        "n_steps": settings.lookahead,
        "train_freq": settings.update_period,
        "buffer_size": settings.replay,
    }
    model, learner, env = peer(BASE | same, 0, STEPS), Learner(settings, 0), world_for(settings)
    jobs = partial(practise, learner, env), partial(model.learn, STEPS, reset_num_timesteps=False)
    seconds = np.empty((ROUNDS + 1, 2))
    for turn, side in np.ndindex(seconds.shape):
        start = time.process_time()
        jobs[side]()
        seconds[turn, side] = time.process_time() - start
    mine, other = STEPS / np.median(seconds[1:], axis=0)  # the first round warms up
    print(f"| {name} | {mine:.0f} | {other:.0f} | {mine / other:.1f} |", flush=True)


if __name__ == "__main__":
    print("| steps a CPU second | ours | SB3 | ratio |\n|---|---|---|---|")
    for name, preset in PRESETS.items():
        pace(name, replace(preset, duelling=False))  # which Stable-Baselines3 lacks
