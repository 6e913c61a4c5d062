"""Who did what in an episode: every likely reading of it, scored against every verb."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from action_hmm.learner import ActionLearner
from action_hmm.observation import observe
from action_hmm.recogniser import Scores
from action_hmm.restarting import restarts
from coordinator.lessons import Scale, off_scale
from qtc_perception.dead_band import moves, steady
from qtc_perception.roles import concerns, is_moved, likely_roles
from qtc_perception.tracks import Episode, Floats, Pair, Roles

# Where roles are not marked: how many readings are scored, and the log-odds against each next one.
MOST_READINGS, NEXT_READING = 6, 0.3
# Before a motion is called unfamiliar, this many readings and verbs are tried from another start.
RESTARTED_READINGS, RESTARTED_VERBS = 4, 10
# The log-odds against another start, or a strange reading; and the strangeness from which
# bystanders call for another start.
RESTART, DOUBTFUL = 1.5, 0.25
HOPELESS = 20.0
NO_READING = "nothing moves, or no verb has so many objects"


class Recognition(NamedTuple):
    roles: Roles
    pair: Pair
    odds: Floats  # (verbs + synonyms,); -∞ for a verb with another number of objects
    familiar: bool


class Recognising:
    """`verbs` are groups of synonymous phrases, and `alone` says which have no landmark."""

    def __init__(
        self,
        action: ActionLearner,
        scale: Scale,
        verbs: list[tuple[str, ...]],
        alone: NDArray[np.bool_],
        *,
        partial: bool,
    ) -> None:
        self._action, self._scale, self._partial = action, scale, partial
        self._verbs, self._alone = verbs, alone
        # Each synonym is scored on its own too, so that the one that fits best is the one said.
        self.columns = verbs + [(phrase,) for verb in verbs if len(verb) > 1 for phrase in verb]

    def __call__(self, episodes: Sequence[Episode]) -> list[Recognition | str]:
        """For each episode, its best reading or the reason that it has none."""
        readings = [self._readings(episode) for episode in episodes]
        pairs = [(e, pair) for e, own in zip(episodes, readings, strict=True) for _, pair in own]
        if not pairs:
            return [NO_READING] * len(episodes)
        seen = observe([pair for _, pair in pairs], self._action.preset)
        ends = np.cumsum([len(own) for own in readings])
        scores = np.array(self._action.scores(self.columns, seen, partial=self._partial))
        found: list[Recognition | str] = []
        for own, end in zip(readings, ends, strict=True):
            if not own:
                found.append(NO_READING)
                continue
            size = seen[end - len(own)].size
            reason = off_scale(size, self._scale.size or size)
            found.append(reason or self._best(own, Scores(*scores[:, end - len(own) : end])))
        return found

    def _readings(self, episode: Episode) -> list[tuple[Roles, Pair]]:
        self._scale.check_dimension(episode)
        if episode.flaw:
            return []
        likely = likely_roles(episode)[:MOST_READINGS]
        pairs = [(roles, steady(episode.pair(roles))) for roles in likely]
        if episode.landmark is None and likely[0].landmark is not None and self._alone.any():
            roles = Roles(likely[0].trajector, None)
            pairs.insert(int(concerns(pairs[0][1])), (roles, steady(episode.pair(roles))))
        return [(r, p) for r, p in pairs if (r.landmark is None) in self._alone and moves(p)]

    def _best(self, readings: list[tuple[Roles, Pair]], scores: Scores) -> Recognition:
        odds, strangeness, count = scores.odds, scores.strangeness, len(self._verbs)
        suits = np.array([roles.landmark is None for roles, _ in readings])[:, None] == self._alone
        odds[:, :count][~suits] = -np.inf
        odds -= NEXT_READING * np.arange(len(readings))[:, None]

        def winner() -> tuple[int, int]:
            wary = odds[:, :count] - RESTART * (strangeness[:, :count] > 1)
            reading = int(np.logaddexp.reduce(wary, axis=1).argmax())
            return reading, int(odds[reading, :count].argmax())

        # A bystander may happen to lie at the usual distance when the true landmark does not.
        doubtful = len({roles.landmark for roles, _ in readings}) > 2
        if strangeness[winner()] > (DOUBTFUL if doubtful else 1):
            self._restart(readings, odds[:, :count], strangeness)
        reading, verb = winner()
        return Recognition(*readings[reading], odds[reading], bool(strangeness[reading, verb] <= 1))

    def _restart(
        self, readings: list[tuple[Roles, Pair]], odds: Floats, strangeness: Floats
    ) -> None:
        """Raise the `odds` of each verb that the motion would fit if it had begun elsewhere."""
        likeliest = np.argsort(-odds.max(axis=0), kind="stable")[:RESTARTED_VERBS].tolist()
        first, moved = readings[0][0], is_moved(readings[0][1])
        tries = [
            (verb, reading, other)
            for verb in likeliest
            for reading, (roles, pair) in enumerate(readings)
            if reading < RESTARTED_READINGS or reading == odds.max(axis=1).argmax()
            if roles.landmark is not None and odds[reading, verb] > -np.inf
            if strangeness[reading, verb] < HOPELESS
            if not moved or set(roles) == set(first)  # what was pushed is no bystander
            for other in restarts(pair, self._action.verb(self._verbs[verb]).ways)
            if moves(other)
        ]
        seen = observe([pair for *_, pair in tries], self._action.preset) if tries else []
        for verb in {verb for verb, *_ in tries}:
            own = [i for i, (tried, *_) in enumerate(tries) if tried == verb]
            scores = self._action.scores(
                [self._verbs[verb]], [seen[i] for i in own], partial=self._partial
            )
            for i, [fit], [strange] in zip(own, scores.odds, scores.strangeness, strict=True):
                reading = tries[i][1]
                if strange <= 1:
                    odds[reading, verb] = max(
                        odds[reading, verb], fit - NEXT_READING * reading - RESTART
                    )
                    strangeness[reading, verb] = strange
