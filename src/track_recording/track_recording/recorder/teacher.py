"""Saves each lesson as a bag, and keeps the model in step with those bags through any restart."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from grounding_msgs import msg, srv

from grounding_base.errors import RecordingError
from grounding_base.node import Shell
from qtc_perception.conversions import demonstration
from qtc_perception.tracks import Episode
from track_recording.recorder.outbox import Outbox
from track_recording.recordings import read
from track_recording.takes.folder import TakeFolder


class QueuedTeacher:
    """No call waits for the coordinator, which is told nothing unless `teaching`.

    `report` calls a function with its arguments, and tells the teacher how that went.
    """

    def __init__(
        self, node: Shell, folder: TakeFolder, report: Callable[..., object], *, teaching: bool
    ) -> None:
        self._folder, self._report, self._teaching = folder, report, teaching
        self.outbox = Outbox(node)
        self._recorded = node.create_publisher(msg.Demonstration, "demonstrations", 10)
        if teaching:
            self._teach = node.create_client(srv.Teach, "coordinator/teach")
            self._forget = node.create_client(srv.Forget, "coordinator/forget")
            for name in folder.unsettled():
                report(self._resume, name)

    def teach(self, episodes: list[Episode]) -> None:
        for episode in episodes:
            if self._teaching:
                self._folder.unsettle(episode.name)
            lesson = demonstration(replace(episode, source=str(self._folder.save(episode))))
            self._recorded.publish(lesson)
            if self._teaching:
                self._send_lesson(lesson)

    def forget(self, episodes: list[str]) -> None:
        for name in episodes:
            if self._teaching:
                self._folder.unsettle(name)
            if (self._folder.path / name).exists():
                self._folder.set_aside(name)
            if self._teaching:
                self._send_undo(name)

    def _send_lesson(self, lesson: msg.Demonstration) -> None:
        request = srv.Teach.Request(demonstration=lesson)
        self.outbox.send(self._teach, request, partial(self._report, self._taught, lesson.name))

    def _send_undo(self, name: str) -> None:
        request = srv.Forget.Request(episode=name)
        self.outbox.send(self._forget, request, partial(self._report, self._forgotten, name))

    def _resume(self, name: str) -> None:
        if (self._folder.path / name).exists():
            self._send_lesson(demonstration(read(self._folder.path / name)[0]))
        else:
            self._send_undo(name)

    def _taught(self, name: str, response: Any) -> str:
        """The coordinator's message, with its notes."""
        self._folder.settle(name, kept=True)
        if not response.success:
            raise RecordingError(f"{response.message}; undo sets {name} aside")
        return str(response.message)

    def _forgotten(self, name: str, response: Any) -> str:
        self._folder.settle(name, kept=False)
        return str(response.message)
