"""What was left out of the lessons, and why."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from action_hmm.presets import Preset
from action_hmm.verb import Verb
from qtc_perception.tracks import Episode, Floats, Roles


@dataclass
class Remarks:
    """Lessons go by their numbers, which JSON makes text."""

    refused: dict[str, str] = field(default_factory=dict)  # kept out of every verb
    glitched: dict[str, str] = field(default_factory=dict)  # learned without some samples
    odd: dict[str, dict[str, str]] = field(default_factory=dict)  # each phrase's, with the trait

    def note_glitches(self, number: int, episode: Episode, roles: Roles) -> None:
        for name in (roles.trajector, *roles.landmarks):
            track = episode.tracks[name]
            if count := len(track.times) - len(track.trusted.times):
                samples = "1 sample" if count == 1 else f"{count} samples"
                self.glitched[str(number)] = f"was learned without {samples} at which {name} jumps"

    def note_verb(self, phrase: str, arrays: Mapping[str, Floats], preset: Preset) -> None:
        aside = Verb.from_arrays(arrays, preset).set_aside() if arrays else {}
        self.odd.pop(phrase, None)
        if aside:
            self.odd[phrase] = {str(number): trait for number, trait in aside.items()}
            self.odd = dict(sorted(self.odd.items()))

    def set_aside(self) -> dict[int, str]:
        """The lessons that count for nothing, each with the end of a sentence that says why."""
        found = {int(number): f"is set aside: {reason}" for number, reason in self.refused.items()}
        for phrase, lessons in self.odd.items():
            for number, trait in lessons.items():
                found[int(number)] = (
                    f'is set aside: it is unlike the other takes of "{phrase}" in {trait}'
                )
        return found

    def all(self) -> dict[int, str]:
        return {int(number): text for number, text in self.glitched.items()} | self.set_aside()
