"""Finds which words name which object, from co-occurrence across sentences.

A name occurs when its object does, and not otherwise. Of the runs of words that pass this test,
each sentence picks those that let it share the most with other sentences: common names in a
common frame. That is the thesis's slot-driven generalisation (§2.6), done for all at once so
that an early mistake does not last.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, product
from typing import NamedTuple

from grounding_base.text import Words
from language_net.words import Span, Spans, Utterance, frame, stretches

# A name may occur without its object this often, since teachers slip.
STRAYS = 0.2
MOST_CANDIDATES = 6
LONGEST_GUESS = 3
# Scores, in nats. A word that need not be learned again earns WORD. A name that its object often
# goes without is penalised, or "over the tin" would pass for a second name of the tin.
WORD, RECALL, SLOT, GIVEN, LEANING = 2.0, 3.0, 1.0, 6.0, 1.5
# These only break ties: toward short names, and the trajector first.
BREVITY, ORDER = 0.01, 0.5


class Candidate(NamedTuple):
    span: Span | None
    score: float
    sure: bool  # given, or heard in both roles, so its ends are known
    recall: float  # the share of its object's sentences in this role that hold it; 0 for a guess


UNNAMED = Candidate(None, 0.0, True, 1.0)


class Reading(NamedTuple):
    names: tuple[Candidate, Candidate]
    key: tuple[Words, bool]  # the frame, and whether the landmark comes first


def discover(utterances: Sequence[Utterance], given: Mapping[str, set[Words]]) -> list[Spans]:
    """Where each utterance names its objects, as far as the evidence goes."""
    evidence = _Evidence(utterances, given)
    readings = [list(_readings(utterance, evidence)) for utterance in utterances]
    holders: dict[tuple[Words, bool], set[int]] = defaultdict(set)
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
        slots = sum(name.span is not None for name in reading.names)
        total = sum(name.score for name in reading.names) + SLOT * slots - ORDER * reading.key[1]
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
        self._own: set[tuple[str | None, int, str]] = set()
        for (words, objects), spans in zip(utterances, found, strict=False):
            if all(thing is None or span for thing, span in zip(objects, spans, strict=True)):
                heard.update(words)
                for role, span in enumerate(spans):
                    name = words[slice(*span)] if span else ()
                    named.update(name)
                    self._own.update((objects[role], role, word) for word in name)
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

        trajector, landmark = max(scored, key=total)[1].names
        return trajector.span, landmark.span

    def _leaning(self, thing: str | None, role: int, word: str) -> float:
        """A word that names this object in the other role is likely to do so in this one."""
        return LEANING * (self._odds.get(word, 0.0) + ((thing, 1 - role, word) in self._own))


def _readings(utterance: Utterance, evidence: "_Evidence") -> Iterator[Reading]:
    options = [evidence.candidates(utterance, role) for role in (0, 1)]
    for first, second in product(*options):
        if not (first.recall and second.recall) and not _parallel(
            utterance, first.span, second.span
        ):
            continue
        if slotted := frame(utterance.words, (first.span, second.span)):
            reverse = second.span is not None and (first.span is None or second.span < first.span)
            yield Reading((first, second), (slotted, reverse))


def _parallel(utterance: Utterance, first: Span | None, second: Span | None) -> bool:
    """Whether a name heard once is shaped like a name, and so has not swallowed the verb."""
    if first is None or second is None:
        span = first or second
        alone = utterance.objects[1] is None
        return alone and span is not None and 2 * (span[1] - span[0]) <= len(utterance.words)
    touching = first[1] == second[0] or second[1] == first[0]
    # As in "the blue [box hits] the [red cup]", where one starts a word late after the article.
    before = [(None, None, *utterance.words[:start])[-2:] for start, _ in (first, second)]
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

    def __init__(self, utterances: Sequence[Utterance], given: Mapping[str, set[Words]]) -> None:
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

    def candidates(self, utterance: Utterance, role: int) -> list[Candidate]:
        thing = utterance.objects[role]
        if thing is None:
            return [UNNAMED]
        in_role, in_other = self._showing[thing, role], self._showing[thing, 1 - role]
        heard, guesses = [], []
        for span, words in stretches(utterance.words):
            holding = self._holding[words]
            together = (holding & (in_role | in_other)).bit_count()
            score = (WORD - BREVITY) * len(words)
            if words in self._given.get(thing, ()):
                heard.append(Candidate(span, score + GIVEN, True, 1.0))
            elif together < (1 - STRAYS) * holding.bit_count():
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
        return [UNNAMED, *heard[: MOST_CANDIDATES * (1 + (in_role.bit_count() < 3))], *guesses]
