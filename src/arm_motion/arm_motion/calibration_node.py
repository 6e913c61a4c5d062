"""Touch-point calibration. It only listens: you guide the arm by hand or with its pendant."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from grounding_msgs.msg import TrackedObjects
from std_srvs.srv import Trigger

from arm_motion.calibration import Calibration
from arm_motion.control.arm_state import ArmState
from arm_motion.kinematics import Kinematics
from arm_motion.workcell import Workcell
from grounding_base.errors import GroundingError
from grounding_base.node import Shell, run
from qtc_perception.conversions import snapshot_from


class CalibrationNode(Shell):
    def __init__(self) -> None:
        super().__init__("calibrate")
        self._arm = ArmState(self)
        self._marker = self.setting("marker", "", "The id of the marker that the tool touches.")
        self._out = Path(self.setting("out", "calibration.yaml", "The file to write.")).expanduser()
        self._frame = ""
        self._seen: Sequence[float] | None = None
        self._points: list[Any] = []
        self.create_subscription(TrackedObjects, "objects", self._on_objects, 10)
        self.create_service(Trigger, "~/touch", self._touch)

    def _on_objects(self, message: TrackedObjects) -> None:
        # The tool hides the marker as it touches it, so the last sight of it counts.
        if pose := snapshot_from(message).poses.get(self._marker):
            self._frame, self._seen = message.header.frame_id, pose.position

    def _touch(self, _: Any, response: Any) -> Any:
        try:
            if self._seen is None:
                raise GroundingError(
                    f"the marker {self._marker!r} has not been seen in its new place"
                )
            robot, joints = self._arm.robot, self._arm.joints()  # before they go stale
            kinematics = Kinematics(Workcell(robot, self._arm.description()), robot)
            self._points.append((self._seen, kinematics.forward(joints)[0]))
            self._seen = None
            fit = Calibration.fit(self._frame, *np.swapaxes(self._points, 0, 1))
            fit.save(self._out)
        except GroundingError as error:
            response.message = str(error)
        else:
            response.success = True
            response.message = f"Wrote {self._out}; the residual is {1000 * fit.residual:.1f} mm."
        return response


def main() -> None:
    run(CalibrationNode)
