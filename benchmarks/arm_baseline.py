"""The baseline: a task-parameterised ProMP, given the lessons' true roles and our planner.

Each frame has a ProMP of the thing's lowest point and of its rotation since the start. In a new
scene, the frames' Gaussians are multiplied at each phase (Calinon 2016).
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from movement_primitives.promp import ProMP
from scipy.spatial.transform import Rotation

from arm_checks import TOUCH, clock
from arm_geometry import UP, Solid
from qtc_perception.motions import STRIDE, TURNING_STRIDE, Motion
from qtc_perception.rotations import continuous, interpolated
from qtc_perception.tracks import Episode, Floats, Roles, Track, covered

PHASES = np.linspace(0, 1, 200)
PUSHED = 0.02  # metres that a landmark moves if it is pushed
ALOFT = 0.05  # metres above any support at which it is taken to end held


class Settings(NamedTuple):
    """The best of those tried, by the success of the plans in the tuning scenes."""

    weights: int = 50  # basis functions for each dimension
    floor: float = 0.003  # metres of deviation that are added in every frame
    sharpness: float = 8.0  # the power of each frame's precision
    by_length: bool = True  # the phase follows the path's length, and not time


class Frame(NamedTuple):
    """`askew` is the thing's first heading in it, where that is to count. A path, (n, 7), has
    positions and x y z w rotations."""

    place: complex
    height: float
    yaw: float
    askew: float = 0.0

    def into(self, path: Floats) -> Floats:
        return _turned(path - self._origin, -self.yaw, self.askew)

    def out_of(self, path: Floats) -> Floats:
        return _turned(path, self.yaw, -self.askew) + self._origin

    @property
    def _origin(self) -> Floats:
        return np.array([self.place.real, self.place.imag, self.height, 0, 0, 0, 0])


def _turned(path: Floats, yaw: float, askew: float) -> Floats:
    outer, inner = Rotation.from_euler("z", yaw), Rotation.from_euler("z", askew - yaw)
    turns = outer * Rotation.from_quat(path[:, 3:]) * inner
    return np.hstack([outer.apply(path[:, :3]), turns.as_quat()])


class Baseline:
    def __init__(self, lessons: list[Episode], settings: Settings) -> None:
        self._settings = settings
        shown = [self._encoded(lesson) for lesson in lessons]
        paths, pushed, touching = map(np.array, zip(*shown, strict=True))
        paths = _projection(settings.weights) @ paths
        self._means, variances = paths.mean(axis=0), paths.var(axis=0)
        # Three lessons give no full covariance: one is for level, one for height, one for rotation.
        parts = variances[..., :2], variances[..., 2:3], variances[..., 3:] / 100
        variances = np.stack([part.mean(axis=-1) for part in parts], axis=-1)
        precisions = (variances + settings.floor**2) ** -settings.sharpness
        self._shares = np.repeat(precisions / precisions.sum(axis=0), [2, 1, 4], axis=-1)
        self._pushed, self._touching = pushed.mean(), touching.mean(axis=0) > 0.3

    def motion(self, scene: Episode, roles: Roles) -> Motion:
        thing, *landmarks = (Solid.of(scene, name, np.zeros(1)) for name in roles if name)
        frames = zip(_frames(thing, landmarks), self._means, strict=True)
        path = (self._shares * [frame.out_of(mean) for frame, mean in frames]).sum(axis=0)
        start = np.array([*thing.centres[0, :2], thing.bottoms[0], 0, 0, 0, 1])
        path += np.outer(np.maximum(1 - 10 * PHASES, 0), start - path[0])
        turns = Rotation.from_quat(path[:, 3:]) * Rotation.from_matrix(thing.axes[0])
        posed = thing._replace(centres=path[:, :3], axes=turns.as_matrix())
        rests = [0.0] + [
            (0.006 if scene.bodies[name].shape.open else other.tops[0])
            for name, other in zip(roles.landmarks, landmarks, strict=True)
            if other.margins(path[-1:, :3])[0] > 0 and self._pushed < PUSHED
        ]
        held = path[-1, 2] > rests[-1] + ALOFT
        path[:, 2] += np.maximum(10 * PHASES - 9, 0) * (not held) * (rests[-1] - path[-1, 2])
        halves = posed.extents(UP[None, None])[:, 0]
        centres = np.column_stack([path[:, :2], path[:, 2].clip(0) + halves])
        quaternions = continuous(np.roll(turns.as_quat(), 1, axis=1))
        along = covered(np.hstack([centres / STRIDE, 2 * quaternions / TURNING_STRIDE])) + PHASES
        steps = np.linspace(0, along[-1], int(1.2 * along[-1]) + 2)
        centres, progress = Track(along, centres).at(steps), np.interp(steps, along, PHASES)
        touching = np.interp(progress, PHASES, self._touching) > 0
        pushed = np.zeros_like(centres)
        if self._pushed >= PUSHED:
            line = (landmarks[0].centres - thing.centres)[0] * [1, 1, 0]
            into = -posed._replace(centres=path[:, :3]).gaps(landmarks[0]).clip(max=0)
            gone = np.maximum.accumulate((path[:, :3] - path[(into > 0).argmax(), :3]) @ line)
            pushed = np.outer(np.interp(progress, PHASES, gone.clip(0)), line / (line @ line))
        sliding = np.interp(progress, PHASES, path[:, 2]) < TOUCH
        fixed = touching | sliding | (progress == 0) | (progress == 1)
        poses = centres, interpolated(steps, along, quaternions)
        rest = progress, fixed, touching, pushed, 0 * progress, bool(held)
        return Motion(roles.trajector, roles.landmarks, *poses, *rest)

    def _encoded(self, lesson: Episode) -> tuple[list[Floats], float, Floats]:
        """The path in each frame, (phases, 7); how far the landmark moved; and where they touch."""
        times = clock(lesson)
        thing, *landmarks = (Solid.of(lesson, name, times) for name in lesson.marks if name)
        turns = Rotation.from_matrix(thing.axes @ thing.axes[0].T).as_quat(canonical=True)
        path = np.column_stack([thing.centres[:, :2], thing.bottoms, continuous(turns)])
        scaled = path * [1, 1, 1, 0.1, 0.1, 0.1, 0.1]
        begins, ends = (np.linalg.norm(scaled - scaled[i], axis=1) > 0.008 for i in (0, -1))
        moving = np.arange(
            max(begins.argmax() - 6, 0), min(np.flatnonzero(ends)[-1] + 7, len(path))
        )
        along = np.arange(len(moving)) * 1.0
        if self._settings.by_length:  # of every third sample, which leaves out most of the noise
            along = np.interp(along, along[::3], covered(scaled[moving][::3])) + 1e-6 * along
        samples = np.interp(PHASES * along[-1], along, moving)
        path = np.column_stack([np.interp(samples, np.arange(len(x)), x) for x in path.T])
        frames = _frames(thing.at([0]), [other.at([0]) for other in landmarks])
        paths = [frame.into(path) for frame in frames]
        if not landmarks:
            return paths, 0.0, np.zeros(len(PHASES))
        other = landmarks[0]
        touching = np.maximum(thing.gaps(other), thing.bottoms - other.tops) < 2 * TOUCH
        return paths, abs(other.places[-1] - other.places[0]), touching[samples.astype(int)]


def as_tracks(motion: Motion, scene: Episode) -> Episode:
    """As `Model.plan` gives them."""
    times, tracks = np.arange(len(motion.positions)) / 10, dict(scene.tracks)
    tracks[motion.thing] = Track(times, motion.positions, motion.orientations)
    for name in motion.landmarks[:1]:
        own = tracks[name]
        tracks[name] = Track(times, own.positions + motion.pushed, own.orientations_at(times))
    return Episode(scene.name, tracks, scene.sentence, bodies=scene.bodies)


@cache
def _projection(weights: int) -> Floats:
    """(phases, phases): fitting a ProMP's weights and reading them out is linear in the path."""
    primitive = ProMP(1, weights)
    fits = (primitive.weights(PHASES, pulse[:, None]) for pulse in np.eye(len(PHASES)))
    return np.hstack([primitive.trajectory_from_weights(PHASES, fit) for fit in fits])


def _frames(thing: Solid, landmarks: list[Solid]) -> list[Frame]:
    """The world; the start; the landmark's side, base and top; and the middle of two."""
    start, base, heading = thing.places[0], thing.bottoms[0], thing.headings[0]
    frames = [Frame(0j, 0, 0), Frame(start, base, 0), Frame(start, base, heading)]
    if landmarks:
        other = landmarks[0]
        place, gap = other.places[0], thing.gaps(other)[0]
        line, askew = (
            np.angle(place - start),
            np.angle(np.exp(2j * (heading - other.headings[0]))) / 2,
        )
        frames += [Frame(start, base, line), Frame(start + gap * np.exp(1j * line), 0, line)]
        for z in (0, other.tops[0]):
            frames += [Frame(place, z, 0), Frame(place, z, line)]
            frames.append(Frame(place, z, heading - askew, askew))
    for second in landmarks[1:]:
        ends = landmarks[0].places[0], second.places[0]
        frames.append(Frame(np.mean(ends), 0, np.angle(ends[1] - ends[0])))
    return frames
