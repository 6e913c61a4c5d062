"""The construction network: a lexicon and patterns, built from the sentences that it keeps."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations, product
from typing import Self

from grounding_base.text import Words
from language_net.articles import find_articles, find_nouns
from language_net.discovery import discover
from language_net.lexicon import Lexicon, agreed_forms
from language_net.patterns import Pattern
from language_net.words import SLOTS, Span, Spans, Utterance, frame

# A sentence is kept until its pattern, and each of its names in that role, has this many others.
# So the network grows with the language, not with the number of lessons.
WITNESSES = 3


class Network:
    def __init__(
        self, given: Mapping[Words, str], articles: Iterable[str], nouns: Iterable[str]
    ) -> None:
        self.lexicon = Lexicon(given, articles, nouns)
        self.patterns: dict[Words, Pattern] = {}
        self.witnesses: dict[Utterance, Spans] = {}
        self.mentions: Counter[str | None] = Counter()
        self._uses: Counter[tuple[str | None, int, Words | None]] = Counter()
        self._frames: dict[Utterance, Words] = {}  # of what was heard since the last change

    @classmethod
    def analysed(cls, utterances: Sequence[Utterance], given: Mapping[Words, str]) -> Self:
        """A network that takes a fresh look at which words are names."""
        found = discover(utterances, given)
        draft = cls(given, find_articles(utterances, found), find_nouns(utterances, found))
        for thing, forms in agreed_forms(utterances, found).items():
            for form in forms:
                draft.lexicon.suppose(form, thing)
        # Sentences with known names go first, to set the frames that the others are mapped into.
        for utterance in sorted(utterances, key=lambda u: not draft._plain(u)):
            if not draft._mistaken(utterance):
                draft.keep(utterance, draft.segment(utterance))
        network = cls(given, draft.lexicon.articles, draft.lexicon.nouns)
        for utterance in utterances:
            if utterance in draft.witnesses:
                network.keep(utterance, draft.segment(utterance))
        return network

    def keep(self, utterance: Utterance, spans: Spans) -> None:
        """Learn from a sentence whose names stand at `spans`."""
        self.witnesses[utterance] = spans
        self._frames.clear()
        slotted = self.frame(utterance)
        if slotted not in self.patterns:
            self.patterns[slotted] = Pattern(slotted)
        self.patterns[slotted].learn(utterance, spans)
        for thing, role, form in _uses(utterance, spans):
            self.mentions[thing] += 1
            self._uses[thing, role, form] += 1
            if thing is not None and form is not None:
                self.lexicon.learn(form, thing, role)

    def frame(self, witness: Utterance) -> Words:
        return frame(witness.words, self.witnesses[witness]) or witness.words

    def hear(self, utterance: Utterance) -> Words:
        """The sentence's frame. The sentence is kept if it still has something to teach."""
        if utterance in self.witnesses:
            return self.frame(utterance)
        if utterance in self._frames:
            return self._frames[utterance]
        if slip := self._mistaken(utterance):
            return slip
        spans = self.segment(utterance)
        slotted = frame(utterance.words, spans) or utterance.words
        counts = [self._uses[use] for use in _uses(utterance, spans)]
        pattern = self.patterns.get(slotted)
        if not pattern or min(pattern.heard, *counts) < WITNESSES or pattern.news(utterance, spans):
            self.keep(utterance, spans)
        self._frames[utterance] = slotted
        return slotted

    def segment(self, utterance: Utterance) -> Spans:
        """Where a sentence names its objects, by what is known so far."""
        words, objects = utterance
        exact = [self._mentions(words, thing, exact=True) for thing in objects]
        options = [
            spans or self._mentions(words, thing, exact=False)
            for spans, thing in zip(exact, objects, strict=True)
        ]
        best = max(
            (spans for spans in product(*([*own, None] for own in options)) if frame(words, spans)),
            key=lambda spans: (
                _named(spans),
                frame(words, spans) in self.patterns,
                _covered(spans),
            ),
        )
        wanted = sum(thing is not None for thing in objects)
        if _named(best) == wanted and (
            sum(map(bool, exact)) == wanted or frame(words, best) in self.patterns
        ):
            return best
        return self._fast_mapped(utterance, exact) or best

    def _mistaken(self, utterance: Utterance) -> Words | None:
        """The frame of a sentence that was meant for other objects, by the names known.

        It teaches nothing, or the objects that were seen would take those names as well.
        """
        words, objects = utterance
        missed = [o for o in objects if o and not self._mentions(words, o, exact=True)]
        if not any(self.lexicon.forms.get(thing) for thing in missed):
            return None
        given = self.lexicon.given.values()
        known = any(self.mentions[thing] > 1 for thing in missed)
        owners = {
            span: thing
            for thing in list(self.lexicon.forms)
            if thing in objects or self.mentions[thing] > 1 - known or thing in given
            for span in self._mentions(words, thing, exact=True)
        }
        if all(thing in objects for thing in owners.values()):
            return None
        for count in range(len(SLOTS), 0, -1):
            for spans in combinations(owners, count):
                strange = any(owners[span] not in objects for span in spans)
                if strange and (slotted := frame(words, spans)) in self.patterns:
                    return slotted
        return None

    def _fast_mapped(self, utterance: Utterance, known: list[list[Span]]) -> Spans | None:
        """What fills a known pattern's slot must name the object in that slot's role."""
        words, objects = utterance
        wanted = [role for role, thing in enumerate(objects) if thing is not None]
        readings: list[Spans] = []
        for pattern in self.patterns.values():
            roles = list(pattern.roles().values())
            for alignment in pattern.alignments(words) if sorted(roles) == wanted else ():
                spans = dict(zip(roles, alignment, strict=True))
                if all(
                    span in known[role] or (not known[role] and self._could_name(words, span))
                    for role, span in spans.items()
                ):
                    readings.append(tuple(spans.get(role) for role in range(len(objects))))
        # The pattern that leaves the least to guess, unless two readings do that equally.
        least = [spans for spans in readings if _covered(spans) == min(map(_covered, readings))]
        return least[0] if len(least) == 1 else None

    def _could_name(self, words: Words, span: Span) -> bool:
        """A new name has no article inside it, and no word that a settled pattern uses."""
        run = words[slice(*span)]
        if any(word in self.lexicon.articles for word in run[1:]):
            return False
        in_names = {word for form in self.lexicon.associations.meanings for word in form}
        strange = set(run) - in_names
        return not any(len(p.slots) > 1 and strange & set(p.words) for p in self.patterns.values())

    def _mentions(self, words: Words, thing: str | None, *, exact: bool) -> list[Span]:
        return [] if thing is None else self.lexicon.mentions(words, thing, exact=exact)

    def _plain(self, utterance: Utterance) -> bool:
        words, objects = utterance
        return all(o is None or self._mentions(words, o, exact=True) for o in objects)


def _uses(utterance: Utterance, spans: Spans) -> list[tuple[str | None, int, Words | None]]:
    return [
        (thing, role, span and utterance.words[slice(*span)])
        for role, (thing, span) in enumerate(zip(utterance.objects, spans, strict=True))
    ]


def _named(spans: Spans) -> int:
    return sum(span is not None for span in spans)


def _covered(spans: Spans) -> int:
    return sum(span[1] - span[0] for span in spans if span)
