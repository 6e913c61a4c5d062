import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest

pytest.importorskip("grounding_msgs.msg", reason="the workspace is not built and sourced")
pytest.importorskip("pybullet")

import pybullet_data
from action_msgs.srv import CancelGoal
from control_msgs.action import FollowJointTrajectory
from grounding_msgs.action import Perform
from grounding_msgs.msg import TrackedObjects
from nav_msgs.msg import Path as PathMessage
from rclpy.action import ActionClient
from sensor_msgs.msg import JointState
from std_msgs.msg import Bool, String
from std_srvs.srv import Trigger
from tf2_msgs.msg import TFMessage
from unique_identifier_msgs.msg import UUID

import grounding
from arm_motion.calibration import Calibration
from arm_motion.geometry.poses import posed
from arm_motion.planning import Planner
from arm_motion.robot import SHIPPED, Robot
from grounding_base.node import LATCHED
from qtc_perception.conversions import SnapshotWriter, snapshot_from, tf_message
from qtc_perception.frames import IDENTITY, Pose, Snapshot
from sim_tutor.table import demonstrate

ONTO = "put the red block on the blue block"
OVER = "lift the red block over the blue block"
BASE = "panda_link0"


class Cell:
    """The simulated arm with its guard and its executive."""

    def __init__(self, graph, robot="panda", commanded=None, hardware=False, speed=1.0, **tracker):
        grounding.Model(graph.folder / "verbs.model").teach(demonstrate(3))
        graph.start("tabletop_sim", "sim", robot=robot)
        graph.start("qtc_perception", "tracker", **tracker)
        graph.start("arm_motion", "guard", robot=commanded or robot, stop_word="hold on")
        graph.start(
            "command_executive",
            "executive",
            robot=commanded or robot,
            hardware=hardware,
            speed=speed,
        )
        self.graph, self.answers = graph, graph.listen(String, "answer")
        self.states, self.objects = (
            graph.listen(JointState, "joint_states"),
            graph.listen(TrackedObjects, "objects"),
        )
        self.client = ActionClient(graph.node, Perform, "perform")
        graph.until(
            lambda: (
                self.client.server_is_ready()
                and self.objects
                and "guard" in graph.node.get_node_names()
            )
        )
        graph.wait(1.0)

    def say(self, text):
        self.graph.publish("command", String(data=text))

    def answer(self):
        self.graph.until(lambda: self.answers, 60)
        return self.answers.pop(0).data

    def send(self, sentence):
        self.phases = []
        sent = self.client.send_goal_async(
            Perform.Goal(sentence=sentence), lambda m: self.phases.append(m.feedback.phase)
        )
        self.graph.until(sent.done)
        return sent.result()

    def place(self):
        """The red block's."""
        seen = next(message for message in reversed(self.objects) if "block1" in message.ids)
        return snapshot_from(seen).poses["block1"].position

    def height(self):
        return self.place()[2]

    def show(self, **places):
        """From now on, objects that only the tracker knows of."""
        if not hasattr(self, "shown"):
            self.shown, node = {}, self.graph.node
            tf = node.create_publisher(TFMessage, "/tf", 10)
            stamp = lambda: node.get_clock().now().to_msg()  # noqa: E731
            node.create_timer(0.03, lambda: tf.publish(tf_message(stamp(), BASE, self.shown)))
        self.shown |= {name: Pose(place) for name, place in places.items()}
        self.objects.clear()
        self.graph.until(lambda: sum(places.keys() <= set(m.ids) for m in self.objects) > 3)
        self.graph.until(lambda: any("block1" in message.ids for message in self.objects))

    def still(self):
        first = len(self.states)
        self.graph.wait(0.5)
        return np.ptp([state.position for state in self.states[first:]], axis=0).max() < 1e-3


def test_the_action_performs_with_feedback_and_a_lesson_moves_nothing(graph):
    cell = Cell(graph)
    assert not graph.node.count_subscribers("sentence")  # so no lesson can reach the arm
    cell.say("do not " + ONTO)
    assert cell.answer() == "I do not know the word 'do' or 'not'."
    assert cell.still()
    result = cell.send(ONTO).get_result_async()
    graph.until(result.done)
    assert result.result().result.achieved, result.result().result.answer
    assert list(dict.fromkeys(cell.phases)) == [
        "approaching",
        "grasping",
        "carrying",
        "releasing",
        "drawing back",
    ]
    assert cell.height() == pytest.approx(0.06, abs=0.002)
    grammars = graph.listen(String, "grammar", LATCHED)
    assert "the red block" in graph.until(lambda: grammars)[0].data
    controller = ActionClient(graph.node, FollowJointTrajectory, Robot.load("panda").controller)
    graph.until(controller.server_is_ready)
    graph.wait(0.5)
    empty = controller.send_goal_async(FollowJointTrajectory.Goal())
    graph.until(empty.done)
    assert not empty.result().accepted


