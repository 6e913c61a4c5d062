"""Owns the model file: commits lessons in order, and answers questions from what is committed."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from grounding_msgs import srv
from rclpy.callback_groups import ReentrantCallbackGroup

from action_hmm.warm_up import warm_up
from coordinator.conversions import description_message
from coordinator.model import Model
from coordinator.remote_learners import LearnerLostError, RemoteAction, RemoteLanguage
from grounding_base.errors import GroundingError
from grounding_base.node import Shell, run
from grounding_base.worker import Worker
from qtc_perception.conversions import episode_from
from qtc_perception.tracks import Roles

Fields = dict[str, object]


class CoordinatorNode(Shell):
    def __init__(self) -> None:
        super().__init__("coordinator")
        path = Path(self.setting("model", "verbs.model", "The model file.")).expanduser()
        preset = self.setting("preset", "", "For a new model: default, or thesis for QTC alone.")
        self._learners = RemoteAction(self), RemoteLanguage(self)
        self._teacher = Model(path, preset or None, self._learners)
        self._reader = Model(path)  # so that an answer never waits for a lesson
        with suppress(OSError):  # the first lesson then says what is wrong
            path.parent.mkdir(parents=True, exist_ok=True)
        if path.exists():
            self._reader.lessons()  # a file that is no model fails now
        warm_up()
        self._worker, waiting = Worker(self), ReentrantCallbackGroup()
        for kind, name, change in (
            (srv.Teach, "~/teach", self._teach),
            (srv.Forget, "~/forget", self._forget),
            (srv.NameObject, "~/name", self._name),
        ):
            self.create_service(kind, name, self._in_turn(change), callback_group=waiting)
        self.create_service(srv.Describe, "~/describe", partial(_answer, self._describe))
        self.create_service(srv.Understand, "~/understand", partial(_answer, self._understand))
        self.diagnose(self._check)

    def close(self) -> None:
        self._worker.close()

    def _in_turn(self, change: Callable[[Any], Fields]) -> Callable[[Any, Any], Any]:
        def twice(request: Any) -> Fields:
            try:
                return change(request)
            except LearnerLostError:  # the next try loads both learners afresh
                return change(request)

        async def respond(request: Any, response: Any) -> Any:
            return await self._worker(partial(_answer, twice, request, response))

        return respond

    def _teach(self, request: Any) -> Fields:
        episode = episode_from(request.demonstration)
        notes = self._teacher.teach([episode]).notes
        return {"message": "\n".join([f"Learned: {episode.sentence}", *notes])}

    def _forget(self, request: Any) -> Fields:
        [lesson] = self._teacher.forget([request.episode])
        return {"message": f"Forgot: {lesson.sentence}"}

    def _name(self, request: Any) -> Fields:
        self._teacher.name(request.id, request.words)
        return {"message": f"{request.id} is {request.words}."}

    def _describe(self, request: Any) -> Fields:
        episode = episode_from(request.demonstration)
        [seen] = self._reader.describe([episode], partial=request.partial)
        return {"description": description_message(seen, partial=request.partial)}

    def _understand(self, request: Any) -> Fields:
        meaning = vars(self._reader.understand(request.sentence))
        named = {field: meaning[field] or "" for field in ("action", *Roles._fields)}
        return named | {"unknown": meaning["unknown"]}

    def _check(self) -> tuple[str | None, Fields]:
        ready = all(learner.present for learner in self._learners)
        complaint = None if ready else "Lessons wait until action_hmm and language_net are running."
        return complaint, {"model": self._reader.path}


def _answer(work: Callable[[Any], Fields], request: Any, response: Any) -> Any:
    try:
        return type(response)(success=True, **work(request))
    except GroundingError as error:
        response.message = str(error)
        if hasattr(response, "retry"):
            response.retry = isinstance(error, LearnerLostError)
        return response


def main() -> None:
    run(CoordinatorNode)
