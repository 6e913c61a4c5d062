"""Tracks to and from a table with a row for each sample."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl

from qtc_perception.rotations import interpolated
from qtc_perception.tracks import Floats, Track

QUATERNION = ("qw", "qx", "qy", "qz")


def table_of(tracks: Sequence[Track]) -> pl.DataFrame:
    """The columns are `track`, which counts them, `time`, `x`, `y` and, in 3D, `z`.

    If any track has orientations they follow, null for the tracks without.
    """
    owners = np.repeat(np.arange(len(tracks)), [len(track.times) for track in tracks])
    times = np.concatenate([track.times for track in tracks])
    positions = np.concatenate([track.positions for track in tracks])
    columns = {"track": owners, "time": times} | dict(zip("xyz", positions.T, strict=False))
    if any(track.orientations is not None for track in tracks):
        turns = [
            np.full((len(t.times), 4), np.nan) if t.orientations is None else t.orientations
            for t in tracks
        ]
        columns |= zip(QUATERNION, np.concatenate(turns).T, strict=True)
    return pl.DataFrame(columns, nan_to_null=True)


def tracks_of(samples: pl.DataFrame, axes: Sequence[str]) -> dict[Any, dict[str, Track]]:
    """Each episode's, by object. `samples` are sorted by `episode`, `object` and `time`."""
    same = (pl.col(column).eq_missing(pl.col(column).shift()) for column in ("episode", "object"))
    firsts = samples.select("episode", "object").with_row_index().filter(~pl.all_horizontal(same))
    times = samples["time"].to_numpy(writable=True)
    positions = samples.select(*axes).to_numpy(order="c", writable=True)
    oriented = QUATERNION[0] in samples.columns
    turns = samples.select(QUATERNION).to_numpy(order="c") if oriented else np.empty((0, 4))
    tracks: dict[Any, dict[str, Track]] = {}
    ends = [*firsts["index"], len(times)][1:]
    for (start, episode, name), end in zip(firsts.iter_rows(), ends, strict=True):
        own = _completed(times[start:end], turns[start:end]) if oriented else None
        tracks.setdefault(episode, {})[name] = Track(times[start:end], positions[start:end], own)
    return tracks


def _completed(times: Floats, turns: Floats) -> Floats | None:
    """A tracker that sees too few markers still gives the position, with a NaN orientation."""
    known = ~np.isnan(turns).any(axis=1)
    if known.all():
        return turns
    return interpolated(times, times[known], turns[known]) if known.any() else None
