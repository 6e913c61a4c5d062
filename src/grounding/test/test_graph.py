import random
import signal
import sqlite3
import subprocess
import sys
import threading
from collections import Counter
from contextlib import closing
from functools import partial
from pathlib import Path

import pytest

pytest.importorskip("grounding_msgs.msg", reason="the workspace is not built and sourced")

from diagnostic_msgs.msg import DiagnosticArray
from geometry_msgs.msg import PoseStamped, TransformStamped
from grounding_msgs import msg, srv
from sensor_msgs.msg import Joy
from std_msgs.msg import String
from std_srvs.srv import SetBool, Trigger
from tf2_msgs.msg import TFMessage
from visualization_msgs.msg import MarkerArray

import grounding
from grounding_base.conversions import time_message
from grounding_base.node import LATCHED, SENSOR
from qtc_perception.conversions import demonstration
from sim_tutor.wording import right_sentences

LESSONS = list(grounding.play(6, 8, objects=["obj1", "obj5", "obj9"]))
LEARNERS = {name: name for name in ("action_hmm", "language_net", "coordinator")}


def transforms(time, parent="world", **places):
    message = TFMessage(transforms=[TransformStamped(child_frame_id=name) for name in places])
    for one, place in zip(message.transforms, places.values(), strict=True):
        one.header.stamp, one.header.frame_id = time_message(time), parent
        one.transform.translation.x, one.transform.translation.y = map(float, place)
    return message


class Table:
    """Plays episodes on /tf, best-effort as trackers do, each at a later time."""

    def __init__(self, graph):
        self.graph, self.time = graph, 1000.0
        self.objects = graph.listen(msg.TrackedObjects, "objects")

    def rest(self, episode, sample, seconds):
        self.time += 2 * (sample == 0)
        self.show(episode, [sample] * int(30 * seconds))

    def show(self, episode, samples=None):
        for sample in samples or range(len(episode.tracks[episode.trajector].times)):
            self.time += 1 / 30
            places = {name: track.positions[sample] for name, track in episode.tracks.items()}
            self.graph.publish("/tf", transforms(self.time, **places), SENSOR)
            self.graph.wait(0.003)
        self.graph.wait(0.3)


def learned(path):
    """Without what holds lessons' numbers, which are not given out twice."""
    with closing(sqlite3.connect(path)) as database:
        state = "SELECT * FROM state WHERE key NOT IN ('revision', 'remarks', 'roles') ORDER BY 1"
        arrays = "SELECT * FROM arrays WHERE name != 'lesson' ORDER BY 1, 2"
        return [list(database.execute(query)) for query in (state, arrays)]


def teach(graph, lesson, patience=15):
    return graph.call(srv.Teach, "coordinator/teach", patience, demonstration=demonstration(lesson))


def test_the_tracker_reads_every_source(graph):
    bodies = pytest.importorskip("mocap4r2_msgs.msg")
    (graph.folder / "tracker.yaml").write_text("{objects: [tag, mug, '7'], scale: 0.001}")
    graph.start("qtc_perception", "tracker", config="tracker.yaml")
    objects = graph.listen(msg.TrackedObjects, "objects")
    graph.publish("/tf_static", transforms(1, camera=(1000, 0)), LATCHED)
    pose = PoseStamped()
    pose.header.frame_id, pose.pose.position.y = "camera", 250.0
    seen, hidden = (bodies.RigidBody(rigid_body_name=name) for name in ("7", "mug"))
    hidden.pose.orientation.w = 0.0
    graph.publish("/mug/pose", pose, SENSOR)
    graph.publish(
        "/rigid_bodies", bodies.RigidBodies(header=pose.header, rigidbodies=[seen, hidden])
    )
    graph.publish("/tf", transforms(5, "camera", tag=(500, 0), elbow=(1, 1)))
    graph.until(lambda: len(objects) == 3)
    places = {m.ids[0]: (m.poses[0].position.x, m.poses[0].position.y) for m in objects}
    assert places == {"mug": (1, 0.25), "7": (1, 0), "tag": (1.5, 0)}
    assert {(m.header.frame_id, len(m.ids)) for m in objects} == {("world", 1)}


