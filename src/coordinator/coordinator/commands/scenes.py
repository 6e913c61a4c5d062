"""Between episodes, and scenes of solids with a motion in them."""

from collections.abc import Callable

import numpy as np

from action_hmm.features.paths import length
from qtc_perception.bodies import Body
from qtc_perception.motions import Motion
from qtc_perception.rotations import UNTURNED, angles_between
from qtc_perception.solids import CUBE, Scene, Solid
from qtc_perception.tracks import Episode, Track

# How fast a planned motion is shown: metres and radians a second.
SPEED, TURNING_SPEED = 0.25, 1.5


def scene_of(episode: Episode, assumed: Callable[[str], Body], table: float = 0.0) -> Scene:
    """Each object but the hands at its first pose, with the `assumed` body if it has no size.

    One with no height, or one below the table's top, stands on the table.
    """
    scene = {}
    for name, track in episode.tracks.items():
        if name not in episode.agents:
            body = episode.bodies.get(name, Body())
            body = body if body.size and min(body.size) > 0 else assumed(name)
            turn = UNTURNED if track.orientations is None else track.orientations[0]
            solid = Solid(
                track.at(track.times[:1])[0], turn, np.array(body.size or CUBE), body.shape
            )
            resting = table + solid.half_height
            solid.position[2] = (
                max(solid.position[2], resting) if episode.dimension == 3 else resting
            )
            scene[name] = solid
    return scene


def raised(scene: Scene, metres: float) -> Scene:
    shift = np.array([0, 0, metres])
    return {name: solid._replace(position=solid.position + shift) for name, solid in scene.items()}


def tracks_of(motion: Motion, scene: Scene) -> dict[str, Track]:
    """With one sample for each object that stays."""
    turns = motion.orientations
    seconds = np.maximum(
        length(np.diff(motion.positions, axis=0)) / SPEED,
        angles_between(turns[1:], turns[:-1]) / TURNING_SPEED,
    )
    steps = np.repeat(np.arange(len(turns)), 1 + (motion.pauses > 0))
    waits = np.where(np.diff(steps) > 0, seconds[steps[1:] - 1], motion.pauses[steps[1:]])
    times = np.r_[0, np.maximum(waits, 0.002).cumsum()].round(4)
    tracks = {n: Track(times[:1], s.position[None], s.orientation[None]) for n, s in scene.items()}
    tracks[motion.thing] = Track(times, motion.positions[steps], turns[steps])
    if motion.pushed.any():
        pushed = scene[name := motion.landmarks[0]]
        poses = pushed.position + motion.pushed[steps], np.tile(pushed.orientation, (len(steps), 1))
        tracks[name] = Track(times, *poses)
    return tracks
