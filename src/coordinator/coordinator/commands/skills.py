"""A verb's skill, worked out from its stored lessons when it is first needed."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from action_hmm.observation import observe
from action_hmm.performing.courses import Course
from action_hmm.performing.skill import Skill
from action_hmm.presets import PRESETS
from action_hmm.verb import Verb
from coordinator.answering.describing import Interpreter
from grounding_base.errors import MotionError
from qtc_perception.bodies import Body
from qtc_perception.dead_band import steady
from qtc_perception.frames import Pose
from qtc_perception.rotations import UNTURNED, matrices, product
from qtc_perception.solids import CUBE, Solid
from qtc_perception.tracks import Episode, Roles, Track

# Performing needs few lessons, so it follows the latest.
MOST_LESSONS = 8
# Where the lowest centre is within these heights, in metres, the table is taken to be at 0.
STANDING = 0.002, 0.2
# Metres by which a size may disagree with a lesson, and still be that of the object shown.
SAME_HEIGHT = 0.012


class _Fitted(NamedTuple):
    skill: Skill
    sizes: dict[str, Body | None]  # as given, for each object whose lessons have none
    tracker: Pose | None


_FITTED = WeakKeyDictionary[Verb, _Fitted]()


def skill_of(
    known: Interpreter, action: str, sizes: Mapping[str, Body], tracker: Pose | None = None
) -> Skill:
    """`sizes` are for objects whose lessons give none, unless the lessons contradict them.
     `tracker` is the lessons' frame, as a pose
    in the frame that commands are carried out in."""
    verb = known.verb(action)
    fitted = _FITTED.get(verb)
    if fitted and fitted[1:] == ({name: sizes.get(name) for name in fitted.sizes}, tracker):
        return fitted.skill
    seen = [one for one in verb.trusted if one.landmarks == verb.landmarks][-MOST_LESSONS:]
    lessons = known.archive.lessons([one.lesson for one in seen])
    if len(lessons) < len(seen):
        raise MotionError("my lessons have just changed; say it again")
    if tracker:
        lessons = [(_transformed(episode, tracker), roles) for episode, roles in lessons]
    pairs, episodes = [e.pair(roles) for e, roles in lessons], [e for e, _ in lessons]
    if not verb.preset.metric:  # which keeps no phases
        seen = observe([steady(pair) for pair in pairs], PRESETS["default"])
    needed = {
        name: sizes.get(name)
        for episode, roles in lessons
        for name in filter(None, roles)
        if not episode.bodies.get(name, Body()).size
    }
    for assumed in (sizes, {}):
        courses = [
            Course.of(pair, *_solids(*lesson, episodes, assumed))
            for pair, lesson in zip(pairs, lessons, strict=True)
        ]
        if not (any(needed.values()) and any(course.impossible for course in courses)):
            break
    _FITTED[verb] = _Fitted(Skill(seen, courses), needed, tracker)
    return _FITTED[verb].skill


def _transformed(episode: Episode, frame: Pose) -> Episode:
    turn, tracks = np.array(frame.orientation), {}
    for name, track in episode.tracks.items():
        positions = track.at(track.times) @ matrices(turn).T + frame.position
        turns = None if track.orientations is None else product(turn, track.orientations)
        tracks[name] = Track(track.times, positions[:, : episode.dimension], turns)
    return replace(episode, tracks=tracks)


def _solids(
    episode: Episode, roles: Roles, lessons: Sequence[Episode], sizes: Mapping[str, Body]
) -> tuple[list[Solid], float]:
    """A solid for each role, and the table's height. An object of unknown size is as wide as the
    default cube, and as high as its lowest centre in any lesson implies."""
    names, solids, floors = (roles.trajector, *roles.landmarks), [], []
    lowest = {
        name: min(_lowest(e.tracks[name]) for e in lessons if name in e.tracks) for name in names
    }
    grounded = STANDING[0] < min(lowest.values()) < STANDING[1]
    for name in names:
        body, track = episode.bodies.get(name, Body()), episode.tracks[name].trusted
        given = sizes.get(name, body)
        if not body.size and given.size:
            fits = not grounded or abs(given.size[2] - 2 * lowest[name]) < SAME_HEIGHT
            body = given if fits else body
        size = np.maximum(body.size or CUBE, 0.001)
        if not body.size and grounded and lowest[name] < STANDING[1]:
            size[2] = 2 * lowest[name]
        solids.append(solid := Solid(np.zeros(3), UNTURNED, size, body.shape))
        for i in (0, -1):
            turn = UNTURNED if track.orientations is None else track.orientations[i]
            floors.append(
                track.at(track.times[[i]])[0, 2] - solid._replace(orientation=turn).half_height
            )
    # The tracker's own zero is more exact than any one pose.
    return solids, 0.0 if abs(min(floors)) < 0.01 or episode.dimension == 2 else min(floors)


def _lowest(track: Track) -> float:
    """The height of its centre at whichever end is lower."""
    heights = track.trusted.at(track.trusted.times)[:, 2]
    return float(min(np.median(heights[:5]), np.median(heights[-5:])))
