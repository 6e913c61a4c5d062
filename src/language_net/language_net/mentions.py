"""Finds which objects a sentence mentions, when it is only likely which of them took part.

This is cross-situational learning. A run of words names an object if, over all the sentences that
hold it, the object probably took part. The best supported name is settled first, which leaves less
to explain for the next. Only the words that tell an object apart are found ("mug", not "the mug");
where a name begins and ends is left to `discovery`.
"""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise
from typing import NamedTuple

from grounding_base.text import Words
from language_net.inflection import cases_of_one, inflects
from language_net.situations import ABSENT, UNLIKELY, Situation, refined
from language_net.words import Span, stretches

LONGEST_RUN = 3
GIVEN = 3  # a given name has the support of so many situations
START = ""  # stands for the word before the first

# All scores are log odds, in nats.
# For each mention that follows a marker, and, in a language that has markers, each that does not.
MARKED, UNMARKED = 1.0, -0.4
# For a mention with no marker that touches another: it is likelier the verb or its particle.
TOUCHING = -1.5
# For each mention by an object's second name.
SECOND_NAME = -1.5
# Paid once a name: for any, and further for one with no marker or for a second one.
NEW_NAME, ODD_NAME = 0.3, 1.5
# The odds of the best candidate left for a landmark, once those with names are ruled out.
BY_ELIMINATION = -0.4
# These only break ties: toward few words, and then the trajector early and a landmark late.
EXTRA_WORD, ORDER = -0.1, 0.05


class Mention(NamedTuple):
    span: Span
    thing: str
    support: int  # how many situations bear the name out; 1 at most if it may be chance


@dataclass(frozen=True)
class Names:
    """`referents` holds each name's objects with their support, the best supported name first.

    `markers` are words that announce a name, as articles do.
    """

    referents: dict[Words, dict[str, int]]
    markers: frozenset[str]

    def mentions(self, words: Words, present: Iterable[str]) -> list[Mention]:
        """In the order spoken. Of several objects with one name, the first `present` is meant."""
        found: list[Mention] = []
        runs = [(self._ranks[r], s) for s, r in stretches(words, self._longest) if r in self._ranks]
        for _, (start, end) in sorted(runs):
            owners = self.referents[words[start:end]]
            taken = {mention.thing for mention in found}
            thing = next((o for o in (*present, *owners) if o in owners and o not in taken), None)
            if thing and all(end <= m.span[0] or m.span[1] <= start for m in found):
                found.append(Mention((start, end), thing, owners[thing]))
        return sorted(found)

    def unexplained(self, words: Words, mentions: Sequence[Mention]) -> bool:
        """Whether a marker announces a word that is in none of the `mentions`."""
        named = {place for mention in mentions for place in range(*mention.span)}
        return any(
            before in self.markers and word not in self.markers and place not in named
            for place, (before, word) in enumerate(pairwise((START, *words)))
        )

    @cached_property
    def _ranks(self) -> dict[Words, int]:
        return {run: rank for rank, run in enumerate(self.referents)}

    @cached_property
    def _longest(self) -> int:
        return max(map(len, self.referents), default=0)


def find_names(situations: Sequence[Situation], given: Mapping[Words, str]) -> Names:
    """`given` names are taken as they are, and count as well supported."""
    places: dict[Words, dict[int, int]] = defaultdict(dict)
    for number, (words, *_) in enumerate(situations):
        for (start, _), run in stretches(words, max([LONGEST_RUN, *map(len, given)])):
            if len(run) <= LONGEST_RUN or run in given:
                places[run].setdefault(number, start)
    article = _likely_article([situation.words for situation in situations])
    search = _Search(situations, places, given, article, article)
    if (markers := article | search.markers()) != article:
        search = _Search(situations, places, given, article, markers)
    return Names(search.referents, markers)


