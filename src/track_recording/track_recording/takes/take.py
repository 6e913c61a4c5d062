"""A finished take, and the lesson that its sentence makes of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Self

from grounding_base.errors import LessonError
from qtc_perception.tracks import Episode, Roles

# What the teacher has said of each of the `Roles`: an object's id, or None for "no object".
Marks = Mapping[str, str | None]


def take_name() -> str:
    return f"take-{datetime.now():%Y%m%d-%H%M%S-%f}"[:-3]


@dataclass(frozen=True, eq=False)
class Take:
    """It is `asked` for if it was started on purpose, and `complete` unless it was cut short.

    Roles that are not among the `marks` are left to the coordinator.
    """

    episode: Episode
    asked: bool = True
    complete: bool = True
    marks: Marks = field(default_factory=dict)

    @property
    def name(self) -> str:
        return self.episode.name

    @property
    def marked(self) -> Episode:
        """The episode with its marks, which overrule what a tracker declares of those objects."""
        episode, marks = self.episode, self.marks
        trajector, landmark, second = map(marks.get, Roles._fields)
        agents = tuple(name for name in episode.agents if name not in marks.values())
        # To say that a role has no object is to say that all the unmarked ones take no part.
        closed = marks.get("second_landmark" if landmark else "landmark", "") is None
        idle = episode.tracks if trajector and closed else episode.bystanders
        return replace(
            episode,
            trajector=trajector,
            landmark=landmark,
            second_landmark=second if landmark else None,
            agents=agents,
            bystanders=tuple(name for name in idle if name not in (*marks.values(), *agents)),
        )

    def choose(self, marks: Marks) -> Self:
        """With these marks too. An object gives up the role that it had."""
        things = [thing for thing in marks.values() if thing is not None]
        if not self.episode.tracks.keys() >= set(things):
            raise LessonError("that object is not in the take; move it, and choose again")
        if len(set(things)) < len(things):
            raise LessonError("one object cannot have two roles; choose another")
        kept = {role: thing for role, thing in self.marks.items() if thing not in things}
        return replace(self, marks={**kept, **marks})

    def lesson(self, sentence: str, performer: str | None = None) -> Episode:
        if not (sentence := " ".join(sentence.split())):
            raise LessonError("say what you did; a made-up verb is fine")
        return replace(self.marked, sentence=sentence, performer=performer)

    def anew(self) -> Self:
        """The same motion under a new name, to be taught again."""
        episode = replace(self.episode, name=take_name())
        return replace(self, episode=episode, asked=True)
