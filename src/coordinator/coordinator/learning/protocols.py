"""What the coordinator needs of each learner while teaching, in this process or another."""

from collections.abc import Mapping
from typing import Protocol

from action_hmm.observation import Observation
from grounding_base.verdicts import Side, Verdict
from language_net.learner import Heard, Moves
from language_net.parsing import Clues
from qtc_perception.tracks import Floats


class ActionSide(Side, Protocol):
    """See `action_hmm.learner.ActionLearner`."""

    def load(self, preset: str, stored: Mapping[str, Mapping[str, Floats]]) -> None: ...
    def learn(self, phrase: str, seen: Observation) -> dict[str, Verdict]: ...
    def regroup(self, moves: Mapping[str, str | None]) -> None: ...
    def changes(self) -> dict[str, dict[str, Floats]]: ...


class LanguageSide(Side, Protocol):
    """See `language_net.learner.LanguageLearner`."""

    def load(self, stored: str) -> None: ...
    def hear(
        self,
        sentence: str,
        trajector: str,
        landmark: str | None = None,
        second_landmark: str | None = None,
    ) -> Heard: ...
    def place(
        self,
        sentence: str,
        trajector: str,
        landmark: str | None = None,
        second_landmark: str | None = None,
    ) -> str: ...
    def name(self, thing: str, words: str) -> Moves: ...
    def clues(self, sentence: str) -> Clues: ...
    def analogues(self, phrase: str, other: str) -> list[tuple[str, str]]: ...
    def dump(self) -> str: ...
