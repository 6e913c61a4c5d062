"""Writes episodes as CSV, so that they read back unchanged and no cell can run as a formula."""

import gzip
from collections.abc import Sequence
from pathlib import Path

import polars as pl

from grounding_base.errors import RecordingError
from grounding_base.text_files import is_gzipped
from qtc_perception.bodies import Body
from qtc_perception.tracks import Episode
from track_recording.tables.csv_declarations import BODY, OBJECT, SIZE
from track_recording.tables.csv_reader import COLUMNS
from track_recording.tables.csv_table import FORMULA
from track_recording.tables.track_table import table_of

DECLARED = ("episode", "performer", "sentence", "object", "role", *BODY)
GUARDED = pl.col(pl.String).str.replace(f"^{FORMULA}", "'$1")
# Higher levels take several times as long, for a file that is a tenth smaller.
GZIP_LEVEL = 3


def write_csv(episodes: Sequence[Episode], path: Path) -> None:
    for episode in episodes:
        if episode.dimension != episodes[0].dimension:
            raise RecordingError(
                f"{episode.place} is {episode.dimension}D but {episodes[0].place} is not; "
                "write them to separate files"
            )
    rows, tracks = [], []
    for episode in episodes:
        said = episode.performer, episode.sentence
        for name, role in _roles(episode):
            rows.append((episode.name, *said, name, role, *_cells(episode.bodies.get(name))))
            tracks.append(episode.tracks[name])
            said = None, None
    schema = {column: pl.Float64 if column in SIZE else pl.String for column in DECLARED}
    declared = pl.DataFrame(rows, schema, orient="row").with_columns(GUARDED)
    declared = declared.drop(c for c in BODY if declared[c].null_count() == len(declared))
    samples = table_of(tracks)
    first = samples["track"].is_first_distinct()
    table = (
        declared.select(pl.all().gather(samples["track"]))
        .with_columns(pl.when(first).then(pl.exclude(OBJECT)).name.keep())
        .hstack(samples)
    )
    # A row with no position is a hidden object, so even one that is in no episode keeps its name.
    if names := [(e.name, e.start, *pair) for e in episodes for pair in e.called]:
        called = pl.DataFrame(names, ["episode", "time", "object", "called"], orient="row")
        table = pl.concat([table, called.with_columns(GUARDED)], how="diagonal")
    table = table.select(name for name in COLUMNS if name in table.columns)
    if is_gzipped(path):
        path.write_bytes(gzip.compress(table.write_csv().encode(), GZIP_LEVEL, mtime=0))
    else:
        table.write_csv(path)


def _roles(episode: Episode) -> list[tuple[str, str | None]]:
    """Each object with its role. Those that share a role trade places to stand in their order."""
    holders = {
        "trajector": episode.marks[:1],
        "landmark": episode.marks[1:],
        "agent": episode.agents,
        "bystander": episode.bystanders,
    }
    roles = {n: role for role, names in holders.items() for n in names if n in episode.tracks}
    turns = {role: iter([n for n in roles if n and roles[n] == role]) for role in holders}
    return [
        (next(turns[roles[name]]), roles[name]) if name in roles else (name, None)
        for name in episode.tracks
    ]


def _cells(body: Body | None) -> tuple[str | float | None, ...]:
    if body is None:
        return (None,) * len(BODY)
    return body.shape.value, *(body.size or (None,) * 3), " ".join(body.labels) or None
