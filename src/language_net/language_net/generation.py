"""From a pattern and its objects to a sentence, with each name in the form that its slot takes."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from grounding_base.text import Words
from language_net.inflection import inflects
from language_net.network import Network
from language_net.patterns import Pattern
from language_net.words import Spelling


class Slot(NamedTuple):
    pattern: Pattern
    name: str

    @property
    def fillers(self) -> dict[str, set[Words]]:
        return self.pattern.fillers[self.name]

    @property
    def first_words(self) -> set[str]:
        return self.pattern.first_words(self.name)


class Speaker:
    def __init__(self, network: Network, spelling: Spelling) -> None:
        self._lexicon, self._spelling = network.lexicon, spelling
        self._names: dict[tuple[Slot, str], str] = {}
        self._heard_in: dict[tuple[str, Words], list[Slot]] = defaultdict(list)
        for pattern in network.patterns.values():
            for slot in (Slot(pattern, name) for name in pattern.slots):
                for thing, forms in slot.fillers.items():
                    for form in forms:
                        self._heard_in[thing, form].append(slot)

    def fits(self, pattern: Pattern, objects: Sequence[str | None]) -> bool:
        """Whether the pattern's fixed words name no other object than these."""
        return all(pattern.bound(role) in (None, thing) for role, thing in enumerate(objects))

    def say(self, pattern: Pattern, objects: Sequence[str | None]) -> str:
        """`objects` holds the id in each role. Where the pattern does not fit, its example is
        quoted between the objects' names."""
        roles = pattern.roles()
        if self.fits(pattern, objects):
            return self._filled(pattern, {slot: objects[role] for slot, role in roles.items()})
        example = self._filled(pattern, {slot: min(pattern.fillers[slot]) for slot in roles})
        trajector, *landmarks = (self.name(thing) if thing else "" for thing in objects)
        return f'{trajector} "{example}" {", ".join(filter(None, landmarks))}'.strip()

    def places(self, pattern: Pattern) -> list[list[str]]:
        """At each place of the pattern, the words that may stand there."""
        named = [thing for thing in sorted(self._lexicon.forms) if self._forms(thing)]
        return [
            [self._name_in(Slot(pattern, word), thing) for thing in named]
            if word in pattern.slots
            else [self._spelling.spell((word,))]
            for word in pattern.words
        ]

    def name(self, thing: str) -> str:
        """The object's usual name, or its id."""
        forms = self._forms(thing)
        if not forms:
            return thing
        return self._spelling.spell(max(forms, key=lambda form: len(self._heard_in[forms[form]])))

    def _filled(self, pattern: Pattern, things: dict[str, str | None]) -> str:
        parts = (
            self._name_in(Slot(pattern, word), things[word] or "")
            if word in things
            else self._spelling.spell((word,))
            for word in pattern.words
        )
        return " ".join(filter(None, parts))

    def _name_in(self, slot: Slot, thing: str) -> str:
        if (slot, thing) not in self._names:
            forms = self._forms(thing)
            form = max(forms, key=lambda f: self._suitability(slot, thing, forms[f]), default=None)
            if form and not self._heard_in[forms[form]] and form[0] not in self._lexicon.articles:
                usual = slot.first_words  # a name that was given bare takes the slot's article
                form = (
                    (*usual, *form) if len(usual) == 1 and usual <= self._lexicon.articles else form
                )
            self._names[slot, thing] = self._spelling.spell(form) if form else thing
        return self._names[slot, thing]

    def _forms(self, thing: str) -> dict[Words, tuple[str, Words]]:
        """The forms to choose from, each with the object and form whose use it follows."""
        lexicon = self._lexicon
        forms = {form: (thing, form) for form in lexicon.forms.get(thing, [])}
        own = {f: use for f, use in forms.items() if lexicon.referents.get(f) == thing}
        forms = (own or forms) | lexicon.derived.get(thing, {})
        for latest in [form for form, owner in lexicon.given.items() if owner == thing][-1:]:
            forms = {f: use for f, use in forms.items() if inflects(latest, f[-len(latest) :])}
        # Leave out a form that lacks another's article, or that adds words after another.
        whole = [f for f in forms if not any(f == other[1:] for other in forms)]
        return {f: forms[f] for f in whole if not any(f[:n] in whole for n in range(1, len(f)))}

    def _suitability(self, slot: Slot, thing: str, use: tuple[str, Words]) -> tuple[float, ...]:
        """A form suits a slot if it was heard in a slot that takes the same case."""
        others, heard = self._heard_in[use], use[0] == thing
        role = slot.pattern.roles()[slot.name]
        signs = [
            (
                not _clash(slot, other),
                other.pattern.roles()[other.name] == role,
                use[1][0] in slot.first_words,
                _overlap(slot.first_words, other.first_words),
                heard,
            )
            for other in others
        ]
        # A form that was given but never heard is taken for a subject.
        unheard = (True, role == 0, use[1][0] in slot.first_words, 0.0, True)
        return (*max(signs, default=unheard), len(others))


def _clash(slot: Slot, other: Slot) -> bool:
    """Whether some object takes another form in the one slot than in the other."""
    return any(
        not any(a[-len(b) :] == b[-len(a) :] for a in forms for b in other.fillers[thing])
        for thing, forms in slot.fillers.items()
        if thing in other.fillers
    )


def _overlap(first: set[str], second: set[str]) -> float:
    return len(first & second) / len(first | second)
