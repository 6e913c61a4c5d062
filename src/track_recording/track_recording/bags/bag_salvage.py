"""Reads a bag that was cut off mid-write and so has no index, up to where it breaks."""

import bz2
import io
import sqlite3
import struct
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

import lz4.frame
from mcap import records
from mcap.exceptions import McapError
from mcap.stream_reader import StreamReader
from zstandard import ZstdError

from grounding_base.errors import RecordingError

# Given a topic and its type.
Wanted = Callable[[str, str], bool]


class Channel(NamedTuple):
    topic: str
    kind: str
    definition: str  # empty if the bag has none
    ros1: bool


class Raw(NamedTuple):
    channel: Channel
    received: float  # seconds
    data: bytes


def _opened(file: Path, magic: bytes) -> BinaryIO:
    stream = file.open("rb")
    if stream.read(len(magic)) != magic:
        stream.close()
        raise RecordingError(f"{file} is not a bag, or is empty; check the file")
    return stream


def _mcap(file: Path, wanted: Wanted) -> Iterator[Raw]:
    schemas: dict[int, records.Schema] = {}
    channels: dict[int, Channel] = {}
    with (
        _opened(file, b"\x89MCAP0\r\n") as stream,
        suppress(McapError, ZstdError, RuntimeError, struct.error),
    ):
        for record in StreamReader(stream, skip_magic=True, validate_crcs=True).records:
            if isinstance(record, records.Schema):
                schemas[record.id] = record
            elif isinstance(record, records.Channel) and (schema := schemas.get(record.schema_id)):
                if wanted(record.topic, schema.name):
                    definition = schema.data.decode()
                    channels[record.id] = Channel(record.topic, schema.name, definition, False)
            elif isinstance(record, records.Message) and record.channel_id in channels:
                yield Raw(channels[record.channel_id], record.log_time / 1e9, record.data)


def _sqlite(file: Path, wanted: Wanted) -> Iterator[Raw]:
    _opened(file, b"SQLite format 3\0").close()
    database = sqlite3.connect(f"{file.resolve().as_uri()}?mode=ro", uri=True)
    with closing(database), suppress(sqlite3.DatabaseError):
        database.execute("PRAGMA writable_schema = ON")  # accepts a file shorter than it says
        rows = database.execute("SELECT id, name, type FROM topics")
        topics = {i: Channel(name, kind, "", False) for i, name, kind in rows if wanted(name, kind)}
        # The tree's root page points at pages that were lost, so ask for one row at a time.
        for row in range(1, 2**62):
            query = "SELECT topic_id, timestamp FROM messages WHERE id = ?"
            if not (found := database.execute(query, (row,)).fetchone()):
                return
            if found[0] in topics:
                [data] = database.execute(
                    "SELECT data FROM messages WHERE id = ?", (row,)
                ).fetchone()
                yield Raw(topics[found[0]], found[1] / 1e9, data)


def _ros1(file: Path, wanted: Wanted) -> Iterator[Raw]:
    connections: dict[bytes, Channel] = {}
    with _opened(file, b"#ROSBAG V2.0\n") as stream, suppress(EOFError, RuntimeError, struct.error):
        for header, data in _ros1_records(stream):
            if header[b"op"] == b"\x07":
                about = _fields(data)
                topic, kind = (
                    header[b"topic"].decode(),
                    about[b"type"].decode().replace("/", "/msg/"),
                )
                if wanted(topic, kind):
                    definition = about[b"message_definition"].decode()
                    connections[header[b"conn"]] = Channel(topic, kind, definition, True)
            elif header[b"op"] == b"\x02" and header[b"conn"] in connections:
                seconds, nanoseconds = struct.unpack("<II", header[b"time"])
                yield Raw(connections[header[b"conn"]], seconds + nanoseconds / 1e9, data)


def _ros1_records(stream: BinaryIO) -> Iterator[tuple[dict[bytes, bytes], bytes]]:
    while header := _fields(_sized(stream)):
        if header[b"op"] != b"\x05":
            yield header, _sized(stream)
        elif header[b"compression"] == b"none":
            stream.read(4)  # a chunk's records follow, and its length is 0 until it is closed
        else:
            unpack = bz2.decompress if header[b"compression"] == b"bz2" else lz4.frame.decompress
            yield from _ros1_records(io.BytesIO(unpack(_sized(stream)) + bytes(4)))


def _sized(stream: BinaryIO) -> bytes:
    [size] = struct.unpack("<I", stream.read(4))
    if len(data := stream.read(size)) < size:
        raise EOFError
    return data


def _fields(data: bytes) -> dict[bytes, bytes]:
    stream, fields = io.BytesIO(data), {}
    while stream.tell() < len(data):
        name, _, value = _sized(stream).partition(b"=")
        fields[name] = value
    return fields


SALVAGERS = {".mcap": _mcap, ".db3": _sqlite, ".bag": _ros1, ".active": _ros1}
