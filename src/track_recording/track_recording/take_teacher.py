"""Keeps the coordinator's model in step with the folder of takes, through any restart."""

from collections.abc import Callable
from functools import partial
from typing import Any

from grounding_msgs import srv

from grounding_base.errors import RecordingError
from grounding_base.node import Shell
from qtc_perception.conversions import demonstration
from qtc_perception.tracks import Episode
from track_recording.outbox import Outbox
from track_recording.recordings import read
from track_recording.take_folder import TakeFolder


class TakeTeacher:
    """`report` calls a function with its arguments, and tells the teacher how that went."""

    def __init__(self, node: Shell, folder: TakeFolder, report: Callable[..., object]) -> None:
        self._folder, self._report, self.outbox = folder, report, Outbox(node)
        self._teach = node.create_client(srv.Teach, "coordinator/teach")
        self._forget = node.create_client(srv.Forget, "coordinator/forget")
        for name in folder.unsettled():
            report(self._resume, name)

    def teach(self, episode: Episode) -> None:
        request = srv.Teach.Request(demonstration=demonstration(episode))
        self.outbox.send(self._teach, request, partial(self._report, self._taught, episode.name))

    def forget(self, name: str) -> None:
        request = srv.Forget.Request(episode=name)
        self.outbox.send(self._forget, request, partial(self._report, self._forgotten, name))

    def _resume(self, name: str) -> None:
        if (self._folder.path / name).exists():
            self.teach(read(self._folder.path / name)[0])
        else:
            self.forget(name)

    def _taught(self, name: str, response: Any) -> str:
        self._folder.settle(name, kept=True)
        if not response.success:
            raise RecordingError(f"{response.message}; undo sets {name} aside")
        return str(response.message)

    def _forgotten(self, name: str, response: Any) -> str:
        self._folder.settle(name, kept=False)
        return str(response.message)
