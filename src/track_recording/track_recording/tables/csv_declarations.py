"""What a CSV recording declares once, in any row: sentences, roles, bodies and names."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import polars as pl

from grounding_base.errors import RecordingError
from qtc_perception.bodies import Body, Shape
from track_recording.tables.csv_table import HIDDEN, numbers, refuse

ROLES = ("trajector", "landmark", "agent", "bystander")
SIZE = ("size_x", "size_y", "size_z")
BODY = ("shape", *SIZE, "labels")
OBJECT = ["episode", "object"]


def declarations(path: Path, table: pl.DataFrame, dimension: int) -> dict[str, dict[str, Any]]:
    """Fields of each `Episode`, in the order that the episodes first appear."""
    fields: dict[str, dict[str, Any]] = {
        episode: {} for episode in table["episode"].unique(maintain_order=True)
    }
    for column in ("sentence", "performer"):
        said = _once(path, table, ["episode"], column, ", or give each take its own episode name")
        for episode, text in said.select("episode", column).iter_rows():
            fields[episode][column] = text
    for episode, field, value in (*_roles(path, table), *_names(table)):
        fields[episode][field] = value
    for episode, name, body in _bodies(path, table, dimension):
        fields[episode].setdefault("bodies", {})[name] = body
    return fields


def _once(
    path: Path, table: pl.DataFrame, owner: list[str], column: str, advice: str = ""
) -> pl.DataFrame:
    """The first row in which each owner has this column. Later rows may only repeat it."""
    given = table.select("line", *owner, column).drop_nulls(column)
    given = given.unique([*owner, column], keep="first", maintain_order=True)
    second = ~given.select(pl.struct(owner).is_first_distinct()).to_series()
    if second.any():
        whose = "episode {episode}" if len(owner) == 1 else "{object} in episode {episode}"
        refuse(
            path,
            given.with_columns(first=pl.col(column).first().over(owner)),
            second,
            f"{whose} has a second {column}, {{{column}!r}}, after {{first!r}}; keep one{advice}",
        )
    return given


def _roles(path: Path, table: pl.DataFrame) -> Iterator[tuple[str, str, object]]:
    given = table.select("line", *OBJECT, "role").drop_nulls("role")
    given = given.with_columns(pl.col("role").str.to_lowercase())
    given = given.unique([*OBJECT, "role"], keep="first", maintain_order=True)
    complaint = f"has the role {{role!r}}; use {', '.join(ROLES)}, or leave it empty"
    refuse(path, given, ~pl.col("role").is_in(ROLES), complaint)
    _once(path, given, OBJECT, "role")
    holders: dict[tuple[str, str], list[str]] = defaultdict(list)
    for line, episode, name, role in given.iter_rows():
        earlier = holders[episode, role]
        if len(earlier) == {"trajector": 1, "landmark": 2}.get(role):
            which, keep = ("second", "one") if len(earlier) == 1 else ("third", "two at most")
            raise RecordingError(
                f"{path}, line {line}: episode {episode} has a {which} {role}, {name!r}, after "
                f"{' and '.join(map(repr, earlier))}; keep {keep}, or give each take its own "
                "episode name"
            )
        earlier.append(name)
    for (episode, role), names in holders.items():
        if role in ("agent", "bystander"):
            yield episode, f"{role}s", tuple(names)
        else:
            for field, name in zip((role, f"second_{role}"), names, strict=False):
                yield episode, field, name


def _names(table: pl.DataFrame) -> Iterator[tuple[str, str, object]]:
    """A name that is given again counts from its last row, as the latest name is the one used."""
    named = table.select(*OBJECT, "called").drop_nulls().unique(keep="last", maintain_order=True)
    for episode, rows in named.rows_by_key("episode").items():
        yield episode, "called", tuple(rows)


def _bodies(path: Path, table: pl.DataFrame, dimension: int) -> Iterator[tuple[str, str, Body]]:
    if all(table[column].null_count() == len(table) for column in BODY):
        return
    given = table.select("line", *OBJECT, *BODY)
    given = given.filter(pl.any_horizontal(pl.col(BODY).is_not_null()))
    given = given.unique([*OBJECT, *BODY], keep="first", maintain_order=True)
    text = pl.col("shape", "labels")
    given = given.with_columns(pl.when(~text.str.to_lowercase().is_in(HIDDEN)).then(text))
    given = given.with_columns(
        pl.col("shape").str.to_lowercase(),
        pl.col("labels").str.replace_all(r"\s+", " "),
        *(numbers(path, given, side) for side in SIZE),
    )
    complaint = f"has the shape {{shape!r}}; use {', '.join(Shape)}, or leave it empty"
    refuse(path, given, ~pl.col("shape").is_in([shape.value for shape in Shape]), complaint)
    refuse(path, given, pl.min_horizontal(SIZE) < 0, "has a negative size; give lengths")
    if given.select(OBJECT).is_duplicated().any():
        for column in BODY:
            _once(path, given, OBJECT, column)
        given = given.group_by(OBJECT, maintain_order=True).agg(pl.all().drop_nulls().first())
    needed = SIZE[:dimension]
    partial = pl.any_horizontal(pl.col(SIZE).is_not_null()) & pl.any_horizontal(
        pl.col(needed).is_null()
    )
    refuse(path, given, partial, f"has part of a size; give {', '.join(needed)}")

    @cache
    def body(shape: str | None, x: float | None, y: float, z: float | None, labels: str) -> Body:
        size = None if x is None else (x, y, z or 0.0)
        return Body(Shape(shape or Shape.BOX), size, tuple((labels or "").split()))

    known = given.filter(pl.any_horizontal(pl.col(BODY).is_not_null()))
    for episode, name, *cells in known.select(*OBJECT, *BODY).iter_rows():
        yield episode, name, body(*cells)
