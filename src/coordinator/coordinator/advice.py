"""What would help a model most: more examples, a clearer contrast, or a take set right."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import batched
from typing import NamedTuple

import numpy as np

from action_hmm.observation import observe
from coordinator.describing import Interpreter
from coordinator.lessons import BATCH
from coordinator.store import Entry
from qtc_perception.dead_band import steady
from qtc_perception.tracks import Episode, Roles

ENOUGH_EXAMPLES = 5
# Two verbs look alike if this share of their takes, each held out, would be taken for the other.
CONFUSED = 0.2
# The log-odds by which another verb must fit a held-out take better, for it to look mislabelled.
MISLABELLED = 4.0
# A take that is stranger than this to every other verb does not look like any of them.
RIVAL = 2.0


class Advice(NamedTuple):
    kind: str  # "mislabelled", "alike" or "few"
    text: str
    lessons: list[int]  # the numbers of those that it is about


class Mistake(NamedTuple):
    entry: Entry
    verb: str
    taken_for: str
    odds: float


def advise(known: Interpreter, lessons: Iterable[tuple[Entry, Episode]]) -> list[Advice]:
    examples = {verb[0]: known.verb(verb[0]).examples for verb in known.synonyms.verbs}
    confusions: dict[tuple[str, ...], list[Mistake]] = defaultdict(list)
    for mistake in _mistakes(known, lessons) if known.action.preset.metric else ():
        confusions[tuple(sorted((mistake.verb, mistake.taken_for)))].append(mistake)
    odd, alike = [], []
    for (first, second), mistakes in confusions.items():
        takes = examples[first] + examples[second]
        if len(mistakes) >= max(3, CONFUSED * takes):
            text = (
                f'"{first}" and "{second}" look alike: {len(mistakes)} of their {takes} takes '
                "would be confused. Show more of both and, unless they mean the same, "
                "stress what differs."
            )
            alike.append(Advice("alike", text, [m.entry.number for m in mistakes]))
        else:
            odd += [mistake for mistake in mistakes if mistake.odds > MISLABELLED]
    few = [
        Advice("few", f'"{verb}" has {count} of the {ENOUGH_EXAMPLES} examples that it needs.', [])
        for verb, count in sorted(examples.items(), key=lambda item: item[1])
        if count < ENOUGH_EXAMPLES
    ]
    return [*map(_mislabelled, sorted(odd, key=lambda mistake: -mistake.odds)), *alike, *few]


def _mislabelled(mistake: Mistake) -> Advice:
    entry = mistake.entry
    text = (
        f'{entry.episode}@{entry.number} says "{entry.sentence}" but looks like '
        f'"{mistake.taken_for}". Forget it if it was a slip.'
    )
    return Advice("mislabelled", text, [entry.number])


def _mistakes(known: Interpreter, lessons: Iterable[tuple[Entry, Episode]]) -> Iterator[Mistake]:
    """Lessons that another verb's statistics fit better than the rest of their own verb's."""
    action, verbs, counted = known.action, known.synonyms.verbs, Counter[str]()
    for batch in batched(lessons, BATCH):
        pairs = [steady(episode.pair(Roles(e.trajector, e.landmark))) for e, episode in batch]
        seen = observe(pairs, action.preset)
        _, *scores = action.scores(verbs, seen, partial=False)
        for (entry, _), one, odds, strangeness in zip(batch, seen, *scores, strict=True):
            counted[entry.phrase] += 1
            own = known.synonyms.groups[entry.phrase]
            rivalled = (np.delete(strangeness, verbs.index(own)) < RIVAL).any()
            if rivalled and action.verb(own).examples >= 3:
                age = action.phrases[entry.phrase].examples - counted[entry.phrase]
                odds[verbs.index(own)] = held_out = action.held_out(own, one, age)
                if verbs[best := int(np.argmax(odds))] != own:
                    yield Mistake(entry, own[0], verbs[best][0], odds[best] - held_out)
