"""Serves a classroom from a thread of its own."""

import asyncio
import logging
import socket
import threading
import webbrowser
from urllib.parse import urlencode

import uvicorn
import websockets  # noqa: F401  # uvicorn would miss it only at the first connection

from teaching_page.board import PageError
from teaching_page.classroom import Classroom
from teaching_page.web.access import Gate, token_for
from teaching_page.web.app import application

LARGEST_MESSAGE = 2**16


class Server:
    """Listens from the start. Port 0 takes any free one. `url` holds the token, if there is one."""

    def __init__(
        self, classroom: Classroom, host: str = "127.0.0.1", port: int = 0, token: str | None = None
    ) -> None:
        try:
            family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
            token = token_for(str(address[0]), token)
            self._socket = socket.create_server(address, family=family)
        except (OSError, UnicodeError) as error:
            cause = getattr(error, "strerror", None) or error
            raise PageError(
                f"cannot listen on {host}, port {port}: {cause}; choose another host or port"
            ) from error
        # Connections inherit it. Without it, small messages wait 40 ms for each other.
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        name = socket.gethostname() if host in ("0.0.0.0", "::") else host
        self.url = f"http://{f'[{name}]' if ':' in name else name}:{self._socket.getsockname()[1]}/"
        self.url += f"?{urlencode({'token': token})}" if token else ""
        config = uvicorn.Config(
            Gate(application(classroom), host, token),
            lifespan="off",
            log_level="warning",
            proxy_headers=False,
            ws_max_size=LARGEST_MESSAGE,
            ws_per_message_deflate=False,
            timeout_graceful_shutdown=3,
        )
        self._classroom, self._server = classroom, uvicorn.Server(config)
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    @property
    def running(self) -> bool:
        return self._thread.is_alive()

    def open_browser(self) -> None:
        threading.Thread(target=webbrowser.open, args=(self.url,), daemon=True).start()

    def close(self) -> None:
        self._server.should_exit = True
        self._thread.join()

    def _run(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._classroom.board.loop) as runner:
            runner.run(self._serve())

    async def _serve(self) -> None:
        def give_up(task: "asyncio.Task[None]") -> None:
            if not task.cancelled():  # a page that has stopped following would mislead
                logging.getLogger(__name__).error("The page failed.", exc_info=task.exception())
                self._server.should_exit = True

        asyncio.set_event_loop(asyncio.get_running_loop())
        following = asyncio.create_task(self._classroom.follow())
        following.add_done_callback(give_up)
        try:
            await self._server.serve([self._socket])
        finally:
            following.cancel()
            self._classroom.close()
