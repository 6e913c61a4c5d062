"""The messages in a ROS 1 or ROS 2 bag, with no ROS installed. Unwanted topics are not decoded."""

import re
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import cache
from pathlib import Path
from typing import Any

from rosbags import rosbag1, rosbag2
from rosbags.typesys import Stores, get_types_from_idl, get_types_from_msg, get_typestore
from rosbags.typesys.store import Typestore

from track_recording.bags.bag_salvage import SALVAGERS, Channel, Raw, Wanted


@cache
def jazzy() -> Typestore:
    """The types that we read are the same in every ROS 2."""
    return get_typestore(Stores.ROS2_JAZZY)


def messages(bag: Path, wanted: Wanted) -> Iterator[Raw]:
    """In the order recorded. `wanted` is given each topic and its type.

    `bag` is a file, or a folder with metadata.yaml or with the parts of one split recording.
    """
    ros1 = bag.suffix == ".bag" and not bag.is_dir()
    try:
        reader: Any = (rosbag1 if ros1 else rosbag2).Reader(bag)
        reader.open()
    except Exception:  # its parsers fail in many ways on a file that was cut off
        if not bag.is_dir():
            yield from SALVAGERS[bag.suffix.lower()](bag, wanted)
        elif parts := [file for file in bag.iterdir() if file.suffix in SALVAGERS]:
            for part in sorted(parts, key=lambda file: (len(file.name), file.name)):  # 9, then 10
                yield from messages(part, wanted)
        else:
            raise
    else:
        with closing(reader):
            chosen = [c for c in reader.connections if wanted(c.topic, c.msgtype)]
            channels = {c.id: Channel(c.topic, c.msgtype, c.msgdef.data, ros1) for c in chosen}
            for connection, nanoseconds, data in reader.messages(chosen) if chosen else ():
                yield Raw(channels[connection.id], nanoseconds / 1e9, data)


def decoded(raw: Raw) -> Any:
    return _decoder(*raw.channel[1:])(raw.data, raw.channel.kind)


@cache
def _decoder(kind: str, definition: str, ros1: bool) -> Callable[[bytes, str], object]:
    if not ros1 and (kind in jazzy().fielddefs or not definition):
        return jazzy().deserialize_cdr
    types, (_, *idls) = get_typestore(Stores.EMPTY), re.split("={80}\nIDL: .*\n", definition)
    parsed = map(get_types_from_idl, idls) if idls else [get_types_from_msg(definition, kind)]
    types.register({name: fields for part in parsed for name, fields in part.items()})
    return types.deserialize_ros1 if ros1 else types.deserialize_cdr
