"""Episodes from a bag: through the live tracker's code, and cut where its sentences say."""

import logging
import math
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from grounding_base.errors import RecordingError
from grounding_base.limits import HIGHEST_RATE
from grounding_base.text import plain
from qtc_perception.declarations import Declaration
from qtc_perception.rotations import UNTURNED
from qtc_perception.streams.cutting import Span, spans
from qtc_perception.streams.history import History
from qtc_perception.tracking.readings import Readings
from qtc_perception.tracking.tracker import Tracker
from qtc_perception.tracking.tracker_config import TrackerConfig
from qtc_perception.tracks import Episode, Roles
from track_recording.bags.bag_contents import Contents
from track_recording.bags.bag_writer import LABELS
from track_recording.tables.sentence_table import read_sentences
from track_recording.units import scaled

# Seconds that a sentence may lie before or after its motion.
NEAR = 15.0


def read_bag(
    bag: Path, config: TrackerConfig, table: Path | None, metres: float = 1.0
) -> list[Episode]:
    """`table` gives the start, end and sentence of each episode, if the bag's topic does not.

    One unit of length is so many `metres`, but for the sizes in `config`, which are metres.
    """
    contents = Contents.of(bag, config)
    name = bag.resolve().name if bag.is_dir() else bag.stem
    labels = contents.labels
    if labels:  # tracked already, so taken as it stands
        config = TrackerConfig(planar=labels.get("dimension") == "2", jump=math.inf)
    lag = contents.start - contents.moving[0].rows["time"][0]  # of the stamps behind the recorder
    history = _tracked(bag, contents, config)
    fields, declared = _take(bag, labels)
    history.declared |= declared
    if table is not None:
        parts = read_sentences(table, contents.start - lag)
    elif len(contents.sentences) > 1 and (whole := history.episode(name, 3, source=str(bag))):
        parts = _by_sentence(bag, whole, [(t - lag, s) for t, s in contents.sentences], config)
    else:
        parts = [(Span(-math.inf, math.inf), "".join(text for _, text in contents.sentences))]
    episodes = []
    for number, (span, sentence) in enumerate(parts, 1):
        own = labels.get("episode", name) if len(parts) == 1 else f"{name}-{number}"
        fields |= {"sentence": sentence or None, "source": str(bag)}
        if not (episode := history.episode(own, 2 if config.planar else 3, *span, **fields)):
            raise RecordingError(f"{table}: {bag} has no pose while {sentence!r}; check its times")
        for thing in episode.tracks.keys() & labels.get("oriented", ()):
            if (track := episode.tracks[thing]).orientations is None:  # it really is the identity
                episode.tracks[thing] = replace(
                    track, orientations=np.tile(UNTURNED, (len(track.times), 1))
                )
        sized = scaled(episode, metres)
        episodes.append(sized if labels else replace(sized, bodies=episode.bodies))
    return episodes


def _take(bag: Path, labels: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Declaration]]:
    """What one of our own bags says of its episode, and of its objects."""
    try:
        fields = {key: labels.get(key) for key in ("performer", *Roles._fields)}
        fields["called"] = tuple((thing, name) for thing, name in labels.get("called", ()))
        objects = labels.get("objects", {})
        return fields, {thing: Declaration.from_plain(one) for thing, one in objects.items()}
    except (AttributeError, RecordingError, TypeError, ValueError) as error:
        raise RecordingError(f"{bag}: its {LABELS} is damaged: {error}") from error


def _tracked(bag: Path, contents: Contents, config: TrackerConfig) -> History:
    # Unlike a live tracker, we can know the whole tree before its first pose.
    tracker, history, frames = Tracker(config), History(), dict[str, None]()
    for names, rows in reversed(contents.moving):
        firsts = rows[np.sort(np.unique(rows["frame"], return_index=True)[1])]
        tracker.fix(Readings(names, firsts))
        frames = dict.fromkeys(names[frame] for frame in firsts["frame"]) | frames
    for static in contents.static:
        tracker.fix(static)
    if not (roots := Counter(tracker.root(frame) for frame in frames if config.lists(frame))):
        roots[tracker.root(next(iter(frames)))] = 0
    tracker.pin(config.world or roots.most_common(1)[0][0])
    for batch in (*contents.moving, None):
        names, rows = tracker.flush() if batch is None else tracker.track(batch)
        for frame in dict.fromkeys(rows["frame"].tolist()):
            own = rows["frame"] == frame
            history.extend(names[frame], rows["time"][own], rows["pose"][own])
    history.declared |= tracker.declared
    if tracker.unplaced:
        raise RecordingError(
            f"{bag}: no transform from {', '.join(tracker.unplaced)} to {tracker.world}; "
            "in the --tracker file, add one under static, or list only the objects that you want"
        )
    if not tracker.objects:
        raise RecordingError(
            f"{bag} holds none of the listed objects, but {', '.join(sorted(frames))}"
        )
    if tracker.timeline:
        raise RecordingError(f"{bag}: its stamps jump back; cut it in two with ros2 bag convert")
    if thinned := ", ".join(tracker.thinned()):
        warning = "warning: %s: the poses of %s are thinned to %d a second"
        logging.getLogger(__name__).warning(warning, bag, plain(thinned), HIGHEST_RATE)
    return history


def _by_sentence(
    bag: Path, whole: Episode, sentences: list[tuple[float, str]], config: TrackerConfig
) -> list[tuple[Span, str]]:
    """Each sentence takes the next action if they are as many, and else the nearest."""
    actions = spans(whole, config.still, config.rest)
    if len(actions) == len(sentences):
        return [(span, text) for span, (_, text) in zip(actions, sentences, strict=True)]
    parts: dict[Span, str] = {}
    for time, text in sentences:
        gaps = {span: max(span.start - time, time - span.end) for span in actions}
        nearest = min(gaps, key=gaps.__getitem__, default=None)
        if nearest is None or gaps[nearest] > NEAR or parts.setdefault(nearest, text) != text:
            raise RecordingError(
                f"{bag}: cannot tell which motion {text!r} belongs to; "
                "give each sentence a start and an end with --sentences"
            )
    return list(parts.items())
