import json
import math
import shutil
from contextlib import ExitStack
from itertools import count
from random import Random

import pytest

FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture
def model(tmp_path):
    from coordinator.model import Model

    return Model(tmp_path / "verbs.model")


@pytest.fixture
def serve(model, monkeypatch):
    """Starts a real server for `model`, on loopback, and gives its address."""
    pytest.importorskip("fastapi")
    pytest.importorskip("pybullet")
    from teaching_page.classroom import Classroom
    from teaching_page.server import Server

    for module in ("sim.sandbox", "teach.prompts"):
        monkeypatch.setattr(f"teaching_page.{module}.Random", lambda: Random(0))
    with ExitStack() as stack:

        def serve(token=None):
            server = Server(Classroom(model.path), token=token)
            stack.callback(server.close)
            return server.url

        yield serve


class Client:
    """A tab without a browser."""

    def __init__(self, socket):
        self.socket, self.state, self._numbers = socket, {}, count()
        self.until(lambda state: state.get("warm"))

    def receive(self):
        message = json.loads(self.socket.recv(120))
        self.state |= message.get("state", {})
        return message

    def until(self, holds):
        while not (result := holds(self.state)):
            self.receive()
        return result

    def tell(self, action, number=None, **values):
        self.socket.send(json.dumps({"do": action, "with": values, "id": number}))

    def ask(self, action, fails=False, /, **values):
        self.socket.send(
            json.dumps({"do": action, "with": values, "id": (n := next(self._numbers))})
        )
        while (answer := self.receive()).get("id") != n:
            pass
        assert answer["ok"] != fails, answer
        return answer["message"]

    def place(self, thing):
        return dict(self.state["scene"]["places"])[thing]

    def hop(self, thing, over, drop=True, steps=60):
        """Drags one object through the air to the far side of another, in 60 steps."""
        self.ask("cancel")
        (x, y, _), (u, v, _) = self.place(thing), self.place(over)
        self.ask("grab", thing=thing, take=True)
        for step in range(1, steps + 1):
            share, height = 1.8 * step / 60, 0.02 + 0.08 * math.sin(math.pi * step / 60)
            self.tell("drag", to=[x + share * (u - x), y + share * (v - y), height], time=step / 60)
        if drop:
            self.ask("drop")
        self.until(lambda state: state["take"] and state["take"]["moving"] != drop)


@pytest.fixture
def connect():
    from websockets.sync.client import connect

    with ExitStack() as stack:
        yield lambda url: Client(
            stack.enter_context(connect(f"ws{url[4:]}socket", proxy=None, max_queue=None))
        )


@pytest.fixture(scope="module")
def launch():
    """Starts headless Chromium."""
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on the PATH")
    playwright.expect.set_options(timeout=90_000)
    with playwright.sync_playwright() as driver:
        yield lambda *flags: driver.chromium.launch(executable_path=chromium, args=[*FLAGS, *flags])
