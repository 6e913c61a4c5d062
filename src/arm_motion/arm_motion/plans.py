"""What the planner gives: grasps, and the trajectories between them. Metres and seconds."""

from typing import NamedTuple

from arm_motion.timing import Trajectory
from qtc_perception.motions import Motion
from qtc_perception.solids import Solid
from qtc_perception.tracks import Floats


class Grasp(NamedTuple):
    """`opening`, `fingers`, `tolerance` and `empty` are positions of the gripper's joint."""

    thing: str
    pose: Floats  # (4, 4) of the object in the tool's frame
    opening: float  # to come with, and to let go with
    fingers: float  # once closed on the object
    tolerance: float
    empty: float  # once closed on nothing

    def holds(self, fingers: float) -> bool:
        """Whether the closed gripper has something of the expected width in it."""
        kept_open = (fingers - self.empty) / (self.fingers - self.empty)
        return abs(fingers - self.fingers) <= self.tolerance and kept_open > 0.3


class Leg(NamedTuple):
    """Open to `grasp.opening`, approach, close, carry, open to `grasp.opening`, and retreat."""

    grasp: Grasp
    approach: Trajectory | None  # None if the object is held already
    carry: Trajectory  # with the motion's pauses
    places: Floats  # (len(carry.times),) fractional indices into `Plan.motion`
    retreat: Trajectory | None  # None if the object stays in the gripper

    @property
    def parts(self) -> list[Trajectory]:
        return [part for part in (self.approach, self.carry, self.retreat) if part is not None]


class Plan(NamedTuple):
    """Between two legs the object is set down and grasped anew. The last retreat ends at home."""

    legs: tuple[Leg, ...]
    motion: Motion  # as it will be carried
    solid: Solid | None = None  # the object, where it starts

    @property
    def duration(self) -> float:
        """Of its trajectories, without the gripper's opening and closing."""
        return float(sum(part.times[-1] for leg in self.legs for part in leg.parts))
