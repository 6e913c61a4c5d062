"""The XML of Panzner's drag-the-shapes game (thesis, §3.1): 2D moves, with no roles."""

import re
from collections.abc import Sequence
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

import polars as pl
from defusedxml import DefusedXmlException
from defusedxml.ElementTree import ParseError, fromstring

from grounding_base.errors import RecordingError
from grounding_base.text_files import read_text
from qtc_perception.tracks import Episode, Track
from track_recording.tables.track_table import table_of, tracks_of

GAP = "[ \t\r\N{NO-BREAK SPACE}]*"
NUMBER = rf"{GAP}[-+]?[0-9]+(?:\.[0-9]*)?(?:[eE][-+]?[0-9]+)?{GAP}"
OBJECT = r"[^\s,;](?:[^,;]*[^\s,;])?"
MOVE = rf"^move{GAP}\({NUMBER},\s*{OBJECT}\s*,{GAP}\[{NUMBER}:{NUMBER}\]{GAP}\)$"
MARKS = "move([]) \t\r\N{NO-BREAK SPACE}"  # round a move's numbers
ABSENT = (
    "only {} has positions, since this XML leaves out an object that never moves; "
    "convert the file to CSV and add a row for the other object"
)


def read_xml(path: Path) -> list[Episode]:
    # The examples need not stand in a root element, so they get one.
    text = re.sub(r"^\s*<\?xml.*?\?>", "", read_text(path))
    try:
        root = fromstring(text if "<!DOCTYPE" in text else f"<file>{text}</file>")
    except DefusedXmlException as error:
        raise RecordingError(f"{path} declares XML entities; remove its DOCTYPE") from error
    except ParseError as error:
        raise RecordingError(f"{path} is not well-formed XML ({error}); mend that line") from error
    examples = list(root.iter("example"))
    if not examples:
        raise RecordingError(f"{path} is empty, or holds no <example>; is it a recording?")
    names = [example.get("id") or str(number) for number, example in enumerate(examples, 1)]
    tracks = _tracks(path, names, [example.findtext("mrl", "") for example in examples])
    episodes = []
    for number, (name, example) in enumerate(zip(names, examples, strict=True)):
        if not (own := tracks.get(number)):
            raise RecordingError(f"{path}, example {name}: has no move; remove the example")
        sentence = " ".join(example.findtext("nl", "").split()) or None
        flaw = ABSENT.format(*own) if len(own) == 1 else None
        episodes.append(
            Episode(name, own, sentence, example.get("performer"), source=str(path), flaw=flaw)
        )
    return episodes


def _tracks(path: Path, names: list[str], texts: list[str]) -> dict[int, dict[str, Track]]:
    """By each example's place. Of two moves at one time, the later counts."""
    statement = pl.col("statement")
    moves = (
        pl.DataFrame({"statement": texts})
        .with_row_index("episode")
        .with_columns(statement.str.replace_all("\n", ";", literal=True).str.split(";"))
        .explode("statement")
        .with_columns(statement.str.strip_chars())
        .filter(statement != "", ~statement.str.starts_with("trial"))
    )
    for number, text in moves.filter(~statement.str.contains(MOVE)).head(1).iter_rows():
        raise RecordingError(
            f"{path}, example {names[number]}: cannot read {text[:60]!r}; "
            "write move(milliseconds, object, [x:y]);"
        )
    # Splitting is far quicker than capturing.
    time, mover, place = (statement.str.split(",").list.get(part) for part in range(3))
    x, y = (place.str.split(":").list.get(axis) for axis in range(2))
    time, x, y = (part.str.strip_chars(MARKS).cast(pl.Float64) for part in (time, x, y))
    samples = moves.lazy().select("episode", object=mover.str.strip_chars(), time=time, x=x, y=y)
    key = "episode", "object", "time"
    table = samples.unique(key, keep="last").sort(key).collect()
    seconds = table["time"].to_numpy() / 1000  # Polars would multiply by 0.001, which is inexact
    return tracks_of(table.with_columns(time=seconds), "xy")


def write_xml(episodes: Sequence[Episode], path: Path) -> None:
    for episode in episodes:
        if episode.dimension == 3 or not all(re.fullmatch(OBJECT, name) for name in episode.tracks):
            raise RecordingError(
                f"{episode.place}: this XML holds no z, and no ',' or ';' in an id; write CSV"
            )
    root = Element("examples")
    for episode, moves in zip(episodes, _moves(episodes), strict=True):
        example = SubElement(root, "example", id=episode.name)
        if episode.performer:
            example.set("performer", episode.performer)
        SubElement(example, "nl").text = episode.sentence
        SubElement(example, "mrl", lang="gameout").text = f"{moves}\n    "
    indent(root)
    ElementTree(root).write(path, encoding="utf-8", xml_declaration=True)


def left_out(episodes: Sequence[Episode]) -> list[str]:
    """What these episodes have and this XML cannot hold."""
    bodies = [body for episode in episodes for body in episode.bodies.values()]
    tracks = (track for episode in episodes for track in episode.tracks.values())
    present = {
        "roles": any(any(e.marks) or e.agents or e.bystanders for e in episodes),
        "orientations": any(track.orientations is not None for track in tracks),
        "shapes": bool(bodies),
        "sizes": any(body.size for body in bodies),
        "labels": any(body.labels for body in bodies),
        "names": any(episode.called for episode in episodes),
    }
    return [kind for kind, there in present.items() if there]


def _moves(episodes: Sequence[Episode]) -> pl.Series:
    """Each episode's statements, in the order of time."""
    owners = [(number, name) for number, episode in enumerate(episodes) for name in episode.tracks]
    samples = table_of([track for episode in episodes for track in episode.tracks.values()])
    milliseconds = (1000 * pl.col("time")).round(6).cast(pl.String).str.strip_suffix(".0")
    return (
        pl.DataFrame(owners, ["episode", "object"], orient="row")[samples["track"]]
        .hstack(samples)
        .sort("episode", "time", maintain_order=True)
        .select(
            "episode",
            move=pl.format("\n      move({}, {}, [{}:{}]);", milliseconds, "object", "x", "y"),
        )
        .group_by("episode", maintain_order=True)
        .agg(pl.col("move").str.join())["move"]
    )
