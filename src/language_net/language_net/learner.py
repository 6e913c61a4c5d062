"""The language side of learning: a phrase for each sentence, and proposals to merge phrases."""

import json
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from grounding_base.errors import LessonError
from grounding_base.limits import LONGEST_SENTENCE
from grounding_base.text import Words, split
from grounding_base.verdicts import Likeness, Verdict
from language_net.generation import Speaker
from language_net.network import Network
from language_net.parsing import Clues, Parse, Parser
from language_net.patterns import Pattern, differences
from language_net.words import LONGEST_NAME, ROLES, SLOTS, Spelling, Utterance

# The thesis's k: the most places at which synonymous patterns differ.
MOST_DIFFERENCES = 2
MOST_PROPOSALS = 3
# Names are looked for afresh when the kept sentences have grown by this factor, or when an
# object is still unnamed on one of its first few mentions. The latter is given up if, beyond a FEW
# sentences, most do not name their trajector.
ANALYSIS_GROWTH, PATIENCE, FEW = 1.15, 12, 20

# Where the lessons of each changed phrase now belong; None if they part and must be placed anew.
Moves = dict[str, str | None]


class Heard(NamedTuple):
    phrase: str
    moves: Moves
    proposals: list[str]  # phrases that differ from this one in a single place


def checked(sentence: str, longest: int = LONGEST_SENTENCE) -> Words:
    """The words of something to be learned."""
    words = split(sentence)
    if not 0 < len(words) <= longest:
        raise LessonError(f"{sentence[:60]!r} has {len(words)} words; use 1 to {longest}")
    return words


