"""The commands that plan a motion, and move the simulated arm."""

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

Words = Annotated[list[str] | None, Argument(metavar="SENTENCE", help="A command.")]
Scenes = Annotated[
    Path | None, Option(help="A recording: each episode's sentence, from its first poses.")
]
Seed = Annotated[int, Option(min=0, help="For the layout, where there is no scene.")]


def _episodes(
    model: Path, words: Words, scenes: Scenes, out: Path | None, unit: str
) -> "list[grounding.Episode]":
    """Empty for a bare sentence."""
    from track_recording.recordings import check_target

    if (not words) == (scenes is None):
        raise GroundingError("give either a SENTENCE or --scenes")
    episodes = grounding.read(scenes, unit=unit) if scenes else []
    if out is not None:
        check_target(out, [model, *(episode.source for episode in episodes)])
    return episodes


@app.command()
def plan(
    model: ModelFile,
    words: Words = None,
    scenes: Scenes = None,
    out: Annotated[Path | None, Option(help="Save the best reading's tracks.")] = None,
    seed: Seed = 0,
    unit: Unit = "m",
    as_json: Json = False,
) -> None:
    """Show what a command would do, with no arm and no physics."""
    episodes = _episodes(model, words, scenes, out, unit)
    plans = grounding.Model(model).plan(episodes if scenes else " ".join(words or ()), seed)
    for one in plans:
        fields = one._asdict() | {"steps": [step._asdict() for step in one.steps]}
        del fields["tracks"]
        text = one.question or f"I would do it: {one.tracks.sentence}"
        answer(as_json, fields, f"{one.episode}: {text}" if scenes else text)
    if out is not None:
        grounding.write([one.tracks for one in plans], out)


@app.command()
def perform(
    model: ModelFile,
    words: Words = None,
    scenes: Scenes = None,
    out: Annotated[Path | None, Option(help="Save every object's track, as simulated.")] = None,
    video: Annotated[Path | None, Option(help="Save the run as a .gif, or a .png strip.")] = None,
    robot: Annotated[str, Option(help="A robot's YAML file, or panda or xarm6.")] = "panda",
    window: Annotated[bool, Option("--window", help="Watch it in a window.")] = False,
    seed: Seed = 0,
    unit: Unit = "m",
    as_json: Json = False,
) -> None:
    """Have the simulated arm carry out a command."""
    with needing("arm"):
        from command_executive import video as videos
        from command_executive.simulated import Simulation
    episodes = _episodes(model, words, scenes, out, unit)
    if video is not None:
        check_output(video, videos.ENDINGS)
    simulation = Simulation(grounding.Model(model), robot, window)
    simulation.arm.pictures = None if video is None else []
    runs = []
    for episode in episodes if scenes else [simulation.scene(" ".join(words or ()), seed)]:
        outcome, run = simulation.perform(episode)
        runs.append(run)
        fields = {"episode": run.name, "sentence": run.sentence, **outcome._asdict()}
        answer(as_json, fields, f"{run.name}: {outcome.answer}" if scenes else outcome.answer)
    if out is not None:
        grounding.write(runs, out)
    if video is not None:
        videos.save(simulation.arm.pictures or [], video)
