"""The names that objects were given, in the column `called` of a CSV recording.

Each name has a row with no position. To a reader of tracks that is a hidden object, so the
episodes stay as they are, and an object that is in no episode keeps its name too.
"""

from collections.abc import Sequence
from pathlib import Path

import polars as pl

from track_recording.csv_table import FORMULA, read_table

# Not "name", which trackers' exports use for other things.
COLUMN = "called"
CELLS = ("object", COLUMN)


def write_names(names: Sequence[tuple[str, str]], path: Path) -> None:
    """Add each object's id and name to the recording at `path`."""
    if names:
        table = pl.read_csv(path, infer_schema=False)
        rows = (
            pl.DataFrame(names, CELLS, orient="row")
            .select(pl.all().str.replace(f"^{FORMULA}", "'$1"))
            .join(table.select("episode", "time").tail(1), how="cross")
        )
        pl.concat([table, rows], how="diagonal").write_csv(path)


def read_names(path: Path) -> list[tuple[str, str]]:
    """Each object's id and name, in the order given."""
    named = read_table(path, CELLS, ["object"]).select(CELLS).drop_nulls()
    named = named.with_columns(pl.col(COLUMN).str.replace(f"^'{FORMULA}", "$1"))
    return named.unique(keep="last", maintain_order=True).rows()
