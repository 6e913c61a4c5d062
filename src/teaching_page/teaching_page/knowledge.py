"""What a model knows, as the page shows it."""

from dataclasses import dataclass, field
from typing import Self

from coordinator.model import Model
from teaching_page.board import Fields
from teaching_page.looks import BARE_LABELS, LABELS

NOTHING: Fields = {
    "lessons": 0,
    "dimension": None,
    "latest": None,
    **{section: [] for section in ("verbs", "names", "merges")},
}


@dataclass(frozen=True)
class Knowledge:
    shown: Fields = field(default_factory=NOTHING.copy)
    called: dict[str, str] = field(default_factory=dict)  # the usual name of each object with one
    forms: dict[str, str] = field(default_factory=dict)  # every name, and its object
    things: list[str] = field(default_factory=list)  # those of the latest lessons first
    dimension: int | None = None

    @classmethod
    def of(cls, model: Model) -> Self:
        if not model.path.exists():
            return cls()
        inventory, lessons = model.inventory(), model.lessons()
        latest = {lesson.phrase: lesson for lesson in lessons}
        verbs = [
            {
                "action": verb.action,
                "pattern": verb.pattern,
                "phrases": verb.phrases,
                "examples": sum(phrase.examples for phrase in verb.phrases),
                "example": max(taught)._asdict(),
            }
            for verb in inventory.verbs
            # Another program may have forgotten a verb between the two readings.
            if (taught := [latest[p.phrase] for p in verb.phrases if p.phrase in latest])
        ]
        shown = {
            "lessons": len(lessons),
            "dimension": inventory.dimension,
            "latest": lessons[-1]._asdict() if lessons else None,
            "verbs": verbs,
            "names": inventory.names,
            "merges": [decision._asdict() for decision in inventory.decisions],
        }
        speaker = model.interpreter().language.speaker
        called = {name.object: speaker.name(name.object) for name in inventory.names}
        seen = [thing for e in reversed(lessons) for thing in (e.trajector, e.landmark) if thing]
        forms = {name.words: name.object for name in inventory.names}
        return cls(shown, called, forms, list(dict.fromkeys([*seen, *called])), inventory.dimension)

    def ways_to_call(self, labelled: bool) -> dict[str, str]:
        """Every name and its object. If `labelled`, the words on the table's own objects too."""
        labels = {label: thing for thing, label in LABELS.items()} | BARE_LABELS
        return labels | self.forms if labelled else self.forms
