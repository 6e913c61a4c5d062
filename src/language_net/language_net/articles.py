"""Finds words that belong to names although they tell no objects apart."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations

from grounding_base.text import Words
from language_net.inflection import cases_of_one
from language_net.words import Spans, Utterance, frame


def find_articles(utterances: Sequence[Utterance], found: Sequence[Spans]) -> set[str]:
    """`found` holds each utterance's names, some with their articles and some without."""
    articles: set[str] = set()
    frames: dict[Words, set[Words]] = defaultdict(set)  # by the word before a name, if any
    rests: dict[str, set[Words]] = defaultdict(set)  # by a name's first word
    owners: dict[Words, set[str | None]] = defaultdict(set)  # by the rest of a name
    for (words, objects), spans in zip(utterances, found, strict=True):
        leads = []
        for thing, span in zip(objects, spans, strict=True):
            if span is not None:
                before, rest = words[: span[0]][-1:], words[span[0] + 1 : span[1]]
                frames[before].add(frame(words, spans) or ())
                leads.append([*before, words[span[0]]] if rest else [*before])
                if rest:
                    rests[words[span[0]]].add(rest)
                    owners[rest].add(thing)
        for first, second in combinations(leads, 2):  # as "the … the" and "der … den"
            alike = [(a, b) for a in first for b in second if cases_of_one(a, b)]
            articles.update(*sorted(alike, key=lambda pair: pair[0] != pair[1])[:1])
    for before, own in frames.items():
        # It begins other names, or it stands before every name and is not the verb itself.
        if before and (before[0] in rests or (len(frames) == 1 and min(map(len, own)) > 2)):
            articles.update(before)
    return {word for word in articles if all(len(owners[rest]) == 1 for rest in rests[word])}


def find_nouns(utterances: Sequence[Utterance], found: Sequence[Spans]) -> set[str]:
    """Words that follow every name of a sentence, as "block" does where every object is one."""
    nouns = set()
    for (words, _), spans in zip(utterances, found, strict=True):
        ends = [span[1] for span in spans if span]
        if len(ends) > 1:
            after = {word for end in ends for word in words[end : end + 1]}
            nouns |= after.intersection(*(words[end - 1 : end + 1] for end in ends))
    return nouns
