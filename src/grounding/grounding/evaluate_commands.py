"""The command that reruns the thesis's experiments."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Option, Typer

import grounding
from grounding.options import Data, Json, SentenceTable, TrackerFile, Unit
from grounding.terminal import answer, note, progress
from grounding_base.files import PICTURES, check_output

app = Typer()


class Experiment(StrEnum):
    TESTS = "tests"
    STATES = "states"
    COMPRESSION = "compression"
    PRIOR = "prior"
    CURVE = "curve"
    EARLY = "early"
    ALL = "all"


@app.command()
def evaluate(
    data: Data,
    experiment: Annotated[
        list[Experiment] | None,
        Option(help="Repeat it for several. By default, tests: matching, choosing and generation."),
    ] = None,
    plot: Annotated[Path | None, Option(help="Draw the results (PNG, SVG or PDF).")] = None,
    synonyms: Annotated[
        list[str] | None,
        Option(help="True synonyms, as 'hops over=jumps over'; else those found in all the data."),
    ] = None,
    folds: Annotated[int | None, Option(min=1, help="Run only the first so many folds.")] = None,
    epochs: Annotated[int, Option(min=1, help="Of the LSTM baseline.")] = 150,
    jobs: Annotated[int | None, Option(min=1, help="Processes; by default, one a core.")] = None,
    cluster: Annotated[str | None, Option(help="Run on this Dask scheduler instead.")] = None,
    unit: Unit = "m",
    tracker: TrackerFile = None,
    sentences: SentenceTable = None,
    as_json: Json = False,
) -> None:
    """Cross-validate on recordings. The thesis's preset runs beside the default."""
    from grounding.evaluation import corpus, experiments, report, running

    if plot is not None:
        check_output(plot, PICTURES)
    names = dict.fromkeys(experiment or [Experiment.TESTS])
    if Experiment.ALL in names:
        names = dict.fromkeys(list(Experiment)[:-1])
    episodes = grounding.read(*data, unit=unit, tracker=tracker, sentences=sentences)
    examples = corpus.examples(episodes, synonyms or ())
    note(f"Taken as the true verbs: {'; '.join(sorted({example.verb for example in examples}))}")
    work = [job for name in names for job in experiments.jobs(name.value, examples, folds, epochs)]
    with progress("Evaluating", every=20) as watch:
        results = running.run(work, jobs or -1, cluster, watch)
    for result in results if as_json else ():
        answer(True, result._asdict(), "")
    if not as_json:
        print(*report.tables(results), sep="\n", end="")
    if plot is not None:
        report.plot(results, plot)
        note(f"Drew {plot}.")