@pytest.mark.parametrize("kind", ["parallel_gripper_command", "trajectory"])
def test_another_arm_and_gripper_from_a_description_topic(graph, kind):
    text = (SHIPPED / "xarm6.yaml").read_text().replace("parallel_gripper_command", kind)
    Path(graph.folder, "sim.yaml").write_text(text)
    Path(graph.folder, "arm.yaml").write_text(
        text.replace("xarm/xarm6_with_gripper.urdf", "/robot_description")
    )
    folder = Path(pybullet_data.getDataPath(), "xarm")
    urdf = (
        (folder / "xarm6_with_gripper.urdf").read_text().replace("package://", f"file://{folder}/")
    )
    cell = Cell(graph, "sim.yaml", "arm.yaml")
    graph.publish("/robot_description", String(data=urdf), LATCHED)
    graph.wait(0.5)
    cell.say(ONTO)
    assert cell.answer().startswith("Understood")
    assert cell.answer() == f"Done: {ONTO}"


def test_hardware_shows_its_plan_and_waits_for_confirmation(graph):
    cell = Cell(graph, hardware=True)
    plans = graph.listen(PathMessage, "plan", LATCHED)
    keys = graph.command(
        "keys", sys.executable, "-m", "grounding", "talk", stdin=subprocess.PIPE, bufsize=0
    )
    assert not graph.call(Trigger, "executive/confirm").success  # and it is not kept for later
    assert cell.answer() == "No plan is waiting."
    keys.stdin.write(f"{ONTO}\n".encode())
    assert "Confirm" in cell.answer()
    assert cell.still()
    assert plans[0].poses[-1].pose.position.z == pytest.approx(0.06, abs=0.005)
    cell.say(ONTO)
    assert cell.answer().startswith("I am busy")
    keys.stdin.write(b"y\n")
    assert cell.answer() == f"Done: {ONTO}"
    keys.stdin.close()
    assert keys.wait(20) == 0


def test_hardware_halts_for_a_hand_and_asks_again_when_the_landmark_is_moved(graph):
    Path(graph.folder, "tracker.yaml").write_text(
        'objects: {hand: {role: agent}, tin: {shape: cylinder, size: [0.1, 0.1, 0.06]}, "*": {}}'
    )
    cell = Cell(graph, hardware=True, speed=0.6, config="tracker.yaml")
    grounding.Model(graph.folder / "verbs.model").name("tin", "the tin")
    cell.show(tin=(0.4, 0.1, 0.03), hand=(1.0, 0.8, 0.1))
    sentence = "put the red block behind the tin"
    result = cell.send(sentence).get_result_async()
    assert "Confirm" in cell.answer()
    cell.show(tin=(0.45, -0.35, 0.03))
    assert graph.call(Trigger, "executive/confirm").success  # of a plan that no longer holds
    assert re.fullmatch(r"The tin has moved\. My new plan .* Confirm.*", cell.answer())
    assert cell.still()
    assert graph.call(Trigger, "executive/confirm").success
    graph.until(lambda: "approaching" in cell.phases and not cell.still())
    cell.show(hand=(0.4, -0.2, 0.1))
    graph.until(lambda: "pausing" in cell.phases and cell.still())
    cell.show(hand=(1.0, 0.8, 0.1))  # it was seen to leave, so the confirmation stands
    graph.until(lambda: "carrying" in cell.phases)
    cell.show(tin=(0.35, 0.1, 0.03))
    assert cell.answer().startswith("The tin has moved.")
    assert cell.still()
    assert graph.call(Trigger, "executive/confirm").success
    assert cell.answer() == f"Done: {sentence}"
    graph.until(result.done)
    x, y, _ = cell.place()
    assert x > 0.35 + 0.05 + 0.02  # clear of the size that was declared
    assert y == pytest.approx(0.1, abs=0.03)


CAUSES = {
    "the word": lambda cell, _: cell.say("please STOP"),
    "the guard's own words": lambda cell, _: cell.say("Hold on!"),
    "the service": lambda cell, _: cell.graph.call(Trigger, "guard/stop"),
    "a cancel": lambda _, goal: goal.cancel_goal_async(),
    "the executive's death": lambda cell, _: cell.graph.processes["executive"].kill(),
    "the guard's death": lambda cell, _: cell.graph.processes["guard"].kill(),
    "Ctrl-C": lambda cell, _: cell.graph.processes["executive"].send_signal(signal.SIGINT),
}