def test_silence_is_diagnosed_even_with_no_clock(graph):
    graph.start("qtc_perception", "tracker", use_sim_time=True)
    reports = graph.listen(DiagnosticArray, "/diagnostics")
    graph.until(lambda: any("ROS_DOMAIN_ID" in report.status[0].message for report in reports))
    assert "No poses arrive" in graph.log("tracker")


def test_discovery_stays_on_this_host(graph, monkeypatch):
    monkeypatch.setenv("ROS_AUTOMATIC_DISCOVERY_RANGE", "SUBNET")  # as sourcing Jazzy leaves it
    code = "import os, grounding_base.node as n; n.start_ros([]); print(os.environ['{}'])"
    line = [sys.executable, "-c", code.format("ROS_AUTOMATIC_DISCOVERY_RANGE")]
    assert subprocess.check_output(line, text=True) == "LOCALHOST\n"


def test_a_bad_parameter_is_one_message(graph):
    assert graph.start("qtc_perception", "qtc", dead_band="wide").wait(60) == 1
    assert graph.log("qtc").startswith("error: the parameter dead_band is 'wide'")


def test_relations_guesses_descriptions_and_markers(graph):
    grounding.Model(graph.folder / "verbs.model").teach(LESSONS)
    (graph.folder / "flat.yaml").write_text("planar: true")
    graph.start("qtc_perception", "tracker", config="flat.yaml")
    for node in (
        ("qtc_perception", "qtc"),
        ("coordinator", "describer"),
        ("coordinator", "markers"),
    ):
        graph.start(*node)
    relations, markers = (
        graph.listen(msg.Relations, "relations"),
        graph.listen(MarkerArray, "markers"),
    )
    guesses, typed = (graph.listen(msg.Description, topic) for topic in ("guess", "description"))
    texts, table = graph.listen(String, "description_text"), Table(graph)
    for episode in grounding.play(1, 4, seed=5, objects=["obj1", "obj5"]):
        table.time = 1000.0  # as when a bag loops
        table.rest(episode, 0, 0.5)
        table.show(episode)
        table.rest(episode, -1, 1.5)
        graph.until(lambda: texts and typed)
        assert texts.pop().data == typed.pop().utterance.sentence in right_sentences(episode)
    assert {(r.first[0], r.second[0], len(r.states[0])) for r in relations} == {("obj1", "obj5", 4)}
    assert len({r.states[0] for r in relations}) > 4
    assert guesses[0].partial
    assert {"objects/obj1", "trails/obj5", "guess"} <= {
        m.ns for array in markers for m in array.markers
    }


def test_the_graph_learns_what_the_command_line_learns(graph):
    for node in LEARNERS.items():
        graph.start(*node)
    proposals = [
        graph.listen(msg.MergeProposals, f"{n}/proposals", LATCHED)
        for n in ("action_hmm", "language_net")
    ]
    assert "no model" in graph.call(srv.Understand, "coordinator/understand", sentence="hi").message
    assert all(teach(graph, lesson).success for lesson in LESSONS[:-1])
    assert graph.call(srv.Forget, "coordinator/forget", episode=LESSONS[2].name).success
    assert teach(graph, LESSONS[-1]).success
    assert graph.call(srv.NameObject, "coordinator/name", id="obj1", words="the mug").success
    refusal = teach(graph, grounding.Episode("mute", LESSONS[0].tracks))
    assert (refusal.success, refusal.retry, "no sentence" in refusal.message) == (
        False,
        False,
        True,
    )
    local = grounding.Model(graph.folder / "local.model")
    local.teach(LESSONS[:2] + LESSONS[3:])
    local.name("obj1", "the mug")
    assert learned(graph.folder / "verbs.model") == learned(local.path)
    assert any(len(verb.phrases) == 2 for verb in local.inventory().verbs)
    for answers in proposals:
        assert len(answers) >= len(LESSONS)
        assert any(answer.proposals for answer in answers)
    asked = graph.call(
        srv.Describe, "coordinator/describe", demonstration=demonstration(LESSONS[0])
    )
    assert asked.description.utterance.sentence == local.describe(LESSONS[:1])[0].sentence
    meaning = graph.call(srv.Understand, "coordinator/understand", sentence="the mug never hops")
    assert (meaning.action, meaning.unknown) == ("", ["never"])


