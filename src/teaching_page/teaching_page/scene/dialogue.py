"""What was said to the arm, what it answered, and what it is doing."""

from collections import deque
from collections.abc import Callable, Sequence

from teaching_page.board import Board, Fields

KEPT = 40


class Dialogue:
    def __init__(self, board: Board) -> None:
        self._board, self._log = board, deque[Fields](maxlen=KEPT)
        self._count = 0
        self.busy = False
        self.listeners: list[Callable[[], None]] = []  # called when `busy` changes
        board.post(log=[], posture=None)
        self.end()

    def say(self, who: str, text: str) -> None:
        """`who` is "you" or "robot"."""
        self._count += 1
        self._log.append({"number": self._count, "who": who, "text": text})
        self._board.post(log=list(self._log))

    def doing(self, phase: str, progress: float = 0.0) -> None:
        self._board.post(activity={"phase": phase, "progress": round(progress, 2)})
        self._become(busy=True)

    def plan(self, path: Sequence[Sequence[float]]) -> None:
        self._board.post(plan=path)

    def end(self) -> None:
        self._board.post(activity=None, plan=[])
        self._become(busy=False)

    def _become(self, busy: bool) -> None:
        if busy != self.busy:
            self.busy = busy
            for listener in self.listeners:
                listener()
