"""The twelve commands: as sentences, as a grammar for speech, and as a network's inputs."""

import re

import numpy as np

from grounding_base.text import spoken
from neat_navigator.errors import CommandError
from neat_navigator.sardnet import Sardnet
from neat_navigator.world import OBJECTS, TASKS
from qtc_perception.tracks import Floats
from speech_input.grammar import Grammar

NAMES = tuple(name.replace("_", " ") for name in OBJECTS)
SENTENCES = tuple(f"go from the {NAMES[a]} to the {NAMES[b]}" for a, b in TASKS)
WORDS = tuple(sentence.split() for sentence in SENTENCES)
# Speech may name one object twice, and is then refused, not bent into another command.
GRAMMAR: Grammar = [[["go from"], [f"the {n}" for n in NAMES], ["to"], [f"the {n}" for n in NAMES]]]

_THING = f"(?:the )?({'|'.join(NAMES)})"
_COMMAND = re.compile(f"(?:please )?(?:go )?from {_THING} to {_THING}(?: please)?")


def task_of(sentence: str) -> int:
    """The index into TASKS. The whole sentence must be the command, so "do not go" is none."""
    if not (match := _COMMAND.fullmatch(" ".join(spoken(sentence)))):
        raise CommandError(
            'I follow only commands such as "go from the red square to the blue triangle", '
            "with a red or blue square or triangle"
        )
    if match[1] == match[2]:
        raise CommandError(f"That names the {match[1]} twice; name two different objects")
    return TASKS.index((NAMES.index(match[1]), NAMES.index(match[2])))


def word_inputs() -> Floats:
    """(tasks, objects, 1): 0.5 for the first target and 1 for the second (§5.3.3)."""
    inputs = np.zeros((len(TASKS), len(OBJECTS), 1))
    for task, targets in enumerate(TASKS):
        inputs[task, targets, 0] = 0.5, 1.0
    return inputs


def map_inputs(weights: Floats) -> Floats:
    """(tasks, objects, 4): the two units nearest to an object's colour, and two to its shape."""
    net = Sardnet(WORDS, weights)
    units = [np.concatenate([net.nearest(word)[:2] for word in name.split()]) for name in NAMES]
    return np.array([net.activations(words) for words in WORDS])[:, units]
