"""The slot-and-frame layer, and the mapping layer that ties its slots to roles."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from grounding_base.text import Words
from language_net.hebbian import Associations
from language_net.words import LONGEST_NAME, ROLES, SLOTS, Span, Spans, Utterance, role_order


class Pattern:
    """A frame such as "X jumps over Y". With no slot it is a sentence learned by rote."""

    def __init__(self, words: Words) -> None:
        self.words = words
        self.slots = [word for word in words if word in SLOTS]
        self.heard = 0
        self.mapping = Associations[str]()
        # The slot-filling elements: for each slot, the forms that each object took in it.
        self.fillers: dict[str, dict[str, set[Words]]] = {s: defaultdict(set) for s in self.slots}
        # For each role, the objects that were seen in it while no slot named them.
        self.unnamed: list[set[str | None]] = [set() for _ in ROLES]
        self._orders: Counter[tuple[int, ...]] = Counter()
        self._roles: dict[str, int] = {}

    @property
    def phrase(self) -> str:
        return " ".join(self.words)

    @property
    def landmarks(self) -> int:
        """How many landmarks its trajector acts on, named or not."""
        named = self._roles.values()
        return sum(role in named or None not in self.unnamed[role] for role in range(1, len(ROLES)))

    @property
    def alone(self) -> bool:
        """Whether its trajector acts with no landmark."""
        return not self.landmarks

    def learn(self, utterance: Utterance, spans: Spans) -> None:
        self.heard += 1
        order = role_order(spans)
        for role, (thing, span) in enumerate(zip(utterance.objects, spans, strict=True)):
            if thing is None or span is None:
                self.unnamed[role].add(thing)
            else:
                slot = SLOTS[order.index(role)]
                self.mapping.reinforce(slot, ROLES[role])
                self.fillers[slot][thing].add(utterance.words[slice(*span)])
        # A vote, as the Hebbian weights favour the latest sentence, which may be a slip.
        self._orders[order] += 1
        self._roles = dict(zip(self.slots, self._orders.most_common(1)[0][0], strict=True))

    def news(self, utterance: Utterance, spans: Spans) -> bool:
        """Whether a sentence shows a new article in a slot, frees a role from its one object, or
        disputes the slots' roles while they are in doubt."""
        usual = tuple(self._roles.values())
        if len(self._orders) > 1 and 2 * self._orders[usual] <= self.heard + 1:
            return True
        starts = (utterance.words[start] for start, _ in sorted(span for span in spans if span))
        return any(
            word not in self.first_words(slot)
            for slot, word in zip(self.slots, starts, strict=True)
        ) or any(self.bound(role) not in (None, o) for role, o in enumerate(utterance.objects))

    def first_words(self, slot: str) -> set[str]:
        return {form[0] for forms in self.fillers[slot].values() for form in forms}

    def roles(self) -> dict[str, int]:
        """Each slot's role, as an index into `ROLES`."""
        return self._roles

    def bound(self, role: int) -> str | None:
        """The one object that has always had this role, where no slot names it."""
        things = self.unnamed[role]
        return (
            next(iter(things)) if len(things) == 1 and role not in self.roles().values() else None
        )

    def confidence(self) -> float:
        """How clearly the slots map to roles; 0 while there are none."""
        return min((self.mapping.confidence(slot) for slot in self.slots), default=0.0)

    def alignments(self, words: Words) -> Iterator[list[Span]]:
        """Each way that `words` fit this frame, as a span for each slot."""
        return _align(self.words, words, 0)


def _align(pattern: Words, words: Words, at: int) -> Iterator[list[Span]]:
    if not pattern:
        if at == len(words):
            yield []
    elif pattern[0] in SLOTS:
        for end in range(at + 1, min(at + LONGEST_NAME, len(words)) + 1):
            yield from ([(at, end), *rest] for rest in _align(pattern[1:], words, end))
    elif at < len(words) and words[at] == pattern[0]:
        yield from _align(pattern[1:], words, at + 1)


def differences(first: Words, second: Words) -> list[tuple[Words, Words]]:
    """The places where two patterns differ, as the words that each has there."""
    edits = SequenceMatcher(None, first, second, autojunk=False).get_opcodes()
    return [(first[a:b], second[c:d]) for edit, a, b, c, d in edits if edit != "equal"]


def generalised(patterns: Sequence[Words]) -> list[list[Words]]:
    """Synonymous patterns as one: at each place, the set of elements that may stand there."""
    common = patterns[0]
    for other in patterns[1:]:
        blocks = SequenceMatcher(None, common, other, autojunk=False).get_matching_blocks()
        common = tuple(word for start, _, size in blocks for word in common[start : start + size])
    places: list[list[Words]] = []
    rests = list(patterns)
    for word in (*common, None):
        cuts = [len(rest) if word is None else rest.index(word) for rest in rests]
        if any(cuts):
            places.append(list(dict.fromkeys(r[:cut] for r, cut in zip(rests, cuts, strict=True))))
        if word is not None:
            places.append([(word,)])
        rests = [rest[cut + 1 :] for rest, cut in zip(rests, cuts, strict=True)]
    return places
