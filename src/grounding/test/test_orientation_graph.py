import math

import pytest

pytest.importorskip("grounding_msgs.msg", reason="the workspace is not built and sourced")

from grounding_msgs.msg import Demonstration, TrackedObjects
from std_msgs.msg import String
from std_srvs.srv import Trigger

import grounding
from grounding_base.conversions import time_message
from qtc_perception.conversions import episode_from, tf_message
from qtc_perception.frames import Pose


def test_a_recorded_take_keeps_orientation(graph):
    graph.start("qtc_perception", "tracker")
    graph.start("track_recording", "recorder", teach=False, folder="bags")
    tracked = graph.listen(TrackedObjects, "objects")
    takes = graph.listen(Demonstration, "demonstrations")
    graph.until(lambda: graph.node.count_subscribers("objects") == 2)
    ticks = iter(range(1, 10**6))

    def show(share):
        time, angle = next(ticks) / 30, share / 2
        pose = Pose((0.2 * share, 0.1, 0), (math.cos(angle), math.sin(angle), 0, 0))
        graph.publish("/tf", tf_message(time_message(time), "world", {"jug": pose}))
        graph.until(lambda: tracked)
        return True

    graph.until(lambda: show(0) and graph.call(Trigger, "recorder/start").success)
    for step in range(90):
        seen = len(tracked)
        show(min(step / 30, 1))
        graph.until(lambda seen=seen: len(tracked) > seen)
    assert graph.call(Trigger, "recorder/stop").success
    graph.publish("sentence", String(data="tip the jug"))
    announced = episode_from(graph.until(lambda: takes)[0])
    for episode in (announced, *grounding.read(graph.folder / "bags")):
        last = episode.tracks["jug"].orientations[-1]
        assert last == pytest.approx([math.cos(0.5), math.sin(0.5), 0, 0])
