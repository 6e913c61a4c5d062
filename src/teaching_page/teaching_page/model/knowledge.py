"""What a model knows, as the page shows it."""

from dataclasses import dataclass, field
from typing import Self

from coordinator.model import Model
from coordinator.storage.model_file import opened
from qtc_perception.bodies import Body
from qtc_perception.tracks import Roles
from teaching_page.board import Fields
from teaching_page.scene.looks import BARE_LABELS, LABELS

# Bodies stand in the lessons, so only this many of the latest objects are looked up.
MOST_BODIES = 24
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
    bodies: dict[str, Body] = field(default_factory=dict)

    @classmethod
    def of(cls, model: Model) -> Self:
        if not model.path.exists():
            return cls()
        inventory = model.inventory()
        with opened(model.path, write=False) as store:
            lessons = store.entries()
            last_seen: dict[str, int] = {}
            for lesson in reversed(lessons):
                for thing in filter(None, (getattr(lesson, role) for role in Roles._fields)):
                    last_seen.setdefault(thing, lesson.number)
            numbers = sorted(set(list(last_seen.values())[:MOST_BODIES]))
            bodies = {t: body for n in numbers for t, body in store.episode(n).bodies.items()}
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
        forms = {name.words: name.object for name in inventory.names}
        return cls(shown, called, forms, list(last_seen | called), inventory.dimension, bodies)

    @property
    def latest_roles(self) -> list[str | None]:
        """Of the latest lesson."""
        return [(self.shown["latest"] or {}).get(role) for role in Roles._fields]

    def ways_to_call(self) -> dict[str, str]:
        """Every name and its object, with the words on the table's own objects."""
        return {label: thing for thing, label in LABELS.items()} | BARE_LABELS | self.forms
