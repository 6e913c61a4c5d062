"""Reads and writes recordings in whichever format their file names say."""

import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from grounding_base.errors import RecordingError
from grounding_base.files import check_output, replacing
from grounding_base.text_files import is_gzipped
from qtc_perception.tracks import Episode
from track_recording.tables.csv_reader import read_csv
from track_recording.tables.csv_writer import write_csv
from track_recording.thesis_xml import left_out, read_xml, write_xml
from track_recording.units import metres_in, scaled

READERS = {".csv": read_csv, ".tsv": read_csv, ".xml": read_xml}
READERS |= {".csv.gz": read_csv, ".tsv.gz": read_csv}
WRITERS = {".csv": write_csv, ".csv.gz": write_csv, ".xml": write_xml}
BAGS = (".mcap", ".db3", ".bag", ".active")
SIDE_TABLE = ".sentences.csv"


def read(
    *paths: str | Path,
    unit: str | float = "m",
    tracker: str | Path | None = None,
    sentences: str | Path | None = None,
) -> list[Episode]:
    """The episodes in these files, bags and folders, in metres.

    `unit` is the files' unit of length: m, cm, mm, in, or its size in metres. For bags, `tracker`
    is the tracker's YAML file, and `sentences` a table of start, end and sentence.
    """
    metres = metres_in(unit)
    recordings = [found for path in paths for found in _recordings(Path(path))]
    if sentences is not None and sum(map(_is_bag, recordings)) != 1:
        raise RecordingError(f"{sentences} can serve one bag; or put BAG{SIDE_TABLE} beside each")
    episodes = []
    for path in recordings:
        try:
            if _is_bag(path):
                episodes += _read_bag(path, tracker, sentences, metres)
            else:
                reader = READERS.get(ending(path), read_csv)
                episodes += [scaled(episode, metres) for episode in reader(path)]
        except OSError as error:
            failed = error.filename or path
            raise RecordingError(
                f"cannot read {failed}: {error.strerror}; check the path"
            ) from error
    return episodes


def write(episodes: Iterable[Episode], path: str | Path) -> None:
    """Write a .csv, .csv.gz or .xml file, whole or not at all, or a folder of bags, one each.

    Episodes that share a name get a number behind it.
    """
    path, episodes = Path(path), list(episodes)
    if not episodes:
        raise RecordingError(f"cannot write {path}: there are no episodes")
    check_target(path)
    if writer := WRITERS.get(ending(path)):
        with replacing(path) as draft:
            writer(_named_apart(episodes), draft)
        if writer is write_xml and (lost := ", ".join(left_out(episodes))):
            warning = "warning: %s holds no %s; write CSV to keep them"
            logging.getLogger(__name__).warning(warning, path, lost)
    else:
        from track_recording.bags.bag_writer import write_bag

        for number, episode in enumerate(episodes, 1):  # numbered, since order matters to learning
            write_bag(episode, path / f"{number:05}")


def check_target(path: Path, inputs: Iterable[str | Path] = ()) -> None:
    """Whether `write` could write here, and would leave these files alone."""
    if ending(path) in WRITERS:
        check_output(path, inputs=inputs)
    elif path.suffix:
        raise RecordingError(
            f"cannot write {path}: use {', '.join(WRITERS)}, or no ending for bags"
        )


def ending(path: Path) -> str:
    """The end of a file's name that tells its format, such as .xml or .csv.gz."""
    return "".join(path.suffixes[-2:] if is_gzipped(path) else path.suffix).lower()


def _read_bag(
    bag: Path, tracker: str | Path | None, sentences: str | Path | None, metres: float
) -> list[Episode]:
    # Imported here, since the bag libraries take as long to load as all the rest.
    from qtc_perception.tracking.tracker_config import TrackerConfig
    from track_recording.bags.bag_reader import read_bag

    whole = bag.resolve()
    beside = whole.with_name((whole.name if bag.is_dir() else whole.stem) + SIDE_TABLE)
    found = filter(Path.exists, (beside, Path(f"{beside}.gz")))
    table = Path(sentences) if sentences else next(found, None)
    return read_bag(bag, TrackerConfig.load(tracker), table, metres)


def _is_bag(path: Path) -> bool:
    """A folder that lost its metadata.yaml is known by its numbered parts."""
    if not path.is_dir():
        return path.suffix.lower() in BAGS
    parts = [file.stem for file in path.iterdir() if file.suffix in (".mcap", ".db3")]
    split = len(parts) > 1 and len({re.sub(r"_\d+$", "", part) for part in parts}) == 1
    return (path / "metadata.yaml").is_file() or (split and f"{path.resolve().name}_0" in parts)


def _recordings(path: Path) -> list[Path]:
    if not path.is_dir() or _is_bag(path):
        return [path]
    if not (found := list(_within(path))):
        raise RecordingError(f"{path} holds no recording: no bag and no {', '.join(READERS)} file")
    return found


def _within(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if path.name.startswith(".") or path.name.removesuffix(".gz").endswith(SIDE_TABLE):
            continue
        if _is_bag(path) or (path.is_file() and ending(path) in READERS):
            yield path
        elif path.is_dir() and not path.is_symlink():
            yield from _within(path)


def _named_apart(episodes: Sequence[Episode]) -> list[Episode]:
    taken = {episode.name for episode in episodes}
    seen: Counter[str] = Counter()
    named = []
    for episode in episodes:
        name = episode.name
        seen[name] += 1
        if seen[name] > 1:
            while f"{name}-{seen[name]}" in taken:
                seen[name] += 1
            name = f"{name}-{seen[name]}"
            taken.add(name)
        named.append(replace(episode, name=name))
    return named
