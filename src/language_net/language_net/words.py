"""The terms that this package shares: spans of words, frames and spellings."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from grounding_base.text import Words, written

Span = tuple[int, int]
# By role: the id of each object, and where a sentence names it. None for a role that nothing has.
Objects = tuple[str | None, ...]
Spans = tuple[Span | None, ...]

# Slots stand in a frame in this order. Words are lower case, so they cannot be taken for slots.
SLOTS = ("X", "Y", "Z")
ROLES = ("trajector", "landmark", "second landmark")
LONGEST_NAME = 6


class Utterance(NamedTuple):
    """What was said, and the id of the object that was seen in each of the `ROLES`."""

    words: Words
    objects: Objects


def stretches(words: Words, longest: int = LONGEST_NAME) -> Iterator[tuple[Span, Words]]:
    """Every run of words that is short enough to be a name."""
    for start in range(len(words)):
        for end in range(start + 1, min(start + longest, len(words)) + 1):
            yield (start, end), words[start:end]


def frame(words: Words, spans: Iterable[Span | None]) -> Words | None:
    """The sentence with slots for these spans; None if they overlap or leave no word."""
    slotted: Words = ()
    at, named = 0, sorted(filter(None, spans))
    for slot, (start, end) in zip(SLOTS, named, strict=False):
        if start < at:
            return None
        slotted, at = (*slotted, *words[at:start], slot), end
    slotted += words[at:]
    return slotted if len(slotted) > len(named) or not named else None


def role_order(spans: Spans) -> tuple[int, ...]:
    """The role of each slot, from the first to the last."""
    return tuple(role for _, role in sorted((s, role) for role, s in enumerate(spans) if s))


class Spelling:
    """How the teacher spells each word, so that a robot says "Kreis" and not "kreis"."""

    def __init__(self, counts: Mapping[str, Mapping[str, int]]) -> None:
        self.counts = {word: Counter(spellings) for word, spellings in counts.items()}

    def note(self, sentence: str) -> None:
        for place, spelled in enumerate(written(sentence)):
            if (word := spelled.casefold()) not in self.counts:
                self.counts[word] = Counter()
            # A first word may be a capital only because it is first.
            self.counts[word][spelled] += 10 if place else 1

    def spell(self, words: Words) -> str:
        return " ".join(
            self.counts[w].most_common(1)[0][0] if w in self.counts else w for w in words
        )
