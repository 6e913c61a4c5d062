"""The same simulated takes give the same lessons, model and answers, whichever way they come."""

import asyncio
import json
import sys
from itertools import batched, count

import numpy as np
import pytest

import grounding
from coordinator.storage.model_file import opened
from qtc_perception.declarations import declarations_of
from qtc_perception.frames import Pose, Snapshot
from qtc_perception.tracks import Roles
from sim_tutor import kitchen

VERBS = "put_in", "between", "turn_over"
TAKES = list(kitchen.demonstrate(2, verbs=VERBS))
QUESTIONS = list(kitchen.demonstrate(2, seed=1, verbs=(*VERBS, "shake")))
NODES = """from grounding.demo import *
run(ActionNode, LanguageNode, CoordinatorNode, RecorderNode)"""


def snapshots(episode, timeline):
    tracks, declared = episode.tracks.items(), declarations_of(episode)
    for i, time in enumerate(next(iter(episode.tracks.values())).times.tolist()):
        poses = {n: Pose(t.positions[i].tolist(), t.orientations[i].tolist()) for n, t in tracks}
        yield Snapshot(time, poses, timeline, declared=declared)


def answer(fields):
    """Of a description as JSON has it."""
    roles = [fields[role] or None for role in Roles._fields] if fields["sentence"] else None
    ranking = [(guess["sentence"], round(guess["probability"], 4)) for guess in fields["ranking"]]
    return fields["sentence"] or None, roles, ranking


def answers_of(model):
    return [
        answer(vars(seen) | {"ranking": [guess._asdict() for guess in seen.ranking]})
        for seen in model.describe(QUESTIONS)
    ]


def arrays_of(model):
    with opened(model.path, write=False) as store:
        return {(p, n): array for p, own in store.arrays().items() for n, array in own.items()}


def check_same(model, reference):
    def learned(entry):
        return entry._replace(episode="", source="")

    assert [*map(learned, model.lessons())] == [*map(learned, reference.lessons())]
    for lesson, take in zip(model.episodes(), TAKES, strict=True):
        assert (lesson.bodies, lesson.marks) == (take.bodies, take.marks)
        assert lesson.tracks.keys() == take.tracks.keys()
        for name, track in take.tracks.items():
            for part, values in vars(lesson.tracks[name]).items():
                np.testing.assert_allclose(values, getattr(track, part), atol=1e-8)
    own, wanted = arrays_of(model), arrays_of(reference)
    assert own.keys() == wanted.keys()
    for key, array in wanted.items():
        np.testing.assert_allclose(own[key], array, rtol=1e-5, atol=1e-6, err_msg=str(key))
    assert model.inventory().names == reference.inventory().names
    assert answers_of(model) == answers_of(reference)


@pytest.fixture(scope="module")
def reference(tmp_path_factory):
    model = grounding.Model(tmp_path_factory.mktemp("python") / "verbs.model")
    model.teach(TAKES)
    return model


@pytest.fixture
def model(tmp_path):
    return grounding.Model(tmp_path / "verbs.model")


def test_python_finds_the_roles_beside_a_hand(reference):
    found = [Roles(e.trajector, e.landmark, e.second_landmark) for e in reference.lessons()]
    assert found == [kitchen.true_roles(take) for take in TAKES]
    assert any(roles and roles[2] for _, roles, _ in answers_of(reference))


def test_the_command_line(run, model, reference, tmp_path):
    grounding.write(TAKES, tmp_path / "takes.csv.gz")
    grounding.write(QUESTIONS, tmp_path / "questions.csv")
    run("teach", "takes.csv.gz", "--model", model.path)
    check_same(model, reference)
    said = run("describe", "questions.csv", "--model", model.path, "--json")
    assert list(map(answer, said)) == answers_of(reference)


def test_the_pages_upload_and_download(model, reference, tmp_path):
    pytest.importorskip("pydantic")
    from teaching_page.model import transfers

    grounding.write(TAKES, tmp_path / "takes.csv.gz")
    transfers.take_in(model, "takes.csv.gz", (tmp_path / "takes.csv.gz").read_bytes(), "m")
    check_same(model, reference)
    second = grounding.Model(tmp_path / "second.model")
    transfers.take_in(second, "verbs.csv", transfers.recordings(model), "m")
    check_same(second, reference)


