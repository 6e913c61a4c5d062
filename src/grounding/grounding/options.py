"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

Data = Annotated[
    list[Path],
    Argument(metavar="DATA", help="Recordings: CSV, XML, bags, or folders of them."),
]
ModelFile = Annotated[Path, Option("--model", "-m", help="The model file.")]
Unit = Annotated[
    str, Option(help="The recordings' unit of length: m, cm, mm, in, or its size in metres.")
]
TrackerFile = Annotated[
    Path | None, Option(help="For bags: the tracker's YAML file (objects, world, up, scale).")
]
SentenceTable = Annotated[
    Path | None, Option(help="For a bag: a CSV table of start, end and sentence.")
]
Json = Annotated[bool, Option("--json", help="Print one JSON object a line.")]
