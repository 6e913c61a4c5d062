"""The simulated arm's node, with the clock on its table in place of the blocks."""

from clock_explorer.messages import pivot_of, toy_of
from clock_explorer.table import MountedClock
from grounding_base.node import run
from qtc_perception.conversions import tf_message
from qtc_perception.frames import Pose
from tabletop_sim.sim_node import SimNode


class TableNode(SimNode):
    def _lay_out(self, objects: str) -> None:
        self._mounted = MountedClock(self._table, toy_of(self), pivot_of(self))
        self._mounted.clock.set((1.0, -2.0))

    def _step(self) -> None:
        super()._step()
        markers = {name: Pose(place) for name, place in self._mounted.markers().items()}
        self._tf.publish(tf_message(self.get_clock().now().to_msg(), self._robot.base, markers))


def main() -> None:
    run(TableNode)
