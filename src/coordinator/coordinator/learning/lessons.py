"""Episodes checked and made ready to learn from."""

import hashlib
import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import batched
from statistics import median
from typing import NamedTuple

from action_hmm.observation import Observation, observe
from action_hmm.presets import Preset
from grounding_base.errors import LessonError
from grounding_base.limits import MOST_LESSON_SAMPLES
from language_net.learner import checked
from qtc_perception.agency.roles import likely_roles
from qtc_perception.dead_band import moves, steady
from qtc_perception.tracks import Episode, Floats, Pair, Roles

BATCH = 256
# A motion this many times larger or smaller than the usual is taken to be in another unit.
OFF_SCALE = 30.0
TOO_LARGE, TOO_SMALL = "the motion is too large", "the motion is too small"


class Lesson(NamedTuple):
    episode: Episode
    sentence: str
    roles: Roles  # as marked, or as the motion suggests
    seen: Observation


def prepare(episodes: Sequence[Episode], preset: Preset) -> list[Lesson]:
    """Raises a `LessonError` for the first episode that cannot be a lesson."""
    lessons: list[Lesson] = []
    for batch in batched(episodes, BATCH):
        sentences, roles, pairs = zip(*(_checked(e, episodes[0]) for e in batch), strict=True)
        lessons += map(Lesson, batch, sentences, roles, observe(pairs, preset, lessons=True))
    return lessons


def with_roles(lesson: Lesson, roles: Roles, preset: Preset) -> Lesson:
    """The lesson seen with other roles, if anything moves in them."""
    if roles == lesson.roles or not moves(pair := steady(lesson.episode.pair(roles))):
        return lesson
    return lesson._replace(roles=roles, seen=observe([pair], preset, lessons=True)[0])


def _checked(episode: Episode, first: Episode) -> tuple[str, Roles, Pair]:
    if episode.flaw:
        raise LessonError(f"{episode.place}: {episode.flaw}")
    if not episode.sentence:
        raise LessonError(
            f"{episode.place} has no sentence; write what was done in one of its rows"
        )
    try:
        checked(episode.sentence)
    except LessonError as error:
        raise LessonError(f"{episode.place}: the sentence {error}") from error
    if max(len(track.times) for track in episode.tracks.values()) > MOST_LESSON_SAMPLES:
        raise LessonError(
            f"{episode.place} has over {MOST_LESSON_SAMPLES:,} samples of one object; "
            "give each action its own episode"
        )
    if episode.dimension != first.dimension:
        raise LessonError(
            f"{episode.place} is {episode.dimension}D but {first.place} is {first.dimension}D; "
            "teach them to separate models"
        )
    roles = likely_roles(episode)[0]
    pair = steady(episode.pair(roles))
    if not moves(pair):
        raise LessonError(
            f"{episode.place} has no motion: nothing moves beyond its jitter; "
            "record it again or remove it"
        )
    return episode.sentence, roles, pair


def fingerprints(episode: Episode) -> tuple[bytes, bytes]:
    """The same for the same episode, whichever file it stands in: of all of it, and of what
    format 1 kept of it."""
    tracks = sorted(episode.tracks.items())
    words = checked(episode.sentence or "")
    lengths = [(name, len(track.times)) for name, track in tracks]
    labels = episode.name, words, episode.trajector, episode.landmark, lengths
    digest = hashlib.sha256(json.dumps(labels).encode())

    def add(values: Floats) -> None:
        # To a millionth, so that a change of format or unit is no new episode.
        digest.update((values * 1e6 + 0.123).round().astype("<i8").data)

    for _, track in tracks:
        add(track.times - track.times[0])
        add(track.positions)
    of_positions = digest.digest()
    digest.update((episode.second_landmark or "").encode())
    for _, track in tracks:
        if track.orientations is not None:
            add(track.orientations * track.orientations[:, :1])  # the same for either sign
    return digest.digest(), of_positions


@dataclass
class Scale:
    """The dimension of a model's lessons, and sums that give their usual size."""

    dimension: int = 0
    lessons: int = 0
    log_sizes: float = 0.0

    @property
    def size(self) -> float | None:
        """In metres; None before the first lesson."""
        return math.exp(self.log_sizes / self.lessons) if self.lessons else None

    def count(self, lesson: Lesson) -> None:
        self.dimension = lesson.episode.dimension
        self.lessons += 1
        self.log_sizes += math.log(lesson.seen.size)

    def check_lessons(self, lessons: Sequence[Lesson]) -> None:
        usual = self.size or median(lesson.seen.size for lesson in lessons)
        for lesson in lessons:
            self.check_dimension(lesson.episode)
            if reason := off_scale(lesson.seen.size, usual):
                raise LessonError(f"{lesson.episode.place}: {reason}")

    def check_dimension(self, episode: Episode) -> None:
        if self.lessons and episode.dimension != self.dimension:
            fix = "add a z column" if self.dimension == 3 else "remove the z column"
            raise LessonError(
                f"{episode.place} is {episode.dimension}D but the model is {self.dimension}D; "
                f"{fix}, or use another model"
            )


def off_scale(size: float, usual: float) -> str | None:
    """Why a motion of this size cannot be judged beside the usual ones, if so. Both in metres."""
    if 1 / OFF_SCALE < size / usual < OFF_SCALE:
        return None
    return (
        f"{TOO_LARGE if size > usual else TOO_SMALL}: it spans {size:.3g} m, and the model's scale "
        f"is {usual:.3g} m; if it is in another unit, give that with --unit (m, cm, mm or in)"
    )
