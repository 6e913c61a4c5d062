"""The command core: ask, plan, confirm, move and judge. It is the same for any arm and shell."""

from typing import NamedTuple

from arm_motion.planning import Planner
from arm_motion.plans import Grasp
from command_executive.arm import AT_END, Arm, opening
from command_executive.execution import Execution, Operator, Task
from command_executive.watch import SLIGHT, Watch
from coordinator.answering.describing import Interpreter
from coordinator.commands.intent import Intent, in_words, set_down
from grounding_base.errors import MotionError
from qtc_perception.bodies import Body
from qtc_perception.motions import Motion
from qtc_perception.solids import CUBE

# Seconds to wait for the first poses, and for a result to come into sight.
PATIENCE = 3.0
UNATTENDED = Operator()


class Outcome(NamedTuple):
    achieved: bool
    answer: str
    moved: bool = False
    question: str | None = None  # asked in place of moving


class Executive:
    """Takes one command after another. `grasp` is that of the object that it still holds."""

    def __init__(self, arm: Arm, planner: Planner) -> None:
        self._arm, self._planner, self._robot = arm, planner, planner.robot
        self.grasp: Grasp | None = None

    def perform(
        self, sentence: str, known: Interpreter, operator: Operator = UNATTENDED
    ) -> Outcome:
        watch = Watch(self._arm, self._planner, known.hands)

        def worded(text: str) -> str:
            meaning = known.understand(sentence)
            named = filter(None, (meaning.trajector, meaning.landmark, meaning.second_landmark))
            return in_words(text, {*named, *watch.scene}, known)

        execution = Execution(
            self._arm,
            self._planner,
            watch,
            operator._replace(
                approve=lambda plan: operator.approve(
                    plan._replace(reason=plan.reason and worded(plan.reason))
                )
            ),
        )
        watch.grasp = self.grasp if self._arm.gripping == self._robot.gripper.closed else None
        try:
            question = self._perform(sentence, known, watch, execution)
        except MotionError as error:
            held = f" I still hold {watch.grasp.thing}." if watch.grasp and execution.moved else ""
            return Outcome(False, worded(f"{error}.{held}"), execution.moved)
        finally:
            self.grasp = watch.grasp
        if question:
            return Outcome(False, worded(question), execution.moved, worded(question))
        return Outcome(True, f"Done: {sentence}", execution.moved)

    def _perform(
        self, sentence: str, known: Interpreter, watch: Watch, execution: Execution
    ) -> str | None:
        """Gives the question that must be answered first, if there is one."""
        self._look_round(watch)
        if watch.grasp:
            watch.grasp = execution.feel(watch.grasp)
            watch.look()
        intent, reason = self._intent(sentence, known, watch), None
        if intent.question:
            return intent.question
        self._check_gripper(watch)
        if watch.grasp and (held := watch.grasp.thing) != intent.thing:
            near, table = watch.scene[held].position, self._robot.table
            execution.run(Task(held, (), lambda scene, _: set_down(held, scene, table, near)))
            watch.look([held])
            watch.start_afresh()
            intent, reason = self._intent(sentence, known, watch), f"I have set {held} down"
            if intent.question:
                return intent.question
        motion = execution.run(Task(intent.thing, intent.landmarks, intent.motions), reason)
        self._judge(intent, motion, watch, execution)
        return None

    def _look_round(self, watch: Watch) -> None:
        """Just after a launch, the tracker may not have been discovered yet."""
        clock = self._arm.sight.clock
        deadline = clock() + PATIENCE
        while not watch.look() and clock() < deadline:
            pass

    def _intent(self, sentence: str, known: Interpreter, watch: Watch) -> Intent:
        # For lessons with no sizes. The default cube says nothing about the real object.
        things = self._robot.objects | watch.scene
        sizes = {
            name: Body(one.shape, (x, y, z))
            for name, one in things.items()
            for x, y, z in [one.size]
            if name != "*" and (x, y, z) != CUBE
        }
        scene, tracker = dict(watch.scene), self._arm.sight.tracker
        intent = Intent(known, sentence, scene, self._robot.table, sizes, tracker)
        if unseen := self._unseen(intent, watch):
            raise MotionError(f"I cannot see {unseen}")
        return intent

    def _unseen(self, intent: Intent, watch: Watch) -> str:
        """The fingers tell of an object that they hold and hide."""
        held = watch.grasp and watch.grasp.thing
        names = tuple(name for name in (intent.thing, *intent.landmarks) if name != held)
        return " or ".join(name for name in names if not self._arm.sight.sees(name))

    def _check_gripper(self, watch: Watch) -> None:
        gripper = self._robot.gripper
        apart = AT_END < opening(gripper, self._arm.fingers()) < 1 - AT_END
        if apart and not watch.grasp and self._arm.gripping in (None, gripper.closed):
            raise MotionError("I still hold something; take it, or call release")

    def _judge(self, intent: Intent, motion: Motion, watch: Watch, execution: Execution) -> None:
        named, clock = (intent.thing, *intent.landmarks), self._arm.sight.clock
        deadline = clock() + PATIENCE
        scene = watch.look(named)
        while (unseen := self._unseen(intent, watch)) and clock() < deadline:
            scene = watch.look(named)
        if unseen:
            raise MotionError(f"I have moved, but cannot see {unseen} to check the result")
        if watch.grasp:
            watch.grasp = execution.feel(watch.grasp)
            if not watch.grasp:
                raise MotionError(f"I dropped {intent.thing}")
            scene[intent.thing] = watch.carried()
        for name, metres in execution.knocked.items():
            if metres > SLIGHT:
                raise MotionError(f"I knocked {name} by {100 * metres:.0f} cm")
        if fault := intent.verdict(motion, watch.tracks(), scene, watch.theirs):
            raise MotionError(fault.removesuffix("."))