@pytest.mark.parametrize("victim", LEARNERS)
def test_a_killed_node_loses_nothing_that_was_acknowledged(graph, victim):
    for node in LEARNERS.items():
        graph.start(*node)
    model = grounding.Model(graph.folder / "verbs.model")
    for number, lesson in enumerate(LESSONS[:24]):
        if number == 12:  # in the middle of this lesson
            threading.Timer(0.01, graph.processes[victim].kill).start()
            teach(graph, lesson, patience=1)
            graph.processes[victim].wait()
            assert len(model.lessons()) >= 12
            graph.start(victim, victim)
        graph.until(lambda lesson=lesson: (answer := teach(graph, lesson, 5)) and answer.success)
    local = grounding.Model(graph.folder / "local.model")
    local.teach(LESSONS[:24])
    assert learned(model.path) == learned(local.path)


def test_teaching_by_hand_gives_bags_that_teach_the_same(graph, run):
    graph.start("qtc_perception", "tracker")
    graph.start("track_recording", "recorder")
    keyboard = graph.command(
        "keys", sys.executable, "-m", "grounding", "record", stdin=subprocess.PIPE
    )
    statuses, table = graph.listen(String, "recorder/status"), Table(graph)

    def expect(start):
        graph.until(lambda: any(status.data.startswith(start) for status in statuses))
        statuses.clear()

    def service(name):
        assert graph.call(Trigger, f"recorder/{name}").success

    def pedal(_):
        for down in (1, 1, 0):
            graph.publish("joy", Joy(buttons=[down, 0]))

    def type_in(line):
        keyboard.stdin.write(f"{line}\n".encode())
        keyboard.stdin.flush()

    def say(sentence):
        graph.publish("sentence", String(data=sentence))

    def sees_objects():
        table.rest(LESSONS[0], 0, 0.2)
        return graph.call(Trigger, "recorder/start").success

    graph.until(sees_objects)
    expect("Recording")
    service("cancel")
    hands = [(service, say), (pedal, say), (lambda _: type_in(""), type_in), (service, say)]
    for number, (lesson, (press, tell)) in enumerate(zip(LESSONS, hands, strict=False)):
        table.rest(lesson, 0, 1.5)
        press("start")
        expect("Recording")
        table.show(lesson)
        press("stop")
        expect("Stopped")
        tell(lesson.sentence)
        if number == 0:  # a take waits in its bag until there is someone to learn it
            expect("Saved")
            for node in LEARNERS.items():
                graph.start(*node)
        expect("Learned")
    service("start")
    service("cancel")
    type_in("u")
    expect("Forgot")
    keyboard.stdin.close()
    assert keyboard.wait(20) == 0
    assert "Learned" in graph.log("keys")
    assert len(list(Path("bags/.discarded").iterdir())) == 1
    assert run("teach", "bags", "--model", "local.model", "--json")[0]["taught"] == 3
    assert learned("verbs.model") == learned("local.model")


def take(graph, table, lesson):
    """Whether it was acknowledged."""
    table.rest(lesson, 0, 0.2)
    graph.call(Trigger, "recorder/start", 2)
    graph.publish("sentence", String(data=lesson.sentence))
    table.show(lesson)
    stopped = graph.call(Trigger, "recorder/stop", 2)
    return bool(stopped and stopped.message.startswith("Saved"))


def test_a_restarted_recorder_delivers_the_takes_and_undos_that_waited(graph):
    graph.start("qtc_perception", "tracker")
    graph.start("track_recording", "recorder")
    table, model = Table(graph), grounding.Model(graph.folder / "verbs.model")
    for lesson in LESSONS[:2]:
        graph.until(partial(take, graph, table, lesson))
    model.teach(grounding.read(graph.folder / "bags")[1:])
    assert graph.call(Trigger, "recorder/undo").success
    graph.processes["recorder"].kill()
    for node in (*LEARNERS.items(), ("track_recording", "recorder")):
        graph.start(*node)
    graph.until(lambda: not (graph.folder / "bags/.unsettled").exists())
    assert [lesson.sentence for lesson in model.lessons()] == [LESSONS[0].sentence]


