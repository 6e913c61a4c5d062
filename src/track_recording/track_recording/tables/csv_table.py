"""Turns a CSV file, however a spreadsheet saved it, into named columns of text and numbers."""

import csv
import re
import unicodedata
from collections.abc import Sequence
from io import BytesIO
from itertools import islice
from pathlib import Path

import polars as pl

from grounding_base.errors import RecordingError
from grounding_base.text_files import read_text

# Text that a spreadsheet would run as a formula, behind any apostrophes that protect it.
FORMULA = r"('*[=+\-@\t\r])"
TEXT = ("episode", "performer", "sentence", "object", "labels", "called")
HIDDEN = ["nan", "-nan", "na", "n/a", "#n/a", "null", "none"]
LINES_ABOVE_HEADER = 50
# Seconds since 1970 stay below this for 3,000 years, so a larger stamp is in a finer unit.
LATEST_SECOND = 1e11


def read_table(path: Path, columns: Sequence[str], required: Sequence[str]) -> pl.DataFrame:
    """All of `columns` as trimmed text, null where empty, and each row's `line` in the file."""
    # Or an id whose accents were typed in two ways would be two objects.
    data = unicodedata.normalize("NFC", read_text(path)).encode()
    if not data or data.isspace():
        raise RecordingError(f"{path} is empty; record it again")
    top = [line.decode() for line in islice(BytesIO(data), LINES_ABOVE_HEADER)]
    above, delimiter, header = _find_header(path, top, columns, required)
    try:
        table = pl.read_csv(data, separator=delimiter, skip_lines=above, infer_schema=False)
    except pl.exceptions.PolarsError as error:
        raise RecordingError(_broken_row(path, data.decode(), above, delimiter)) from error
    del data
    cells = {
        name: pl.nth(header.index(name)).str.strip_chars().replace("", None)
        if name in header
        else pl.lit(None, pl.String)
        for name in columns
    }
    table = (
        table.select(**cells)
        .with_row_index("line", offset=above + 2)
        .filter(pl.any_horizontal(pl.col(columns).is_not_null()))
        .filter(~pl.all_horizontal(pl.col(c).eq_missing(c) for c in required))  # a joined header
    )
    if table.is_empty():
        raise RecordingError(f"{path} has a header but no rows; add some")
    guarded = [c for c in columns if c in TEXT and table[c].str.starts_with("'").any()]
    return table.with_columns(pl.col(guarded).str.replace(f"^'{FORMULA}", "$1"))


def _find_header(
    path: Path, lines: list[str], columns: Sequence[str], required: Sequence[str]
) -> tuple[int, str, list[str]]:
    """The line, delimiter and names of the row that has most of the required columns."""
    readings = [
        (number, delimiter, [_column(cell) for cell in line.split(delimiter)])
        for number, line in enumerate(lines)
        for delimiter in ",;\t|"
    ]
    number, delimiter, header = max(readings, key=lambda row: len(set(required) & set(row[2])))
    if missing := [name for name in required if name not in header]:
        raise RecordingError(
            f"{path}, line {number + 1}: no column {', '.join(map(repr, missing))}; "
            f"the header needs {', '.join(required)}"
        )
    if twice := [name for name in columns if header.count(name) > 1]:
        raise RecordingError(f"{path}, line {number + 1}: two columns {twice[0]!r}; keep one")
    return number, delimiter, header


def _column(title: str) -> str:
    """So that "Size X" is size_x."""
    return re.sub(r"(?<=\w)[\s-]+(?=\w)", "_", title.strip().strip('"').lower())


def _broken_row(path: Path, text: str, above: int, delimiter: str) -> str:
    """Polars names no line when it fails, so look for the first one that cannot be a row."""
    header, *rows = text.split("\n")[above:]
    width = len(next(csv.reader([header], delimiter=delimiter)))
    for number, row in enumerate(rows, above + 2):
        unquoted = row.split('"')[::2]
        if row.count('"') % 2:
            return f"{path}, line {number}: a quote is never closed; close it or remove it"
        if "".join(unquoted).count(delimiter) >= width:
            return (
                f"{path}, line {number}: more cells than the header has; "
                f"put quotes around text that holds {delimiter!r}"
            )
    return f"{path}: its quotes are misplaced; save it as CSV again"


def refuse(path: Path, table: pl.DataFrame, fault: pl.Expr | pl.Series, complaint: str) -> None:
    """Fail at the first row with this `fault`. The `complaint` may name its cells in braces."""
    for row in table.filter(fault).head(1).iter_rows(named=True):
        raise RecordingError(f"{path}, line {row['line']}: {complaint.format(**row)}")


def _floats(text: pl.Series) -> pl.Series:
    values = text.cast(pl.Float64, strict=False)
    if values.null_count() == text.null_count():
        return values
    # A comma is a decimal mark only in a column that has no points.
    marks = {"\N{MINUS SIGN}": "-"} | ({} if text.str.contains(r"\.").any() else {",": "."})
    return text.str.replace_many(marks).cast(pl.Float64, strict=False)


def numbers(path: Path, table: pl.DataFrame, column: str) -> pl.Series:
    """A column of coordinates, null where the object was hidden."""
    text = table[column]
    values = _floats(text).fill_nan(None)
    if values.null_count() > text.null_count() or values.is_infinite().any():
        wrong = ~values.is_finite().fill_null(False) & ~text.str.to_lowercase().is_in(HIDDEN)
        complaint = f"{column} is {{{column}!r}}, not a number; correct it or leave it empty"
        refuse(path, table, wrong, complaint)
    return values


def seconds(path: Path, table: pl.DataFrame, column: str) -> pl.Series:
    """A column of times, from seconds, ISO date-times, or stamps since 1970 in ms, µs or ns."""
    text = table[column]
    values = _floats(text)
    if values.null_count() == len(values):
        try:
            stamps = text.str.to_datetime(time_unit="ns", time_zone="UTC", strict=False)
            values = stamps.dt.epoch("ns") / 1e9
        except pl.exceptions.PolarsError:
            pass  # not dates either, which the next line reports
    complaint = (
        f"{column} is {{{column}!r}}; write seconds, or a date such as 2026-03-01T10:15:00.25"
    )
    refuse(path, table, ~values.is_finite().fill_null(False), complaint)
    while (values > LATEST_SECOND).all():
        values = values / 1000
    return values
