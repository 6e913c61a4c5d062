"""A group's model is taught the main verbs and its own, and is tested on its own alone."""

from arm_held_out import HELD_OUT
from arm_verbs import MAIN

GROUPS = {"main": MAIN, "held-out": HELD_OUT}
VERBS = {key: entry for group in GROUPS.values() for key, entry in group.items()}
