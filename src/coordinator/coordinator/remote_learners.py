"""The learners' protocols over ROS. These calls wait, so they never run inside a callback."""

import uuid
from collections.abc import Callable, Mapping, Sequence
from queue import SimpleQueue
from typing import Any

from grounding_msgs import msg, srv

from action_hmm.observation import Observation
from grounding_base import conversions
from grounding_base.errors import GroundingError
from grounding_base.node import LATCHED, Shell
from grounding_base.verdicts import Verdict
from grounding_base.worker import Waiter
from language_net.learner import Heard, Moves
from language_net.parsing import Clues
from qtc_perception.tracks import Floats

# Seconds to wait for a learner's answer.
PATIENCE = 4.0


class LearnerLostError(GroundingError):
    """A learner did not answer, or has restarted. The lesson was rolled back."""


class _Remote:
    def __init__(self, node: Shell, name: str, services: dict[str, Any]) -> None:
        services |= {"load": srv.LoadLearner, "save": srv.SaveLearner}
        services |= {"check": srv.CheckMerge, "merge": srv.OrderMerge}
        self._name, self._session, self._lesson = name, "", 0
        self._clients = {
            key: node.create_client(kind, f"{name}/{key}") for key, kind in services.items()
        }
        self._answers: SimpleQueue[Any] = SimpleQueue()
        self._waiter = Waiter(node)
        node.create_subscription(msg.MergeProposals, f"{name}/proposals", self._on_answer, LATCHED)

    @property
    def present(self) -> bool:
        return bool(self._clients["load"].service_is_ready())

    def compare(self, phrase: str, others: Sequence[str]) -> list[Verdict]:
        verdicts = self._call("check", phrase=phrase, others=others).verdicts
        return list(conversions.verdicts_from(verdicts).values())

    def group(self, synonyms: Sequence[str]) -> None:
        self._call("merge", synonyms=synonyms)

    def _begin(self, **state: object) -> None:
        self._session = uuid.uuid4().hex
        self._call("load", **state)

    def _call(self, service: str, **fields: object) -> Any:
        client = self._clients[service]
        self._wait(client.service_is_ready)
        future = client.call_async(client.srv_type.Request(session=self._session, **fields))
        future.add_done_callback(self._waiter.poke)
        try:
            self._wait(future.done)
        finally:
            if not future.done():
                client.remove_pending_request(future)
        if not future.result().success:
            raise LearnerLostError(f"{self._name} has restarted; try again")
        return future.result()

    def _teach(self, service: str, **fields: object) -> tuple[Any, dict[str, Verdict]]:
        """Give the next lesson, and wait for its proposals too."""
        self._lesson += 1
        response = self._call(service, lesson=self._lesson, **fields)
        while True:
            self._wait(lambda: not self._answers.empty())
            answer = self._answers.get()
            if (answer.session, answer.lesson) == (self._session, self._lesson):
                return response, conversions.verdicts_from(answer.proposals)

    def _on_answer(self, message: msg.MergeProposals) -> None:
        self._answers.put(message)
        self._waiter.poke()

    def _wait(self, ready: Callable[[], bool]) -> None:
        if not self._waiter.until(ready, PATIENCE):
            raise LearnerLostError(f"{self._name} does not answer; is its node running?")


class RemoteAction(_Remote):
    def __init__(self, node: Shell) -> None:
        super().__init__(node, "action_hmm", {"learn": srv.LearnMotion})

    def load(self, preset: str, stored: Mapping[str, Mapping[str, Floats]]) -> None:
        self._begin(preset=preset, arrays=conversions.array_messages(stored))

    def learn(self, phrase: str, seen: Observation) -> dict[str, Verdict]:
        observation = conversions.array_messages({"": seen.arrays()})
        return self._teach("learn", phrase=phrase, observation=observation)[1]

    def regroup(self, moves: Mapping[str, str | None]) -> None:
        self._call("merge", moves=conversions.move_messages(moves))

    def changes(self) -> dict[str, dict[str, Floats]]:
        saved = self._call("save")
        return {phrase: {} for phrase in saved.phrases} | conversions.arrays_from(saved.arrays)


class RemoteLanguage(_Remote):
    _FOR = srv.HearUtterance.Request

    def __init__(self, node: Shell) -> None:
        super().__init__(
            node, "language_net", {"hear": srv.HearUtterance, "analogues": srv.FindAnalogues}
        )

    def load(self, stored: str) -> None:
        self._begin(language=stored)

    def hear(
        self,
        sentence: str,
        trajector: str,
        landmark: str | None = None,
        second_landmark: str | None = None,
    ) -> Heard:
        said = _said(sentence, trajector, landmark, second_landmark)
        heard, proposals = self._teach("hear", utterance=said)
        return Heard(heard.phrase, conversions.moves_from(heard.moves), list(proposals))

    def place(
        self,
        sentence: str,
        trajector: str,
        landmark: str | None = None,
        second_landmark: str | None = None,
    ) -> str:
        said = _said(sentence, trajector, landmark, second_landmark)
        return str(self._call("hear", purpose=self._FOR.PLACE, utterance=said).phrase)

    def name(self, thing: str, words: str) -> Moves:
        named = self._call("hear", purpose=self._FOR.NAME, utterance=_said(words, thing))
        return conversions.moves_from(named.moves)

    def clues(self, sentence: str) -> Clues:
        found = self._call("hear", purpose=self._FOR.PARSE, utterance=_said(sentence))
        roles = found.trajector or None, found.landmark or None, found.second_landmark or None
        return Clues(*roles, found.alone, frozenset(found.named), frozenset(found.nameable))

    def analogues(self, phrase: str, other: str) -> list[tuple[str, str]]:
        found = self._call("analogues", phrase=phrase, other=other)
        return list(zip(found.phrases, found.others, strict=True))

    def dump(self) -> str:
        return str(self._call("save").language)


def _said(
    sentence: str, trajector: str = "", landmark: str | None = None, second: str | None = None
) -> msg.Utterance:
    return msg.Utterance(
        sentence=sentence,
        trajector=trajector,
        landmark=landmark or "",
        second_landmark=second or "",
    )
