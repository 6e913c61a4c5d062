"""What would help a model most: more examples, a clearer contrast, or a take set right."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from action_hmm.recognition.cross_validation import Mistake, mistakes
from coordinator.answering.describing import Interpreter
from coordinator.learning.remarks import Remarks
from coordinator.storage.store import Entry

ENOUGH_EXAMPLES = 5
# Two verbs look alike if this share of their takes, each held out, would be taken for the other.
CONFUSED = 0.2
# The log-odds by which another verb must fit a held-out take better, for it to look mislabelled.
MISLABELLED = 4.0


class Advice(NamedTuple):
    kind: str  # "mislabelled", "set aside", "glitch", "alike" or "few"
    text: str
    lessons: list[int]  # the numbers of those that it is about


def remark(entry: Entry, text: str) -> str:
    return f'{entry.episode}@{entry.number}, "{entry.sentence}", {text}.'


def advise(known: Interpreter, lessons: Sequence[Entry], remarks: Remarks) -> list[Advice]:
    verbs = {verb[0]: known.verb(verb[0]) for verb in known.synonyms.verbs}
    entries, aside = {entry.number: entry for entry in lessons}, remarks.set_aside()
    confusions: dict[tuple[str, ...], list[Mistake]] = defaultdict(list)
    for mistake in mistakes(verbs) if known.action.preset.metric else ():
        confusions[tuple(sorted((mistake.verb, mistake.taken_for)))].append(mistake)
    slips, alike = [], []
    for (first, second), own in confusions.items():
        takes = len(verbs[first].kept) + len(verbs[second].kept)
        if len(own) >= max(3, CONFUSED * takes):
            text = (
                f'"{first}" and "{second}" look alike: {len(own)} of their {takes} takes '
                "would be confused. Show more of both and, unless they mean the same, "
                "stress what differs."
            )
            alike.append(Advice("alike", text, [mistake.lesson for mistake in own]))
        else:
            slips += [
                m for m in own if (m.unfamiliar and m.odds > MISLABELLED) or m.lesson in aside
            ]
    found = [
        _mislabelled(entries[slip.lesson], slip.taken_for, slip.lesson in aside)
        for slip in sorted(slips, key=lambda mistake: -mistake.odds)
    ]
    found += [
        Advice(
            "set aside" if number in aside else "glitch", remark(entries[number], text), [number]
        )
        for number, text in sorted(remarks.all().items())
        if number not in {slip.lesson for slip in slips}
    ]
    counts = {name: verb.examples - len(verb.set_aside()) for name, verb in verbs.items()}
    few = [
        Advice("few", f'"{verb}" has {count} of the {ENOUGH_EXAMPLES} examples that it needs.', [])
        for verb, count in sorted(counts.items(), key=lambda item: item[1])
        if count < ENOUGH_EXAMPLES
    ]
    return [*found, *alike, *few]


def _mislabelled(entry: Entry, taken_for: str, set_aside: bool) -> Advice:
    text = (
        f'{entry.episode}@{entry.number} says "{entry.sentence}" but looks like "{taken_for}"'
        f"{', and is set aside' * set_aside}. Forget it if it was a slip."
    )
    return Advice("mislabelled", text, [entry.number])
