"""Pictures of a run, as an animation or as a strip."""

from pathlib import Path

import numpy as np
from PIL import Image

from command_executive.simulated_arm import PICTURE_PERIOD
from grounding_base.files import replacing

ENDINGS = (".gif", ".png")
STRIP = 4


def save(pictures: list[Image.Image], path: Path) -> None:
    with replacing(path) as draft:
        if path.suffix.lower() == ".gif":
            timing = {"duration": 1000 * PICTURE_PERIOD, "loop": 0}
            pictures[0].save(draft, "GIF", save_all=True, append_images=pictures[1:], **timing)
        else:
            chosen = np.linspace(0, len(pictures) - 1, STRIP + 1).astype(int)[1:]
            Image.fromarray(np.hstack([np.asarray(pictures[i]) for i in chosen])).save(draft)
