"""The metric values of each step, and the statistics of a whole episode.

Each comes with a spread: how far it may differ within one verb before examples say otherwise.
Values tied to a side or to the world's axes start loose, so that one example of circling holds
from any side, and tighten where the examples agree.
"""

from collections.abc import Iterable

import numpy as np

from action_hmm.paths import CONTACT, STEPS, Paths, length, midway, planar
from qtc_perception.tracks import Floats

TIGHT, LOOSE = 0.3, 0.9
# The HMM sees every second point of a path.
STRIDE = 2
# Columns of the step values. Only a finished action has a progress, so partial scoring skips it.
PROGRESS, DISTANCE = 0, 1
# The last statistics tell the manner of a motion, which differs between people and trackers.
MANNER = 10

Table = Iterable[tuple[float, list[Floats]]]


def step_values(paths: Paths) -> tuple[Floats, Floats]:
    """Values (B, STEPS / STRIDE, F) and their spreads (F,)."""
    count = STEPS // STRIDE
    step = paths.path_length[..., None] / count
    own = np.diff(paths.trajector[:, ::STRIDE], axis=1) / step
    other = np.diff(paths.landmark[:, ::STRIDE], axis=1) / step
    line = paths.line[:, 1::STRIDE]
    own_on_line, other_on_line = planar(own) * line.conj(), planar(other) * line.conj()
    log_distance = paths.log_metres(paths.distance)
    distance = log_distance[:, 1::STRIDE]
    bearing = line * paths.first_line.conj()
    progress = np.broadcast_to((np.arange(count) + 0.5) / count, distance.shape)
    table = [
        (0.15, [progress]),
        (TIGHT, [distance, distance - log_distance[:, :1]]),
        (TIGHT, [own_on_line.real, other_on_line.real, length(other), bearing.real]),
        (2 * TIGHT, [midway(paths.log_speed)[:, ::STRIDE]]),
        (2 * TIGHT, [own_on_line.imag, other_on_line.imag, bearing.imag]),
        (LOOSE, [own[..., 0], own[..., 1]]),
    ]
    if paths.dimension == 3:
        height = (paths.trajector - paths.landmark)[:, 1::STRIDE, 2]
        elevation = height / (paths.distance[:, 1::STRIDE] + CONTACT)
        table.append((TIGHT, [own[..., 2], other[..., 2], elevation]))
    return _stacked(table)


def episode_statistics(paths: Paths) -> tuple[Floats, Floats]:
    """Statistics (B, D) and their spreads (D,)."""
    table = [*_distances(paths), *_directions(paths), *_courses(paths), *_shares(paths)]
    if paths.dimension == 3:
        table += _heights(paths)
    return _stacked([*table, *_manner(paths)])


def _stacked(table: Table) -> tuple[Floats, Floats]:
    columns, spreads = zip(*((v, spread) for spread, group in table for v in group), strict=True)
    return np.stack(columns, axis=-1), np.array(spreads)


