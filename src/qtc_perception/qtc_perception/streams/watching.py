"""A live stream of poses as episodes: each finished action, and the one under way."""

from dataclasses import replace

from qtc_perception.frames import Snapshot
from qtc_perception.streams.cutting import Cutter, Span
from qtc_perception.streams.history import History
from qtc_perception.tracks import Episode


class Watch:
    """See `Cutter` for `still` and `rest`. Keeps no more of the past than it needs."""

    def __init__(self, still: float, rest: float) -> None:
        self._settings = still, rest
        self._cutter, self._history = Cutter(still, rest), History()
        self._timeline, self._tidied = 0, 0.0
        self.dimension = 3

    def push(self, snapshot: Snapshot) -> Episode | None:
        """The action that has just ended, if any."""
        if snapshot.timeline != self._timeline:
            self._timeline = snapshot.timeline
            self._cutter, self._history = Cutter(*self._settings), History()
        ended = self._episode(self._cutter.push(snapshot))
        self._history.add(snapshot)
        if abs(snapshot.time - self._tidied) > 1:
            self._tidied = snapshot.time
            self._history.drop_before(self._cutter.needed_from)
        return ended

    @property
    def moving(self) -> bool:
        return self._cutter.ongoing is not None

    def ongoing(self) -> Episode | None:
        return self._episode(self._cutter.ongoing)

    def flush(self) -> Episode | None:
        """End the action now, as when poses stop coming."""
        return self._episode(self._cutter.flush())

    def _episode(self, span: Span | None) -> Episode | None:
        if not (episode := span and self._history.episode("live", self.dimension, *span)):
            return None
        # The stream has shown more of its hands than one action does.
        found = (name for name in self._cutter.agents if name in episode.tracks)
        return replace(episode, agents=tuple(dict.fromkeys((*episode.agents, *found))))
