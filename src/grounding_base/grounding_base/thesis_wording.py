"""The objects and sentences of the thesis's game (§3.1), in English and German."""

from enum import StrEnum
from itertools import product


class Language(StrEnum):
    ENGLISH = "en"
    GERMAN = "de"


# Ids say nothing about the words, as a tracker's would not.
OBJECTS = {
    f"obj{number}": look
    for number, look in enumerate(
        product(("red", "green", "blue"), ("circle", "triangle", "rectangle")), 1
    )
}

# Two synonyms for each action.
PATTERNS = {
    Language.ENGLISH: {
        "onto": ("{} jumps onto {}", "{} hops onto {}"),
        "over": ("{} jumps over {}", "{} hops over {}"),
        "around": ("{} revolves once around {}", "{} circles once around {}"),
        "push": ("{} pushes {} from left to right", "{} shoves {} from left to right"),
    },
    Language.GERMAN: {
        "onto": ("{} springt auf {}", "{} hüpft auf {}"),
        "over": ("{} springt über {}", "{} hüpft über {}"),
        "around": ("{} kreist einmal um {}", "{} wandert einmal um {}"),
        "push": ("{} schubst {} von links nach rechts", "{} schiebt {} von links nach rechts"),
    },
}

GERMAN = {
    "red": "rot",
    "green": "grün",
    "blue": "blau",
    "circle": "Kreis",
    "triangle": "Dreieck",
    "rectangle": "Rechteck",
}


def sentences(action: str, trajector: str, landmark: str, language: Language) -> list[str]:
    """Both ways of saying that `trajector` does `action` to `landmark`."""
    names = _name(trajector, language, subject=True), _name(landmark, language, subject=False)
    return [pattern.format(*names) for pattern in PATTERNS[language][action]]


def _name(thing: str, language: Language, *, subject: bool) -> str:
    colour, shape = OBJECTS[thing]
    if language == Language.ENGLISH:
        return f"the {colour} {shape}"
    article, ending = (
        ("das", "e") if shape != "circle" else ("der", "e") if subject else ("den", "en")
    )
    return f"{article} {GERMAN[colour]}{ending} {GERMAN[shape]}"
