"""How one verb is done: a bounded set of examples, and all that follows from them."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from functools import cached_property
from statistics import fmean, mode
from typing import Self

import numpy as np
from numpy.typing import NDArray

from action_hmm.features.traits import NAMES
from action_hmm.modes import Modes, labelled
from action_hmm.observation import Layout, Observation, layout
from action_hmm.presets import Preset
from action_hmm.recognition.moments import Moments
from action_hmm.recognition.novelty import Expectation, allowance, partition
from action_hmm.states.hmm import Hmm
from action_hmm.states.merging import generalise, log_posterior, memorise
from action_hmm.states.phases import Phases
from action_hmm.states.scoring import Scorer
from qtc_perception.tracks import Floats, Ints

# Past the first number of examples, the oldest go until the second is left. That bounds the cost
# of a lesson, and lets a verb drift. A mode always keeps the third, however rarely it is shown.
MOST_KEPT, KEPT, KEPT_OF_A_MODE = 80, 64, 5


@dataclass(frozen=True, eq=False)
class Verb:
    preset: Preset
    examples: int  # how many were taught
    kept: tuple[Observation, ...]  # oldest first
    merged: Hmm | None = None  # by the thesis's method, which has no phases

    @classmethod
    def of(cls, seen: Observation, preset: Preset) -> Self:
        """One example, memorised."""
        if preset.metric:
            return cls(preset, 1, (seen,))
        alphabet = layout(seen.dimension, metric=False).alphabet
        hmm = memorise(seen.symbols, alphabet, preset)
        return cls(
            preset, 1, (replace(seen, symbols=seen.symbols[:0], values=seen.values[:0]),), hmm
        )

    def generalised(self) -> Self:
        return replace(self, merged=generalise(self.merged, self.preset)) if self.merged else self

    def __add__(self, other: Self) -> Self:
        kept = tuple(sorted(self.kept + other.kept, key=lambda seen: seen.lesson))
        merged = self.merged + other.merged if self.merged and other.merged else None
        both = type(self)(self.preset, self.examples + other.examples, kept, merged).generalised()
        return both if len(kept) <= MOST_KEPT else both._thinned()

    def _thinned(self) -> Self:
        # Examples that differ in a trait alone share an outline, and are a mode all the same.
        groups = 2 * labelled(self.kept) + self._partition[0]
        spare = (np.bincount(groups) - KEPT_OF_A_MODE).tolist()
        kept, excess = [], len(self.kept) - KEPT
        for seen, group in zip(self.kept, groups.tolist(), strict=True):
            if excess and spare[group] > 0:
                excess, spare[group] = excess - 1, spare[group] - 1
            else:
                kept.append(seen)
        return replace(self, kept=tuple(kept))

    @property
    def layout(self) -> Layout:
        return layout(self.kept[0].dimension, metric=self.preset.metric)

    @cached_property
    def landmarks(self) -> int:
        return mode(seen.landmarks for seen in self.kept)

    @cached_property
    def _traits(self) -> Floats:
        return np.array([seen.traits for seen in self.kept])

    @cached_property
    def _partition(self) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        return partition(self._traits)

    @cached_property
    def trusted(self) -> list[Observation]:
        """The examples that count: all but those that alone contradict the rest."""
        return [seen for seen, lone in zip(self.kept, self._partition[1], strict=True) if not lone]

    def set_aside(self) -> dict[int, str]:
        """The lessons that do not count, each with the trait in which it differs most."""
        lone = self._partition[1]
        if not lone.any():
            return {}
        worst = self._expectations[0].surprises(self._traits[lone]).argmax(axis=1)
        return {
            self.kept[i].lesson: NAMES[t] for i, t in zip(lone.nonzero()[0], worst, strict=True)
        }

    @property
    def sloppiness(self) -> float:
        """How much the examples vary in traits that verbs fix; 1 is what people usually do."""
        return float(self._expectations[0].sloppiness[0])

    def judge(self, traits: Floats) -> tuple[Floats, Floats]:
        """See `Expectation.judge`; by the mode that fits best."""
        evidence, novelty = np.array([own.judge(traits) for own in self._expectations]).swapaxes(
            0, 1
        )
        return evidence.max(axis=0), novelty.min(axis=0) / self._allowance

    @cached_property
    def _allowance(self) -> float:
        return allowance(self._traits[self._partition[0]])

    @cached_property
    def _expectations(self) -> list[Expectation]:
        """From the usual examples and, if there are any, from those of rare modes."""
        usual, lone = self._partition
        return [Expectation(self._traits[own]) for own in (usual, ~usual & ~lone) if own.any()]

    @cached_property
    def _labels(self) -> Ints:
        return labelled(self.trusted)

    @cached_property
    def modes(self) -> Modes:
        return Modes.of(self.trusted, self._labels)

    @cached_property
    def phases(self) -> Phases:
        if self.merged:
            return Phases(self.merged, [])
        modes = [
            [self.trusted[i] for i in np.flatnonzero(self._labels == label)]
            for label in range(self._labels.max() + 1)
        ]
        return Phases.of(modes, self.layout, self.preset.phases)

    @property
    def hmm(self) -> Hmm:
        return self.phases.hmm

    @cached_property
    def size(self) -> float:
        """The typical size of the motion, in metres."""
        return math.exp(fmean(math.log(seen.size) for seen in self.trusted))

    @cached_property
    def staged(self) -> Moments:
        """Of the motion of performances that may stop anywhere."""
        return Moments.of(np.array([seen.statistics for seen in self.trusted]), self._labels)

    @cached_property
    def whole(self) -> Moments:
        """Of the motion of finished performances."""
        return Moments.of(np.array([seen.statistics[:1] for seen in self.trusted]), self._labels)

    @cached_property
    def overall(self) -> Moments:
        """As `whole`, but of all that are kept, which is quick enough for every lesson."""
        statistics = np.array([seen.statistics[:1] for seen in self.kept])
        return Moments.of(statistics, np.zeros(len(statistics), int))

    @cached_property
    def handling(self) -> dict[str, Moments]:
        """For each group of statistics that some example shows."""
        values, found = np.array([seen.handling for seen in self.trusted]), {}
        for group, columns in self.layout.groups.items():
            if (shown := ~np.isnan(values[:, columns]).any(axis=1)).any():
                found[group] = Moments.of(values[shown, None, columns], self._labels[shown])
        return found

    @cached_property
    def attitudes(self) -> Floats:
        return np.array([seen.attitude for seen in self.trusted])

    @cached_property
    def scorer(self) -> Scorer:
        return Scorer(self.hmm, self.layout.value_spreads, self.preset)

    @property
    def confidence(self) -> float:
        """The log-posterior of the HMM's QTC symbols a step (thesis, §4.3); 0 is the most."""
        return log_posterior(self.hmm, self.preset) / float(self.hmm.visits.sum())

    def arrays(self) -> dict[str, Floats]:
        """The verb as named arrays, for storing."""
        own = {
            field.name: np.array([getattr(seen, field.name) for seen in self.kept], float)
            for field in fields(Observation)
        }
        merged = (
            {f"merged {name}": array for name, array in vars(self.merged).items()}
            if self.merged
            else {}
        )
        return own | merged | {"examples": np.array(self.examples, float)}

    def is_stored_as(self, arrays: Mapping[str, Floats]) -> bool:
        lessons = [seen.lesson for seen in self.kept]
        return (
            self.preset.metric
            and (self.examples, lessons) == (int(arrays["examples"]), arrays["lesson"].tolist())
            and np.array_equal(self._traits, arrays["traits"], equal_nan=True)
        )

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Floats], preset: Preset) -> Self:
        names = [field.name for field in fields(Observation)]
        rows = zip(*(arrays[name] for name in names), strict=True)
        kept = tuple(Observation.from_arrays(dict(zip(names, row, strict=True))) for row in rows)
        merged = None if preset.metric else Hmm(*(arrays[f"merged {f.name}"] for f in fields(Hmm)))
        return cls(preset, int(arrays["examples"]), kept, merged)
