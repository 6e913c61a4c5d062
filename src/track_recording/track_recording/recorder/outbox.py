"""Service requests that are sent in order, and again until they are answered."""

import time
from collections import deque
from collections.abc import Callable
from typing import Any

from grounding_base.node import Shell

# Seconds before a request is sent again. Doing one twice must be harmless.
RESEND = 5.0


class Outbox:
    def __init__(self, node: Shell) -> None:
        self._jobs: deque[tuple[Any, Any, Callable[[Any], object]]] = deque()
        self._flying: list[Any] = []  # the futures of the first job
        self._sent = 0.0
        node.every(0.5, self._pump)

    @property
    def complaint(self) -> str | None:
        if self._jobs and not self._jobs[0][0].service_is_ready():
            return f"Takes are saved, but wait for {self._jobs[0][0].srv_name}. Is it running?"
        return None

    def send(self, client: Any, request: Any, answered: Callable[[Any], object]) -> None:
        self._jobs.append((client, request, answered))
        self._pump()

    def _pump(self) -> None:
        if self._jobs and (not self._flying or time.monotonic() - self._sent > RESEND):
            client, request, _ = self._jobs[0]
            if client.service_is_ready():
                self._sent = time.monotonic()
                self._flying.append(client.call_async(request))
                self._flying[-1].add_done_callback(self._on_answer)

    def _on_answer(self, future: Any) -> None:
        if future not in self._flying or getattr(future.result(), "retry", False):
            return
        client, _, answered = self._jobs.popleft()
        for other in self._flying:
            client.remove_pending_request(other)
        self._flying = []
        answered(future.result())
        self._pump()
