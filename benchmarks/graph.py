"""Ten objects at 120 Hz through the whole graph, beside two bare relays in the same run.

Usage: graph.py [SECONDS]
"""

import math
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil
from geometry_msgs.msg import TransformStamped
from grounding_msgs.msg import Relations
from tf2_msgs.msg import TFMessage

import grounding
import nodes
from grounding_base.conversions import time_message
from grounding_base.node import SENSOR, Shell, run
from grounding_base.stamps import seconds_of
from qtc_perception.tracks import Episode, Track

OBJECTS, RATE, WARM_UP = 10, 120, 20.0
NODES = {
    "tracker": "qtc_perception",
    "qtc": "qtc_perception",
    "recorder": "track_recording",
    "describer": "coordinator",
    "markers": "coordinator",
}


class Relay(Shell):
    def __init__(self, hop: int) -> None:
        super().__init__(f"relay{hop}")
        onward = self.create_publisher(TFMessage, f"hop{hop + 1}", 200)
        self.create_subscription(TFMessage, f"hop{hop}", onward.publish, 200 if hop else SENSOR)


class Source(Shell):
    """Feeds the graph and the relays on alternate ticks, and times what comes back."""

    def __init__(self, seconds: float, processes: dict[str, psutil.Process]) -> None:
        super().__init__("source")
        self._seconds, self._processes, self._start = seconds, processes, time.time() + WARM_UP
        self._outlets = [self.create_publisher(TFMessage, name, 200) for name in ("/tf", "hop0")]
        self._message = TFMessage(
            transforms=[TransformStamped(child_frame_id=f"obj{i}") for i in range(OBJECTS)]
        )
        self._ticks = 0
        self._delays: dict[str, list[tuple[float, float]]] = {"grounding": [], "bare relays": []}
        self._memory: list[float] = []
        self.create_subscription(Relations, "relations", lambda m: self._note("grounding", m), 200)
        self.create_subscription(
            TFMessage, "hop2", lambda m: self._note("bare relays", m.transforms[0]), 200
        )
        self.every(1 / (2 * RATE), self._tick)
        self.every(seconds / 10, self._weigh)

    def _tick(self) -> None:
        """All objects circle at once, for 8 seconds in every 10."""
        now = time.time()
        phase = now // 10 * 8 + min(now % 10, 8)
        for i, one in enumerate(self._message.transforms):
            angle = (1 + i / 5) * phase
            one.transform.translation.x = 0.05 * i + 0.1 * math.cos(angle)
            one.transform.translation.y = 0.1 * math.sin(angle)
            one.header.frame_id = "world"
        stamp = time_message(time.time())
        for one in self._message.transforms:
            one.header.stamp = stamp
        self._outlets[self._ticks % 2].publish(self._message)
        self._ticks += 1
        self.finished = now > self._start + self._seconds

    def _note(self, name: str, message: TransformStamped | Relations) -> None:
        sent = seconds_of(message.header.stamp)
        if sent > self._start and sent % 10 < 8:
            self._delays[name].append((sent - self._start, 1000 * (time.time() - sent)))

    def _weigh(self) -> None:
        if time.time() > self._start:
            self._memory.append(sum(self._processes[n].memory_info().rss for n in NODES) / 1e6)

    def close(self) -> None:
        print(f"{OBJECTS} objects at {RATE} Hz for {self._seconds:.0f} s.\n")
        print("| | messages | median ms, first fifth | last fifth | p99 ms |")
        print("|---|---|---|---|---|")
        for name, pairs in self._delays.items():
            delays = np.array(pairs)[:, 1]
            first, *_, last = map(np.median, np.array_split(delays, 5))
            cells = (f"{ms:.2f}" for ms in (first, last, np.percentile(delays, 99)))
            print(f"| {name} | {len(delays)} | {' | '.join(cells)} |")
        print("\nMemory of the five nodes over the run, MB:", *(f"{mb:.0f}" for mb in self._memory))


def main(seconds: float) -> None:
    with TemporaryDirectory() as folder:
        model = Path(folder) / "verbs.model"
        grounding.Model(model).teach(map(flat_in_3d, grounding.play(4, 20)))
        processes = {
            name: nodes.start(package, name, model=model) for name, package in NODES.items()
        }
        relays = [psutil.Popen([sys.executable, __file__, "relay", str(hop)]) for hop in (0, 1)]
        try:
            run(lambda: Source(seconds, processes), arguments=[])
        finally:
            nodes.stop([*processes.values(), *relays])


def flat_in_3d(episode: Episode) -> Episode:
    tracks = {name: Track(t.times, t.at(t.times)) for name, t in episode.tracks.items()}
    return Episode(episode.name, tracks, episode.sentence)


if __name__ == "__main__":
    if sys.argv[1:2] == ["relay"]:
        run(lambda: Relay(int(sys.argv[2])), arguments=[])
    else:
        main(float(sys.argv[1]) if sys.argv[1:] else 600.0)
