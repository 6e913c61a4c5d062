import json
import math
import re
import socket
import sys
from contextlib import suppress
from urllib.parse import urlsplit

import pytest

pytest.importorskip("fastapi")
pytest.importorskip("httpx")

import httpx
from websockets.sync.client import connect

import grounding
from grounding_base.interlock import REPORTS, Report, decode
from sim_tutor.table import demonstrate

SERVE = sys.executable, "-m", "grounding", "serve", "--port", "0"
CELL = """from grounding.demo import *
run(ActionNode, LanguageNode, CoordinatorNode, TrackerNode, SimNode, GuardNode, ExecutiveNode)"""
ONTO = "put the red block on the blue block"


def address(graph, name):
    return graph.until(lambda: re.search(r"http://\S+/", graph.log(name)))[0]


def test_serve_names_what_is_in_its_way(run, tmp_path, monkeypatch):
    monkeypatch.setattr("signal.signal", lambda *_: None)
    (tmp_path / "notes.txt").write_text("These are somebody's notes, and no model.")
    assert "not a grounding model" in run("serve", "--model", "notes.txt", fails=True)
    assert "no folder" in run("serve", "--model", "nowhere/verbs.model", fails=True)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "in use" in run("serve", "--port", taken.getsockname()[1], fails=True)


def test_the_installed_node_finds_its_files(graph):
    graph.start("teaching_page", "page")
    url = address(graph, "page")
    assert urlsplit(url).hostname == "127.0.0.1"
    assert httpx.get(f"{url}main.js", trust_env=False).status_code == 200


def test_the_page_is_a_window_on_a_running_graph(graph):
    from geometry_msgs.msg import TransformStamped
    from std_msgs.msg import String
    from std_srvs.srv import Trigger
    from tf2_msgs.msg import TFMessage

    model = grounding.Model(graph.folder / "lab.model")
    model.teach(demonstrate(2))
    graph.command("cell", sys.executable, "-c", CELL, "--ros-args", "-p", f"model:={model.path}")
    graph.command("serve", *SERVE, "--graph")
    url, state, answers = address(graph, "serve"), {}, []

    def until(holds):
        def heard():
            with suppress(TimeoutError):
                while True:
                    message = json.loads(tab.recv(0))
                    state.update(message.get("state", {}))
                    answers.extend([message] * ("id" in message))
            return state and holds()

        return graph.until(heard)

    def ask(action, **values):
        tab.send(json.dumps({"do": action, "with": values, "id": 1}))
        return until(lambda: answers).pop()

    def show_mug(y, z):
        mug = TransformStamped(child_frame_id="mug")
        mug.header.frame_id, mug.header.stamp = "panda_link0", graph.node.get_clock().now().to_msg()
        mug.transform.translation.x, mug.transform.translation.y = 0.5, y
        mug.transform.translation.z = z
        graph.publish("/tf", TFMessage(transforms=[mug]))
        graph.wait(0.02)

    with connect(f"ws{url[4:]}socket", proxy=None, max_queue=None) as tab:
        until(lambda: state["warm"] and state["posture"] and len(state["scene"]["places"]) == 4)
        assert state["setup"]["model"] == "lab.model"
        assert not ask("grab", thing="block1", take=True)["ok"]

        for share in [0] * 5 + [step / 60 for step in range(61)]:
            show_mug(0.3 * share - 0.15, 0.02 + 0.1 * math.sin(math.pi * share))
        until(lambda: state["take"] and not state["take"]["moving"])
        assert (state["take"]["trajector"], state["take"]["landmark"]) == ("mug", "block3")
        assert ask("teach", sentence="the mug blicks the blue block")["ok"]
        [bag] = (graph.folder / "bags").iterdir()
        assert grounding.read(bag)[0].sentence == model.lessons()[-1].sentence
        assert ask("name", thing="mug", words="the cup")["ok"]
        assert model.understand("put the cup on the blue block").trajector == "mug"
        assert ask("undo")["ok"]
        assert len(model.lessons()) == 16
        assert (bag.parent / ".discarded" / bag.name).exists()

        resting = state["posture"]["fingers"][1]
        reports = graph.listen(String, REPORTS)
        until(lambda: ask("record", on=True)["ok"])
        until(lambda: reports and decode(Report, reports[-1].data).recording)
        graph.publish("command", String(data=ONTO))  # from elsewhere than the page
        until(lambda: state["log"] and "a take is open" in state["log"][-1]["text"])
        assert not graph.call(Trigger, "executive/release").success
        assert state["recording"]
        assert "nothing moved" in ask("record", on=False)["message"]
        until(lambda: not decode(Report, reports[-1].data).objection)

        assert ask("command", sentence=ONTO)["ok"]
        until(lambda: state["plan"] and state["activity"]["phase"] == "waiting")
        assert math.dist(state["posture"]["fingers"][1], resting) < 0.005
        assert ask("confirm")["ok"]
        until(
            lambda: state["posture"] and math.dist(state["posture"]["fingers"][1], resting) > 0.02
        )
        assert httpx.post(f"{url}stop", trust_env=False).status_code == 200
        until(lambda: not state["activity"])
        assert "I have halted" in state["log"][-1]["text"]
