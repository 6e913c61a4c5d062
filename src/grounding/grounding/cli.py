"""The `grounding` command."""

import gc
import io
import sys
from typing import Annotated

import typer

from grounding import (
    answer_commands,
    clock_commands,
    data_commands,
    evaluate_commands,
    evolve_commands,
    live_commands,
    navigator_commands,
    page_commands,
    perform_commands,
    teach_commands,
)
from grounding.terminal import note
from grounding_base.errors import GroundingError

app = typer.Typer(
    help="Teach a robot new verbs by showing and saying.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for commands in (
    teach_commands,
    answer_commands,
    perform_commands,
    live_commands,
    page_commands,
    data_commands,
    evaluate_commands,
    clock_commands,
    evolve_commands,
    navigator_commands,
):
    app.add_typer(commands.app)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(version("grounding"))
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


def main() -> None:
    gc.set_threshold(100_000)  # by default, a tenth of a command's time goes to collecting
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="grounding")
    except GroundingError as error:
        note(f"error: {error}")
        sys.exit(1)
    finally:
        if "torch" not in sys.modules:  # whose bindings would report all that is left as leaked
            gc.freeze()  # collecting Numba's objects at exit would take a tenth of a second
