"""Recordings with their true verbs, and the folds that they are cut into."""

from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np

from coordinator.learning.protocols import ActionSide, LanguageSide
from coordinator.model import Model
from grounding_base.errors import LessonError
from grounding_base.text import Words, split
from language_net.words import SLOTS
from qtc_perception.dead_band import steady
from qtc_perception.tracks import Episode, Pair, Roles

PERFORMER_FOLDS, UTTERANCE_FOLDS = 12, 25


class Example(NamedTuple):
    episode: Episode
    verb: str
    roles: Roles
    right: frozenset[Words]  # its sentence, and the same with each synonym

    @property
    def pair(self) -> Pair:
        return steady(self.episode.pair(self.roles))


class Fold(NamedTuple):
    train: list[Example]
    test: list[Example]


@contextmanager
def taught(
    episodes: Sequence[Episode],
    preset: str = "default",
    learners: tuple[ActionSide, LanguageSide] | None = None,
) -> Iterator[Model]:
    """A model that lasts as long as the block."""
    with TemporaryDirectory() as folder:
        model = Model(Path(folder) / "verbs.model", preset, learners)
        model.teach(episodes)
        yield model


def examples(episodes: Sequence[Episode], synonyms: Sequence[str] = ()) -> list[Example]:
    """A model that is taught everything says what the verbs are.

    `synonyms`, such as "hops over=jumps over", take the place of the synonyms that it finds.
    """
    with taught(episodes) as model:
        known, lessons = (
            model.interpreter(),
            list(zip(model.lessons(), model.episodes(), strict=True)),
        )
    groups = _given(synonyms, list(known.synonyms.groups)) if synonyms else known.synonyms.groups
    language, found = known.language, []
    for entry, episode in lessons:
        if entry.phrase is None:
            continue
        verb, roles = groups[entry.phrase], entry.roles
        said = [language.speaker.say(language.pattern(phrase), roles) for phrase in verb]
        found.append(
            Example(
                episode, " | ".join(verb), roles, frozenset(map(split, [entry.sentence, *said]))
            )
        )
    if len({example.verb for example in found}) < 2 or len(found) < 4:
        raise LessonError("evaluating needs two verbs or more, and four lessons; add recordings")
    return found


def _given(synonyms: Sequence[str], phrases: list[str]) -> dict[str, tuple[str, ...]]:
    groups: dict[str, tuple[str, ...]] = {phrase: (phrase,) for phrase in phrases}
    bare = {tuple(word for word in p.split() if word not in SLOTS): p for p in phrases}
    for line in synonyms:
        parts = [split(part) for part in line.split("=")]
        if unknown := [" ".join(part) for part in parts if part not in bare]:
            choices = ", ".join(repr(" ".join(words)) for words in bare)
            raise LessonError(f"--synonyms has {unknown[0]!r}; the verbs are {choices}")
        verb = tuple(sorted({phrase for part in parts for phrase in groups[bare[part]]}))
        groups |= dict.fromkeys(verb, verb)
    return groups


def novel_performers(corpus: list[Example]) -> tuple[str, list[Fold]]:
    """With what is novel in them: where no two performers are recorded, only the takes are."""
    performers = [example.episode.performer for example in corpus]
    if len(set(performers)) > 1:
        return "novel performers", _folds(corpus, performers, PERFORMER_FOLDS)
    return "novel takes", _folds(corpus, range(len(corpus)), PERFORMER_FOLDS)


def novel_utterances(corpus: list[Example]) -> tuple[str, list[Fold]]:
    sentences = [split(example.episode.sentence or "") for example in corpus]
    return "novel utterances", _folds(corpus, sentences, UTTERANCE_FOLDS)


def _folds(corpus: list[Example], groups: Sequence[Hashable], count: int) -> list[Fold]:
    """Each group is tested in one fold. Groups are dealt out verb by verb, to balance them."""
    shuffled = np.random.default_rng(0).permutation(len(corpus)).tolist()
    dealt = dict.fromkeys(groups[i] for i in sorted(shuffled, key=lambda i: corpus[i].verb))
    places = {group: number % count for number, group in enumerate(dealt)}
    return [
        Fold(
            [example for example, g in zip(corpus, groups, strict=True) if places[g] != fold],
            [example for example, g in zip(corpus, groups, strict=True) if places[g] == fold],
        )
        for fold in range(min(count, len(dealt)))
    ]
