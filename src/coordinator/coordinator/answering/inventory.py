"""What a model knows, as plain values to show."""

from dataclasses import dataclass
from typing import Self

from action_hmm.verb import Verb
from coordinator.answering.describing import Interpreter
from coordinator.learning.synonyms import Decision
from grounding_base.text import Words
from language_net.patterns import generalised
from language_net.words import ROLES, Spelling


@dataclass(frozen=True)
class Name:
    object: str
    words: str
    confidence: float  # 0 to 1


@dataclass(frozen=True)
class Phrase:
    phrase: str
    roles: dict[str, str]  # of each slot
    examples: int
    confidence: float  # 0 to 1


@dataclass(frozen=True)
class KnownVerb:
    action: str
    pattern: str  # such as "X [hops|jumps] over Y"
    phrases: list[Phrase]
    model: Verb


@dataclass(frozen=True)
class Inventory:
    preset: str
    dimension: int | None
    scale: float | None  # the usual size of a motion, in metres
    lessons: int
    names: list[Name]
    verbs: list[KnownVerb]
    decisions: list[Decision]

    @classmethod
    def of(cls, known: Interpreter, preset: str) -> Self:
        language, lexicon = known.language, known.language.network.lexicon
        names = [
            Name(thing, language.spelling.spell(form), lexicon.associations.confidence(form))
            for thing, forms in sorted(lexicon.forms.items())
            for form in forms
        ]
        verbs = [_verb(known, verb) for verb in known.synonyms.verbs]
        scale, decisions = known.scale, list(known.synonyms.decisions.values())
        return cls(
            preset, scale.dimension or None, scale.size, scale.lessons, names, verbs, decisions
        )


def _verb(known: Interpreter, verb: tuple[str, ...]) -> KnownVerb:
    patterns = [known.language.pattern(phrase) for phrase in verb]
    places = generalised([pattern.words for pattern in patterns])
    phrases = [
        Phrase(
            pattern.phrase,
            {slot: ROLES[role] for slot, role in pattern.roles().items()},
            known.action.phrases[pattern.phrase].examples,
            pattern.confidence(),
        )
        for pattern in patterns
    ]
    shown = " ".join(_place(elements, known.language.spelling) for elements in places)
    return KnownVerb(verb[0], shown, phrases, known.verb(verb[0]))


def _place(elements: list[Words], spelling: Spelling) -> str:
    """Alternatives stand in square brackets, and in round ones if they may be left out."""
    text = "|".join(spelling.spell(words) for words in elements if words)
    return text if len(elements) == 1 else f"[{text}]" if all(elements) else f"({text})"
