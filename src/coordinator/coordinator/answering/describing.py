"""Answers from a learned model: what happened, what a sentence means, and whether they agree."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import numpy as np

from action_hmm.features.paths import reference
from action_hmm.foresight import rest_of
from action_hmm.learner import ActionLearner
from action_hmm.verb import Verb
from coordinator.answering.recognising import Recognising, Recognition
from coordinator.learning.lessons import Scale
from coordinator.learning.synonyms import Synonyms
from coordinator.storage.archive import Archive
from grounding_base.limits import LONGEST_SENTENCE
from grounding_base.text import split
from language_net.learner import LanguageLearner
from qtc_perception.streams.cutting import actions
from qtc_perception.tracks import Episode

UNFAMILIAR = "I don't know this one"
# In an uncut recording, an object is still within this share of the smallest verb's size.
STILL = 0.04
# A sentence fits if its verb is at least this likely, as a share of the likeliest.
PLAUSIBLE = 0.2


class Guess(NamedTuple):
    sentence: str
    probability: float
    action: str


@dataclass(frozen=True)
class Description:
    """`sentence` is None if there is nothing to say or the motion is unlike any verb, and then
    `reason` says why."""

    episode: str
    sentence: str | None
    trajector: str | None
    landmark: str | None
    start: float
    end: float
    ranking: list[Guess]  # one for each verb, best first; the rest of 1 is "none of these"
    reason: str | None = None
    rest: list[list[float]] = field(default_factory=list)  # if partial: x, y, z still to come
    second_landmark: str | None = None
    interchangeable: bool = False  # the two landmarks could be named the other way round

    @classmethod
    def empty(cls, episode: Episode, reason: str) -> Self:
        (trajector, landmark, second), span = episode.marks, (episode.start, episode.end)
        reason = episode.flaw or reason
        return cls(episode.name, None, trajector, landmark, *span, [], reason, [], second)


@dataclass(frozen=True)
class Meaning:
    """`action` is an id that synonyms share, or None if the sentence is not understood."""

    sentence: str
    action: str | None
    trajector: str | None
    landmark: str | None
    unknown: list[str]
    reason: str | None = None  # why it is not understood
    second_landmark: str | None = None

    def chance(self, seen: Description) -> float:
        """The probability that this is what happened."""
        meant = self.trajector, self.landmark, self.second_landmark
        landmarks = seen.landmark, seen.second_landmark
        if any(
            all(
                own in (None, other)
                for own, other in zip(meant, (seen.trajector, *order), strict=True)
            )
            for order in (landmarks, landmarks[::-1])[: 1 + seen.interchangeable]
        ):
            return sum(guess.probability for guess in seen.ranking if guess.action == self.action)
        return 0.0


@dataclass(frozen=True)
class Interpreter:
    action: ActionLearner
    language: LanguageLearner
    synonyms: Synonyms
    scale: Scale
    phrasings: dict[str, str]
    hands: frozenset[str]
    archive: Archive

    def understand(self, sentence: str) -> Meaning:
        phrase, trajector, landmark, second, unknown = self.language.parse(sentence)
        if verb := self._verb_of(phrase):
            return Meaning(sentence, verb[0], trajector, landmark, [], None, second)
        reason = "it has unknown words" if unknown else "its words fit no pattern and objects"
        if len(split(sentence)) > LONGEST_SENTENCE:
            reason = f"it has over {LONGEST_SENTENCE} words"
        return Meaning(sentence, None, None, None, list(unknown), reason)

    def grammar(self) -> list[list[list[str]]]:
        """Every command: for each pattern, at each place, the words that may stand there."""
        patterns = self.language.network.patterns.values()
        return [self.language.speaker.places(p) for p in patterns if self._verb_of(p.phrase)]

    def _verb_of(self, phrase: str | None) -> tuple[str, ...] | None:
        groups, parse = self.synonyms.groups, self.language.parse
        if phrase is None or phrase in groups:
            return groups.get(phrase or "")
        meant = (means for said, means in self.phrasings.items() if parse(said).phrase == phrase)
        return groups.get(parse(next(meant, "")).phrase or "")

    def verb(self, action: str) -> Verb:
        return self.action.verb(self.synonyms.groups[action])

    def cut(self, recording: Episode, rest: float) -> list[Episode]:
        """Each action in a long recording; `rest` seconds without motion end one."""
        self.scale.check_dimension(recording)
        smallest = min(verb.size for verb in self.action.phrases.values())
        return actions(self.with_hands(recording), STILL * smallest, rest)

    def describe(self, episodes: Sequence[Episode], *, partial: bool) -> list[Description]:
        recognising = Recognising(self.action, self.scale, self.synonyms.verbs, partial=partial)
        episodes = [self.with_hands(episode) for episode in episodes]
        return [
            self._description(episode, found, recognising.columns, partial)
            for episode, found in zip(episodes, recognising(episodes), strict=True)
        ]

    def with_hands(self, episode: Episode) -> Episode:
        """With the ids that were hands in lessons as agents, unless they have another role."""
        given = {*episode.marks, *episode.agents, *episode.bystanders}
        hands = sorted(self.hands.intersection(episode.tracks) - given)
        return replace(episode, agents=(*episode.agents, *hands)) if hands else episode

    def match(self, episode: Episode, description: Description) -> bool | None:
        meaning = self.understand(episode.sentence or "")
        if meaning.action is None or episode.flaw:
            return None
        best = description.ranking[0].probability if description.sentence else math.inf
        return meaning.chance(description) > PLAUSIBLE * best

    def _description(
        self,
        episode: Episode,
        found: Recognition | str,
        columns: list[tuple[str, ...]],
        partial: bool,
    ) -> Description:
        if isinstance(found, str):
            return Description.empty(episode, found)
        span = episode.start, episode.end
        roles, pair, odds = found.roles, found.pair, found.odds[: len(self.synonyms.verbs)]
        chances = (found.known * np.exp(odds - np.logaddexp.reduce(odds))).tolist()
        own, ranking = dict(zip(columns, found.odds.tolist(), strict=True)), []
        for i in np.argsort(-odds, kind="stable")[: np.isfinite(odds).sum()].tolist():
            pattern = self.language.pattern(max(columns[i], key=lambda phrase: own[phrase,]))
            said = self.language.speaker.say(pattern, roles)
            ranking.append(Guess(said, chances[i], columns[i][0]))
        best, rest = ranking[0], []
        if partial and found.familiar:
            landmark = reference(pair)[0] if roles.landmarks else None
            rest = rest_of(self.verb(best.action), pair.trajector, landmark).tolist()
        sentence, reason = (best.sentence, None) if found.familiar else (None, UNFAMILIAR)
        trajector, first, second = roles
        return Description(
            episode.name,
            sentence,
            trajector,
            first,
            *span,
            ranking,
            reason,
            rest,
            second,
            found.interchangeable,
        )
