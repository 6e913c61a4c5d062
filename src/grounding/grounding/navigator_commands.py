"""The command that lets an evolved agent follow recorded scenes' sentences."""

from pathlib import Path
from typing import Annotated

from typer import Option, Typer

import grounding
from grounding.options import Data, Json, SentenceTable, TrackerFile, Unit
from grounding.terminal import answer

app = Typer()


@app.command()
def navigate(
    data: Data,
    agent: Annotated[
        Path | None, Option(help="A file from evolve; by default, the shipped champion.")
    ] = None,
    out: Annotated[Path | None, Option(help="Save the scenes with the agent's tracks.")] = None,
    radius: Annotated[float, Option(help="The arena's, in metres. A step is 1/40 of it.")] = 100,
    steps: Annotated[
        int | None, Option(min=1, max=2000, help="The most to take; by default, as in training.")
    ] = None,
    unit: Unit = "m",
    tracker: TrackerFile = None,
    sentences: SentenceTable = None,
    as_json: Json = False,
) -> None:
    """Follow each episode's sentence from the origin, facing +x."""
    from neat_navigator import navigation
    from neat_navigator.agent import CHAMPION, Agent
    from track_recording.recordings import check_target

    follower = Agent.load(agent or CHAMPION)
    episodes = grounding.read(*data, unit=unit, tracker=tracker, sentences=sentences)
    if out:
        check_target(out, [agent or "", sentences or "", *(episode.source for episode in episodes)])
    runs = navigation.navigate(follower, episodes, radius, steps)
    if out:
        grounding.write([run.episode for run in runs], out)
    for episode, achieved, taken, said in runs:
        fields = {"episode": episode.name, "sentence": episode.sentence, "achieved": achieved}
        answer(as_json, {**fields, "steps": taken, "answer": said}, f"{episode.name}: {said}")
