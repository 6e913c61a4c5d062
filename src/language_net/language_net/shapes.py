"""Where names begin and end, judged by the shape of the names whose ends are plain.

`discovery` needs another object in a name's slot to show its ends. But a drawer may be all that is
ever opened, and if other names are "the" and one word, so is the drawer's.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from os.path import commonprefix
from typing import NamedTuple

from grounding_base.text import Words
from language_net.inflection import cases_of_one
from language_net.mentions import find_names
from language_net.situations import Situation
from language_net.words import Span, Utterance

# The log odds that an object which has a role is named.
NAMED = 3.0
# The share of an article's uses that come before names, and of names that have the usual length.
MOSTLY = 0.7
# A word whose names have one role more often than this belongs to the pattern.
ONE_ROLE = 0.85


class Hint(NamedTuple):
    """A name covers its `core`, which starts with its article if it has one. `span` is the whole
    name, if its end can be told."""

    core: Span
    span: Span | None

    def allows(self, span: Span) -> bool:
        return span[0] == self.core[0] and span[1] >= self.core[1]


class _Use(NamedTuple):
    number: int  # of the utterance
    role: int
    start: int
    before: Words  # the word before, if any
    rest: Words  # from the name's first telling word to the end of the sentence


def hints(
    utterances: Sequence[Utterance], given: Mapping[Words, str]
) -> dict[tuple[int, int], Hint]:
    """By the number of an utterance and a role."""
    uses = _uses(utterances, given)
    heard = Counter(word for utterance in utterances for word in utterance.words)
    articles = _articles([use for own in uses.values() for use in own], heard)
    shared = {run: _shared(own, articles) for run, own in uses.items()}
    # A name's end is plain if no other word always follows it, and likewise its start.
    plain = [
        len(run)
        for run, own in uses.items()
        if shared[run] == run and (articles or len({use.before for use in own}) > 1)
    ]
    usual, count = [*Counter(plain).most_common(1), (0, 0)][0]
    regular = count >= max(MOSTLY * len(plain), 1 if articles else 2)
    apart = heard - Counter(word for run, own in uses.items() for word in shared[run] * len(own))
    found = {}
    for run, own in uses.items():
        length = _length(run, shared[run], own, apart, usual if regular else 0)
        for use in own:
            article = not articles.isdisjoint(use.before)
            start = use.start - article
            known = len(run) <= length <= len(shared[run]) and (
                article or (regular and not articles)
            )
            if article or known:
                span = (start, use.start + length) if known else None
                found[use.number, use.role] = Hint((start, use.start + len(run)), span)
    return found


def _uses(utterances: Sequence[Utterance], given: Mapping[Words, str]) -> dict[Words, list[_Use]]:
    """The uses of each run of words that is known to name one object rather than its partner."""
    situations = [Situation(u.words, {o: NAMED for o in u.objects if o}) for u in utterances]
    names = find_names(situations, given)
    uses: dict[Words, list[_Use]] = defaultdict(list)
    for number, (words, objects) in enumerate(utterances):
        for (start, end), thing, _ in names.mentions(words, situations[number].odds):
            if thing in objects:
                use = _Use(number, objects.index(thing), start, words[:start][-1:], words[start:])
                uses[words[start:end]].append(use)
    holders = Counter(frozenset(use.number for use in own) for own in uses.values())
    return {
        run: own
        for run, own in uses.items()
        if holders[frozenset(use.number for use in own)] == 1 and run not in given
    }


def _articles(uses: Sequence[_Use], heard: Counter[str]) -> set[str]:
    """Words that come before names in several roles, as no verb or preposition does."""
    roles: dict[str, Counter[int]] = defaultdict(Counter)
    for use in uses:
        for word in use.before:
            roles[word][use.role] += 1
    leading = [w for w, own in roles.items() if own.total() >= MOSTLY * min(heard[w], len(uses))]
    spreads = {
        word: sum((roles[w] for w in leading if cases_of_one(word, w)), Counter[int]())
        for word in leading
    }
    return {word for word, own in spreads.items() if max(own.values()) <= ONE_ROLE * own.total()}


def _shared(uses: Sequence[_Use], articles: set[str]) -> Words:
    """The words that all uses go on with, up to the next article."""
    words = tuple(commonprefix([use.rest for use in uses]))  # noqa: RUF071 (words, not paths)
    return words[: next((i for i, word in enumerate(words) if word in articles), len(words))]


def _length(
    run: Words, shared: Words, uses: Sequence[_Use], apart: Counter[str], usual: int
) -> int:
    """How many words a name has, or 0 if nothing shows it."""
    varied = len({use.rest[len(shared) :][:1] for use in uses}) > 1
    if shared == run or (varied and len({use.role for use in uses}) > 1):
        return len(shared)
    its_own = varied and not any(apart[word] for word in shared[len(run) :])
    return usual or len(shared) * its_own
