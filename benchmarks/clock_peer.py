"""Stable-Baselines3's DQN on the clock. Run this file for the search that chose its settings."""

from functools import partial
from typing import Any

import gymnasium
import numpy as np
import torch
from stable_baselines3 import DQN

from clock_explorer.features import features
from clock_explorer.geometry import Singles
from clock_explorer.toy import STEPS
from clock_runs import EPISODES, FRESH, PROBES, Run, Stopwatch, kept

TRIAL_EPISODES, TRIAL_SEED = 25, 100
# It starts from our default's layers and inputs. Each trial changes these.
BASE: dict[str, Any] = {
    "inputs": "features",
    "hidden": [96, 96, 96],
    "annealing": 7500,
    "exploration_final_eps": 0.05,
    "learning_rate": 1e-3,
    "batch_size": 64,
    "gamma": 0.9,
    "n_steps": 3,
    "train_freq": 2,
    "target_update_interval": 200,
    "buffer_size": 150_000,
    "learning_starts": 1000,
}
EARLY = {"exploration_final_eps": 0.2, "annealing": 3000, "learning_starts": 300}
TRIALS: list[dict[str, Any]] = [
    {},
    {"inputs": "scans"},
    {"n_steps": 1},
    {"gamma": 0.95, "target_update_interval": 500},
    {"exploration_final_eps": 0.2},
    {"annealing": 22_500},
    {"learning_rate": 3e-4},
    {"train_freq": 4, "batch_size": 128, "learning_rate": 2e-3},
    {"train_freq": 8, "batch_size": 128, "hidden": [256, 256]},
    {"exploration_final_eps": 0.2, "gamma": 0.95, "target_update_interval": 500},
    EARLY,
    EARLY | {"gamma": 0.95, "target_update_interval": 80, "learning_rate": 1.5e-3},
]
TUNED = BASE | {"exploration_final_eps": 0.2}  # the first to 60%, and within a point of the best


def shown(inputs: str, observation: Singles) -> Singles:
    """Our features, or the two scans at about unit size."""
    return features(observation[None])[0] if inputs == "features" else (observation - 0.22) / 0.12


def peer(settings: dict[str, Any], seed: int, steps: int) -> DQN:
    options, env = dict(settings), gymnasium.make("clock_explorer:ToyClock-v0")
    show = partial(shown, options.pop("inputs"))
    space = gymnasium.spaces.Box(-np.inf, np.inf, show(env.reset()[0]).shape)
    network = {
        "net_arch": options.pop("hidden"),
        "activation_fn": options.pop("activation", torch.nn.ReLU),
        "optimizer_kwargs": {"fused": True},
    }
    return DQN(
        "MlpPolicy",
        gymnasium.wrappers.TransformObservation(env, show, space),
        exploration_fraction=options.pop("annealing") / steps,
        policy_kwargs=network,
        seed=1000 + seed,  # its first start is then none of those that are scored
        device="cpu",
        **options,
    )


def theirs(
    settings: dict[str, Any], seed: int, episodes: int = EPISODES, race: bool = False
) -> Run:
    """Its learning rate falls as ours does. A trial is the start of a run; a race ends at 60%."""
    rate, share = settings["learning_rate"], episodes / EPISODES
    falling = {"learning_rate": lambda left: rate + (5e-5 - rate) * (1 - left) * share}
    model, curve, moving = peer(settings | falling, seed, episodes * STEPS), [], []

    @torch.inference_mode()
    def greedy(observation: Singles) -> int:
        inputs = torch.from_numpy(shown(settings["inputs"], observation))
        return int(model.q_net.q_net(inputs).argmax())

    def on_step(variables: dict[str, Any], _: object) -> bool:
        moving.append(variables["infos"][0]["moving"])
        if len(moving) == STEPS:
            curve.append(sum(moving) / STEPS)
            moving.clear()
            watch.lap()
        return not (race and watch.reached)

    watch = Stopwatch(greedy)
    model.learn(episodes * STEPS, on_step)
    return watch.result(PROBES if race or episodes < EPISODES else FRESH) | {"curve": curve}


if __name__ == "__main__":
    print(f"| changes | score after {TRIAL_EPISODES} episodes | CPU s to 60% |\n|---|---|---|")
    for number, trial in enumerate(TRIALS):
        job = partial(theirs, BASE | trial, TRIAL_SEED, TRIAL_EPISODES)
        [run] = kept({f"trial-{number}": job})
        reached = f"{run['to_60']:.1f}" if run["to_60"] else "not reached"
        print(f"| {trial} | {run['score']:.0%} | {reached} |", flush=True)
