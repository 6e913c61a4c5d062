"""What ten times the input costs, in CPU seconds and peak memory of the whole command.

All data is simulated. It needs about 3 GB of temporary disk.
"""

import os
import subprocess
import sys
from collections.abc import Callable
from dataclasses import replace
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from rosbags.rosbag2 import Reader, StoragePlugin, Writer

import grounding
from grounding import Episode, Track
from sim_tutor.stream import stream
from sim_tutor.table import demonstrate
from track_recording.bags.bag_storage import jazzy

WORDS = ["".join(letters) for letters in product("bdgklmnprstv", "aeiou", "fjxz", "aou")]
Line = list[object]


def cost(line: Line) -> tuple[float, float]:
    """Measured by a small parent, since a child's peak starts from its parent's."""
    parent = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, stdout=-3);"
        "u = resource.getrusage(resource.RUSAGE_CHILDREN); print(u[0] + u[1], u.ru_maxrss / 1024)"
    )
    whole = [sys.executable, "-c", parent, sys.executable, "-m", "grounding", *map(str, line)]
    seconds, megabytes = subprocess.run(whole, check=True, capture_output=True).stdout.split()
    return float(seconds), float(megabytes)


def teaching(episodes: list[Episode], name: str) -> Line:
    grounding.write(episodes, f"{name}.csv")
    return ["teach", f"{name}.csv", "--model", f"{name}.model"]


def demonstrations(count: int) -> Line:
    return teaching(list(grounding.play(count // 100, 100)), f"many{count}")


def samples(count: int) -> Line:
    def denser(track: Track) -> Track:
        times = np.linspace(track.times[0], track.times[-1], count)
        return Track(times, track.at(times)[:, :2].round(5))

    episodes = [
        replace(e, tracks={name: denser(track) for name, track in e.tracks.items()})
        for e in grounding.play(4, 25)
    ]
    return teaching(episodes, f"dense{count}")


def verbs(count: int) -> Line:
    """Each is a made-up word for a curve of its own, shown five times."""
    random, episodes = np.random.default_rng(0), []
    times, shapes = np.arange(120) / 30, np.random.default_rng(1).normal(0, 0.1, (count, 5, 2))
    for number, lesson in enumerate(grounding.play(count, 5)):
        points = random.normal(shapes[number % count], 0.008)
        path = np.column_stack([np.interp(times, np.arange(5), x) for x in points.T]).round(4)
        tracks = {lesson.trajector: Track(times, path), lesson.landmark: Track([0], [[0, 0]])}
        words = lesson.sentence.split()
        landmark = words[words.index("the", 1) :][:3]
        sentence = " ".join([*words[:3], WORDS[number % count], *landmark])
        episodes.append(replace(lesson, tracks=tracks, sentence=sentence))
    grounding.write(episodes[:100], f"some{count}.csv")
    return teaching(episodes, f"verbs{count}")


def names(count: int) -> Line:
    random, episodes = np.random.default_rng(0), []
    for lesson in grounding.play(12, 100):
        own = [WORDS[i] for i in random.choice(count, 2, replace=False)]
        words = lesson.sentence.split()
        at = words.index("the", 1)
        sentence = " ".join(["the", own[0], *words[3 : at + 1], own[1], *words[at + 3 :]])
        ids = [f"tag{WORDS.index(word)}" for word in own]
        tracks = dict(zip(ids, lesson.tracks.values(), strict=True))
        episodes.append(Episode(lesson.name, tracks, sentence, None, *ids))
    return teaching(episodes, f"names{count}")


def uncut(minutes: int) -> Line:
    if not Path("table.model").exists():
        grounding.Model("table.model").teach(demonstrate(10))
    grounding.write([stream(9 * minutes, blocks=10)[0]], "stream.csv")
    return ["describe", "stream.csv", "--uncut", "--model", "table.model"]


def images(megabytes: int) -> Line:
    """A minute of poses, with a camera beside them."""
    grounding.write([stream(9, blocks=3)[0]], f"poses{megabytes}")
    with (
        Reader(Path(f"poses{megabytes}/00001")) as reader,
        Writer(Path(f"bag{megabytes}"), version=8, storage_plugin=StoragePlugin.MCAP) as writer,
    ):
        tf = writer.add_connection("/tf", "tf2_msgs/msg/TFMessage", typestore=jazzy())
        camera = writer.add_connection("/image", "sensor_msgs/msg/Image", typestore=jazzy())
        poses = list(reader.messages([c for c in reader.connections if c.topic == "/tf"]))
        image = os.urandom(megabytes * 2**20 // len(poses))
        for _, stamp, data in poses:
            writer.write(tf, stamp, data)
            writer.write(camera, stamp, image)
    return ["convert", f"bag{megabytes}", "poses.csv"]


CASES: dict[str, tuple[Callable[[int], Line], int]] = {
    "teach {} demonstrations": (demonstrations, 1200),
    "teach 100 with {} samples each": (samples, 1000),
    "teach {} verbs": (verbs, 20),
    "describe 100 with {} verbs": (
        lambda n: ["describe", f"some{n}.csv", "-m", f"verbs{n}.model"],
        20,
    ),
    "teach {} object names": (names, 20),
    "describe about {} minutes of 10 objects": (uncut, 6),
    "convert a bag with {} MB of images": (images, 200),
}


if __name__ == "__main__":
    print("| | CPU seconds | peak MB |\n|---|---|---|")
    with TemporaryDirectory() as folder:
        os.chdir(folder)
        for title, (case, size) in CASES.items():
            if any(word in title for word in sys.argv[1:] or [""]):
                small, large = cost(case(size)), cost(case(10 * size))
                cells = f"{small[0]:.1f} → {large[0]:.1f} | {small[1]:.0f} → {large[1]:.0f}"
                print(f"| {title.format(f'{size:,} → {10 * size:,}')} | {cells} |", flush=True)
