"""Whether a performance is like a verb's examples at all, and which example is unlike the rest."""

import numpy as np
from numpy.typing import NDArray

from action_hmm.features.paths import Complexes, planar
from action_hmm.features.traits import INCIDENTAL, NAMES, PRIORS
from qtc_perception.tracks import Floats

TOLERANCES, RANGES, FIXED = np.array(list(PRIORS.values())).T
# How many examples a trait's tolerance counts for, beside the verb's own scatter.
TOLERANCE_WEIGHT = 3.0
# Whoever is sloppy in the traits that verbs nearly always fix is allowed more in all. The
# tolerances are made for a variance of this share of their own.
ESSENTIAL, TIDY, MOST_LENIENCE = FIXED > 0.9, 0.4, 3.0
# A fixed trait is still missed this often, as when an action begins somewhere odd.
MISSED = 0.002
# The surprise, in nats, that one trait brings by chance. Beyond that, all together may bring so
# much: after one example, and after more, which may agree in a free trait by chance.
CHANCE, FAMILIAR_AT_FIRST, FAMILIAR = 1.0, 2.9, 7.0
# Among all motions, a trait varies this many times its range. One trait tells at most so much.
ANY_MOTION, MOST_NATS = 1.5, 10.0
# An example is set aside if at least so many others are left, and its novelty is above this, and
# above so many times the mean of theirs.
FEWEST_WITNESSES, CONTRADICTS, STANDS_OUT = 3, 1.15, 6.0
FEW = 6  # among more examples than this, the oddest is odder by chance
MOST_ODD = 0.3  # as a share of the examples
# From so many examples on, a verb's limit is raised until 95% of them stay below this novelty.
MANY, USUAL = 12, 0.25
EXCUSABLE = np.isin(NAMES, INCIDENTAL)
# If all examples end this clearly before the landmark, or all beyond it, then their starts explain
# which side they end on.
ON_THE_LINE, BEYOND = 0.6, NAMES.index("whether it ends beyond the landmark")
SIDES = np.isin(NAMES, ("where it ends along x", "where it ends along y"))
HEADINGS = np.isin(NAMES, ("where it goes along x", "where it goes along y"))
# Examples share a direction if their deviation is below the first, in radians. One that is further
# off than the second contradicts them.
SHARED, ELSEWHERE = 0.17, 1.0


class Expectation:
    """Of each trait, as a mixture of fixed and free, after a verb's `examples`, (n, traits).

    With `left_out` there is one for each example, from the others.
    """

    def __init__(self, examples: Floats, *, left_out: bool = False) -> None:
        shown = ~np.isnan(examples)
        own = np.array([shown, values := np.where(shown, examples, 0), values**2])
        count, total, squares = own.sum(axis=1, keepdims=True) - (own if left_out else 0)
        self.mean = total / np.where(count, count, np.nan)
        freedom, count = np.maximum(count - 1, 0), np.maximum(count, 1)
        scatter = np.maximum(squares - total**2 / count, 0)
        sloppy = (scatter / TOLERANCES**2) @ ESSENTIAL / (freedom @ ESSENTIAL + 1e-9)
        self.sloppiness = sloppy / TIDY  # 1 where the tolerances just hold
        lenience = np.maximum(self.sloppiness, 1)[:, None]
        tight = TOLERANCES**2 * lenience
        wide, weight = np.maximum(RANGES**2, tight), freedom + TOLERANCE_WEIGHT
        fixed, free = ((scatter + TOLERANCE_WEIGHT * prior) / weight for prior in (tight, wide))
        evidence = TOLERANCE_WEIGHT * np.log(tight / wide) - weight * np.log(fixed / free)
        chance = (1 - MISSED) / (1 + (1 / FIXED - 1) * np.exp(-evidence / 2))
        self._variances = np.array([fixed, np.maximum(free, wide)]) * (1 + 1 / count)
        heights = np.array([chance, 1 - chance]) / np.sqrt(self._variances)
        self._heights = heights / heights.sum(axis=0)
        self._peaks = np.log(heights.sum(axis=0) * ANY_MOTION * RANGES)
        limit = FAMILIAR if len(examples) - left_out > 1 else FAMILIAR_AT_FIRST
        self._limit = limit * np.minimum(lenience, MOST_LENIENCE)

    def _nats(self, seen: Floats) -> Floats:
        """By which each value is less likely than the likeliest; NaN if either side lacks it."""
        squares = np.square(seen - self.mean) / self._variances
        return np.asarray(-np.log((self._heights * np.exp(-squares / 2)).sum(axis=0) + 1e-12))

    def surprises(self, seen: Floats) -> Floats:
        """(B, traits): what each of the traits `seen`, (B, traits), adds to the novelty."""
        return np.asarray(np.fmax(self._nats(seen) - CHANCE, 0) / self._limit)

    def novelty(self, seen: Floats) -> Floats:
        """(B,): above 1, a performance is unlike the examples."""
        return np.asarray(self.surprises(seen).sum(axis=1))

    def judge(self, seen: Floats) -> tuple[Floats, Floats]:
        """(B,) each: the nats by which these traits speak for the verb against any motion at all,
        and the novelty. To meet more traits is more of a coincidence, so it counts for more."""
        nats = self._nats(seen)
        evidence = np.nansum(self._peaks - np.minimum(nats, MOST_NATS), axis=1)
        return evidence, (np.fmax(nats - CHANCE, 0) / self._limit).sum(axis=1)


