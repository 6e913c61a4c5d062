"""Commands that work on recordings, with no model."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option, Typer

import grounding
from grounding.options import Data, Json, SentenceTable, TrackerFile, Unit
from grounding.terminal import answer, note, progress
from grounding_base.errors import RecordingError

app = Typer()
TARGET = "A .csv, .csv.gz or .xml file, or a new folder for bags."


@app.command()
def qtc(
    data: Data,
    variant: Annotated[
        Literal["b1", "b2", "c1", "c2"], Option(case_sensitive=False, help="Which constraints.")
    ] = "c1",
    raw: Annotated[
        bool, Option("--raw", help="One state a step: no dead band and no compression.")
    ] = False,
    unit: Unit = "m",
    tracker: TrackerFile = None,
    sentences: SentenceTable = None,
    as_json: Json = False,
) -> None:
    """Print each episode's qualitative relations (QTC)."""
    for episode in grounding.read(*data, unit=unit, tracker=tracker, sentences=sentences):
        if episode.flaw:
            note(f"warning: {episode.place}: {episode.flaw}")
        states = [] if episode.flaw else grounding.states(episode, variant, raw=raw)
        fields: dict[str, object] = {"episode": episode.name, "states": states}
        answer(as_json, fields, f"{episode.name}: {' '.join(states)}")


@app.command()
def convert(
    source: Annotated[Path, Argument(metavar="IN", help="A recording, or a folder of them.")],
    target: Annotated[Path, Argument(metavar="OUT", help=TARGET)],
    unit: Unit = "m",
    tracker: TrackerFile = None,
    sentences: SentenceTable = None,
    as_json: Json = False,
) -> None:
    """Convert between recording formats."""
    from track_recording.recordings import check_target

    episodes = grounding.read(source, unit=unit, tracker=tracker, sentences=sentences)
    check_target(target, [sentences or "", *(episode.source for episode in episodes)])
    for episode in episodes:
        if episode.flaw:
            note(f"warning: {episode.place}: {episode.flaw}")
    grounding.write(episodes, target)
    answer(as_json, {"episodes": len(episodes)}, f"Wrote {len(episodes)} episodes to {target}.")


@app.command()
def tutor(
    out: Annotated[Path, Option(help=TARGET)],
    performers: Annotated[int, Option(min=1, help="Each has a style of their own.")] = 12,
    rounds: Annotated[int, Option(min=1, help="Demonstrations by each performer.")] = 100,
    language: Annotated[Literal["en", "de"], Option(help="English or German.")] = "en",
    seed: Annotated[int, Option(min=0, help="Another seed gives other performers.")] = 0,
    table: Annotated[
        bool,
        Option(
            "--table",
            help="Eight commands in 3D on the arm's table, once by each performer.",
        ),
    ] = False,
    kitchen: Annotated[
        bool,
        Option(
            "--kitchen",
            help="Kitchen actions with things of many shapes, once by each performer.",
        ),
    ] = False,
    hands: Annotated[
        int | None, Option(min=0, max=2, help="How many are tracked in the kitchen; 1 by default.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Simulate demonstrations.

    By default they are of four actions with nine objects.
    """
    from sim_tutor import kitchen as kitchen_scenes
    from sim_tutor import table as table_scenes
    from sim_tutor.kitchen_verbs import VERBS
    from track_recording.recordings import check_target

    if table and kitchen:
        raise RecordingError("give either --table or --kitchen")
    if hands is not None and not kitchen:
        raise RecordingError("hands are tracked only in the kitchen; add --kitchen")
    if (table or kitchen) and language != "en":
        place = "on the table" if table else "in the kitchen"
        raise RecordingError(f"the tutor speaks only English {place}; leave --language out")
    check_target(out)
    episodes = list(table_scenes.demonstrate(performers, seed)) if table else []
    if kitchen:
        rounds = len(VERBS)
        shown = kitchen_scenes.demonstrate(performers, seed, hands=1 if hands is None else hands)
    else:
        shown = iter(() if table else grounding.play(performers, rounds, language, seed))
    with progress("Simulating") as report:
        for episode in shown:
            episodes.append(episode)
            report(len(episodes), performers * rounds)
    grounding.write(episodes, out)
    text = f"Wrote {len(episodes)} simulated demonstrations to {out}."
    answer(as_json, {"episodes": len(episodes), "simulated": True}, text)
