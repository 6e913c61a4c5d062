"""Publishes object poses in one world frame, from /tf, pose topics or motion capture."""

import importlib
import os
import random
import time
from functools import partial
from typing import Any

from grounding_msgs.msg import TrackedObjects
from tf2_msgs.msg import TFMessage

from grounding_base.limits import HIGHEST_RATE
from grounding_base.node import LATCHED, SENSOR, Shell, run
from qtc_perception.conversions import SnapshotWriter
from qtc_perception.tracking.readings import names_objects, readings
from qtc_perception.tracking.tracker import Tracker
from qtc_perception.tracking.tracker_config import TrackerConfig

# Seconds without a pose before that is reported. Discovery takes a moment.
PATIENCE = 3.0


class TrackerNode(Shell):
    def __init__(self) -> None:
        super().__init__("tracker")
        config = TrackerConfig.load(self.setting("config", "", "The tracker's YAML file, if any."))
        # A random start, so that listeners notice a restart too.
        self._tracker = Tracker(config, timeline=random.getrandbits(31))
        self._tracker.feed(readings("/tf", TFMessage(), 0.0, 1.0))  # compiles now, not on a pose
        self._write = SnapshotWriter(2 if config.planar else 3)
        self._objects = self.create_publisher(TrackedObjects, "objects", 200)
        self._last_pose = time.monotonic()
        self._topics: dict[str, str | None] = {}  # each with the type that is missing, if it is
        self.create_subscription(TFMessage, "/tf", partial(self._on_poses, "/tf"), SENSOR)
        self.create_subscription(TFMessage, "/tf_static", self._on_static, LATCHED)
        self.every(0.5, self._discover)
        self.diagnose(self._check)

    def _on_static(self, message: TFMessage) -> None:
        self._tracker.fix(readings("/tf_static", message, 0.0, self._tracker.config.scale))

    def _on_poses(self, topic: str, message: Any) -> None:
        tracker = self._tracker
        for snapshot in tracker.feed(readings(topic, message, self.now(), tracker.config.scale)):
            self._objects.publish(self._write(snapshot, tracker.frame))
            self._last_pose = time.monotonic()

    def _discover(self) -> None:
        """Listen to each topic of poses or rigid bodies, as the bag reader does."""
        for topic, [kind, *_] in self.get_topic_names_and_types():
            if topic in self._topics or not names_objects(kind):
                continue
            package, _, name = kind.split("/")
            try:
                message = getattr(importlib.import_module(f"{package}.msg"), name)
            except ImportError:
                self._topics[topic] = package
            else:
                self._topics[topic] = None
                self.create_subscription(message, topic, partial(self._on_poses, topic), SENSOR)

    def _check(self) -> tuple[str | None, dict[str, object]]:
        tracker = self._tracker
        figures: dict[str, object] = {"world": tracker.world, "objects": tracker.objects}
        if tracker.unplaced:
            names = ", ".join(tracker.unplaced)
            return (
                f"No transform from {names} to {tracker.world}: check world, or add static.",
                figures,
            )
        if names := ", ".join(tracker.thinned()):
            return f"{names}: poses less than {1000 / HIGHEST_RATE} ms apart are dropped.", figures
        if time.monotonic() - self._last_pose < PATIENCE:
            return None, figures
        return f"No poses arrive. {self._causes()}", figures

    def _causes(self) -> str:
        for topic, package in self._topics.items():
            if package:
                return f"{topic} needs the package {package}: install and source it."
        if self._tracker.heard and not self._tracker.objects:
            heard = ", ".join(self._tracker.heard)
            return f"No frame is listed in objects. Heard: {heard}."
        if any(self.count_publishers(topic) for topic in ("/tf", *self._topics)):
            return (
                "A publisher is there but silent: the markers may be hidden, a bag or /clock "
                "paused, or shared memory blocked between a container and another user."
            )
        return (
            "Nothing publishes /tf, PoseStamped or RigidBodies. Is the tracker running, with "
            f"ROS_DOMAIN_ID={os.environ.get('ROS_DOMAIN_ID', 0)}? If it is on another host, "
            "launch with discovery:=SUBNET."
        )


def main() -> None:
    run(TrackerNode)
