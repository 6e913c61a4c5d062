"""The simulated arm and the recorder in one graph. A person moves a mug that only /tf shows."""

import signal
import subprocess
import sys

import numpy as np
import pytest

pytest.importorskip("grounding_msgs.msg", reason="the workspace is not built and sourced")
pytest.importorskip("pybullet")

from grounding_msgs.action import Perform
from grounding_msgs.msg import TrackedObjects
from rclpy.action import ActionClient
from sensor_msgs.msg import JointState
from std_msgs.msg import Bool, String
from std_srvs.srv import Trigger

import grounding
from grounding_base.interlock import CLAIMS, REPORTS, Claim, Report, decode, encode
from grounding_base.node import CURRENT
from qtc_perception.conversions import tf_message
from qtc_perception.frames import Pose
from sim_tutor.table import demonstrate

ONTO = "put the red block on the blue block"
OVER = "lift the red block over the blue block"
SHOWN = "the mug slides"


class Lab:
    def __init__(self, graph, recorder=True, hardware=False, speed=1.0):
        grounding.Model(graph.folder / "verbs.model").teach(demonstrate(3))
        self.graph, self.bags, self.y = graph, graph.folder / "bags", -0.5
        graph.start("tabletop_sim", "sim")
        graph.start("qtc_perception", "tracker")
        graph.start("arm_motion", "guard")
        graph.start("command_executive", "executive", hardware=hardware, speed=speed)
        self.statuses, self.reports = [], []
        graph.node.create_subscription(String, "recorder/status", self.statuses.append, 100)
        graph.node.create_subscription(String, REPORTS, self.reports.append, 100)
        if recorder:
            self.start_recorder()
        self.answers = graph.listen(String, "answer")
        self.claims = graph.listen(String, CLAIMS, CURRENT)
        self.joints = graph.listen(JointState, "joint_states")
        self.objects = graph.listen(TrackedObjects, "objects")
        ready = graph.listen(Bool, "guard/ready")
        graph.until(lambda: self.objects and self.joints and ready and ready[-1].data)

    def start_recorder(self):
        self.reports.clear()
        self.graph.start("track_recording", "recorder", teach=False)
        self.graph.until(lambda: self.reports)

    def call(self, name):
        return self.graph.call(Trigger, name)

    def begin(self):
        self.graph.until(lambda: self.call("recorder/start").success)

    def send(self, topic, text):
        self.graph.publish(topic, String(data=text))

    def answer(self):
        return self.graph.until(lambda: self.answers).pop(0).data

    def status(self, words):
        self.graph.until(lambda: any(words in status.data for status in self.statuses))
        self.statuses.clear()

    def phase(self, phase):
        self.claims.clear()
        self.graph.until(lambda: self.claims and decode(Claim, self.claims[-1].data).phase == phase)

    def report(self):
        return decode(Report, self.reports[-1].data)

    def step(self):
        self.y += 0.005
        mug = {"mug": Pose((1.5, self.y, 0.02))}
        stamp = self.graph.node.get_clock().now().to_msg()
        self.graph.publish("/tf", tf_message(stamp, "panda_link0", mug))
        self.graph.wait(0.03)

    def show(self):
        for _ in range(40):
            self.step()

    def unmoved(self):
        return np.ptp([state.position for state in self.joints[-300:]], axis=0).max() < 1e-3

    def takes(self, folder="."):
        """Each take's sentence, and what moved in it."""
        return [
            (e.sentence, {n for n, t in e.tracks.items() if np.ptp(t.positions, 0).max() > 0.01})
            for bag in sorted((self.bags / folder).glob("take-*"))
            for e in grounding.read(bag)
        ]


def test_every_kind_of_command_is_refused_during_a_take(graph):
    lab = Lab(graph)
    client = ActionClient(graph.node, Perform, "perform")
    keys = graph.command(
        "keys", sys.executable, "-m", "grounding", "talk", stdin=subprocess.PIPE, bufsize=0
    )
    lab.begin()
    lab.show()
    lab.send("command", ONTO)  # as the speech node does
    assert "a take is open" in lab.answer()
    graph.until(client.server_is_ready)
    sent = client.send_goal_async(Perform.Goal(sentence=ONTO))
    graph.until(sent.done)
    ended = sent.result().get_result_async()
    graph.until(ended.done)
    assert not ended.result().result.achieved
    assert ended.result().result.answer == lab.answer()
    keys.stdin.write(f"{ONTO}\n".encode())
    assert "a take is open" in lab.answer()
    assert not lab.call("executive/release").success
    assert "a take is open" in lab.answer()
    lab.send("command", "stop")
    assert lab.answer() == "Stopping."
    assert lab.call("recorder/stop").success
    lab.send("command", ONTO)
    assert "waiting for its sentence" in lab.answer()
    assert lab.unmoved()
    lab.send("sentence", SHOWN)
    lab.status("Saved")
    lab.send("command", ONTO)
    assert lab.answer().startswith("Understood")
    lab.phase("moving")
    assert "the arm is moving" in lab.call("recorder/start").message
    assert lab.answer() == f"Done: {ONTO}"
    assert lab.call("recorder/start").success
    assert lab.takes() == [(SHOWN, {"mug"})]


