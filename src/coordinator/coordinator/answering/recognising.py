"""Who did what in an episode: every likely reading of it, scored against every verb."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from action_hmm.features.traits import RETURNS
from action_hmm.learner import ActionLearner
from action_hmm.observation import observe
from action_hmm.recognition.recogniser import Scores
from action_hmm.recognition.restarting import restarts, way_back
from coordinator.learning.lessons import Scale, off_scale
from qtc_perception.agency.proximity import end_gaps
from qtc_perception.agency.roles import concerns, is_moved, likely_roles, second_landmarks
from qtc_perception.dead_band import extent, moves, steady
from qtc_perception.tracks import Episode, Floats, Pair, Roles

# Where roles are not marked: how many readings with one landmark are scored, and the log-odds
# against each next one, and against another object being what the episode is about.
MOST_READINGS, NEXT_READING, OTHER_TRAJECTOR = 6, 0.3, 3.0
# Before a motion is called unfamiliar, this many readings and verbs are tried from another start.
RESTARTED_READINGS, RESTARTED_VERBS = 4, 10
# The log-odds against another start, or a novel reading.
RESTART = 1.5
HOPELESS = 20.0
TRAVELS = 0.03  # metres, within which another start would change nothing
# The log-odds against each unit of novelty, up to so many.
NOVEL, MOST_NOVEL = 0.5, 3.0
# The odds that a motion is no taught verb: its novelty to this power, and this much over the
# verb's examples for a motion that differs in nothing that they could show.
SHARPNESS, UNSEEN = 8, 0.15
# Where a thing is put on or beside another, that is seldom an accident. A reading that leaves the
# other out gains this novelty if its own landmarks stay so many metres further off, and half of it
# if they are as near. It is divided by the verb's examples. The last is the widest gap that counts.
NEGLECT, FURTHER, BESIDE = 1.5, 0.05, 0.08
NO_READING = "nothing moves, or no verb has so many objects"


class Reading(NamedTuple):
    roles: Roles
    pair: Pair
    cost: float  # the log-odds against it


class Recognition(NamedTuple):
    roles: Roles
    pair: Pair
    odds: Floats  # (verbs + synonyms,); -∞ for a verb with another number of objects
    familiar: bool
    known: float  # the probability that it is any of the verbs
    interchangeable: bool  # the best verb fits with its two landmarks swapped too


class Recognising:
    """`verbs` are groups of synonymous phrases."""

    def __init__(
        self, action: ActionLearner, scale: Scale, verbs: list[tuple[str, ...]], *, partial: bool
    ) -> None:
        self._action, self._scale, self._partial, self._verbs = action, scale, partial, verbs
        self._landmarks = np.array([action.verb(verb).landmarks for verb in verbs])
        # Each synonym is scored on its own too, so that the one that fits best is the one said.
        self.columns = verbs + [(phrase,) for verb in verbs if len(verb) > 1 for phrase in verb]
        self._examples = np.array([action.verb(column).examples for column in self.columns])

    def __call__(self, episodes: Sequence[Episode]) -> list[Recognition | str]:
        """For each episode, its best reading or the reason that it has none."""
        readings = [self._readings(episode) for episode in episodes]
        pairs = [reading.pair for own in readings for reading in own]
        if not pairs:
            return [NO_READING] * len(episodes)
        seen = observe(pairs, self._action.preset)
        scores = np.array(self._action.scores(self.columns, seen, partial=self._partial))
        found: list[Recognition | str] = []
        for own, end in zip(readings, np.cumsum([len(own) for own in readings]), strict=True):
            if not own:
                found.append(NO_READING)
                continue
            size = seen[end - len(own)].size
            reason = off_scale(size, self._scale.size or size)
            found.append(reason or self._best(own, Scores(*scores[:, end - len(own) : end])))
        return found

    def _readings(self, episode: Episode) -> list[Reading]:
        self._scale.check_dimension(episode)
        if episode.flaw:
            return []
        likely = likely_roles(episode)[:MOST_READINGS]
        first, counts = likely[0], set(self._landmarks.tolist())
        pairs = {roles: steady(episode.pair(roles)) for roles in likely}
        if 0 in counts and episode.landmark is None and first.landmarks:
            likely.insert(int(concerns(pairs[first])), Roles(first.trajector))
        costs = {roles: NEXT_READING * place for place, roles in reversed([*enumerate(likely)])}
        for roles in likely:
            if roles.trajector != first.trajector and set(roles) != set(first):
                costs[roles] += OTHER_TRAJECTOR
                if 0 in counts and episode.landmark is None:
                    costs.setdefault(Roles(roles.trajector), costs[roles])
        for place, roles in enumerate(second_landmarks(episode, first) if 2 in counts else ()):
            costs.setdefault(roles, NEXT_READING * (place // 2))  # both orders come together
        readings = (
            Reading(roles, pairs.get(roles) or steady(episode.pair(roles)), cost)
            for roles, cost in sorted(costs.items(), key=lambda item: item[1])
            if len(roles.landmarks) in counts
        )
        return [reading for reading in readings if moves(reading.pair)]

    def _best(self, readings: list[Reading], scores: Scores) -> Recognition:
        count, neglect = len(self._verbs), _neglect(readings)[:, None] / self._examples
        novelty = scores.novelty + neglect * self._action.preset.metric
        fit = scores.fit - np.array([reading.cost for reading in readings])[:, None]
        # Where no verb is familiar, by how much each is not says little.
        fit -= NOVEL * np.minimum(novelty, MOST_NOVEL) * (novelty.min() <= 1)
        # What another hand does meanwhile may fit its verb to perfection.
        fit -= scores.traits * np.array([r.cost >= OTHER_TRAJECTOR for r in readings])[:, None]
        landmarks = np.array([len(reading.roles.landmarks) for reading in readings])
        fit[:, :count][landmarks[:, None] != self._landmarks] = -np.inf
        contrast = scores.odds - scores.fit

        def winner() -> tuple[int, int]:
            wary = fit[:, :count] - RESTART * (novelty[:, :count] > 1)
            reading = int(np.logaddexp.reduce(wary, axis=1).argmax())
            return reading, int((fit + contrast)[reading, :count].argmax())

        if novelty[winner()] > 1:
            self._restart(readings, fit[:, :count], novelty, neglect)
        best, verb = winner()
        (roles, pair, _), novel = readings[best], float(novelty[best, verb])
        unseen = UNSEEN / int(self._examples[verb])
        swapped = roles.second_landmark and (roles.trajector, *roles.landmarks[::-1])
        either = any(r.roles == swapped and novelty[i, verb] <= 1 for i, r in enumerate(readings))
        known = 1 / (1 + novel**SHARPNESS + unseen)
        return Recognition(roles, pair, (fit + contrast)[best], novel <= 1, known, either)

    def _restart(
        self, readings: list[Reading], fit: Floats, novelty: Floats, neglect: Floats
    ) -> None:
        """Raise the `fit` of each verb that the motion would be like if it had begun elsewhere."""
        likeliest = np.argsort(-fit.max(axis=0), kind="stable")[:RESTARTED_VERBS].tolist()
        first, moved = readings[0].roles, is_moved(readings[0].pair)
        tries = [
            (verb, reading, other)
            for verb in likeliest
            for reading, (roles, pair, _) in enumerate(readings)
            if reading < RESTARTED_READINGS or reading == fit.max(axis=1).argmax()
            if roles.landmark is not None and fit[reading, verb] > -np.inf
            if novelty[reading, verb] < HOPELESS and extent(pair.trajector) > TRAVELS
            # What goes to one object and back has not started anywhere else for another's sake.
            if roles.landmark == first.landmark or way_back(pair) < RETURNS
            if not moved or set(roles) == set(first)  # what was pushed is no bystander
            for other in restarts(pair, self._action.verb(self._verbs[verb]).modes)
            if moves(other)
        ]
        seen = observe([pair for *_, pair in tries], self._action.preset) if tries else []
        for verb in {verb for verb, *_ in tries}:
            own = [i for i, (tried, *_) in enumerate(tries) if tried == verb]
            scores = self._action.scores(
                [self._verbs[verb]], [seen[i] for i in own], partial=self._partial
            )
            for i, [refit], [novel] in zip(own, scores.fit, scores.novelty, strict=True):
                reading = tries[i][1]
                if (novel := novel + neglect[reading, verb]) <= 1:
                    refit -= readings[reading].cost + RESTART + NOVEL * novel
                    fit[reading, verb] = max(fit[reading, verb], refit)
                    novelty[reading, verb] = min(novel, novelty[reading, verb])


def _neglect(readings: list[Reading]) -> Floats:
    """(readings,): the novelty that each has from the object that it leaves unexplained."""
    gaps = {r.roles[:2]: end_gaps(r.pair) for r in readings if len(r.roles.landmarks) == 1}
    found = np.zeros(len(readings))
    for i, (roles, _, _) in enumerate(readings):
        own = [min(gaps.get((roles.trajector, name), (0.0,))) for name in roles.landmarks]
        for (trajector, other), (first, last) in gaps.items():
            reached = last < min(BESIDE * bool(own), first - FURTHER)
            if trajector == roles.trajector and other not in roles and reached:
                further = max(min(own, default=np.inf), 0) - last
                found[i] = max(found[i], NEGLECT * min(further / FURTHER + 1, 2) / 2)
    return found
