"""Publishes the QTC relations of each moving pair."""

from grounding_msgs.msg import Relations, TrackedObjects

from grounding_base.errors import GroundingError
from grounding_base.node import Shell, run
from qtc_perception.conversions import snapshot_from
from qtc_perception.frames import Snapshot
from qtc_perception.qtc import Variant
from qtc_perception.streams.scene_relations import SceneRelations


class QtcNode(Shell):
    def __init__(self) -> None:
        super().__init__("qtc")
        variant = self.setting("variant", "c1", "The constraints in a state: b1, b2, c1 or c2.")
        if variant not in list(Variant):
            raise GroundingError(f"the parameter variant is {variant!r}; use {', '.join(Variant)}")
        self._variant = Variant(variant)
        self._band = self.setting("dead_band", 0.005, "Metres of jitter that count as rest.")
        self._timeline: int | None = None
        self._scene = SceneRelations(self._variant, 3, self._band)
        self._scene.push(Snapshot(0.0, {}))  # compiles now, not on the first message
        self._relations = self.create_publisher(Relations, "relations", 200)
        self.create_subscription(TrackedObjects, "objects", self._on_objects, 200)

    def _on_objects(self, message: TrackedObjects) -> None:
        if message.timeline != self._timeline:
            self._timeline = message.timeline
            self._scene = SceneRelations(self._variant, message.dimension, self._band)
        first, second, states = self._scene.push(snapshot_from(message))
        if states:
            news = Relations(header=message.header, first=first, second=second, states=states)
            self._relations.publish(news)


def main() -> None:
    run(QtcNode)
