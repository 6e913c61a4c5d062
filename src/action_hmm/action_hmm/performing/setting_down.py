"""Puts a held object down on a free place. Heights count from the table."""

import math
from collections.abc import Iterator

import numpy as np

from action_hmm.features.paths import planar
from action_hmm.performing.clearing import cleared
from action_hmm.performing.drafts import Draft
from action_hmm.performing.obstacles import Obstacles
from action_hmm.performing.turning import flattening
from grounding_base.errors import MotionError
from qtc_perception.motions import Motion
from qtc_perception.rotations import about, product
from qtc_perception.solids import Scene
from qtc_perception.tracks import Floats

# Metres left round it for the fingers, and from the wanted place to each ring of others.
ROOM, RINGS = 0.04, (0.08, 0.16, 0.24)
STEPS = 12


def places_to_set_down(name: str, scene: Scene, near: Floats) -> Iterator[Motion]:
    """Raises a `MotionError` if there is none."""
    thing, others = scene[name], {n: solid for n, solid in scene.items() if n != name}
    shares, (axis, angle) = np.linspace(0, 1, STEPS), flattening(thing.orientation)
    orientations = product(about(axis, angle * shares), thing.orientation)
    ring = np.exp(1j * np.linspace(0, math.tau, 8, endpoint=False))
    places = planar(near) + np.r_[0, np.outer(RINGS, ring).ravel()]
    turns, margins = np.tile(orientations[-1], (len(places), 1)), np.full(len(others), ROOM)
    free = np.isinf(Obstacles(thing, others).heights(places, turns, margins)).all(axis=1)
    if not free.any():
        raise MotionError(f"I find no room to set {name} down")
    for place in places[free]:
        level = np.linspace(complex(planar(thing.position)), place, STEPS, dtype=complex)
        bottoms, ends, nowhere = (
            np.where(shares < 1, thing.bottom, 0.0),
            shares % 1 == 0,
            shares < 0,
        )
        draft = Draft(
            thing,
            level,
            bottoms,
            orientations,
            shares,
            0 * shares,
            0 * level,
            ends,
            nowhere,
            nowhere,
        )
        motion = cleared(draft, (name,), others, slides=False, may_rise=True).motion
        yield motion._replace(turnable=True)