class LanguageLearner:
    """A phrase is a pattern's words, such as "X jumps over Y". `stored` comes from `dump`."""

    def __init__(self, stored: str = "") -> None:
        self.load(stored)

    def load(self, stored: str) -> None:
        self._forget_caches()
        self._groups: dict[str, tuple[str, ...]] = {}
        state = json.loads(stored or "{}")
        self.spelling = Spelling(state.get("spelling", {}))
        self._analysed: int = state.get("analysed", 0)
        self._given: dict[Words, str] = {tuple(f): thing for f, thing in state.get("given", [])}
        self.network = Network(self._given, state.get("articles", []), state.get("nouns", []))
        for words, objects, spans in state.get("witnesses", []):
            utterance = Utterance(tuple(words), tuple(objects))
            self.network.keep(utterance, tuple(span and tuple(span) for span in spans))

    def dump(self) -> str:
        state = {
            "spelling": self.spelling.counts,
            "analysed": self._analysed,
            "given": list(self._given.items()),
            "articles": sorted(self.network.lexicon.articles),
            "nouns": sorted(self.network.lexicon.nouns),
            "witnesses": [(*u, spans) for u, spans in self.network.witnesses.items()],
        }
        return json.dumps(state, ensure_ascii=False)

    def hear(
        self,
        sentence: str,
        trajector: str,
        landmark: str | None = None,
        second_landmark: str | None = None,
    ) -> Heard:
        """Learn from a sentence about these objects."""
        utterance = Utterance(checked(sentence), (trajector, landmark, second_landmark))
        self.spelling.note(sentence)
        self.__dict__.pop("speaker", None)
        kept = len(self.network.witnesses)
        phrase = self.place(sentence, trajector, landmark, second_landmark)
        if len(self.network.witnesses) == kept:
            return Heard(phrase, {}, [])
        moves = self._analyse(utterance) if self._doubts(utterance) else {}
        pattern = self.network.patterns[self.network.hear(utterance)]
        return Heard(pattern.phrase, moves, self._neighbours(pattern))

    def place(
        self,
        sentence: str,
        trajector: str,
        landmark: str | None = None,
        second_landmark: str | None = None,
    ) -> str:
        """The phrase that a lesson belongs to, by the names known now."""
        kept = len(self.network.witnesses)
        slotted = self.network.hear(
            Utterance(split(sentence), (trajector, landmark, second_landmark))
        )
        if len(self.network.witnesses) > kept:
            self._forget_caches()
        return " ".join(slotted)

    def name(self, thing: str, words: str) -> Moves:
        form = checked(words, LONGEST_NAME)
        self.spelling.note(words)
        self._given.pop(form, None)
        self._given[form] = thing
        return self._analyse(None)

    def parse(self, sentence: str) -> Parse:
        return self._parser.parse(sentence)

    def clues(self, sentence: str) -> Clues:
        return self._parser.clues(sentence)

    def group(self, synonyms: Sequence[str]) -> None:
        self._groups |= dict.fromkeys(synonyms, tuple(synonyms))

    def compare(self, phrase: str, others: Sequence[str]) -> list[Verdict]:
        return [_judge(self.pattern(phrase), self.pattern(other)) for other in others]

    def analogues(self, phrase: str, other: str) -> list[tuple[str, str]]:
        """Further pairs of phrases that differ by the same words as these two."""
        changes = differences(self.pattern(phrase).words, self.pattern(other).words)
        if len(changes) != 1 or not changes[0][0]:
            return []
        before, after = (f" {' '.join(words)} " for words in changes[0])
        phrases = {pattern.phrase: None for pattern in self.network.patterns.values()}
        swapped = {p: " ".join(f" {p} ".replace(before, after, 1).split()) for p in phrases}
        return [(p, q) for p, q in swapped.items() if q in phrases and p not in (q, phrase)]

    def pattern(self, phrase: str) -> Pattern:
        return self.network.patterns[tuple(phrase.split())]

    @cached_property
    def _parser(self) -> Parser:
        return Parser(self.network)

    @cached_property
    def speaker(self) -> Speaker:
        return Speaker(self.network, self.spelling)

    def _forget_caches(self) -> None:
        self.__dict__.pop("_parser", None)
        self.__dict__.pop("speaker", None)

    def _doubts(self, latest: Utterance) -> bool:
        network, witnesses = self.network, self.network.witnesses
        if len(witnesses) >= ANALYSIS_GROWTH * self._analysed:
            return True
        unnamed = any(
            thing is not None and span is None and network.mentions[thing] <= PATIENCE
            for thing, span in zip(latest.objects, witnesses[latest], strict=True)
        )
        return unnamed and len(witnesses) - FEW <= 2 * sum(
            spans[0] is not None and network.mentions[u.objects[0]] > 1
            for u, spans in witnesses.items()
        )

    def _analyse(self, latest: Utterance | None) -> Moves:
        old = self.network
        self.network = Network.analysed(list(old.witnesses), self._given)
        self._analysed = len(old.witnesses)
        self._forget_caches()
        heirs: dict[str, set[str]] = defaultdict(set)
        for witness in old.witnesses:
            if witness != latest:  # its lesson is not filed yet
                heirs[" ".join(old.frame(witness))].add(" ".join(self.network.hear(witness)))
        return {p: min(new) if len(new) == 1 else None for p, new in heirs.items() if new != {p}}

    def _neighbours(self, pattern: Pattern) -> list[str]:
        own = set(pattern.words)
        merged = self._groups.get(pattern.phrase, (pattern.phrase,))
        others = [
            p for p in self.network.patterns.values() if p.heard > 1 and p.phrase not in merged
        ]
        others.sort(key=lambda other: len(own ^ set(other.words)))
        return [
            other.phrase
            for other in others[:MOST_PROPOSALS]
            if pattern.heard > 2 and len(differences(pattern.words, other.words)) == 1
        ]


def _judge(first: Pattern, second: Pattern) -> Verdict:
    """The thesis's mergeability (§4.2)."""
    if first.roles() != second.roles():
        return Verdict(Likeness.DIFFERENT, "their slots have other roles")
    if any(first.bound(role) != second.bound(role) for role in range(len(ROLES))):
        return Verdict(Likeness.UNSURE, "they speak of other objects, not yet named")
    changes = differences(first.words, second.words)
    moved = any(word in SLOTS for change in changes for words in change for word in words)
    if moved or len(changes) > MOST_DIFFERENCES:
        return Verdict(Likeness.DIFFERENT, "they are built differently")
    shown = " and ".join(" | ".join(" ".join(words) or "-" for words in c) for c in changes)
    return Verdict(Likeness.SAME, f"they differ only in {shown}")
