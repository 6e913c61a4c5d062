"""Compiles the hot loops ahead, so that no live node stalls on its first lesson or motion."""

from action_hmm.observation import observe
from action_hmm.presets import PRESETS
from action_hmm.verb import Verb
from qtc_perception.warm_up import warm_up as small_motion


def warm_up() -> None:
    for preset in PRESETS.values():
        verb = Verb.of(observe([small_motion()], preset)[0], preset)
        scorer = (verb + verb).scorer
        scorer.divergence(scorer)
