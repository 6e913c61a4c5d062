"""From a sentence to its pattern and its objects."""

from itertools import combinations
from typing import NamedTuple

from grounding_base.limits import LONGEST_SENTENCE
from grounding_base.text import Words, split, written
from language_net.network import Network
from language_net.words import ROLES, Span, frame, stretches


class Parse(NamedTuple):
    """`phrase` is None if the sentence was not understood. A role is None if it is not named."""

    phrase: str | None
    trajector: str | None = None
    landmark: str | None = None
    second_landmark: str | None = None
    unknown: tuple[str, ...] = ()


class Clues(NamedTuple):
    """What a sentence tells of its objects, even if it is not understood."""

    trajector: str | None
    landmark: str | None
    second_landmark: str | None
    alone: bool  # its phrase has no landmark
    named: frozenset[str]  # the objects whose names occur in it
    nameable: frozenset[str]  # all objects that have a name


class Parser:
    def __init__(self, network: Network) -> None:
        self._patterns = network.patterns
        self._referents = network.lexicon.referents
        # An object with no name is spoken of by its id, so it is understood by its id too.
        nameless = [o for o in network.mentions if o and not network.lexicon.forms.get(o)]
        self._referents = {split(thing): thing for thing in nameless} | self._referents
        known = (*self._referents, *self._patterns, *network.lexicon.associations.meanings)
        self._vocabulary = {word for words in known for word in words}
        self._nameable = frozenset(network.lexicon.referents.values())
        self._slot_counts = sorted({len(p.slots) for p in self._patterns.values()}, reverse=True)
        self._longest = max(map(len, self._referents), default=0)

    def parse(self, sentence: str) -> Parse:
        """Every word must be accounted for: what is skipped could be a "never"."""
        words = split(sentence)
        if unknown := [w for w in written(sentence) if w.casefold() not in self._vocabulary]:
            return Parse(None, unknown=tuple(dict.fromkeys(word.lower() for word in unknown)))
        if len(words) > LONGEST_SENTENCE:
            return Parse(None)
        names = self._names(words)
        for count in self._slot_counts:
            readings = []
            for spans in combinations(names, count):
                if pattern := self._patterns.get(frame(words, spans) or ()):
                    objects = [pattern.bound(role) for role in range(len(ROLES))]
                    for role, span in zip(pattern.roles().values(), spans, strict=True):
                        objects[role] = names[span]
                    if all(thing is None or objects.count(thing) == 1 for thing in objects):
                        readings.append((len(pattern.words), pattern.phrase, objects))
            if readings:  # the most specific pattern
                _, phrase, (trajector, landmark, second) = max(readings, key=lambda r: r[0])
                return Parse(phrase, trajector, landmark, second)
        return Parse(None)

    def clues(self, sentence: str) -> Clues:
        phrase, trajector, landmark, second, _ = self.parse(sentence)
        names = self._names(split(sentence))
        outermost = frozenset(
            thing
            for (start, end), thing in names.items()
            if not any(a <= start and end <= b and b - a > end - start for a, b in names)
        )
        alone = phrase is not None and self._patterns[tuple(phrase.split())].alone
        return Clues(trajector, landmark, second, alone, outermost, self._nameable)

    def _names(self, words: Words) -> dict[Span, str]:
        runs = stretches(words, self._longest)
        return {span: self._referents[run] for span, run in runs if run in self._referents}
