"""Slow work for a node, in order, on a thread of its own. Waiting in a callback would deadlock."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue
from typing import Any

from rclpy.task import Future

from grounding_base.node import Shell


class Worker:
    def __init__(self, node: Shell) -> None:
        self._node = node
        self._thread = ThreadPoolExecutor(1)
        self._finished: SimpleQueue[Any] = SimpleQueue()
        self._wake = node.create_guard_condition(self._hand_back)

    async def __call__[Result](self, job: Callable[[], Result]) -> Result:
        """Await this in a callback of a reentrant group."""
        waiter, work = Future(executor=self._node.executor), self._thread.submit(job)

        def finish(_: object) -> None:
            self._finished.put(waiter)
            self._wake.trigger()

        work.add_done_callback(finish)
        await waiter
        return work.result()

    def close(self) -> None:
        """Jobs must end soon once their node is `finished`."""
        self._node.finished = True
        self._thread.shutdown(cancel_futures=True)

    def _hand_back(self) -> None:
        while not self._finished.empty():
            self._finished.get().set_result(None)


class Waiter:
    """Lets a job wait for what callbacks bring. They `poke` it, so that it looks at once."""

    def __init__(self, node: Shell) -> None:
        self._node, self._news = node, threading.Event()

    def poke(self, *_: object) -> None:
        self._news.set()

    def until(self, ready: Callable[[], object], seconds: float) -> bool:
        """False if the time runs out, or the node is closing."""
        deadline = time.monotonic() + seconds
        while not ready():
            if self._node.finished or time.monotonic() > deadline:
                return False
            self._news.wait(0.02)
            self._news.clear()
        return True
