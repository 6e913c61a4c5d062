"""Each feature through each interface, on a small and a large model, in milliseconds.

The first row is each interface's baseline: the same trip with no work at its end. The lessons are
simulated, in 3D, with three bystanders and no roles.
"""

import json
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import httpx
import rclpy
from grounding_msgs import srv
from rcl_interfaces.srv import GetParameters
from websockets.sync.client import connect

import grounding
import nodes
from grounding import Episode, Model
from grounding_base.node import start_ros
from page import served
from qtc_perception.conversions import demonstration
from sim_tutor.table import COMMANDS, demonstrate
from timing import BARE_SCRIPT, command, python, seconds

SIZES, ROUNDS, ACTIONS = (24, 2400), 3, list(COMMANDS)
ONTO = "put the red block on the blue block"
# Each is given the number of the round. "undo" forgets the latest lesson, "forget" an early one.
Features = dict[str, Callable[[int], object]]
ROWS = (
    "baseline",
    "teach",
    "undo",
    "forget",
    "name",
    "describe",
    "match",
    "understand",
    "show",
    "advice",
)


class Bench(NamedTuple):
    model: Path
    takes: list[Episode]  # one for each round, which the model has not seen

    def file(self, number: int) -> Path:
        return self.model.with_name(f"{number}.csv")


def unmarked(lessons: int, seed: int) -> list[Episode]:
    episodes = demonstrate(lessons // len(COMMANDS), seed, 3, 0.001)
    return [replace(episode, trajector=None, landmark=None) for episode in episodes]


@contextmanager
def in_python(bench: Bench) -> Iterator[Features]:
    model, takes = Model(bench.model), bench.takes
    yield {
        "baseline": lambda _: model.interpreter(),
        "teach": lambda i: model.teach([takes[i]]),
        "undo": lambda i: model.forget([takes[-1 - i].name]),
        "forget": lambda i: model.forget([f"simulated-31-{ACTIONS[i]}-1"]),
        "name": lambda i: model.name("block1", f"the brick{'s' * i}"),
        "describe": lambda i: model.describe([takes[i]]),
        "match": lambda i: model.match([takes[i]]),
        "understand": lambda _: model.understand(ONTO),
        "show": lambda _: model.inventory(),
        "advice": lambda _: model.advice(),
    }


@contextmanager
def on_the_command_line(bench: Bench) -> Iterator[Features]:
    (bare := bench.model.with_name("bare.py")).write_text(BARE_SCRIPT)

    def run(*arguments: object) -> None:
        command(*arguments, "--model", bench.model)

    yield {
        "baseline": lambda _: python(bare),
        "teach": lambda i: run("teach", bench.file(i)),
        "forget": lambda i: run("forget", f"simulated-31-{ACTIONS[i]}-1"),
        "name": lambda i: run("name", "block1", f"the brick{'s' * i}"),
        "describe": lambda i: run("describe", bench.file(i)),
        "match": lambda i: run("match", bench.file(i)),
        "understand": lambda _: run("understand", ONTO),
        "show": lambda _: run("show"),
        "advice": lambda _: run("show", "--advice"),
    }


@contextmanager
def over_ros(bench: Bench) -> Iterator[Features]:
    names = "action_hmm", "language_net", "coordinator"
    processes = [nodes.start(name, name, model=bench.model) for name in names]
    node, clients = rclpy.create_node("bench"), {}
    shown = [demonstration(take) for take in bench.takes]

    def call(kind: Any, name: str, **fields: object) -> None:
        if name not in clients:
            clients[name] = node.create_client(kind, f"coordinator/{name}")
            clients[name].wait_for_service()
            time.sleep(3)  # for the learners to be found too
        future = clients[name].call_async(kind.Request(**fields))
        while not future.done():
            rclpy.spin_once(node, timeout_sec=0.1)
        assert getattr(future.result(), "success", True), future.result().message

    try:
        yield {
            "baseline": lambda _: call(GetParameters, "get_parameters"),
            "teach": lambda i: call(srv.Teach, "teach", demonstration=shown[i]),
            "undo": lambda i: call(srv.Forget, "forget", episode=shown[-1 - i].name),
            "forget": lambda i: call(srv.Forget, "forget", episode=f"simulated-31-{ACTIONS[i]}-1"),
            "name": lambda i: call(
                srv.NameObject, "name", id="block1", words=f"the brick{'s' * i}"
            ),
            "describe": lambda i: call(srv.Describe, "describe", demonstration=shown[i]),
            "understand": lambda _: call(srv.Understand, "understand", sentence=ONTO),
        }
    finally:
        node.destroy_node()
        nodes.stop(processes)


@contextmanager
def on_the_page(bench: Bench) -> Iterator[Features]:
    """Its guesses are timed by page.py."""
    first, requests, state = len(Model(bench.model).lessons()) + 1, count(), {}
    with (
        served(bench.model) as (url, _),
        connect(f"ws{url[4:]}socket", proxy=None, max_size=None) as tab,
        httpx.Client(base_url=url, trust_env=False, timeout=None) as web,
    ):

        def ask(action: str, **values: object) -> None:
            tab.send(json.dumps({"do": action, "with": values, "id": (number := next(requests))}))
            while (message := json.loads(tab.recv())).get("id") != number:
                state.update(message.get("state", {}))
            assert message["ok"], message

        def upload(i: int) -> None:
            content = bench.file(i).read_bytes()
            web.post("upload?name=take.csv", content=content).raise_for_status()

        while not state.get("warm"):
            ask("redo")
            time.sleep(0.1)
        verb = {"action": state["knowledge"]["verbs"][0]["action"]}
        yield {
            "baseline": lambda _: ask("redo"),
            "teach": upload,
            "undo": lambda i: ask("forget", number=first + ROUNDS - i),
            "forget": lambda i: ask("forget", number=1 + i),
            "name": lambda i: ask("name", thing="block1", words=f"the brick{'s' * i}"),
            "show": lambda _: web.get("verb", params=verb).raise_for_status(),
        }


INTERFACES = {
    "Python": in_python,
    "command line": on_the_command_line,
    "ROS service": over_ros,
    "page": on_the_page,
}


def main(folder: Path) -> None:
    bench = Bench(folder / "verbs.model", unmarked(len(COMMANDS), 32)[: 1 + ROUNDS])
    for number, take in enumerate(bench.takes):
        grounding.write([take], bench.file(number))
    cells: dict[tuple[str, str], list[str]] = {(r, i): [] for r in ROWS for i in INTERFACES}
    for size in SIZES:
        Model(taught := folder / f"{size}.model").teach(unmarked(size, 31))
        for interface, opened in INTERFACES.items():
            shutil.copy(taught, bench.model)
            with opened(bench) as features:
                for row, feature in features.items():
                    _, *times = (seconds(partial(feature, i)) for i in range(1 + ROUNDS))
                    millis = 1000 * median(times)
                    cells[row, interface].append(f"{millis:,.{int(millis < 10)}f}")
    print(
        f"| {SIZES[0]} / {SIZES[1]:,} lessons | {' | '.join(INTERFACES)} |\n|---|---|---|---|---|"
    )
    for row in ROWS:
        print(f"| {row} | {' | '.join(' / '.join(cells[row, i]) for i in INTERFACES)} |")


if __name__ == "__main__":
    start_ros([])
    with TemporaryDirectory() as scratch:
        main(Path(scratch))
