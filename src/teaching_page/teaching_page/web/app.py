"""The page's addresses."""

import asyncio
from pathlib import Path
from typing import Annotated, Literal
from urllib.parse import quote

from fastapi import FastAPI, HTTPException, Query, Request, Response, WebSocket
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from pydantic_core import to_json
from starlette.requests import ClientDisconnect

from grounding_base.errors import GroundingError
from teaching_page.board import Fields
from teaching_page.classroom import Classroom
from teaching_page.model import transfers
from teaching_page.portraits import portrait
from teaching_page.web.hearing import LARGEST_SOUND
from teaching_page.web.tabs import Tab

STATIC = Path(__file__).parents[1] / "static"


def application(classroom: Classroom) -> FastAPI:
    app, library = FastAPI(openapi_url=None), classroom.library
    work: set[asyncio.Task[None]] = set()

    @app.exception_handler(GroundingError)
    @app.exception_handler(ClientDisconnect)
    async def refuse(_: Request, error: Exception) -> Response:
        return JSONResponse({"detail": str(error)}, 400)

    @app.websocket("/socket")
    async def socket(socket: WebSocket) -> None:
        await Tab(classroom, socket, work).serve()

    @app.post("/stop")
    async def stop() -> Fields:
        """Apart from the WebSocket, so that it waits behind nothing."""
        classroom.stop()
        return {}

    @app.post("/hear")
    async def hear(request: Request, purpose: Literal["teach", "command"]) -> Fields:
        sound = await _body(request, LARGEST_SOUND, "that took over 30 s; say one sentence")
        return await classroom.hear(sound, purpose == "command")

    @app.get("/verb")
    async def verb(action: str, page: Annotated[int, Query(ge=0)] = 0) -> Response:
        fields = await library.read(portrait, library.model, action, page)
        return Response(to_json(fields, inf_nan_mode="null"), media_type="application/json")

    app.get("/advice")(library.advice)

    @app.post("/upload")
    async def upload(request: Request, name: str, unit: str = "m") -> Fields:
        megabytes = transfers.LARGEST_UPLOAD >> 20
        refusal = f"{name} is over {megabytes} MB; teach it with: grounding teach"
        content = await _body(request, transfers.LARGEST_UPLOAD, refusal)
        message, notes = await library.change(
            f"Learning from {name}", lambda: transfers.take_in(library.model, name, content, unit)
        )
        classroom.board.post(notes=list(notes))
        return {"message": " ".join([message, *notes])}

    @app.get("/download/{kind}")
    async def download(kind: Literal["model", "csv"]) -> Response:
        job = transfers.copy if kind == "model" else transfers.recordings
        name = quote(f"{library.model.path.stem}.{kind}", safe="")
        headers = {"content-disposition": f"attachment; filename*=UTF-8''{name}"}
        content = await library.read(job, library.model)
        return Response(content, headers=headers, media_type="application/octet-stream")

    app.mount("/", StaticFiles(directory=STATIC, html=True, follow_symlink=True))
    return app


async def _body(request: Request, largest: int, refusal: str) -> bytes:
    """Refused as soon as it is known to be too large."""
    if int(request.headers.get("content-length", 0)) > largest:
        raise HTTPException(413, refusal)
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > largest:
            raise HTTPException(413, refusal)
    return bytes(body)
