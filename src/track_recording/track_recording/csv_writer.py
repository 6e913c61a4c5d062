"""Writes episodes as CSV, so that they read back unchanged and no cell can run as a formula."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl

from grounding_base.errors import RecordingError
from qtc_perception.tracks import Episode
from track_recording.csv_reader import COLUMNS
from track_recording.csv_table import FORMULA
from track_recording.track_table import table_of

LABELS = ("episode", "performer", "sentence", "object", "role")
ONCE = ("performer", "sentence", "role")


def write_csv(episodes: Sequence[Episode], path: Path) -> None:
    for episode in episodes:
        if episode.dimension != episodes[0].dimension:
            raise RecordingError(
                f"{episode.place} is {episode.dimension}D but {episodes[0].place} is not; "
                "write them to separate files"
            )
    labels, tracks = [], []
    for episode in episodes:
        roles = {episode.trajector: "trajector", episode.landmark: "landmark"}
        said = episode.performer, episode.sentence
        for name, track in episode.tracks.items():
            labels.append((episode.name, *said, name, roles.get(name)))
            tracks.append(track)
            said = None, None
    samples = table_of(tracks)
    first = samples["track"].is_first_distinct()
    table = (
        pl.DataFrame(labels, dict.fromkeys(LABELS, pl.String), orient="row")
        .select(pl.all().str.replace(f"^{FORMULA}", "'$1").gather(samples["track"]))
        .with_columns(pl.when(first).then(once).alias(once) for once in ONCE)
        .hstack(samples)
    )
    table.select(name for name in COLUMNS if name in table.columns).write_csv(path)
