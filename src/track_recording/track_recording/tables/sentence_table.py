"""A side table that says what happened when in a bag."""

from pathlib import Path

import polars as pl

from qtc_perception.streams.cutting import Span
from track_recording.tables.csv_table import read_table, refuse, seconds

COLUMNS = ("start", "end", "sentence")
# No bag is as long as this, in seconds, so a later time counts from 1970.
ABSOLUTE = 1e8


def read_sentences(path: Path, origin: float) -> list[tuple[Span, str]]:
    """Times are seconds from `origin`, the bag's first pose, or else stamps or date-times."""
    table = read_table(path, COLUMNS, COLUMNS)
    table = table.with_columns(seconds(path, table, "start"), seconds(path, table, "end"))
    refuse(path, table, pl.col("end") <= pl.col("start"), "ends before it starts; swap the times")
    return [
        (
            Span(*(time if time > ABSOLUTE else origin + time for time in (start, end))),
            sentence or "",
        )
        for start, end, sentence in table.select(COLUMNS).iter_rows()
    ]
