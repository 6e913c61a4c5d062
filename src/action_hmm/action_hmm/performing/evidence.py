"""How well examples agree in a candidate frame, as the log of their marginal likelihood.

One example cannot disagree with itself. It still speaks for the frame in which its value is a
coincidence, such as straight at the landmark, or along one of the table's sides.
"""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from qtc_perception.tracks import Floats

# How many examples a prior spread counts for.
FREEDOM = 2.0
# Readings below this probability are not weighed, and one that is not the likeliest must satisfy
# this much more of the probability to be chosen.
NEGLIGIBLE, DETOUR = 0.005, 0.04


class Peak(NamedTuple):
    """An angle that is likely in itself."""

    angle: float
    deviation: float
    share: float


def cardinal(share: float, deviation: float, period: float = math.tau) -> list[Peak]:
    angles = np.arange(0, period - 1e-6, math.pi / 2).tolist()
    return [Peak(angle, deviation, share / len(angles)) for angle in angles]


class Fit(NamedTuple):
    mean: float
    deviation: float
    evidence: float


def wrapped[Angles: (float, Floats)](angles: Angles, period: float = math.tau) -> Angles:
    return (angles + period / 2) % period - period / 2


def scatter(squares: float, freedom: int, spread: float) -> float:
    """The log density of residuals with this sum of squares, whose deviation is near `spread`."""
    prior, total = FREEDOM * spread**2, (FREEDOM + freedom) / 2
    scale = math.lgamma(total) - math.lgamma(FREEDOM / 2) - freedom / 2 * math.log(math.pi)
    return scale + FREEDOM / 2 * math.log(prior) - total * math.log(prior + squares)


def about_mean(mean: float, residuals: Floats, spread: float, density: float) -> Fit:
    """`density` is the mean's, before any example."""
    squares, count = float(residuals @ residuals), len(residuals)
    deviation = math.sqrt((squares + spread**2) / count)
    evidence = scatter(squares, count - 1, spread) + math.log(density / math.sqrt(count) + 1e-300)
    return Fit(mean, deviation, evidence)


def angles(values: Floats, peaks: Sequence[Peak], spread: float, period: float = math.tau) -> Fit:
    """The mean of `values`, (n,) radians, is moved onto a peak that explains it."""
    turns = math.tau / period
    mean = float(np.angle(np.exp(1j * turns * values).sum())) / turns
    residuals = wrapped(values - mean, period)
    error = float(residuals @ residuals) / len(values) ** 2
    options = [((1 - sum(peak.share for peak in peaks)) / period, mean)]
    for angle, deviation, share in peaks:
        variance = deviation**2 + error
        height = math.exp(-(wrapped(mean - angle, period) ** 2) / variance / 2)
        options.append((share * height / math.sqrt(math.tau * variance), angle))
    density = sum(height for height, _ in options)
    return about_mean(max(options)[1], residuals, spread, density)


class Choice[Reading, Result](NamedTuple):
    reading: Reading
    result: Result
    probability: float  # that the result satisfies the true reading
    rival: Reading | None  # the likeliest that it does not satisfy


def choose[Reading, Result](
    readings: Sequence[tuple[Reading, float]],
    result: Callable[[Reading], Result],
    accepts: Callable[[Reading, Result], bool],
) -> Choice[Reading, Result]:
    """Of readings with their log evidence, the one whose result satisfies most of them."""
    logs = np.array([evidence for _, evidence in readings])
    chances = np.exp(logs - np.logaddexp.reduce(logs))
    order = [i for i in np.argsort(-chances, kind="stable").tolist() if chances[i] > NEGLIGIBLE]
    choices = []
    for i in order:
        own = result(reading := readings[i][0])
        against = [j for j in order if j != i and not accepts(readings[j][0], own)]
        rival = readings[against[0]][0] if against else None
        choices.append(Choice(reading, own, 1 - float(chances[against].sum()), rival))
    return max(choices, key=lambda choice: choice.probability - DETOUR * (choice is not choices[0]))