def _likely_article(sentences: Sequence[Words]) -> frozenset[str]:
    """The word, if any, that most sentences hold, that ends none, and that varied words follow."""
    holding = Counter(word for words in sentences for word in dict.fromkeys(words))
    followers = Counter(a for a, _ in {pair for words in sentences for pair in pairwise(words)})
    last = {words[-1] for words in sentences}
    common = [w for w, n in holding.items() if n >= 0.8 * len(sentences) and w not in last]
    best = max(common, key=followers.__getitem__, default=START)
    return frozenset([best] if followers[best] > 1 else [])


class _Search:
    """`places` says where each run of words starts in each situation that holds it."""

    def __init__(
        self,
        situations: Sequence[Situation],
        places: Mapping[Words, Mapping[int, int]],
        given: Mapping[Words, str],
        article: frozenset[str],
        markers: frozenset[str],
    ) -> None:
        self._sentences = [situation.words for situation in situations]
        self._odds = [dict(situation.odds) for situation in situations]
        self._moved = [next(iter(odds)) for odds in self._odds]
        self._places, self._markers = places, markers
        self._used = [0] * len(situations)  # bit sets of the words that names have taken
        self._mentioned: list[set[str]] = [set() for _ in situations]
        self._named: set[str] = set()
        self._owners: dict[Words, str] = {}
        # For each name, its forms, and the situations in which each is said.
        self._heard: dict[Words, dict[Words, list[int]]] = {}
        self._runs = [
            run
            for run, own in places.items()
            if run[-1] not in markers
            and article.isdisjoint(run)
            and len(own) != len(places.get(run[:-1], ()))  # or its beginning would do as well
        ]
        for run in sorted(given, key=len, reverse=True):
            self._settle(run, given[run])
        self._choose(range(len(situations)))
        namesakes = self._namesakes()
        self._choose(self._eliminate())
        heard = {run: list(chain(*forms.values())) for run, forms in self._heard.items()}
        shared = {run for run, _ in namesakes}
        owners = refined(situations, self._owners, heard, {*given, *shared})
        self.referents: dict[Words, dict[str, int]] = {}
        for run, thing in (*owners.items(), *namesakes):
            for form, numbers in self._heard[run].items():
                own = [n for n in numbers if run not in shared or thing in self._odds[n]]
                support = self._support(thing, own) + GIVEN * (given.get(run) == thing)
                self.referents.setdefault(form, {})[thing] = support

    def markers(self) -> frozenset[str]:
        """The words that mostly stand before names. Only trajectors are sure enough to show it."""
        moved = set(self._moved)
        names = {
            (self._before(number, start), run[0])
            for run, owners in self.referents.items()
            if any(thing in moved and support > 1 for thing, support in owners.items())
            for number, start in self._places.get(run, {}).items()
        }
        pairs = {pair for words in self._sentences for pair in pairwise((START, *words))}
        followers, named = (Counter(before for before, _ in own) for own in (pairs, names))
        found = [w for w, count in named.items() if 2 * count >= max(followers[w], 3)]
        return frozenset(w for w in followers if any(cases_of_one(w, other) for other in found))

    def _choose(self, numbers: Iterable[int]) -> None:
        """Settle names for the objects that are likely in these situations, the best first."""
        likely = {n: [o for o, odds in self._odds[n].items() if odds > -MARKED] for n in numbers}
        pairs = dict.fromkeys(
            (run, thing)
            for run in self._runs
            for number in self._places[run]
            for thing in likely.get(number, ())
        )
        queue = [(-gain, len(p[0]), p) for p in pairs if (gain := self._gain(*p)) > 0]
        heapq.heapify(queue)
        while queue:  # gains only fall, so one that is still the best is taken
            stated, length, pair = heapq.heappop(queue)
            if (gain := self._gain(*pair)) >= -stated:
                self._settle(*pair)
            elif gain > 0:
                heapq.heappush(queue, (-gain, length, pair))

    def _gain(self, run: Words, thing: str) -> float:
        second, marked = thing in self._named, not self._markers
        gain, misses = -NEW_NAME - ODD_NAME * second, 0
        for number, start in self._places[run].items():
            words, used, odds = self._sentences[number], self._used[number], self._odds[number]
            score, bits = odds.get(thing, ABSENT), _bits(start, len(run))
            misses += score <= UNLIKELY
            early = 0.5 - start / len(words)
            score += ORDER * (early if thing == self._moved[number] else -early)
            score += SECOND_NAME * second + EXTRA_WORD * (len(run) - 1)
            if self._before(number, start) in self._markers:
                score, marked = score + MARKED, True
            elif self._markers:
                score += UNMARKED + TOUCHING * self._touches(number, start, start + len(run))
            no_verb = (used | bits).bit_count() == len(words)
            taken = used & bits or no_verb or thing in self._mentioned[number]
            gain += min(score, 0.0) if taken else score
        # One miss may be a slip. More suggest a word that several names share, as "red" is.
        precision = 1 - max(misses - 1, 0) / len(self._places[run])
        return (gain - ODD_NAME * (not marked)) * precision**2

    def _touches(self, number: int, start: int, end: int) -> bool:
        words, used = self._sentences[number], self._used[number]
        end += end < len(words) and words[end] in self._markers
        return bool((used << 1) >> start & 1 or used >> end & 1)

    def _settle(self, run: Words, thing: str) -> None:
        """Take a name, and its inflected forms."""
        self._owners[run], self._heard[run] = thing, {}
        self._named.add(thing)
        others = [r for r in self._by_initials.get(_initials(run), ()) if inflects(run, r)]
        for form in dict.fromkeys((run, *others)):
            places = self._places.get(form, {})
            free = [n for n, at in places.items() if not self._used[n] & _bits(at, len(form))]
            odds = [self._odds[number].get(thing, ABSENT) for number in free]
            if form == run or sum(odds) > -MARKED * len(odds):
                self._heard[run][form] = free
                for number in free:
                    self._used[number] |= _bits(places[number], len(form))
                    self._mentioned[number].add(thing)

    def _support(self, thing: str, numbers: Sequence[int]) -> int:
        hits = sum(self._odds[number].get(thing, ABSENT) > UNLIKELY for number in numbers)
        return hits if hits >= 2 * (len(numbers) - hits) else min(hits, 1)

    def _namesakes(self) -> list[tuple[Words, str]]:
        """A name may pass to a nameless object, as when a mug's tag is replaced. Once is a slip."""
        found = []
        for run, forms in self._heard.items():
            orphans = [n for n in chain(*forms.values()) if self._owners[run] not in self._odds[n]]
            likely = Counter(o for n in orphans for o, odds in self._odds[n].items() if odds > 0)
            for thing, count in likely.items():
                if count > 1 and thing not in self._named:
                    found.append((run, thing))
                    self._named.add(thing)
                    for number in orphans:
                        self._mentioned[number].add(thing)
        return found

    def _eliminate(self) -> list[int]:
        """Raise the odds of a nameless landmark wherever none was found. Returns where."""
        raised = []
        for number, odds in enumerate(self._odds):
            landmarks = [thing for thing in list(odds)[1:] if odds[thing] > UNLIKELY]
            nameless = [thing for thing in landmarks if thing not in self._named]
            if nameless and self._mentioned[number].isdisjoint(landmarks):
                odds[nameless[0]] = max(odds[nameless[0]], BY_ELIMINATION)
                raised.append(number)
        return raised

    def _before(self, number: int, start: int) -> str:
        return self._sentences[number][start - 1] if start else START

    @cached_property
    def _by_initials(self) -> dict[str, list[Words]]:
        runs = defaultdict(list)
        for run in self._places:
            runs[_initials(run)].append(run)
        return runs


def _bits(start: int, length: int) -> int:
    return ((1 << length) - 1) << start


def _initials(run: Words) -> str:
    return "".join([word[0] for word in run])
