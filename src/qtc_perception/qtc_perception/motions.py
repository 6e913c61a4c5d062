"""How one object is to move, with no word on what moves it. Metres, seconds, and z up."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from qtc_perception.tracks import Floats

Mask = NDArray[np.bool_]
# The most between neighbouring poses, in metres and radians.
STRIDE, TURNING_STRIDE = 0.01, 0.1


class Motion(NamedTuple):
    """The poses of `thing`, from where it is now. It meets no object but as `touching` says."""

    thing: str
    landmarks: tuple[str, ...]
    positions: Floats  # (n, 3) of its centre
    orientations: Floats  # (n, 4) w x y z, each on the side of the one before
    progress: Floats  # (n,) how much of the verb is done, rising to 1
    fixed: Mask  # (n,) where the verb calls for just this pose; elsewhere it may go higher
    touching: Mask  # (n,) where it is meant to touch the first landmark
    pushed: Floats  # (n, 3) how far that landmark has been moved by then
    pauses: Floats  # (n,) seconds to stay at each pose
    held: bool = False  # it ends in the air, and is not let go
    turnable: bool = False  # the verb leaves its heading free