def test_nodes_that_are_killed_at_random_moments_lose_no_saved_take(graph):
    others = {"tracker": "qtc_perception", "qtc": "qtc_perception", "recorder": "track_recording"}
    others |= dict.fromkeys(("describer", "markers"), "coordinator")
    for name, package in (LEARNERS | others).items():
        graph.start(package, name)
    table, chance, saved = Table(graph), random.Random(0), []
    for victim, lesson in zip([*others, "recorder"], LESSONS, strict=False):
        graph.until(partial(take, graph, table, lesson))  # so everything is up again
        saved.append(lesson.sentence)

        def respawn(name=victim):
            graph.processes[name].kill()
            graph.processes[name].wait()
            graph.start(others[name], name)

        (killer := threading.Timer(chance.uniform(0, 1.5), respawn)).start()
        saved += [lesson.sentence] * take(graph, table, lesson)
        graph.until(lambda killer=killer: not killer.is_alive())
    graph.until(partial(take, graph, table, LESSONS[0]))
    graph.until(lambda: not (graph.folder / "bags/.unsettled").exists())
    bags = grounding.read(graph.folder / "bags")
    assert Counter(saved) <= Counter(bag.sentence for bag in bags)
    local = grounding.Model(graph.folder / "local.model")
    local.teach(bags)
    assert learned(graph.folder / "verbs.model") == learned(local.path)


def test_logic_needs_no_ros():
    code = "import sys, grounding as g; g.Model, g.read, g.play; print('rclpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


def test_hands_free_teaching_needs_no_start_and_stop(graph):
    graph.start("qtc_perception", "tracker")
    graph.start("track_recording", "recorder", teach=False)
    statuses, table = graph.listen(String, "recorder/status"), Table(graph)

    def heard(start):
        return graph.until(lambda: any(status.data.startswith(start) for status in statuses))

    for lesson in LESSONS[:2]:
        statuses.clear()
        table.rest(lesson, 0, 1.5)
        table.show(lesson)
        table.rest(lesson, -1, 1.5)
        graph.publish("sentence", String(data=lesson.sentence))
        heard("Saved")
    assert graph.call(Trigger, "recorder/start").success  # so the last sentence was said ahead
    heard("Undone")
    heard("Noted for the running take")
    [kept] = grounding.read(graph.folder / "bags")
    assert kept.sentence == LESSONS[0].sentence


def test_the_keyboard_sets_the_mode_before_it_listens(graph):
    graph.start("track_recording", "recorder", teach=False)
    calls = []

    def note(name, request, response):
        calls.append((name, request.data))
        response.success = True
        return response

    for name in ("listen", "teach_mode"):
        graph.node.create_service(SetBool, f"speech/{name}", partial(note, name))
    graph.listen(String, "recorder/status")
    keys = graph.command("keys", sys.executable, "-m", "grounding", "record", stdin=subprocess.PIPE)
    graph.until(lambda: graph.node.count_clients("speech/listen"))
    graph.wait(1.0)
    for answer in ("Listening.", "Not listening."):
        keys.stdin.write(b"v\n")
        keys.stdin.flush()
        graph.until(lambda answer=answer: answer in graph.log("keys"))
    assert calls == [
        ("teach_mode", True),
        ("listen", True),
        ("teach_mode", True),
        ("listen", False),
    ]


SLOW = """import time, grounding_base.node as n
class Slow(n.Shell):
    def {}(self, *_):
        print("up"), time.sleep(600)
n.LEAVING = 1
n.run(lambda: (node := Slow("slow"), node.every(0.1, lambda: print("up")))[0])"""


@pytest.mark.parametrize(("stuck", "status"), [("every", 0), ("destroy_node", -signal.SIGALRM)])
def test_ctrl_c_ends_a_node_that_is_slow_to_start_or_to_leave(graph, stuck, status):
    process = graph.command("slow", sys.executable, "-u", "-c", SLOW.format(stuck))
    graph.until(lambda: "up" in graph.log("slow"))
    process.send_signal(signal.SIGINT)
    assert process.wait(20) == status
