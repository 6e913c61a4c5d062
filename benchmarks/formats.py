"""Reading and writing each format, beside the plain script that a user would write instead.

Those scripts check nothing, follow no tf tree and drop no jump. All data is simulated.
"""

import re
import shutil
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.etree import ElementTree

import numpy as np
import pandas
from rosbags.highlevel import AnyReader
from rosbags.rosbag2 import StoragePlugin, Writer

import grounding
from grounding import Episode, Track
from sim_tutor.stream import stream
from timing import medians
from track_recording.bags.bag_storage import jazzy


def read_csv(path: Path) -> object:
    groups = pandas.read_csv(path, low_memory=False).groupby(["episode", "object"])
    return {key: rows[["time", "x", "y"]].to_numpy() for key, rows in groups}


def write_csv(episodes: list[Episode], path: Path) -> None:
    tracks = [(e.name, name, track) for e in episodes for name, track in e.tracks.items()]
    table = pandas.DataFrame(np.vstack([np.c_[t.times, t.positions] for *_, t in tracks]))
    counts = [len(track.times) for *_, track in tracks]
    table[["episode", "object"]] = np.repeat([names for *names, _ in tracks], counts, axis=0)
    table.to_csv(path)


def read_xml(path: Path) -> object:
    tracks = defaultdict(list)
    for example in ElementTree.parse(path).iter("example"):
        for ms, name, x, y in re.findall(r"move\((.*), (.*), \[(.*):(.*)\]", example[1].text):
            tracks[example.get("id"), name].append((float(ms), float(x), float(y)))
    return {key: np.array(rows) for key, rows in tracks.items()}


def write_xml(episodes: list[Episode], path: Path) -> None:
    root = ElementTree.Element("examples")
    for episode in episodes:
        ElementTree.SubElement(root, "example").text = "".join(
            f"move({1000 * time}, {name}, [{x}:{y}]);\n"
            for name, track in episode.tracks.items()
            for time, x, y in np.c_[track.times, track.positions].tolist()
        )
    ElementTree.ElementTree(root).write(path)


def read_bags(folder: Path) -> object:
    tracks = defaultdict(list)
    for bag in folder.iterdir():
        with AnyReader([bag]) as reader:
            for tf, _, data in reader.messages(reader.topics["/tf"].connections):
                for one in reader.deserialize(data, tf.msgtype).transforms:
                    stamp, at = one.header.stamp, one.transform.translation
                    row = stamp.sec + stamp.nanosec / 1e9, at.x, at.y, at.z
                    tracks[bag, one.child_frame_id].append(row)
    return {key: np.array(rows) for key, rows in tracks.items()}


def write_bags(episodes: list[Episode], folder: Path) -> None:
    make = {name.rsplit("/", 1)[1]: kind for name, kind in jazzy().types.items()}
    turn = make["Quaternion"](0.0, 0.0, 0.0, 1.0)
    for number, episode in enumerate(episodes):
        with Writer(folder / str(number), version=8, storage_plugin=StoragePlugin.MCAP) as writer:
            tf = writer.add_connection("/tf", "tf2_msgs/msg/TFMessage", typestore=jazzy())
            times = next(iter(episode.tracks.values())).times
            places = {name: track.at(times).tolist() for name, track in episode.tracks.items()}
            for i, stamp in enumerate((times * 1e9).astype(int).tolist()):
                header = make["Header"](make["Time"](*divmod(stamp, 10**9)), "world")
                poses = {
                    n: make["Transform"](make["Vector3"](*p[i]), turn) for n, p in places.items()
                }
                message = make["TFMessage"](
                    [make["TransformStamped"](header, *p) for p in poses.items()]
                )
                writer.write(tf, stamp, jazzy().serialize_cdr(message, tf.msgtype))


PEERS = {
    "CSV, beside pandas": ("data.csv", read_csv, write_csv),
    "XML, beside ElementTree": ("data.xml", read_xml, write_xml),
    "bags, beside rosbags": ("bags", read_bags, write_bags),
}


def inputs() -> dict[str, list[Episode]]:
    long = stream(90, 7, blocks=10, noise=0.001)[0]
    flat = {name: Track(t.times, t.positions[:, :2]) for name, t in long.tracks.items()}
    return {
        "1 take": list(grounding.play(1, 1, "de", seed=7)),
        "400 takes": list(grounding.play(8, 50, "de", seed=7)),
        f"{long.end / 60:.0f} minutes of 10 objects": [Episode("long", flat)],
    }


def afresh(
    write: Callable[[list[Episode], Path], None], episodes: list[Episode], path: Path
) -> None:
    shutil.rmtree(path.parent, ignore_errors=True)
    path.parent.mkdir()
    write(episodes, path)


if __name__ == "__main__":
    print("| | | read, ms | times as fast | write, ms | times as fast |\n|---|---|---|---|---|---|")
    for size, episodes in inputs().items():
        for title, (name, their_read, their_write) in PEERS.items():
            with TemporaryDirectory() as scratch:
                own, other = Path(scratch, "ours", name), Path(scratch, "theirs", name)
                writes = medians(
                    partial(afresh, grounding.write, episodes, own),
                    partial(afresh, their_write, episodes, other),
                )
                reads = medians(partial(grounding.read, own), partial(their_read, own))
            cells = (f"{1000 * ours:.3g} | {theirs / ours:.1f}" for ours, theirs in (reads, writes))
            print(f"| {title} | {size} | {' | '.join(cells)} |", flush=True)
