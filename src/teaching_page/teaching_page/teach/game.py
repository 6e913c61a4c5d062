"""The thesis's game (§3.1): sentences are dealt out, and a performer acts each one."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import cycle, islice, permutations
from typing import NamedTuple, Self

from coordinator.model import Model
from grounding_base.thesis_wording import OBJECTS, PATTERNS, Language, sentences
from qtc_perception.tracks import Roles
from teaching_page.board import Fields, PageError
from track_recording.takes.take import Take

# A deck is dealt from this many objects, since it lists every way to fill three roles.
MOST_THINGS = 16


class Card(NamedTuple):
    sentence: str
    roles: Roles


@dataclass(frozen=True)
class Game:
    performer: str | None
    cards: list[Card]
    turn: int = 0

    @property
    def card(self) -> Card:
        return self.cards[self.turn]

    @property
    def shown(self) -> Fields:
        counts = {"performer": self.performer, "turn": self.turn + 1, "rounds": len(self.cards)}
        return counts | {"sentence": self.card.sentence, **self.card.roles._asdict()}

    def next(self) -> Self | None:
        return replace(self, turn=self.turn + 1) if self.turn + 1 < len(self.cards) else None

    def performed(self, take: Take, sentence: str) -> Take:
        """With the card's roles, if this take can be its performance."""
        if sentence.split() != self.card.sentence.split():
            raise PageError("the prompt has changed; act the new one")
        if take.marks.get("trajector") not in (None, self.card.roles.trajector):
            raise PageError("another object moved than the sentence says; redo the take")
        if not set(filter(None, self.card.roles)) <= take.episode.tracks.keys():
            raise PageError("an object of the sentence was not seen; redo the take")
        trajector, landmark, second = self.card.roles
        marks = {"trajector": trajector, "landmark": landmark}
        return take.choose(marks | ({"second_landmark": second} if second else {}))


def thesis_cards(
    language: Language, rounds: int, called: Mapping[str, str] | None, chance: random.Random
) -> list[Card]:
    """Its four actions equally often: with its nine objects, or with those that are `called`."""
    cards, things = [], list(OBJECTS if called is None else called)
    _check_two(things)
    for action in islice(cycle(PATTERNS[language]), rounds):
        pair = chance.choice(list(permutations(things, 2)))
        if called is None:
            wordings = sentences(action, *pair, language)
        else:
            wordings = [p.format(*map(called.get, pair)) for p in PATTERNS[language][action]]
        cards.append(Card(chance.choice(wordings), Roles(*pair)))
    return chance.sample(cards, rounds)


def own_cards(
    model: Model, rounds: int, things: Sequence[str], chance: random.Random
) -> list[Card]:
    """The model's phrases, those with the fewest examples first."""
    verbs = model.inventory().verbs if model.path.exists() else []
    if not verbs:
        raise PageError("there are no verbs to practise yet; teach one, or choose the thesis's")
    _check_two(things)
    things = chance.sample(things, min(len(things), MOST_THINGS))
    language, decks = model.interpreter().language, []
    for phrase in sorted((p for verb in verbs for p in verb.phrases), key=lambda p: p.examples):
        pattern = language.pattern(phrase.phrase)
        options = [Roles(*order) for order in permutations(things, 1 + pattern.landmarks)]
        fitting = [roles for roles in options if language.speaker.fits(pattern, roles)]
        decks.append([Card(language.speaker.say(pattern, roles), roles) for roles in fitting])
    if not any(decks):
        raise PageError("no verb fits these objects; teach one with them first")
    return [chance.choice(deck) for deck in islice(cycle(filter(None, decks)), rounds)]


def _check_two(things: Sequence[str]) -> None:
    if len(things) < 2:
        raise PageError("prompts need two objects with names; name them under Objects")
