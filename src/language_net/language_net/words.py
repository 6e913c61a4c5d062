"""The terms that this package shares: spans of words, frames and spellings."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from grounding_base.text import Words, written

Span = tuple[int, int]
# Where a sentence names its trajector and its landmark, if it does.
Spans = tuple[Span | None, Span | None]

# Words are lower case, so they cannot be taken for slots.
SLOTS = ("X", "Y")
ROLES = ("trajector", "landmark")
LONGEST_NAME = 6


class Utterance(NamedTuple):
    """What was said, and the ids of the trajector and the landmark that were seen."""

    words: Words
    objects: tuple[str, str | None]


def stretches(words: Words, longest: int = LONGEST_NAME) -> Iterator[tuple[Span, Words]]:
    """Every run of words that is short enough to be a name."""
    for start in range(len(words)):
        for end in range(start + 1, min(start + longest, len(words)) + 1):
            yield (start, end), words[start:end]


def frame(words: Words, spans: Spans) -> Words | None:
    """The sentence with slots for these spans; None if they overlap or leave no word."""
    first, second = spans
    if first and second:
        (a, b), (c, d) = (first, second) if first < second else (second, first)
        if b > c or b - a + d - c == len(words):
            return None
        return (*words[:a], SLOTS[0], *words[b:c], SLOTS[1], *words[d:])
    if span := first or second:
        slotted = (*words[: span[0]], SLOTS[0], *words[span[1] :])
        return slotted if len(slotted) > 1 else None
    return words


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
