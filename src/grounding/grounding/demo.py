"""The nodes of demo.launch.xml, then of talk.launch.xml, in one process.

It is for machines that have no `ros2 launch`.
"""

from collections.abc import Callable, Sequence
from tempfile import TemporaryDirectory

from ament_index_python import get_package_share_path

from action_hmm.action_node import ActionNode
from arm_motion.guard_node import GuardNode
from command_executive.executive_node import ExecutiveNode
from coordinator.coordinator_node import CoordinatorNode
from coordinator.describer_node import DescriberNode
from grounding_base.node import Shell, run
from language_net.language_node import LanguageNode
from qtc_perception.qtc_node import QtcNode
from qtc_perception.tracker_node import TrackerNode
from sim_tutor.table_tutor_node import TableTutorNode
from sim_tutor.tutor_node import TutorNode
from tabletop_sim.sim_node import SimNode
from track_recording.recorder_node import RecorderNode


def part(title: str, *nodes: Callable[[], Shell], more: Sequence[str] = ()) -> bool:
    """Whether it ran to its end."""
    print(f"\n{title}", flush=True)
    with TemporaryDirectory() as folder:
        settings = f"model:={folder}/verbs.model", f"folder:={folder}/bags", "hardware:=false"
        arguments = [
            word for setting in (*settings, "executive:speed:=1") for word in ("-p", setting)
        ]
        learning = ActionNode, LanguageNode, CoordinatorNode, TrackerNode
        return run(
            *learning,
            *nodes,
            arguments=["--ros-args", *arguments, *more, "--log-level", "executive:=warn"],
        )


if __name__ == "__main__":
    print("The first run compiles for about half a minute.", flush=True)
    if part("Learning to describe", DescriberNode, RecorderNode, QtcNode, TutorNode):
        files = get_package_share_path("grounding") / "launch"
        table = "--params-file", f"{files}/talk.yaml", "-p", f"config:={files}/talk_tracker.yaml"
        part("Learning to act", SimNode, GuardNode, ExecutiveNode, TableTutorNode, more=table)