def test_a_confirmation_is_refused_during_a_take_and_the_plan_waits(graph):
    lab = Lab(graph, hardware=True)
    lab.send("command", ONTO)
    assert "Confirm" in lab.answer()
    lab.begin()
    graph.until(lambda: lab.report().recording)
    refusal = lab.call("executive/confirm")
    assert (refusal.success, "a take is open" in refusal.message) == (False, True)
    assert lab.answer() == refusal.message
    assert lab.call("recorder/cancel").success
    graph.wait(1.0)
    assert lab.unmoved()
    assert lab.call("executive/confirm").success
    assert lab.answer() == f"Done: {ONTO}"


def test_hands_free_teaching_takes_the_persons_motion_alone(graph):
    lab = Lab(graph)
    lab.send("command", "stop")  # so that the topic is connected before the motion
    lab.answer()
    graph.until(lambda: lab.step() or lab.report().objection)
    lab.send("command", ONTO)
    graph.until(lambda: lab.step() or lab.answers)
    assert "someone may be demonstrating" in lab.answer()
    lab.send("sentence", SHOWN)
    lab.status("Saved")
    assert lab.unmoved()
    lab.send("command", ONTO)
    assert lab.answer().startswith("Understood")
    assert lab.answer() == f"Done: {ONTO}"
    lab.send("sentence", ONTO)
    lab.status("the arm moved last")
    lab.show()
    lab.send("sentence", SHOWN)
    lab.status("Saved")
    assert lab.takes() == 2 * [(SHOWN, {"mug"})]


def test_a_start_and_a_command_at_once_never_both_succeed(graph):
    lab = Lab(graph)
    for delay in (0.0, 0.3, None):
        lab.send("command", OVER)
        if delay is None:  # the last moment: the plan is made, and the arm is about to ask
            graph.until(lambda: lab.answers)
        else:
            graph.wait(delay)
        started = lab.call("recorder/start").success
        while (answer := lab.answer()).startswith("Understood"):
            pass
        assert started == ("a take is open" in answer), answer
        if started:
            assert "nothing moved" in lab.call("recorder/stop").message


def test_a_recorder_that_starts_while_the_arm_moves_takes_none_of_it(graph):
    lab = Lab(graph, recorder=False, speed=0.05)
    lab.send("command", ONTO)
    lab.phase("moving")
    lab.start_recorder()
    reports = graph.listen(String, REPORTS)
    graph.until(lambda: reports and decode(Report, reports[-1].data).request)  # it found the arm
    assert "the arm" in lab.call("recorder/start").message
    graph.processes["executive"].kill()
    lab.begin()  # a dead executive holds nobody up
    lab.show()
    lab.send("sentence", SHOWN)
    lab.status("Noted")
    assert lab.call("recorder/stop").success
    assert lab.takes() == [(SHOWN, {"mug"})]


def test_a_take_outlives_its_recorder_and_holds_up_an_executive_that_starts_late(graph):
    lab = Lab(graph)
    lab.begin()
    lab.show()
    graph.processes["executive"].terminate()
    graph.processes["executive"].wait()
    graph.until(lambda: not graph.node.count_publishers("answer"))
    graph.start("command_executive", "executive", hardware=False, speed=1.0)
    graph.until(lambda: lab.send("command", "stop") or graph.wait(0.2) or lab.answers)
    lab.send("command", ONTO)
    graph.until(lambda: any("a take is open" in answer.data for answer in lab.answers))
    lab.answers.clear()
    graph.processes["recorder"].kill()
    graph.processes["recorder"].wait()
    graph.wait(1.5)  # until its last report has expired
    lab.send("command", ONTO)
    assert lab.answer().startswith("Understood")
    assert "/recorder does not answer" in lab.answer()
    assert lab.unmoved()
    lab.start_recorder()
    graph.until(lambda: "ended during a take" in graph.log("recorder"))
    assert (lab.takes(), lab.takes(".discarded")) == ([], [(None, {"mug"})])
    lab.begin()
    lab.show()
    graph.processes["recorder"].send_signal(signal.SIGINT)
    graph.processes["recorder"].wait()
    assert lab.takes(".discarded") == 2 * [(None, {"mug"})]

    def performs():  # once the killed recorder has dropped out of the graph too
        lab.send("command", ONTO)
        return lab.answer().startswith("Understood") and lab.answer() == f"Done: {ONTO}"

    graph.until(performs)


def test_the_arm_halts_for_a_take_that_it_learns_of_late(graph):
    lab = Lab(graph, recorder=False, speed=0.05)
    lab.send("command", ONTO)
    assert lab.answer().startswith("Understood")
    lab.phase("moving")
    late = encode(Report("/test", "", "a take is open", recording=True))
    graph.until(lambda: lab.send(REPORTS, late) or graph.wait(0.1) or lab.answers)
    assert lab.answer() == "I have halted: a take is open."
