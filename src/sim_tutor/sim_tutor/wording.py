"""The action and the right sentences of the simulated tutor's own episodes."""

from grounding_base.thesis_wording import OBJECTS, PATTERNS, Language, sentences
from qtc_perception.tracks import Episode

__all__ = ["OBJECTS", "PATTERNS", "Language", "action_of", "right_sentences", "sentences"]


def action_of(episode: Episode) -> str:
    """The action in one of the tutor's own episodes."""
    return _origin(episode)[0]


def right_sentences(episode: Episode) -> list[str]:
    """Every right description of one of the tutor's own episodes."""
    return _origin(episode)[1]


def _origin(episode: Episode) -> tuple[str, list[str]]:
    objects = episode.trajector or "", episode.landmark or ""
    options = ((a, sentences(a, *objects, tongue)) for tongue in Language for a in PATTERNS[tongue])
    return next(option for option in options if episode.sentence in option[1])
