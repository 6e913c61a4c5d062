"""RViz markers: the objects, their trails, the current guess and the path that it foresees."""

import colorsys
import zlib
from collections import defaultdict, deque
from collections.abc import Sequence

from geometry_msgs.msg import Point, Pose, Vector3
from grounding_msgs.msg import Description, TrackedObjects
from std_msgs.msg import ColorRGBA
from visualization_msgs.msg import Marker, MarkerArray

from coordinator.body_markers import shape_marker
from grounding_base.node import Shell, run
from qtc_perception.bodies import Body
from qtc_perception.conversions import snapshot_from
from qtc_perception.declarations import UNDECLARED

PERIOD = 0.1
TRAIL_POINTS, TRAIL_STEP = 100, 0.04  # seconds a point


class MarkersNode(Shell):
    def __init__(self) -> None:
        super().__init__("markers")
        self._size = self.setting("size", 0.04, "Of an object whose own is unknown, in metres.")
        self._trails: dict[str, deque[Point]] = defaultdict(lambda: deque(maxlen=TRAIL_POINTS))
        self._added: dict[str, float] = {}
        self._latest: dict[str, tuple[Pose, Body | None]] = {}
        self._frame, self._timeline, self._guess = "", 0, ""
        self._rest: list[Point] = []
        self._markers = self.create_publisher(MarkerArray, "markers", 1)
        self.create_subscription(TrackedObjects, "objects", self._on_objects, 200)
        for topic in ("guess", "description"):
            self.create_subscription(Description, topic, self._on_description, 10)
        self.every(PERIOD, self._draw)

    def _on_objects(self, message: TrackedObjects) -> None:
        snapshot = snapshot_from(message)
        for name in list(self._trails) if snapshot.timeline != self._timeline else snapshot.stale:
            self._trails.pop(name, None)
        self._frame, self._timeline = message.header.frame_id, snapshot.timeline
        for name, pose in zip(message.ids, message.poses, strict=False):
            self._latest[name] = pose, snapshot.declared.get(name, UNDECLARED).body
            if name not in self._trails or snapshot.time - self._added[name] >= TRAIL_STEP:
                self._trails[name].append(pose.position)
                self._added[name] = snapshot.time

    def _on_description(self, message: Description) -> None:
        chance = f" ({message.ranking[0].probability:.0%})" if message.utterance.sentence else ""
        self._rest = list(message.rest)
        self._guess = (
            (message.utterance.sentence or message.reason) + " …" * message.partial + chance
        )

    def _draw(self) -> None:
        if not (self._trails and self._markers.get_subscription_count()):
            return
        markers, size = [], self._size
        for name, trail in self._trails.items():
            colour = colorsys.hsv_to_rgb(zlib.crc32(name.encode()) / 2**32, 0.7, 1.0)
            pose, body = self._latest[name]
            solid = self._marker(f"objects/{name}", Marker.CUBE, size, colour, pose.position)
            solid.pose = pose
            if body:
                shape_marker(solid, body)
            lift = (max(solid.scale.x, solid.scale.y, solid.scale.z) + size) / 2
            text = Marker.TEXT_VIEW_FACING
            label = self._marker(
                f"labels/{name}", text, size / 2, colour, pose.position, lift, name
            )
            markers += [solid, label]
            if len(trail) > 1:
                line = self._marker(f"trails/{name}", Marker.LINE_STRIP, size / 10, colour, Point())
                line.points = list(trail)
                markers.append(line)
        if len(self._rest) > 1:
            line = self._marker("rest", Marker.LINE_STRIP, size / 20, (1.0, 1.0, 1.0), Point())
            line.points = self._rest
            markers.append(line)
        if self._guess:
            highest = max((trail[-1] for trail in self._trails.values()), key=lambda point: point.z)
            white, text = (1.0, 1.0, 1.0), Marker.TEXT_VIEW_FACING
            markers.append(
                self._marker("guess", text, size * 0.7, white, highest, 4 * size, text=self._guess)
            )
        self._markers.publish(MarkerArray(markers=markers))

    def _marker(
        self,
        name: str,
        kind: int,
        size: float,
        colour: Sequence[float],
        at: Point,
        lift: float = 0.0,
        text: str = "",
    ) -> Marker:
        marker = Marker(ns=name, type=kind, text=text, scale=Vector3(x=size, y=size, z=size))
        marker.header.frame_id = self._frame
        marker.pose.position = Point(x=at.x, y=at.y, z=at.z + lift)
        marker.color = ColorRGBA(r=colour[0], g=colour[1], b=colour[2], a=1.0)
        marker.lifetime.nanosec = int(5e9 * PERIOD)  # a stale object disappears
        return marker


def main() -> None:
    run(MarkersNode)