@pytest.mark.parametrize("cause", CAUSES)
def test_the_arm_halts_where_it_is_and_keeps_its_object(graph, cause):
    cell = Cell(graph, speed=0.35)
    goal = cell.send(OVER)
    graph.until(lambda: cell.height() > 0.04)
    CAUSES[cause](cell, goal)
    graph.wait(1.5)
    assert cell.still()
    assert cell.height() > 0.04
    if cause == "the word":
        cell.answers.clear()
        cell.say(ONTO)  # it goes on from there
        assert cell.answer().startswith("Understood")
        assert cell.answer() == f"Done: {ONTO}"
    if cause == "the service":
        assert graph.call(Trigger, "executive/release").success
        graph.until(lambda: cell.height() < 0.065, 10)


def test_the_guard_halts_on_stale_states_and_on_a_tracking_error(graph):
    text = (SHIPPED / "panda.yaml").read_text()
    Path(graph.folder, "strict.yaml").write_text(
        text.replace("tracking_error: 0.15", "tracking_error: 1.0e-7")
    )
    cell = Cell(graph, commanded="strict.yaml")
    cell.say(ONTO)
    assert cell.answer().startswith("Understood")
    assert "rad off its path" in cell.answer()
    assert cell.still()
    graph.processes["guard"].terminate()
    graph.processes["guard"].wait()
    graph.start("arm_motion", "guard")
    ready = graph.listen(Bool, "guard/ready")
    graph.until(lambda: sum(message.data for message in ready) > 10)
    goal = cell.send(ONTO).get_result_async()
    graph.until(lambda: cell.phases and not cell.still())
    graph.processes["sim"].send_signal(signal.SIGSTOP)
    time.sleep(1.5)
    graph.processes["sim"].send_signal(signal.SIGCONT)
    graph.until(goal.done)
    answer = goal.result().result.answer
    assert "stale" in answer or "silent" in answer
    graph.wait(0.5)
    assert cell.still()


def test_the_guard_shares_no_lock_and_still_talks_with_nodes_that_use_shared_memory(graph):
    def shares_a_port(process):
        return re.search(r"/dev/shm/fast\w+_port", Path(f"/proc/{process.pid}/maps").read_text())

    guard = graph.start("arm_motion", "guard")
    ready = graph.listen(Bool, "guard/ready")
    graph.until(lambda: ready)
    assert not shares_a_port(guard)
    code = """if True:
        import rclpy
        from std_msgs.msg import String
        rclpy.init()
        node = rclpy.create_node("plain")
        words = node.create_publisher(String, "command", 1)
        node.create_timer(0.1, lambda: words.publish(String(data="stop")))
        node.create_subscription(String, "guard/halt", lambda m: print(m.data, flush=True), 1)
        rclpy.spin(node)"""
    unset = [f"--unset={name}_DEFAULT_PROFILES_FILE" for name in ("FASTDDS", "FASTRTPS")]
    plain = graph.command("plain", "env", *unset, sys.executable, "-c", code)
    graph.until(lambda: "I was told to stop" in graph.log("plain"))
    assert shares_a_port(plain)
    plain.kill()
    plain.wait()


def test_the_guard_cancels_again_while_a_halted_goal_runs_on_and_spares_the_next(graph):
    action, cancels = f"{Robot.load('panda').controller}/_action", []
    graph.node.create_service(
        CancelGoal,
        f"{action}/cancel_goal",
        lambda request, response: cancels.append(request.goal_info.goal_id.uuid[0]) or response,
    )
    graph.start("arm_motion", "guard")

    def run_on(goal):
        cancels.clear()
        message = FollowJointTrajectory.Impl.FeedbackMessage(goal_id=UUID(uuid=[goal] * 16))
        graph.publish(f"{action}/feedback", message)
        graph.wait(1)
        return cancels

    assert run_on(1) == []
    graph.until(lambda: graph.call(Trigger, "guard/stop").success)
    graph.until(lambda: cancels)
    assert run_on(1) == [1]
    assert run_on(2) == []


def test_the_calibration_node_pairs_the_tool_with_the_marker(graph):
    robot = Robot.load("panda")
    kinematics = Planner(robot).kinematics
    down = kinematics.forward(kinematics.home)[1]
    graph.start("arm_motion", "calibrate", marker="tag")
    assert "has not been seen" in graph.call(Trigger, "calibrate/touch").message
    for point in np.array([(0.4, 0, 0.02), (0.6, 0.1, 0.02), (0.5, -0.2, 0.02), (0.4, 0.2, 0.1)]):
        seen = Snapshot(1.0, {"tag": IDENTITY._replace(position=point - (0.5, 0, 1))})
        graph.publish("objects", SnapshotWriter(3)(seen, "camera"))
        joints = kinematics.inverse(posed(point, down), kinematics.home)
        for _ in range(10):
            graph.publish("joint_states", JointState(name=robot.joints, position=joints.tolist()))
            graph.wait(0.05)
        response = graph.call(Trigger, "calibrate/touch")
    assert "the residual is 0." in response.message
    assert Calibration.load(graph.folder / "calibration.yaml").pose.position == pytest.approx(
        [0.5, 0, 1], abs=1e-3
    )
