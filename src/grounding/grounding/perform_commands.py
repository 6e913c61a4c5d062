"""The command that moves the simulated arm."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

import grounding
from grounding.options import Json, ModelFile, Unit
from grounding.terminal import answer
from grounding_base.errors import GroundingError
from grounding_base.extras import needing
from grounding_base.files import check_output

app = Typer()


@app.command()
def perform(
    model: ModelFile,
    words: Annotated[list[str] | None, Argument(metavar="SENTENCE", help="A command.")] = None,
    scenes: Annotated[
        Path | None, Option(help="A recording: each episode's sentence, at its first positions.")
    ] = None,
    out: Annotated[Path | None, Option(help="Save every object's track, as simulated.")] = None,
    video: Annotated[Path | None, Option(help="Save the run as a .gif, or a .png strip.")] = None,
    robot: Annotated[str, Option(help="A robot's YAML file, or panda or xarm6.")] = "panda",
    window: Annotated[bool, Option("--window", help="Watch it in a window.")] = False,
    seed: Annotated[int, Option(min=0, help="For the layout, where there is no scene.")] = 0,
    unit: Unit = "m",
    as_json: Json = False,
) -> None:
    """Have the simulated arm carry out a command."""
    with needing("arm"):
        from command_executive import video as videos
        from command_executive.simulated import Simulation
        from track_recording.recordings import check_target
    if (not words) == (scenes is None):
        raise GroundingError("give either a SENTENCE or --scenes")
    if video is not None:
        check_output(video, videos.ENDINGS)
    simulation = Simulation(grounding.Model(model), robot, window)
    simulation.arm.pictures = None if video is None else []
    episodes = (
        grounding.read(scenes, unit=unit)
        if scenes
        else [simulation.scene(" ".join(words or ()), seed)]
    )
    if out is not None:
        check_target(out, [model, *(episode.source for episode in episodes)])
    runs = []
    for episode in episodes:
        outcome, run = simulation.perform(episode)
        runs.append(run)
        fields = {"episode": run.name, "sentence": run.sentence, **outcome._asdict()}
        answer(as_json, fields, f"{run.name}: {outcome.answer}" if scenes else outcome.answer)
    if out is not None:
        grounding.write(runs, out)
    if video is not None:
        videos.save(simulation.arm.pictures or [], video)
