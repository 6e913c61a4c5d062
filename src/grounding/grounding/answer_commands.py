"""Commands that ask a model."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

import grounding
from grounding.options import Data, Json, ModelFile, SentenceTable, TrackerFile, Unit
from grounding.terminal import answer, note, progress

app = Typer()


@app.command()
def describe(
    data: Data,
    model: ModelFile,
    partial: Annotated[
        bool, Option("--partial", help="The recordings stop before the action ends.")
    ] = False,
    uncut: Annotated[
        bool, Option("--uncut", help="A recording holds several actions; give a line for each.")
    ] = False,
    rest: Annotated[float, Option(help="With --uncut: seconds at rest that end an action.")] = 1.0,
    unit: Unit = "m",
    tracker: TrackerFile = None,
    sentences: SentenceTable = None,
    as_json: Json = False,
) -> None:
    """Say what happened in each episode. Its own sentence is ignored."""
    with progress("Describing") as report:
        episodes = grounding.read(*data, unit=unit, tracker=tracker, sentences=sentences)
        descriptions = grounding.Model(model).describe(
            episodes, report, partial=partial, uncut=uncut, rest=rest
        )
    for seen in descriptions:
        fields = vars(seen) | {"ranking": [guess._asdict() for guess in seen.ranking]}
        remark = seen.reason or f"{seen.ranking[0].probability:.0%}"
        when = f" {seen.start:.1f} to {seen.end:.1f} s" * uncut
        answer(
            as_json, fields, f"{seen.episode}{when}: {seen.sentence or 'no sentence'} ({remark})"
        )


@app.command()
def match(
    data: Data,
    model: ModelFile,
    unit: Unit = "m",
    tracker: TrackerFile = None,
    sentences: SentenceTable = None,
    as_json: Json = False,
) -> None:
    """Say whether each episode's sentence fits its motion."""
    with progress("Matching") as report:
        episodes = grounding.read(*data, unit=unit, tracker=tracker, sentences=sentences)
        matches = grounding.Model(model).match(episodes, report)
    for episode, fits in zip(episodes, matches, strict=True):
        verdict = {True: "fits", False: "does not fit", None: "not understood"}[fits]
        text = f"{episode.name}: {verdict}: {episode.flaw or episode.sentence or '(no sentence)'}"
        answer(as_json, {"episode": episode.name, "match": fits}, text)


@app.command()
def understand(
    sentences: Annotated[list[str], Argument(metavar="SENTENCE", help="Each in quotes.")],
    model: ModelFile,
    audio: Annotated[bool, Option("--audio", help="The arguments are sound files.")] = False,
    speech_model: Annotated[
        str | None, Option(help="With --audio: another Whisper model, by name or folder.")
    ] = None,
    language: Annotated[str | None, Option(help="With --audio: a code such as de.")] = None,
    as_json: Json = False,
) -> None:
    """Parse sentences into an action and its objects."""
    known = grounding.Model(model).interpreter()
    meanings: Iterator[grounding.Meaning] = map(known.understand, sentences)
    if audio:
        from grounding.hearing import meanings_of

        meanings = meanings_of(sentences, known, speech_model, language)
    for meaning in meanings:
        if meaning.action is not None:
            roles = {"trajector": meaning.trajector, "landmark": meaning.landmark}
            roles["second landmark"] = meaning.second_landmark
            text = ", ".join([meaning.action, *(f"{r} {o}" for r, o in roles.items() if o)])
        elif meaning.unknown:
            text = f"not understood; unknown words: {', '.join(meaning.unknown)}"
        else:
            text = f"not understood; {meaning.reason}"
        answer(as_json, vars(meaning), f"{meaning.sentence}: {text}")


@app.command()
def show(
    model: ModelFile,
    plot: Annotated[
        Path | None, Option(help="Draw each verb's typical paths and states (PNG, SVG or PDF).")
    ] = None,
    lessons: Annotated[bool, Option("--lessons", help="List the lessons instead.")] = False,
    merges: Annotated[
        bool, Option("--merges", help="List each proposed merge and its outcome instead.")
    ] = False,
    advice: Annotated[
        bool, Option("--advice", help="Say what would help the model most instead.")
    ] = False,
    as_json: Json = False,
) -> None:
    """List the vocabulary, patterns and verbs."""
    from grounding import overview

    known = grounding.Model(model)
    inventory = known.inventory()
    if plot is not None:
        from grounding.plots import plot_verbs

        plot_verbs(inventory, plot)
        note(f"Drew {plot}.")
    for entry in known.lessons() if lessons else ():
        answer(as_json, entry._asdict(), f"{entry.episode}@{entry.number}: {entry.sentence}")
    for made in inventory.decisions if merges else ():
        text = f"{made.outcome}: {made.phrase} / {made.other}: {made.reason}"
        answer(as_json, made._asdict(), text)
    for hint in known.advice() if advice else ():
        answer(as_json, hint._asdict(), hint.text)
    if not (lessons or merges or advice):
        if as_json:
            answer(True, overview.fields(inventory), "")
        else:
            overview.print_tables(inventory)
