"""The sentences that may be commanded, as a prefix tree of words that grows where it is read."""

import json
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from functools import cached_property
from typing import NamedTuple

from grounding_base.text import Words
from speech_input.errors import SpeechError

# Patterns, each a list of places, each a list of alternative phrases.
Grammar = list[list[list[str]]]


def rejoined(heard: Words, meant: Words) -> Words:
    """`heard` with one word that fell in two, as "trive angle" for "triangle", made one again."""
    if len(heard) == len(meant) + 1:
        for place, word in enumerate(meant):
            first, second = heard[place : place + 2]
            whole, *halves = (
                SequenceMatcher(None, text, word).ratio()
                for text in (first + second, first, second)
            )
            # Both halves must help to spell the word, or one of them is a word of its own.
            if whole >= 0.8 and whole > max(halves):
                return (*heard[:place], f"{first} {second}", *heard[place + 2 :])
    return heard


def check_grammar(data: object) -> Grammar:
    """`data`, if it has the shape of a grammar."""
    if not isinstance(data, list):
        raise SpeechError("the grammar must be a list of patterns")
    for number, pattern in enumerate(data, 1):
        if not isinstance(pattern, list) or not all(
            isinstance(place, list) and all(isinstance(phrase, str) for phrase in place)
            for place in pattern
        ):
            raise SpeechError(
                f"pattern {number} of the grammar must be a list of places, each a list of "
                'phrases, such as [["lift"], ["the mug", "the tin"]]'
            )
    return data


def parse_grammar(text: str) -> Grammar:
    try:
        return check_grammar(json.loads(text))
    except json.JSONDecodeError as error:
        raise SpeechError(f"the grammar is not JSON: {error}") from error


class _Reading(NamedTuple):
    """A way through one pattern: the words so far, the rest of their phrase, the places left."""

    said: Words
    phrase: Words
    places: list[list[str]]

    def opened(self) -> Iterator["_Reading"]:
        """The same, once for each phrase that can come next, if the last one is used up."""
        if self.phrase or not self.places:
            yield self
            return
        for phrase in dict.fromkeys(self.places[0]):
            yield from _Reading(self.said, tuple(phrase.split()), self.places[1:]).opened()


class Prefix:
    """All the sentences that begin with the same words."""

    def __init__(self, readings: Iterable[_Reading]) -> None:
        self._readings = readings

    @classmethod
    def root(cls, grammar: Grammar) -> "Prefix":
        return cls(
            [_Reading((), (), pattern) for pattern in check_grammar(grammar) if all(pattern)]
        )

    @cached_property
    def _opened(self) -> list[_Reading]:
        return [opened for reading in self._readings for opened in reading.opened()]

    @cached_property
    def sentence(self) -> str | None:
        """The sentence that ends here, as the grammar spells it."""
        return next((" ".join(r.said) for r in self._opened if r.said and not r.phrase), None)

    @cached_property
    def following(self) -> dict[str, "Prefix"]:
        """Each word that can come next, and where it leads."""
        groups: dict[str, list[_Reading]] = {}
        for said, phrase, places in self._opened:
            if phrase:
                reading = _Reading((*said, phrase[0]), phrase[1:], places)
                groups.setdefault(phrase[0], []).append(reading)
        return {word: Prefix(readings) for word, readings in groups.items()}
