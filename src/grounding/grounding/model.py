"""The model as users have it: the coordinator's, with the simulated arm at its command."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from coordinator import model
from grounding_base.extras import needing
from qtc_perception.tracks import Episode

if TYPE_CHECKING:
    from coordinator.commands.planning import Planned


class Performed(NamedTuple):
    episode: str
    sentence: str | None
    achieved: bool  # the verdict on what was observed
    answer: str
    moved: bool
    question: str | None  # asked in place of moving
    tracks: Episode


class Model(model.Model):
    __doc__ = model.Model.__doc__

    def plan(self, scenes: Iterable[Episode] | str, seed: int = 0) -> "list[Planned]":
        """What each episode's sentence would do from its first poses, with no arm and no physics.

        A bare sentence gets a layout of its own, by the `seed`.
        """
        from coordinator.commands.planning import layout, planned  # only commands need it

        known = self.interpreter()
        episodes = [layout(known, scenes, seed)] if isinstance(scenes, str) else scenes
        return [planned(known, episode) for episode in episodes]

    def perform(
        self, scenes: Iterable[Episode] | str, robot: str | Path = "panda"
    ) -> list[Performed]:
        """The simulated arm carries out each episode's sentence, from the episode's first poses.

        A bare sentence gets a layout of its own. `robot` is a YAML file or a shipped one's name.
        """
        with needing("arm"):
            from command_executive.simulated import Simulation
        simulation = Simulation(self, robot)
        episodes = [simulation.scene(scenes)] if isinstance(scenes, str) else scenes
        return [
            Performed(run.name, run.sentence, *outcome, run)
            for outcome, run in map(simulation.perform, episodes)
        ]
