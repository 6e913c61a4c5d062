"""The language learner as a process of its own."""

from typing import Any

from grounding_msgs import srv

from grounding_base.conversions import move_messages
from grounding_base.learner_node import LearnerNode
from grounding_base.node import run
from language_net.learner import LanguageLearner


class LanguageNode(LearnerNode):
    def __init__(self) -> None:
        self._learner = learner = LanguageLearner()
        super().__init__("language_net", learner, lambda request: learner.load(request.language))
        self.serve(srv.HearUtterance, "~/hear", self._hear)
        self.serve(srv.FindAnalogues, "~/analogues", self._analogues)
        self.serve(srv.OrderMerge, "~/merge", self._merge)
        self.serve(srv.SaveLearner, "~/save", lambda _: {"language": learner.dump()})

    def _hear(self, request: Any) -> dict[str, object]:
        learner, said = self._learner, request.utterance
        lesson = said.sentence, said.trajector, said.landmark or None, said.second_landmark or None
        if request.purpose == request.NAME:
            return {"moves": move_messages(learner.name(said.trajector, said.sentence))}
        if request.purpose == request.PLACE:
            return {"phrase": learner.place(*lesson)}
        if request.purpose == request.PARSE:
            clues = learner.clues(said.sentence)
            return {
                "trajector": clues.trajector or "",
                "landmark": clues.landmark or "",
                "second_landmark": clues.second_landmark or "",
                "alone": clues.alone,
                "named": sorted(clues.named),
                "nameable": sorted(clues.nameable),
            }
        phrase, moves, others = learner.hear(*lesson)
        self.propose(
            request, phrase, dict(zip(others, learner.compare(phrase, others), strict=True))
        )
        return {"phrase": phrase, "moves": move_messages(moves)}

    def _analogues(self, request: Any) -> dict[str, object]:
        pairs = self._learner.analogues(request.phrase, request.other)
        return {"phrases": [first for first, _ in pairs], "others": [second for _, second in pairs]}

    def _merge(self, request: Any) -> dict[str, object]:
        self._learner.group(request.synonyms)
        return {}


def main() -> None:
    run(LanguageNode)