def test_the_pages_takes(model, reference):
    pytest.importorskip("fastapi")
    pytest.importorskip("pybullet")
    from websockets.sync.client import connect

    from qtc_perception.tracking.tracker_config import TrackerConfig
    from teaching_page.classroom import Classroom
    from teaching_page.graph.tracking import Tracking
    from teaching_page.server import Server
    from teaching_page.sim.sandbox import Sandbox

    worlds, state, timelines = [], {}, count(1)

    def world(board, library, view):
        arm = Sandbox(board, library, view).arm
        worlds.append(Tracking(board, view, arm, TrackerConfig.load(None)))
        return worlds[0]

    def until(holds):
        while not holds(message := json.loads(tab.recv(120))):
            pass
        return message

    def shown(message, name):
        state.update(message.get("state", {}))
        return state.get("take") and state["take"]["name"] == name

    def show(episode):
        async def record():
            tracking, (first, *rest) = worlds[0], snapshots(episode, next(timelines))
            tracking.see(first, 3)
            tracking.actions(None)["record"](on=True)
            for snapshot in rest:
                tracking.see(snapshot, 3)
            tracking.actions(None)["record"](on=False)
            return tracking.capture.pending.current.name

        name = asyncio.run_coroutine_threadsafe(record(), classroom.board.loop).result()
        until(lambda message: shown(message, name))
        return state["take"]

    server = Server(classroom := Classroom(model.path, world))
    try:
        with connect(f"ws{server.url[4:]}socket", proxy=None, max_queue=None) as tab:
            for take in TAKES:
                show(take)
                tab.send(json.dumps({"do": "teach", "with": {"sentence": take.sentence}, "id": 1}))
                assert until(lambda message: "id" in message)["ok"]
            said = [answer(show(question)) for question in QUESTIONS]
    finally:
        server.close()
    check_same(model, reference)
    assert said == answers_of(reference)


def test_the_graph(graph, model, reference):
    from grounding_msgs.srv import Describe
    from std_msgs.msg import String
    from std_srvs.srv import Trigger

    from qtc_perception.conversions import SnapshotWriter, demonstration

    graph.command("nodes", sys.executable, "-c", NODES, "--ros-args", "-p", "hands_free:=false")
    statuses, write = graph.listen(String, "recorder/status"), SnapshotWriter(3)
    journal = graph.folder / "bags" / ".open-take"

    def noted(snapshot):
        """Whether the recorder has written this down: nothing else tells that poses arrived."""
        return all(json.dumps(pose) in journal.read_text() for pose in snapshot.poses.values())

    def begun(first):
        graph.call(Trigger, "recorder/cancel")
        return graph.call(Trigger, "recorder/start").success and noted(first)

    for number, take in enumerate(TAKES, 1):
        first, *rest = snapshots(take, number)
        graph.publish("objects", write(first, "world"))
        graph.until(lambda first=first: begun(first))
        for batch in batched(rest, 100):  # the recorder queues 200
            for snapshot in batch:
                graph.publish("objects", write(snapshot, "world"))
            graph.until(lambda batch=batch: noted(batch[-1]))
        assert graph.call(Trigger, "recorder/stop").success
        graph.publish("sentence", String(data=take.sentence))
        graph.until(lambda n=number: sum(s.data.startswith("Learned") for s in statuses) == n)
    check_same(model, reference)

    def described(question):
        asked = graph.call(Describe, "coordinator/describe", demonstration=demonstration(question))
        said, ranking = asked.description.utterance, asked.description.ranking
        fields = {field: getattr(said, field) for field in ("sentence", *Roles._fields)}
        guesses = [{"sentence": one.sentence, "probability": one.probability} for one in ranking]
        return answer(fields | {"ranking": guesses})

    assert list(map(described, QUESTIONS)) == answers_of(reference)
