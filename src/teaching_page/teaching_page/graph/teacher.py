"""Lessons for the graph's coordinator. Its calls wait, so they never run inside a callback."""

from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from grounding_msgs import srv

from coordinator.model import Model
from grounding_base.errors import GroundingError, LessonError
from grounding_base.node import Shell
from grounding_base.worker import Waiter
from qtc_perception.conversions import demonstration
from qtc_perception.tracks import Episode
from teaching_page.board import PageError
from track_recording.bags.bag_writer import warm_up_writing
from track_recording.takes.folder import TakeFolder

# Seconds for the coordinator to turn up, and to answer.
DISCOVERY, PATIENCE = 5.0, 120.0


class Answer(NamedTuple):
    notes: list[str]


class GraphTeacher:
    """Like the recorder, it saves each take as a bag in `bags`, and sets undone ones aside."""

    def __init__(self, node: Shell, model: Path, bags: Path) -> None:
        self._waiter, self._model, self.takes = Waiter(node), Model(model), TakeFolder(bags)
        self._teach = node.create_client(srv.Teach, "coordinator/teach")
        self._forget = node.create_client(srv.Forget, "coordinator/forget")
        self._name = node.create_client(srv.NameObject, "coordinator/name")
        warm_up_writing()

    def teach(self, episodes: list[Episode]) -> Answer:
        notes = []
        for episode in episodes:
            # One that is put back may come from elsewhere, and stays there.
            bag = self.takes.path / episode.name
            if own := episode.source in ("", str(bag)) and bag.parent == self.takes.path:
                episode = replace(episode, source=str(self.takes.save(episode)))
            try:
                request = srv.Teach.Request(demonstration=demonstration(episode))
                said = self._call(self._teach, request).removeprefix(f"Learned: {episode.sentence}")
            except GroundingError as error:
                if own:
                    self.takes.set_aside(episode.name)
                raise LessonError(str(error).replace(episode.place, "this take")) from error
            path = self._model.path
            if not (path.exists() and episode.name in (e.episode for e in self._model.lessons())):
                raise PageError(
                    f"the coordinator learned that, but into another file than {path}; "
                    "start the page with the coordinator's model"
                )
            notes += said.lstrip(". \n").splitlines()
        return Answer(notes)

    def forget(self, episodes: list[str]) -> None:
        lessons = self._model.lessons()
        for name in episodes:
            self._call(self._forget, srv.Forget.Request(episode=name))
            for lesson in lessons:
                bag = Path(lesson.source)
                named = name in (lesson.episode, f"{lesson.episode}@{lesson.number}")
                if (
                    named
                    and bag.name == lesson.episode
                    and bag.parent == self.takes.path
                    and bag.exists()
                ):
                    self.takes.set_aside(bag.name)

    def name(self, thing: str, words: str) -> None:
        self._call(self._name, srv.NameObject.Request(id=thing, words=words))

    def _call(self, client: Any, request: Any) -> str:
        if not self._waiter.until(client.service_is_ready, DISCOVERY):
            raise PageError("the coordinator is not running; start teach.launch.xml, and try again")
        future = client.call_async(request)
        future.add_done_callback(self._waiter.poke)
        if not self._waiter.until(future.done, PATIENCE):
            raise PageError("the coordinator does not answer; see its log, and try again")
        if not future.result().success:
            raise PageError(future.result().message)
        return str(future.result().message)