def _distances(paths: Paths) -> Table:
    """How far apart the objects start, pass and end."""
    distance = paths.distance
    first, last, closest = distance[:, 0], distance[:, -1], distance.min(axis=1)
    logs = paths.log_metres(distance)
    near = paths.nearness
    yield TIGHT, [*logs[:, :: STEPS // 4].T, logs.min(axis=1), logs.max(axis=1), logs.mean(axis=1)]
    yield TIGHT, [first, last, closest, distance.mean(axis=1), logs.std(axis=1)]
    yield TIGHT, [(last - first) / (last + first + CONTACT)]
    yield TIGHT, [(end - closest) / (end + CONTACT) for end in (first, last)]
    yield TIGHT, [near.mean(axis=1), (near * np.linspace(0, 1, STEPS + 1)).sum(1) / near.sum(1)]
    yield TIGHT, [*np.sort(logs)[:, [STEPS // 10, STEPS // 2]].T]
    yield TIGHT, [np.log(abs(np.diff(distance)).sum(axis=1) + 2 * CONTACT)]


def _directions(paths: Paths) -> Table:
    """Where the objects end against the first line, their own starts and the world's axes."""
    to_line = paths.first_line[:, 0].conj()
    end, winding = paths.last_line, paths.turns.sum(axis=1)
    bearing = end * to_line
    yield TIGHT, [bearing.real, abs(bearing.imag)]
    yield TIGHT, [np.log1p(abs(winding)), np.log1p(abs(paths.turns).sum(axis=1))]
    yield LOOSE, [np.arcsinh(winding), bearing.imag]
    for line in (end, paths.line.mean(axis=1)):
        yield LOOSE, [line.real, line.imag]
    for positions in (paths.trajector, paths.landmark):
        shift = planar(positions[:, -1] - positions[:, 0])
        reach = length(positions - positions[:, :1]).max(axis=1)
        yield TIGHT, [(shift * to_line).real, abs((shift * to_line).imag), np.abs(shift), reach]
        yield LOOSE, [shift.real, shift.imag]


def _courses(paths: Paths) -> Table:
    """Where each heads, on which side they pass, and which follows the other's trail."""
    own, other = (planar(p[:, ::4]) for p in (paths.trajector, paths.landmark))
    shifts = np.array([own[:, -1] - own[:, 0], other[:, -1] - other[:, 0]])
    heading, others = (shifts / (abs(shifts) + 2 * CONTACT)).conj()
    near = paths.nearness
    passing, end = (paths.line * near).sum(axis=1) / near.sum(axis=1), paths.last_line
    crossing = others * heading.conj()
    yield (
        TIGHT,
        [crossing.real, (passing * heading).real, (end * heading).real, (end * others).real],
    )
    yield LOOSE, [crossing.imag, (passing * heading).imag, (paths.line.mean(1) * heading).imag]
    yield 2 * TIGHT, [*(own[:, 3:-1:3] * paths.first_line.conj()).imag.T]
    gaps = abs(own[:, :, None] - other[:, None])
    now, past = np.log(gaps.diagonal(0, 1, 2) + CONTACT), np.tri(len(own.T), dtype=bool)
    for trail in (gaps, gaps.swapaxes(1, 2)):
        nearest = trail.min(axis=2, where=past, initial=np.inf), trail.min(axis=2)
        yield TIGHT, [(np.log(gap + CONTACT) - now).mean(axis=1) / 2 for gap in nearest]


def _shares(paths: Paths) -> Table:
    """Which object moves, when, how straight, and how the two move together."""
    steps = np.diff([paths.trajector, paths.landmark], axis=2)
    lengths = length(steps)
    travel = lengths.sum(axis=2)
    share = travel[1] / (travel.sum(axis=0) + 1e-9)
    on_line = planar(steps) * midway(paths.line).conj() * STEPS / paths.path_length
    together = 2 * lengths.min(axis=0) * STEPS / paths.path_length
    timing = np.linspace(-0.5, 0.5, STEPS)
    logs = midway(np.log(paths.distance + CONTACT))
    closer = logs - logs.mean(axis=1, keepdims=True)
    yield TIGHT, [share, np.sqrt(share), together.mean(axis=1)]
    yield TIGHT, [4 * (on_line[0] * on_line[1].conj()).real.mean(axis=1)]
    yield TIGHT, [*2 * (together * on_line.real).mean(axis=2), *on_line.real.mean(axis=2)]
    yield TIGHT, [*abs(on_line.real).mean(axis=2), *abs(on_line.imag).mean(axis=2)]
    yield LOOSE, [*on_line.imag.mean(axis=2)]
    for thirds in on_line.real.reshape(2, -1, 3, STEPS // 3).mean(axis=3):
        yield TIGHT, [*thirds.T]
    for total in (
        length(steps.sum(axis=2)),  # straightness
        (timing * lengths).sum(axis=2),  # early or late
    ):
        yield TIGHT, [*total / (travel + CONTACT)]
    yield TIGHT, [(closer * lengths[1]).sum(axis=1) / (travel[1] + CONTACT)]


def _manner(paths: Paths) -> Table:
    """How smooth, how long and how fast, and what the speed goes with."""
    steps = np.diff([paths.trajector, paths.landmark], axis=2)
    travel = length(steps).sum(axis=2)
    yield TIGHT, [*length(np.diff(steps, axis=2)).sum(axis=2) / (travel + CONTACT)]
    yield TIGHT, [np.log(travel.sum(axis=0) / paths.path_length[:, 0] + CONTACT)]
    mean = paths.log_speed.mean(axis=1)
    faster = paths.log_speed - mean[:, None]
    own_share = length(np.diff(paths.trajector, axis=1)) * STEPS / paths.path_length
    companions = 4 * own_share, np.linspace(-2, 2, STEPS), midway(np.log(paths.distance + CONTACT))
    yield TIGHT, [np.log(paths.path_length[:, 0]), np.log(paths.seconds[:, 0])]
    yield TIGHT, [mean, faster.std(axis=1), *((faster * c).mean(axis=1) for c in companions)]


def _heights(paths: Paths) -> Table:
    """How high the trajector gets above the landmark, and each above its own start."""
    above = (paths.trajector - paths.landmark)[..., 2]
    elevation = above / (paths.distance + CONTACT)
    yield TIGHT, [elevation[:, -1], elevation.max(axis=1), elevation.mean(axis=1)]
    for positions in (paths.trajector, paths.landmark):
        lift = np.arcsinh((positions[..., 2] - positions[:, :1, 2]) / (3 * CONTACT)) / 2
        yield TIGHT, [lift[:, -1], lift.max(axis=1), lift.min(axis=1), lift.mean(axis=1)]
