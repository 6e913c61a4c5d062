"""What came of one command, and the cheapest way to try one: `Model.plan`."""

import time
from dataclasses import dataclass, field, replace

from arm_checks import Upset
from grounding import Episode, Model


@dataclass
class Attempt:
    """`claimed` is the robot's "Done" or, for a plan, that it is sure. `times` has seconds, but for
    planning's "share" of a trajectory's duration."""

    run: Episode | None
    answer: str
    claimed: bool = False
    asked: bool = False
    upset: Upset | None = None
    unfinished: str | None = None  # a failure that the tracks do not show
    times: dict[str, float] = field(default_factory=dict)


def planned(model: Model, scene: Episode) -> Attempt:
    start = time.process_time()
    (plan,) = model.plan([scene])
    times, tracks = {"plan": time.process_time() - start}, dict(scene.tracks)
    for name, track in (plan.tracks.tracks if plan.tracks else {}).items():
        turns = track.orientations
        turns = scene.tracks[name].orientations_at(track.times) if turns is None else turns
        tracks[name] = replace(track, orientations=turns)
    run = replace(scene, tracks=tracks)
    return Attempt(run, plan.question or "sure", plan.sure, not plan.sure, times=times)
