"""Commands that change a model."""

from typing import Annotated, Literal

from typer import Argument, Option, Typer

import grounding
from grounding.options import Data, Json, ModelFile, SentenceTable, TrackerFile, Unit
from grounding.terminal import answer, note, progress

app = Typer()
MOST_NOTES = 10


@app.command()
def teach(
    data: Data,
    model: ModelFile,
    preset: Annotated[
        Literal["default", "thesis"] | None,
        Option(help="For a new model: 'thesis' observes QTC alone, with the thesis's constants."),
    ] = None,
    unit: Unit = "m",
    tracker: TrackerFile = None,
    sentences: SentenceTable = None,
    as_json: Json = False,
) -> None:
    """Learn from demonstrations. Creates the model, or adds to it."""
    with progress("Learning") as report:
        taught = grounding.Model(model, preset).teach(
            grounding.read(*data, unit=unit, tracker=tracker, sentences=sentences), report
        )
    count = len(taught.lessons)
    text = f"Learned {count} new lesson{'s' * (count != 1)} in {model}."
    if taught.repeated:
        text += f" {taught.repeated} had been taught before."
    answer(as_json, {"taught": count, "repeated": taught.repeated}, text)
    for remark in taught.notes[:MOST_NOTES]:
        note(remark)
    if (more := len(taught.notes) - MOST_NOTES) > 0:
        note(f"For {more} more such lessons, run show --advice.")


@app.command()
def name(
    thing: Annotated[str, Argument(metavar="OBJECT", help="The tracker's id for the object.")],
    words: Annotated[list[str], Argument(metavar="WORDS", help="Its name, such as 'the mug'.")],
    model: ModelFile,
    as_json: Json = False,
) -> None:
    """Say what an object is called."""
    called = " ".join(words)
    grounding.Model(model).name(thing, called)
    answer(as_json, {"object": thing, "name": called}, f"{thing} is {called}.")


@app.command()
def rephrase(
    sentence: Annotated[str, Argument(help="New words, such as 'set the mug down on the tin'.")],
    means: Annotated[str, Option(help="A sentence that is understood, about the same objects.")],
    model: ModelFile,
    as_json: Json = False,
) -> None:
    """Give a verb another phrasing, with no demonstration."""
    grounding.Model(model).rephrase(sentence, means)
    answer(as_json, {"sentence": sentence, "means": means}, f"{sentence}: the same as {means}")


@app.command()
def forget(
    episodes: Annotated[
        list[str],
        Argument(metavar="EPISODE", help="Names; NAME@NUMBER where lessons share a name."),
    ],
    model: ModelFile,
    as_json: Json = False,
) -> None:
    """Unlearn episodes, as if they had never been taught."""
    with progress("Learning the rest again") as report:
        forgotten = grounding.Model(model).forget(episodes, report)
    for lesson in forgotten:
        answer(as_json, lesson._asdict(), f"Forgot {lesson.episode}: {lesson.sentence}")
