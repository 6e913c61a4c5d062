"""One tab's WebSocket: the board's news go out, and requests come in.

A request is `{"do": ACTION, "with": {ARGUMENT: VALUE}, "id": N}`. With an id it is answered by
`{"id": N, "ok": BOOL, "message": TEXT}`.
"""

import asyncio
import inspect
import logging
from contextlib import suppress
from typing import Any

from pydantic import BaseModel, Field, ValidationError
from pydantic_core import to_json
from starlette.websockets import WebSocket, WebSocketDisconnect

from grounding_base.errors import GroundingError
from teaching_page.board import PageError
from teaching_page.classroom import Classroom


class Request(BaseModel):
    do: str
    arguments: dict[str, Any] = Field({}, alias="with")
    id: int | None = None


class Tab:
    def __init__(
        self, classroom: Classroom, socket: WebSocket, work: set["asyncio.Task[None]"]
    ) -> None:
        """`work` holds the requests under way, which outlive a tab that closes."""
        self._board, self._socket, self._work = classroom.board, socket, work
        self._actions = classroom.actions(self)

    async def serve(self) -> None:
        await self._socket.accept()
        telling = asyncio.create_task(self._tell())
        try:
            while (message := await self._socket.receive())["type"] == "websocket.receive":
                # Tasks start in order, and a slow one holds up no other.
                task = asyncio.create_task(self._answer(message.get("text") or ""))
                self._work.add(task)
                task.add_done_callback(self._work.discard)
        finally:
            telling.cancel()
            if leave := self._actions.get("leave"):
                self._board.soon(leave)

    async def _tell(self) -> None:
        async for news in self._board.news():
            await self._send(news)

    async def _answer(self, text: str) -> None:
        number, ok = None, False
        try:
            request = Request.model_validate_json(text)
            number = request.id
            if request.do not in self._actions:
                raise PageError("this page cannot do that here; reload it")
            message = self._actions[request.do](**request.arguments)
            message, ok = await message if inspect.isawaitable(message) else message, True
        except GroundingError as error:
            message = str(error)
        except ValidationError as error:
            fault = error.errors()[0]
            message = f"{' '.join(map(str, fault['loc'])) or 'the request'}: {fault['msg']}"
        except Exception:
            logging.getLogger(__name__).exception("A request failed.")
            message = "something went wrong; the server's terminal says what"
        if number is not None or not ok:
            await self._send(to_json({"id": number, "ok": ok, "message": message}).decode())

    async def _send(self, text: str) -> None:
        with suppress(WebSocketDisconnect, RuntimeError):  # the tab has closed
            await self._socket.send_text(text)
