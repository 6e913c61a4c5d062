"""What a command would do, with no arm and no physics."""

import cmath
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from action_hmm.performing.outlines import Outlines, separation, spatial
from coordinator.answering.describing import Interpreter
from coordinator.commands.intent import Intent, in_words
from coordinator.commands.scenes import scene_of, tracks_of
from coordinator.commands.skills import skill_of
from grounding_base.errors import MotionError
from qtc_perception.bodies import Body
from qtc_perception.rotations import UNTURNED, angles_between
from qtc_perception.solids import CUBE, Solid
from qtc_perception.tracks import Episode, Track

# Metres ahead of the base at which a bare sentence's objects are laid out, and between them.
AHEAD, APART = 0.48, 0.13


class Step(NamedTuple):
    action: str
    trajector: str
    landmark: str | None
    second_landmark: str | None


class Planned(NamedTuple):
    episode: str
    sure: bool
    probability: float
    question: str | None  # or why it cannot be done; None if it is sure
    steps: list[Step]
    tracks: Episode  # the best reading's, sure or not


def planned(known: Interpreter, episode: Episode) -> Planned:
    episode = known.with_hands(episode)
    scene = scene_of(episode, known.archive.body)
    sizes = {name: body for name, body in episode.bodies.items() if body.size}
    staying = {name: track[:1] for name, track in episode.tracks.items()}
    still = {n: replace(track, times=np.zeros(1)) for n, track in staying.items()}
    meaning = known.understand(episode.sentence or "")
    ids = {*episode.tracks, meaning.trajector, meaning.landmark, meaning.second_landmark} - {None}
    try:
        intent = Intent(known, episode.sentence or "", scene, sizes=sizes)
        motion = next(intent.motions(scene))
    except MotionError as error:
        reason = in_words(f"{error}.", list(map(str, ids)), known)
        return Planned(episode.name, False, 0.0, reason, [], replace(episode, tracks=still))
    for name, track in tracks_of(motion, scene).items():
        if len(track.times) > 1 and (turns := track.orientations) is not None:
            turned = (
                still[name].orientations is not None or angles_between(turns, turns[0]).max() > 0.01
            )
            still[name] = Track(
                track.times, track.positions[:, : episode.dimension], turns if turned else None
            )
    question = intent.question and in_words(intent.question, list(scene), known)
    return Planned(
        episode.name,
        question is None,
        intent.probability,
        question,
        [Step(intent.action, *intent.roles)],
        replace(episode, tracks=still, flaw=None),
    )


def layout(
    known: Interpreter, sentence: str, seed: int = 0, assumed: Callable[[str], Body] | None = None
) -> Episode:
    """A scene for a bare sentence: its objects amid an arm's reach, as the verb needs them."""
    meaning, random = known.understand(sentence), np.random.default_rng(seed)
    named = meaning.trajector or "block", meaning.landmark, meaning.second_landmark
    bodies = {name: (assumed or known.archive.body)(name) for name in named if name}
    thing, *landmarks = solids = [
        Solid(spatial(0j, size[2] / 2), UNTURNED, np.array(size), body.shape)
        for body in bodies.values()
        for size in [body.size or CUBE]
    ]

    def beside(solid: Solid, gap: float, bearing: float) -> None:
        outlines = Outlines(landmarks[0], solid, UNTURNED[None])
        solid.position[:2] = spatial(outlines.offsets(np.array([gap]), np.array([bearing])))[0, :2]

    bearing = random.uniform(-2.0, -1.2)
    if landmarks and meaning.action and known.verb(meaning.action).landmarks == len(landmarks):
        skill = skill_of(known, meaning.action, {})
        gap = np.median(
            [separation(c.setting.thing, c.setting.landmarks[0]) for c in skill.courses]
        )
        if skill.precondition:
            thing.position[2] += landmarks[0].floor
        else:
            beside(thing, float(np.clip(gap, 0.02, APART)), bearing)
    elif landmarks:
        beside(thing, APART, bearing)
    for second in landmarks[1:]:
        beside(second, 2 * thing.radius + APART, bearing + cmath.pi / 2)
    middle = np.mean([solid.position for solid in solids], axis=0) * [1, 1, 0]
    shift = np.array([AHEAD, random.uniform(-0.05, 0.05), 0]) - middle
    tracks = {
        name: Track(np.zeros(1), (solid.position + shift)[None])
        for name, solid in zip(bodies, solids, strict=True)
    }
    return Episode("run", tracks, sentence, bodies={n: b for n, b in bodies.items() if b.size})
