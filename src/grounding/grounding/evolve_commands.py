"""The command that evolves an agent to follow "from A to B"."""

import dataclasses
import math
import time
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Context, Option, Typer

from grounding.options import Json
from grounding.terminal import answer, note
from grounding_base.files import PICTURES, check_output
from neat_navigator.errors import CommandError, NavigatorError
from neat_navigator.settings import PAPER, Algorithm, Brain, Problem, Sensors, Settings, Words

if TYPE_CHECKING:
    from neat_navigator.evolution import Evolution, Progress

app = Typer()
Switch = bool | None


@app.command()
def evolve(
    context: Context,
    out: Annotated[Path, Option(help="The agent's JSON file.")],
    minutes: Annotated[float, Option(min=0, help="The most to take; it stops once solved.")] = 10,
    seed: Annotated[int, Option(min=0, help="The same seed gives the same run.")] = 0,
    genomes: Annotated[int | None, Option(min=1, help="Stop after this many children.")] = None,
    preset: Annotated[
        Literal["default", "paper"], Option(help="The options below change either one.")
    ] = "default",
    problem: Annotated[Problem | None, Option(help="The world, or a table of logic.")] = None,
    algorithm: Annotated[Algorithm | None, Option(help="How networks grow.")] = None,
    multiply: Annotated[Switch, Option(help="Allow multiplying neurons.")] = None,
    population: Annotated[int | None, Option(help="80, or the paper's 50.")] = None,
    brain: Annotated[Brain | None, Option(help="Logic and control apart, or together.")] = None,
    sensors: Annotated[Sensors | None, Option(help="How objects are seen.")] = None,
    distances: Annotated[Switch, Option(help="Sense distances as well as bearings.")] = None,
    words: Annotated[Words | None, Option(help="How the sentence is encoded.")] = None,
    steps: Annotated[int | None, Option(help="A lifetime: 150, or the paper's long 500.")] = None,
    early: Annotated[Switch, Option(help="Reward finishing early.")] = None,
    curriculum: Annotated[Switch, Option(help="Add the tasks one by one.")] = None,
    hold_out: Annotated[
        list[str] | None, Option(help="A command to leave out of training. Can be repeated.")
    ] = None,
    plot: Annotated[Path | None, Option(help="Draw the networks and some traces.")] = None,
    as_json: Json = False,
) -> None:
    """Evolve an agent that follows "go from A to B". An unfinished run is resumed."""
    from neat_navigator.agent import Agent
    from neat_navigator.evolution import Evolution

    names = {setting.name for setting in dataclasses.fields(Settings)}
    chosen = {k: v for k, v in context.params.items() if k in names and v is not None}
    # The paper has no multiplying neurons, and without them a multiplexer is out of reach.
    start = PAPER if preset == "paper" else {"multiply": problem not in (None, "navigate")}
    settings = Settings(**(start | chosen), held_out=_tasks(hold_out or []))
    if math.isnan(minutes):
        raise NavigatorError("--minutes is not a number")
    check_output(out)
    if plot == out:
        raise NavigatorError(f"--plot and --out are both {out}; give each its own file")
    if plot:
        check_output(plot, PICTURES)
    if out.exists() and (out.is_dir() or out.stat().st_size):
        try:
            Agent.load(out)
        except NavigatorError as error:
            raise NavigatorError(
                f"{out} is no agent, and would be lost; choose another --out"
            ) from error

    # Named by the settings, so that no other run resumes it or overwrites it.
    checkpoint = out.with_name(f"{out.name}.{zlib.crc32(repr(settings).encode()):08x}.checkpoint")
    evolution = Evolution(settings)
    if checkpoint.exists():
        evolution.resume(checkpoint)
        note(f"Resuming from {checkpoint}, after {evolution.tally.genomes} genomes.")
    agent = evolution.run(60 * minutes, genomes or math.inf, checkpoint, _reporter(evolution))
    agent.save(out)
    if evolution.solved:
        checkpoint.unlink()
    else:
        note(f"Not solved yet. The same command goes on from {checkpoint}.")
    if plot:
        from neat_navigator.plots import plot_agent

        plot_agent(agent, plot)

    from neat_navigator.report import report

    fields, text = report(agent)
    fields |= {"solved": evolution.solved, "genomes": evolution.tally.genomes}
    answer(as_json, fields, f"Wrote {out} after {evolution.tally.genomes} genomes. {text}")


def _tasks(sentences: list[str]) -> tuple[int, ...]:
    from neat_navigator.language import task_of

    tasks = set()
    for sentence in sentences:
        try:
            tasks.add(task_of(sentence))
        except CommandError as error:
            raise NavigatorError(f"cannot hold out {sentence!r}: {error}") from error
    return tuple(sorted(tasks))


def _reporter(evolution: "Evolution") -> Callable[["Progress"], None]:
    began, due = time.monotonic(), 0.0

    def show(progress: "Progress") -> None:
        nonlocal due
        if (seconds := time.monotonic() - began) >= due:
            due, best = 2 + 1.05 * seconds, max(evolution.tally.best, 0)
            note(
                f"{seconds:4.0f} s, {progress.genomes} genomes, {progress.species} species: "
                f"{progress.network} {progress.score:.1%}, best agent {best:.1%}"
            )

    return show
