"""Serves the page: with a table of its own, or as a window on the running graph."""

import os
from pathlib import Path
from typing import Any

from grounding_msgs.msg import TrackedObjects
from rcl_interfaces.srv import GetParameters

from grounding_base.errors import GroundingError
from grounding_base.extras import needing
from grounding_base.node import Shell, run
from qtc_perception.conversions import snapshot_from
from qtc_perception.tracking.tracker_config import TrackerConfig

try:
    with needing("page"):
        from arm_motion.control.arm_state import ArmState
        from teaching_page.board import Board
        from teaching_page.classroom import Classroom
        from teaching_page.graph.arm import GraphArm
        from teaching_page.graph.teacher import GraphTeacher
        from teaching_page.graph.tracking import Tracking
        from teaching_page.server import Server
        from teaching_page.teach.take_view import TakeView
        from track_recording.recorder.arm_link import ArmLink
except GroundingError as missing:
    raise SystemExit(f"error: {missing}") from None


class PageNode(Shell):
    def __init__(self) -> None:
        super().__init__("page")
        setting = self.setting
        graph = setting("graph", False, "Show the running graph, not a table of the page's own.")
        model = setting("model", "", "The model file: verbs.model, or the coordinator's, if empty.")
        self._address = (
            setting("host", "127.0.0.1", "Where to listen. Beyond loopback, a token is needed."),
            setting("port", 0, "The TCP port, or 0 for any free one."),
        )
        if not 0 <= self._address[1] < 2**16:
            raise GroundingError(f"the parameter port is {self._address[1]}; give 0 to 65535")
        self._browser = setting("browser", False, "Open the page in a browser.")
        self._speech = (
            setting("speech_model", "", "Whisper's name or folder; the English one if empty."),
            setting("language", "", "The spoken language's code, for a multilingual Whisper."),
        )
        self._word = self.stop_word()
        self._bags = Path(setting("bags", "bags", "Where a graph's takes go.")).expanduser()
        self._config = TrackerConfig.load(setting("config", "", "The tracker's YAML file, if any."))
        self._state = ArmState(self)
        self._server: Server | None = None
        if not graph:
            path = Path(model or "verbs.model").expanduser()
            self._serve(Classroom(path, speech=self._speech, stop_word=self._word))
        elif model:
            self._watch(model)
        else:
            self.get_logger().info("Waiting for the coordinator, to ask for its model.")
            self._ask = self.create_client(GetParameters, "coordinator/get_parameters")
        self.every(0.5, self._check)

    def close(self) -> None:
        self.finished = True  # ends any wait for the coordinator
        if self._server:
            self._server.close()

    def _check(self) -> None:
        if self._server and not self._server.running:
            raise GroundingError("the page has failed; see above")
        if not self._server and self._ask.service_is_ready():
            asked = self._ask.call_async(GetParameters.Request(names=["model"]))
            asked.add_done_callback(self._on_model)

    def _on_model(self, asked: Any) -> None:
        if not self._server and (values := asked.result().values) and values[0].string_value:
            self._watch(values[0].string_value)

    def _watch(self, model: str) -> None:
        path = Path(model).expanduser()
        teacher = GraphTeacher(self, path, self._bags)

        def world(board: Board, _: object, view: TakeView) -> Tracking:
            arm = GraphArm(self, self._state, board)
            tracking = Tracking(board, view, arm, self._config)
            tracking.interlock = ArmLink(self, tracking.capture, tracking.interrupt, board.soon)

            def see(message: TrackedObjects) -> None:
                teacher.takes.frame = arm.frame = message.header.frame_id
                board.soon(tracking.see, snapshot_from(message), message.dimension)

            self.create_subscription(TrackedObjects, "objects", see, 200)
            return tracking

        self._serve(Classroom(path, world, teacher, self._speech, self._word))

    def _serve(self, classroom: Classroom) -> None:
        # Not a parameter, since any node may read those.
        self._server = Server(classroom, *self._address, os.environ.get("GROUNDING_TOKEN"))
        print(f"The page is at {self._server.url}", flush=True)
        if self._browser:
            self._server.open_browser()


def main() -> None:
    run(PageNode)
