"""The command that serves the teaching page."""

import json
import os
import signal
import sys
import time
from pathlib import Path
from typing import Annotated

from typer import Option, Typer

from grounding.options import Json
from grounding.terminal import answer
from grounding_base.errors import GroundingError
from grounding_base.extras import needing, needing_ros

app = Typer()


@app.command()
def serve(
    model: Annotated[
        Path | None,
        Option("--model", "-m", help="The model file: verbs.model, or the graph's, by default."),
    ] = None,
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free port.")] = 8420,
    host: Annotated[
        str, Option(help="Where to listen. Beyond loopback, the page needs its token.")
    ] = "127.0.0.1",
    graph: Annotated[
        bool, Option("--graph", help="Show the running ROS graph, not a table of the page's own.")
    ] = False,
    browser: Annotated[
        bool | None, Option(help="Open the page; by default, from a desktop's terminal.")
    ] = None,
    speech_model: Annotated[str, Option(help="Whisper's name or folder.")] = "",
    language: Annotated[str, Option(help="The spoken language, for a multilingual Whisper.")] = "",
    as_json: Json = False,
) -> None:
    """Open a page to teach by dragging, and to command the arm."""
    if browser is None:
        screen = sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys()
        browser = bool(screen) and sys.stdout.isatty()
    if graph:
        listening = {"graph": True, "host": host, "port": port, "browser": browser}
        speech = {"speech_model": speech_model, "language": language}
        return _as_node(listening | speech | {"model": str(model or "")})
    stopped: list[int] = []
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda number, _: stopped.append(number))
    with needing("page"):
        from teaching_page.classroom import Classroom
        from teaching_page.server import Server
    classroom = Classroom(model or Path("verbs.model"), speech=(speech_model, language))
    server = Server(classroom, host, port, os.environ.get("GROUNDING_TOKEN"))
    answer(as_json, {"url": server.url}, f"The page is at {server.url}")
    sys.stdout.flush()
    if browser:
        server.open_browser()
    while server.running and not stopped:
        time.sleep(0.1)
    server.close()
    if not stopped:
        raise GroundingError("the page has failed; see above")


def _as_node(parameters: dict[str, object]) -> None:
    with needing_ros():
        from grounding_base.node import run
        from teaching_page.page_node import PageNode
    settings = (f"{name}:={json.dumps(v, ensure_ascii=False)}" for name, v in parameters.items())
    run(PageNode, arguments=["--ros-args", *(word for one in settings for word in ("-p", one))])
