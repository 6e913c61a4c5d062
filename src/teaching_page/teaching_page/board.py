"""The state that every tab shows. It lives here, so a reload or a second tab loses nothing."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Annotated, Any

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field
from pydantic_core import to_json

from grounding_base.errors import GroundingError

Fields = dict[str, Any]
Text = Annotated[str, Field(max_length=400)]


class PageError(GroundingError):
    """The page cannot do this now."""


def rounded(metres: ArrayLike) -> Any:
    """Nested lists, to a tenth of a millimetre."""
    return np.asarray(metres, float).round(4).tolist()


class Board:
    """Named sections of JSON. The page's state changes only on `loop`; other threads use `soon`."""

    def __init__(self) -> None:
        self.loop = asyncio.new_event_loop()
        self._sections: dict[str, str] = {}
        self._readers: dict[asyncio.Event, set[str]] = {}

    def post(self, **sections: object) -> None:
        for name, value in sections.items():
            text = to_json(value, inf_nan_mode="null").decode()
            if text != self._sections.get(name):
                self._sections[name] = text
                for changed, unread in self._readers.items():
                    unread.add(name)
                    changed.set()

    def notify(self, text: str) -> None:
        """Tell the open tabs of something that none of them asked for."""
        self.post(notice={"text": text, "time": time.time()})  # so that a repeat is news too

    def soon(self, act: Callable[..., object], *arguments: object) -> None:
        with suppress(RuntimeError):  # the page has closed
            self.loop.call_soon_threadsafe(act, *arguments)

    async def news(self) -> AsyncIterator[str]:
        """Everything, and then what changes. A slow reader skips to the latest."""
        changed = asyncio.Event()
        unread = self._readers[changed] = set(self._sections)
        try:
            while True:
                fields = ",".join(f'"{name}":{self._sections[name]}' for name in unread)
                unread.clear()
                changed.clear()
                yield f'{{"state":{{{fields}}}}}'
                await changed.wait()
        finally:
            del self._readers[changed]


class Lane:
    """Slow work, in order, on a thread of its own, so that Stop is always heard."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1)

    def __call__[T](self, job: Callable[..., T], *arguments: object) -> asyncio.Future[T]:
        return asyncio.wrap_future(self._thread.submit(job, *arguments))

    def close(self) -> None:
        self._thread.shutdown(wait=False, cancel_futures=True)
