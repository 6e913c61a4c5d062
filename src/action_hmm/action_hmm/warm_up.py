"""Compiles the hot loops ahead, so that no live node stalls on its first lesson or motion."""

import numpy as np

from action_hmm.learner import ActionLearner
from action_hmm.observation import observe
from action_hmm.presets import PRESETS
from qtc_perception.dead_band import steady
from qtc_perception.rotations import UNTURNED
from qtc_perception.warm_up import warm_up as small_motion


def warm_up() -> None:
    pair = small_motion()
    pair = steady(pair._replace(orientations=(np.tile(UNTURNED, (len(pair.times), 1)), None)))
    for name, preset in PRESETS.items():
        learner, seen = ActionLearner(name), observe([pair], preset)
        for phrase in 4 * ("one", "other"):
            learner.learn(phrase, seen[0])
        learner.scores([("one",)], seen, partial=False)
        learner.verb(["one"]).modes  # noqa: B018
