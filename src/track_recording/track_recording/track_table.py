"""Tracks to and from a table with a row for each sample."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl

from qtc_perception.tracks import Track


def table_of(tracks: Sequence[Track]) -> pl.DataFrame:
    """The columns are `track`, which counts them, `time`, `x`, `y` and, in 3D, `z`."""
    owners = np.repeat(np.arange(len(tracks)), [len(track.times) for track in tracks])
    times = np.concatenate([track.times for track in tracks])
    positions = np.concatenate([track.positions for track in tracks])
    return pl.DataFrame(
        {"track": owners, "time": times} | dict(zip("xyz", positions.T, strict=False))
    )


def tracks_of(samples: pl.DataFrame, axes: Sequence[str]) -> dict[Any, dict[str, Track]]:
    """Each episode's, by object. `samples` are sorted by `episode`, `object` and `time`."""
    same = (pl.col(column).eq_missing(pl.col(column).shift()) for column in ("episode", "object"))
    firsts = samples.select("episode", "object").with_row_index().filter(~pl.all_horizontal(same))
    times = samples["time"].to_numpy(writable=True)
    positions = samples.select(*axes).to_numpy(order="c", writable=True)
    tracks: dict[Any, dict[str, Track]] = {}
    ends = [*firsts["index"], len(times)][1:]
    for (start, episode, name), end in zip(firsts.iter_rows(), ends, strict=True):
        tracks.setdefault(episode, {})[name] = Track(times[start:end], positions[start:end])
    return tracks
