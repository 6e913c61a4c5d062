"""Keeps two tabs that press a button at the same moment from removing two things."""

import inspect
import math
import time
from collections.abc import Callable
from typing import Any

from teaching_page.board import PageError

# Seconds that a person needs to notice that a button now means something else.
REACTION = 1.0


class Removals:
    def __init__(self) -> None:
        self._tab: object = None
        self._running, self._ended = 0, -math.inf

    def guarded(self, tab: object, remove: Callable[..., Any]) -> Callable[..., Any]:
        """`remove`, but refused during another tab's removal, and just after it."""

        async def attempt(**arguments: object) -> object:
            recent = self._running or time.monotonic() - self._ended < REACTION
            if recent and tab is not self._tab:
                raise PageError("another tab has just removed something; check, and try again")
            self._tab, self._running = tab, self._running + 1
            try:
                answer = remove(**arguments)
                answer = await answer if inspect.isawaitable(answer) else answer
                self._ended = time.monotonic()
                return answer
            finally:
                self._running -= 1

        return attempt
