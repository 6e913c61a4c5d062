import json
import math
import subprocess
import sys

import pytest

pytest.importorskip("grounding_msgs.msg", reason="the workspace is not built and sourced")

from geometry_msgs.msg import Twist, TwistStamped
from grounding_msgs.msg import TrackedObjects
from std_msgs.msg import String

from grounding_base.node import LATCHED
from neat_navigator.language import GRAMMAR

ORDER = "go from the blue square to the red square"
DONE = "Done: I went from the blue square to the red square."


def ask(graph, answers, sentence):
    answers.clear()
    graph.publish("command", String(data=sentence))
    return graph.until(lambda: answers)[0].data


def test_the_base_follows_a_command_and_nothing_else(graph):
    graph.start("qtc_perception", "tracker")
    graph.start("neat_navigator", "rover")
    graph.start("neat_navigator", "navigator", speed=0.8, turn_rate=4.8, stale=5)
    answers, twists = graph.listen(String, "answer"), graph.listen(TwistStamped, "cmd_vel")
    seen, grammars = (
        graph.listen(TrackedObjects, "objects"),
        graph.listen(String, "grammar", LATCHED),
    )
    graph.until(lambda: seen and grammars)
    assert json.loads(grammars[0].data) == GRAMMAR
    assert "only commands such as" in ask(graph, answers, "dance")
    assert not twists

    assert ask(graph, answers, ORDER).startswith("Going")
    graph.until(lambda: len(answers) > 1 and twists[-1].twist == Twist())
    assert answers[1].data == DONE
    assert max(abs(one.twist.linear.x) for one in twists) <= 0.8 + 1e-9
    places = {name: [] for name in ("base_link", "blue_square", "red_square")}
    for message in seen:
        for name, pose in zip(message.ids, message.poses, strict=True):
            places.get(name, []).append((pose.position.x, pose.position.y))
    assert min(math.dist(at, places["blue_square"][0]) for at in places["base_link"]) < 0.25
    assert min(math.dist(at, places["red_square"][0]) for at in places["base_link"][-50:]) < 0.25


def test_words_keys_stale_poses_and_shutdown_all_stop_the_base(graph):
    graph.start("qtc_perception", "tracker")
    rover = graph.start("neat_navigator", "rover", stamped=False)
    navigator = graph.start("neat_navigator", "navigator", stamped=False, stale=2)
    line = sys.executable, "-m", "grounding", "drive"
    keys = graph.command("drive", *line, stdin=subprocess.PIPE, bufsize=0).stdin
    answers, twists = graph.listen(String, "answer"), graph.listen(Twist, "cmd_vel")

    def stopped_by(event):
        graph.until(lambda: ask(graph, answers, ORDER).startswith("Going"))
        graph.until(lambda: twists and twists[-1].linear.x)
        answers.clear()
        event()
        graph.until(lambda: answers and twists[-1] == Twist())
        assert answers[0].data.startswith("I have stopped")
        return answers[0].data

    stopped_by(lambda: graph.publish("command", String(data="Stop!")))
    assert "only commands" in stopped_by(lambda: graph.publish("command", String(data="wait")))
    stopped_by(lambda: keys.write(b"\n"))
    assert "stale" in stopped_by(rover.terminate)
    graph.start("neat_navigator", "rover", stamped=False)
    assert "shutting down" in stopped_by(navigator.terminate)


@pytest.mark.ros2_command
def test_the_launch_file_drives_its_simulation_and_no_real_base(graph):
    line = "ros2", "launch", "grounding", "navigate.launch.xml", "speed:=0.8", "turn_rate:=4.8"
    graph.command("launch", *line, "stale:=5")
    answers = graph.listen(String, "answer")
    graph.until(lambda: ask(graph, answers, ORDER).startswith("Going"))
    assert not graph.node.count_publishers("cmd_vel")
    assert graph.until(lambda: answers[1:])[0].data == DONE
