"""The simulated tutor at the arm's table: it gives lessons in 3D, then one command."""

from dataclasses import replace

from grounding_msgs.srv import Teach
from std_msgs.msg import String

from grounding_base.errors import GroundingError
from grounding_base.node import LATCHED, run
from qtc_perception.conversions import demonstration
from sim_tutor import kitchen
from sim_tutor.kitchen_things import NAMES
from sim_tutor.scripted_node import Script, ScriptedNode
from sim_tutor.table import demonstrate


class TableTutorNode(ScriptedNode):
    def __init__(self) -> None:
        super().__init__("table_tutor")
        self._lessons = self.setting("lessons", 5, "Demonstrations of each of the nine verbs.")
        self._command = self.setting(
            "command", "pour the glass into the bowl", "Given after the lessons, if any."
        )
        self._teach = self.create_client(Teach, "coordinator/teach")
        self._commands = self.create_publisher(String, "command", 10)
        self._answers, self._grammars = self.listen("answer"), self.listen("grammar", LATCHED)
        self.play(self._script(), 0.02)

    def _script(self) -> Script:
        yield from self.until(self._teach.service_is_ready, "the coordinator")
        pours = kitchen.demonstrate(self._lessons, verbs=["pour"])
        named = [replace(pour, called=tuple(NAMES.items())) for pour in pours]
        for lesson in (lessons := [*demonstrate(self._lessons), *named]):
            request = Teach.Request(demonstration=demonstration(lesson))
            while (response := (yield from self.call(self._teach, request))).retry:
                yield from self.pause(1.0)
            if not response.success:
                raise GroundingError(response.message)
        print(f"Taught nine verbs from {len(lessons)} simulated demonstrations.", flush=True)
        if self._command:
            yield from self.until(self._arm_is_there, "the simulator, the guard and the executive")
            yield from self.pause(2.0)
            print(f"Tutor: {self._command}", flush=True)
            self._commands.publish(String(data=self._command))
            answer = ""
            while not answer.startswith("Done"):  # before that, it announces each plan
                yield from self.until(lambda: bool(self._answers), "an answer")
                print(f"Robot: {(answer := self._answers.pop(0))}", flush=True)
                if not (answer.startswith(("Understood", "Done")) or "My new plan" in answer):
                    raise GroundingError("the command was not carried out")
        self.finished = True

    def _arm_is_there(self) -> bool:
        """It commands nothing but the simulator."""
        return bool(self._grammars) and {"sim", "guard", "tracker"} <= set(self.get_node_names())


def main() -> None:
    run(TableTutorNode)
