"""Finds which words name which object, from co-occurrence across sentences.

A name occurs when its object does, and not otherwise. Of the runs of words that pass this test,
each sentence picks those that let it share the most with other sentences: common names in a
common frame. That is the thesis's slot-driven generalisation (§2.6), done for all at once so
that an early mistake does not last.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, combinations
from typing import NamedTuple

from grounding_base.text import Words
from language_net.shapes import Hint, hints
from language_net.words import ROLES, Span, Spans, Utterance, frame, role_order, stretches

# A name may occur without its object this often, since teachers slip.
STRAYS = 0.2
MOST_CANDIDATES = 6
LONGEST_GUESS = 3
# Scores, in nats. A word that need not be learned again earns WORD. A name that its object often
# goes without is penalised, or "over the tin" would pass for a second name of the tin.
WORD, RECALL, SLOT, GIVEN, LEANING, SHAPE = 2.0, 3.0, 1.0, 6.0, 1.5, 1.0
# These only break ties: toward short names, and the trajector first.
BREVITY, ORDER = 0.01, 0.5


class Candidate(NamedTuple):
    span: Span | None
    score: float
    sure: bool  # given, heard in two roles or shaped like the others, so its ends are known
    recall: float  # the share of its object's sentences in this role that hold it; 0 for a guess


UNNAMED = Candidate(None, 0.0, True, 1.0)


Key = tuple[Words, tuple[int, ...]]  # a frame, and the role of each slot


class Reading(NamedTuple):
    names: tuple[Candidate, ...]  # by role
    key: Key


def discover(utterances: Sequence[Utterance], given: Mapping[Words, str]) -> list[Spans]:
    """Where each utterance names its objects, as far as the evidence goes."""
    evidence = _Evidence(utterances, given)
    shaped = hints(utterances, given)
    readings = [
        list(_readings(utterance, evidence, [shaped.get((number, r)) for r in range(len(ROLES))]))
        for number, utterance in enumerate(utterances)
    ]
    holders: dict[Key, set[int]] = defaultdict(set)
    for number, options in enumerate(readings):
        for reading in options:
            holders[reading.key].add(number)

    def score(utterance: Utterance, reading: Reading) -> float:
        sharing = holders[reading.key]
        for role, name in enumerate(reading.names):
            # A name with unknown ends needs another object in its slot to show them.
            if not name.sure and all(
                utterances[other].objects[role] == utterance.objects[role] for other in sharing
            ):
                return -math.inf
        order = reading.key[1]
        slots, inversions = len(order), sum(a > b for a, b in combinations(order, 2))
        total = sum(name.score for name in reading.names) + SLOT * slots - ORDER * inversions
        if len(sharing) > 1:
            total += WORD * (len(reading.key[0]) - slots) + math.log(len(sharing))
        return total

    scored = [
        [
            (total, reading)
            for reading in options
            if (total := score(utterance, reading)) > -math.inf
        ]
        for utterance, options in zip(utterances, readings, strict=True)
    ]
    found: list[Spans] = []
    for _ in range(2):  # the second look knows where the first put each word
        leanings = _Leanings(utterances, found)
        found = [leanings.best(u, options) for u, options in zip(utterances, scored, strict=True)]
    return found


class _Leanings:
    """Which words tend to be used in names rather than in frames, to settle where a name ends."""

    def __init__(self, utterances: Sequence[Utterance], found: Sequence[Spans]) -> None:
        named: Counter[str] = Counter()
        heard: Counter[str] = Counter()
        self._roles: dict[tuple[str | None, str], set[int]] = defaultdict(set)
        for (words, objects), spans in zip(utterances, found, strict=False):
            if all(thing is None or span for thing, span in zip(objects, spans, strict=True)):
                heard.update(words)
                for role, span in enumerate(spans):
                    name = words[slice(*span)] if span else ()
                    named.update(name)
                    for word in name:
                        self._roles[objects[role], word].add(role)
        self._odds = {w: math.log((named[w] + 1) / (heard[w] - named[w] + 1)) for w in heard}

    def best(self, utterance: Utterance, scored: list[tuple[float, Reading]]) -> Spans:
        before = [
            [0.0, *accumulate(self._leaning(thing, role, word) for word in utterance.words)]
            for role, thing in enumerate(utterance.objects)
        ]

        def total(option: tuple[float, Reading]) -> float:
            score, reading = option
            for sums, name in zip(before, reading.names, strict=True):
                score += sums[name.span[1]] - sums[name.span[0]] if name.span else 0
            return score

        return tuple(name.span for name in max(scored, key=total)[1].names)

    def _leaning(self, thing: str | None, role: int, word: str) -> float:
        """A word that names this object in another role is likely to do so in this one."""
        elsewhere = any(other != role for other in self._roles.get((thing, word), ()))
        return LEANING * (self._odds.get(word, 0.0) + elsewhere)


def _readings(
    utterance: Utterance, evidence: "_Evidence", shaped: Sequence[Hint | None]
) -> Iterator[Reading]:
    choices: list[tuple[Candidate, ...]] = [()]
    for role, thing in enumerate(utterance.objects):
        if thing is None:
            choices = [(*names, UNNAMED) for names in choices]
            continue
        candidates = evidence.candidates(utterance, role, shaped[role])
        choices = [
            (*names, name)
            for names in choices
            for name in candidates
            if all(_compatible(utterance.words, name, other) for other in names)
        ]
    alone = sum(thing is not None for thing in utterance.objects) == 1
    for names in choices:
        spans = tuple(name.span for name in names)
        guessed = names[0].span if alone and not names[0].recall else None
        if guessed and 2 * (guessed[1] - guessed[0]) > len(utterance.words):
            continue  # it has swallowed the verb
        if slotted := frame(utterance.words, spans):
            yield Reading(names, (slotted, role_order(spans)))


def _compatible(words: Words, first: Candidate, second: Candidate) -> bool:
    """Whether two objects of one sentence can have these names."""
    if first.span is None or second.span is None:
        return bool(first.recall and second.recall)
    if first.span[0] < second.span[1] and second.span[0] < first.span[1]:
        return False
    return bool(first.recall and second.recall) or _parallel(words, first.span, second.span)


def _parallel(words: Words, first: Span, second: Span) -> bool:
    """Whether a name heard once is shaped like the other, and so has not swallowed the verb."""
    touching = first[1] == second[0] or second[1] == first[0]
    # As in "the blue [box hits] the [red cup]", where one starts a word late after the article.
    before = [(None, None, *words[:start])[-2:] for start, _ in (first, second)]
    askew = before[0][1] != before[1][1] and any(
        own[0] is not None and own[0] == other[1] for own, other in (before, before[::-1])
    )
    return first[1] - first[0] == second[1] - second[0] and not (touching or askew)


def _padded(span: Span | None, core: Span) -> bool:
    """Whether a span is mostly a sure name, so that the rest is likelier part of the frame."""
    if span is None or not span[0] <= core[0] < core[1] <= span[1]:
        return False
    return 2 * (core[1] - core[0]) > span[1] - span[0]


class _Evidence:
    """Which sentences hold each run of words and each object, as bit sets."""

    def __init__(self, utterances: Sequence[Utterance], given: Mapping[Words, str]) -> None:
        self._given = given
        self._holding: dict[Words, int] = defaultdict(int)
        self._starting: dict[tuple[Words, int], int] = defaultdict(int)
        self._showing: Counter[tuple[str | None, int]] = Counter()
        for number, utterance in enumerate(utterances):
            for (start, _), words in stretches(utterance.words):
                self._holding[words] |= 1 << number
                self._starting[words, start] |= 1 << number
            for role, thing in enumerate(utterance.objects):
                self._showing[thing, role] |= 1 << number

    def candidates(self, utterance: Utterance, role: int, hint: Hint | None) -> list[Candidate]:
        thing = utterance.objects[role]
        in_role = self._showing[thing, role]
        in_other = sum(self._showing[thing, other] for other in range(len(ROLES))) - in_role
        heard, guesses = [], []
        for span, words in stretches(utterance.words):
            holding = self._holding[words]
            together = (holding & (in_role | in_other)).bit_count()
            score = (WORD - BREVITY) * len(words)
            ruled_out = hint is not None and (span == hint.span or not hint.allows(span))
            if self._given.get(words) == thing:
                heard.append(Candidate(span, score + GIVEN, True, 1.0))
            elif ruled_out or together < (1 - STRAYS) * holding.bit_count():
                continue
            elif together > 1:
                recall = (holding & in_role).bit_count() / in_role.bit_count()
                moves = bool(holding & in_other & ~self._starting[words, span[0]])
                heard.append(Candidate(span, score + RECALL * math.log(recall), moves, recall))
            elif in_role.bit_count() == 1 and len(words) <= LONGEST_GUESS:
                guesses.append(Candidate(span, -BREVITY * len(words), False, 0.0))
        sure = [c.span for c in heard if c.sure and c.span]
        heard = [c for c in heard if c.sure or not any(_padded(c.span, core) for core in sure)]
        heard.sort(key=lambda candidate: (-candidate.recall, -candidate.score))
        if hint and hint.span:
            score = (WORD - BREVITY) * (hint.span[1] - hint.span[0]) + SHAPE
            heard.insert(0, Candidate(hint.span, score, True, 1.0))
        return [UNNAMED, *heard[: MOST_CANDIDATES * (1 + (in_role.bit_count() < 3))], *guesses]