def allowance(examples: Floats) -> float:
    """The factor by which a verb's novelty is lowered, since its own examples are often odd."""
    if len(examples) < MANY:
        return 1.0
    each = Expectation(examples, left_out=True).novelty(examples)
    return float(np.clip(np.quantile(each, 0.95) / USUAL, 1, MOST_LENIENCE))


def partition(examples: Floats) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Which examples, (n, traits), agree with one another, and which of the rest are alone in how
    they differ. Two that differ in the same way are a mode."""
    usual, odd = np.ones(len(examples), bool), list[tuple[int, float]]()
    spread = 0.0
    if examples.size and max(examples[:, BEYOND].min(), -examples[:, BEYOND].max()) > ON_THE_LINE:
        examples = np.where(SIDES, np.nan, examples)
    for columns in (SIDES, HEADINGS) if examples.size and len(examples) > FEWEST_WITNESSES else ():
        if (astray := _astray(planar(examples[:, columns]))) is not None:
            odd += [(index, np.inf) for index in astray]
            usual[astray] = False
            examples = np.where(np.arange(len(NAMES)) == BEYOND, np.nan, examples)
    while examples.size and usual.sum() >= FEWEST_WITNESSES:
        surprises = Expectation(examples[usual], left_out=True).surprises(examples[usual])
        each = surprises.sum(axis=1) - surprises[:, EXCUSABLE].max(axis=1) * 0.75
        spread = float(each.mean())
        room = usual.sum() > max(FEWEST_WITNESSES, len(usual) * (1 - MOST_ODD))
        if not room or each.max() <= CONTRADICTS * max(len(usual) / FEW, 1) ** 0.25:
            break
        odd.append((int(np.flatnonzero(usual)[each.argmax()]), float(each.max())))
        usual[odd[-1][0]] = False
    for example, novelty in odd:
        usual[example] = novelty <= STANDS_OUT * spread
    lone = ~usual
    if lone.sum() > 1:  # each as seen from each other, by the traits that the verb fixes
        rest, expected = examples[lone], Expectation(examples[usual])
        shifted = (rest[:, None] - rest + expected.mean).reshape(-1, examples.shape[1])
        apart = expected.novelty(shifted).reshape(len(rest), -1)
        np.fill_diagonal(apart, np.inf)
        lone[~usual] = apart.min(axis=1) > 1
    return usual, lone


def _astray(directions: Complexes) -> list[int] | None:
    """If all but one of these level directions are the same, then that one, if there is any.

    Each of x and y alone may agree by chance, but hardly both.
    """
    if not (abs(directions) > 0.5).all():
        return None
    turns = np.angle(
        directions / (np.median(directions.real) + 1j * np.median(directions.imag) + 1e-9)
    )
    astray = abs(turns) > ELSEWHERE
    shared = astray.sum() <= 1 and turns[~astray].std() < SHARED
    return np.flatnonzero(astray).tolist() if shared else None
