"""Reads episodes from a CSV file with one row for each object and sample."""

from pathlib import Path

import polars as pl

from grounding_base.errors import RecordingError
from qtc_perception.tracks import Episode, Track
from track_recording.tables.csv_declarations import BODY, declarations
from track_recording.tables.csv_table import numbers, read_table, refuse, seconds
from track_recording.tables.track_table import QUATERNION, tracks_of

COLUMNS = (
    *("episode", "performer", "sentence", "time", "object", "role"),
    *("x", "y", "z", "qx", "qy", "qz", "qw"),
    *BODY,
    "called",  # not "name", which trackers' exports use for other things
)
REQUIRED = ("episode", "time", "object", "x", "y")
# How far from 1 the length of a quaternion gets when it is rounded to one decimal.
ROUNDED_NORM = 0.1
SAMPLE = ["episode", "object", "time"]


def read_csv(path: Path) -> list[Episode]:
    """The file's episodes, in the order that they first appear."""
    table = read_table(path, COLUMNS, REQUIRED)
    for column in ("episode", "object", "time"):
        refuse(path, table, pl.col(column).is_null(), f"has no {column}; fill the cell in")
    axes = ["x", "y"] + ["z"] * (table["z"].null_count() < len(table))
    table = table.with_columns(
        seconds(path, table, "time"), *(numbers(path, table, a) for a in axes)
    )
    turns = _quaternions(path, table)
    declared = declarations(path, table, len(axes))
    table = table.select("line", *SAMPLE, *axes, *turns)
    tracks, episodes = _tracks(path, table, axes), []
    for name, fields in declared.items():
        if name not in tracks:
            raise RecordingError(f"{path}, episode {name}: no row has all of {', '.join(axes)}")
        episodes.append(Episode(name, tracks[name], source=str(path), **fields))
    return episodes


def _quaternions(path: Path, table: pl.DataFrame) -> list[pl.Series]:
    """The orientation's four columns, null where it is unknown; or none, if it always is."""
    if all(table[part].null_count() == len(table) for part in QUATERNION):
        return []
    table = table.select("line", *(numbers(path, table, part) for part in QUATERNION))
    given = pl.sum_horizontal(pl.col(QUATERNION).is_not_null())
    refuse(path, table, given.is_between(1, 3), "has part of a quaternion; give qx, qy, qz and qw")
    table = table.with_columns(norm=pl.sum_horizontal(pl.col(QUATERNION) ** 2).sqrt())
    norm = pl.col("norm")
    refuse(
        path,
        table,
        (norm > 0) & ((norm - 1).abs() > ROUNDED_NORM),
        "has a quaternion of length {norm:.3g}; qx, qy, qz and qw must be a unit quaternion",
    )
    return table.select(pl.when(norm > 0).then(pl.col(QUATERNION))).get_columns()


def _tracks(path: Path, table: pl.DataFrame, axes: list[str]) -> dict[str, dict[str, Track]]:
    samples = table.drop_nulls(axes)  # a hidden object has no position
    ids = (pl.col(c).cast(pl.Enum(samples[c].unique().sort())) for c in SAMPLE[:2])  # sort faster
    samples = samples.with_columns(ids).sort(SAMPLE)
    repeats = (pl.col(column).eq_missing(pl.col(column).shift()) for column in SAMPLE)
    if samples.select(pl.all_horizontal(repeats).any()).item():
        samples = _one_for_each_time(path, samples, axes)
    return tracks_of(samples, axes)


def _one_for_each_time(path: Path, samples: pl.DataFrame, axes: list[str]) -> pl.DataFrame:
    """Average samples whose stamps were rounded together, but not two takes under one name."""
    spread = pl.max_horizontal(pl.col(axes).max() - pl.col(axes).min())
    samples = (
        samples.sort(SAMPLE + axes)
        .unique(SAMPLE + axes, keep="last", maintain_order=True)
        .with_columns(apart=spread.over(SAMPLE), scene=spread.over("episode"))
    )
    refuse(
        path,
        samples,
        (pl.col("apart") > 0) & (pl.col("apart").mean().over(SAMPLE[:2]) > pl.col("scene") / 10),
        "puts {object} in a second place at time {time} of episode {episode}; "
        "give each take its own episode name",
    )
    turns = (pl.col(part).drop_nulls().last() for part in QUATERNION if part in samples.columns)
    return samples.group_by(SAMPLE, maintain_order=True).agg(pl.col(axes).mean(), *turns)
