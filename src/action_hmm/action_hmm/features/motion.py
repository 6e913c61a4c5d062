"""Statistics of where the objects go in a whole episode. Lengths are in sizes unless named."""

import numpy as np

from action_hmm.features.paths import CONTACT, STEPS, Paths, length, midway, planar
from action_hmm.features.table import LOOSE, TIGHT, Columns, Table, each, stacked

# The last statistics tell the manner of a motion, which differs between people and trackers.
MANNER = 10
BOTH = "trajector", "landmark"


def motion(paths: Paths) -> Columns:
    """(B, D)."""
    table = [*_distances(paths), *_directions(paths), *_courses(paths), *_shares(paths)]
    if paths.dimension == 3:
        table += _heights(paths)
    return stacked([*table, *_manner(paths)])


def _distances(paths: Paths) -> Table:
    """How far apart the objects start, pass and end."""
    distance, near = paths.distance, paths.nearness
    first, last, closest = distance[:, 0], distance[:, -1], distance.min(axis=1)
    logs = paths.log_metres(distance)
    yield TIGHT, each("log metres apart at {}%", range(0, 101, 25), logs[:, :: STEPS // 4].T)
    extremes = logs.min(axis=1), logs.max(axis=1), logs.mean(axis=1)
    yield TIGHT, each("{} log metres apart", ("least", "most", "mean"), extremes)
    usual = np.sort(logs)[:, [STEPS // 10, STEPS // 2]].T
    yield TIGHT, each("{} of log metres apart", ("first decile", "median"), usual)
    distances = first, last, closest, distance.mean(axis=1)
    yield TIGHT, each("{} distance", ("first", "last", "least", "mean"), distances)
    changes = {
        "deviation of log distance": logs.std(axis=1),
        "parting": (last - first) / (last + first + CONTACT),
        "approach": (first - closest) / (first + CONTACT),
        "retreat": (last - closest) / (last + CONTACT),
        "share near": near.mean(axis=1),
        "when near": (near * np.linspace(0, 1, STEPS + 1)).sum(axis=1) / near.sum(axis=1),
        "log of all change in distance": np.log(abs(np.diff(distance)).sum(axis=1) + 2 * CONTACT),
    }
    yield TIGHT, changes


def _directions(paths: Paths) -> Table:
    """Where the objects end against the first line, their own starts and the world's axes."""
    to_line = paths.first_line[:, 0].conj()
    end, winding = paths.last_line, paths.turns.sum(axis=1)
    bearing = end * to_line
    yield TIGHT, {"last line along first": bearing.real, "last line off first": abs(bearing.imag)}
    all_turns = abs(paths.turns).sum(axis=1)
    yield TIGHT, {"winding": np.log1p(abs(winding)), "winding to and fro": np.log1p(all_turns)}
    yield LOOSE, {"winding left": np.arcsinh(winding), "last line left of first": bearing.imag}
    for which, line in (("last", end), ("mean", paths.line.mean(axis=1))):
        yield LOOSE, {f"{which} line x": line.real, f"{which} line y": line.imag}
    for who, positions in zip(BOTH, (paths.trajector, paths.landmark), strict=True):
        shift = planar(positions[:, -1] - positions[:, 0])
        reach = length(positions - positions[:, :1]).max(axis=1)
        along = (shift * to_line).real, abs((shift * to_line).imag), np.abs(shift), reach
        yield TIGHT, each(who + " {}", ("shift along", "shift across", "shift", "reach"), along)
        yield LOOSE, {f"{who} shift x": shift.real, f"{who} shift y": shift.imag}


def _courses(paths: Paths) -> Table:
    """Where each heads, on which side they pass, and which follows the other's trail."""
    own, other = (planar(p[:, ::4]) for p in (paths.trajector, paths.landmark))
    shifts = np.array([own[:, -1] - own[:, 0], other[:, -1] - other[:, 0]])
    heading, others = (shifts / (abs(shifts) + 2 * CONTACT)).conj()
    near = paths.nearness
    passing, end = (paths.line * near).sum(axis=1) / near.sum(axis=1), paths.last_line
    crossing = others * heading.conj()
    ahead = {
        "same heading": crossing.real,
        "landmark ahead when near": (passing * heading).real,
        "landmark ahead at the end": (end * heading).real,
        "trajector behind at the end": (end * others).real,
    }
    yield TIGHT, ahead
    sides = crossing.imag, (passing * heading).imag, (paths.line.mean(axis=1) * heading).imag
    yield LOOSE, each("side of {}", ("crossing", "passing", "the landmark"), sides)
    swerves = (own[:, 3:-1:3] * paths.first_line.conj()).imag.T
    yield 2 * TIGHT, each("left of the first line at {}%", (25, 50, 75), swerves)
    gaps = abs(own[:, :, None] - other[:, None])
    now, past = np.log(gaps.diagonal(0, 1, 2) + CONTACT), np.tri(len(own.T), dtype=bool)
    for who, trail in zip(BOTH, (gaps, gaps.swapaxes(1, 2)), strict=True):
        nearest = trail.min(axis=2, where=past, initial=np.inf), trail.min(axis=2)
        nearer = ((np.log(gap + CONTACT) - now).mean(axis=1) / 2 for gap in nearest)
        yield TIGHT, each(who + " off the other's {}", ("trail", "path"), nearer)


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
    jointly = {
        "landmark's share": share,
        "root of landmark's share": np.sqrt(share),
        "moving at once": together.mean(axis=1),
        "moving alike": 4 * (on_line[0] * on_line[1].conj()).real.mean(axis=1),
        "landmark moves when far": (closer * lengths[1]).sum(axis=1) / (travel[1] + CONTACT),
    }
    yield TIGHT, jointly
    yield TIGHT, each("{} along the line at once", BOTH, 2 * (together * on_line.real).mean(axis=2))
    yield TIGHT, each("{} along the line", BOTH, on_line.real.mean(axis=2))
    yield TIGHT, each("{} to and fro on the line", BOTH, abs(on_line.real).mean(axis=2))
    yield TIGHT, each("{} across the line", BOTH, abs(on_line.imag).mean(axis=2))
    yield LOOSE, each("{} to the line's left", BOTH, on_line.imag.mean(axis=2))
    thirds = on_line.real.reshape(2, -1, 3, STEPS // 3).mean(axis=3)
    for who, own in zip(BOTH, thirds, strict=True):
        yield TIGHT, each(who + " along the line in third {}", (1, 2, 3), own.T)
    yield TIGHT, each("{} straightness", BOTH, length(steps.sum(axis=2)) / (travel + CONTACT))
    yield TIGHT, each("{} lateness", BOTH, (timing * lengths).sum(axis=2) / (travel + CONTACT))


def _manner(paths: Paths) -> Table:
    """How smooth, how long and how fast, and what the speed goes with."""
    steps = np.diff([paths.trajector, paths.landmark], axis=2)
    travel = length(steps).sum(axis=2)
    bends = length(np.diff(steps, axis=2)).sum(axis=2) / (travel + CONTACT)
    yield TIGHT, each("{} bends", BOTH, bends)
    mean = paths.log_speed.mean(axis=1)
    faster = paths.log_speed - mean[:, None]
    pace = {
        "smoothness": np.log(travel.sum(axis=0) / paths.path_length[:, 0] + CONTACT),
        "log path length": np.log(paths.path_length[:, 0]),
        "log seconds": np.log(paths.seconds[:, 0]),
        "log speed": mean,
        "deviation of log speed": faster.std(axis=1),
    }
    yield TIGHT, pace
    own_share = length(np.diff(paths.trajector, axis=1)) * STEPS / paths.path_length
    companions = 4 * own_share, np.linspace(-2, 2, STEPS), midway(np.log(paths.distance + CONTACT))
    with_speed = ((faster * companion).mean(axis=1) for companion in companions)
    yield TIGHT, each("faster {}", ("as trajector", "late", "when far"), with_speed)


def _heights(paths: Paths) -> Table:
    """How high the trajector gets above the landmark, and each above its own start."""
    above = (paths.trajector - paths.landmark)[..., 2]
    elevation = above / (paths.distance + CONTACT)
    elevations = elevation[:, -1], elevation.max(axis=1), elevation.mean(axis=1)
    yield TIGHT, each("{} elevation", ("last", "most", "mean"), elevations)
    for who, positions in zip(BOTH, (paths.trajector, paths.landmark), strict=True):
        lift = np.arcsinh((positions[..., 2] - positions[:, :1, 2]) / (3 * CONTACT)) / 2
        lifts = lift[:, -1], lift.max(axis=1), lift.min(axis=1), lift.mean(axis=1)
        yield TIGHT, each(who + " {} lift", ("last", "most", "least", "mean"), lifts)
