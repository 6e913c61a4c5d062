"""Takes of a lesson: move and say what it was, or start, move and stop.

Until the first start, a sentence belongs to the action under way or just finished. From then on,
takes are made by hand alone, so that laying out the objects can never become a lesson.
"""

import math
from dataclasses import replace
from datetime import datetime

from grounding_base.errors import RecordingError
from qtc_perception.dead_band import moves, steady
from qtc_perception.frames import Snapshot
from qtc_perception.history import History
from qtc_perception.roles import likely_roles
from qtc_perception.tracks import Episode
from qtc_perception.watching import Watch

LONGEST_TAKE = 600.0
# A sentence said ahead is kept for this long, in seconds.
SENTENCE_LIFE = 60.0
LULL = 2.0


class Takes:
    """`now` is in seconds on any one clock. A stopped take waits `patience` for its sentence.

    `watch` cuts the actions that are taught hands-free; with None there are none.
    """

    def __init__(self, patience: float, performer: str | None, watch: Watch | None = None) -> None:
        self._watch = watch
        self._unasked: Episode | None = None  # the last action, while it may still get a sentence
        self._ended = self._seen = -math.inf
        self._patience, self._performer = patience, performer
        self._latest: dict[str, Snapshot] = {}  # each visible object's last pose
        self._timeline = 0
        self._history: History | None = None
        self._started = self._stopped = self._said = -math.inf
        self._sentence: str | None = None
        self._waiting: Episode | None = None
        self.dimension = 3

    @property
    def recording(self) -> bool:
        return self._history is not None

    @property
    def unfinished(self) -> bool:
        return self.recording or self._waiting is not None

    @property
    def hands_free(self) -> bool:
        return self._watch is not None

    def see(self, snapshot: Snapshot, now: float) -> Episode | None:
        """A hands-free take that has just ended. Raises if a take has to be given up."""
        jumped, self._timeline = snapshot.timeline != self._timeline, snapshot.timeline
        for name in list(self._latest) if jumped else snapshot.stale:
            self._latest.pop(name, None)
        for name, pose in snapshot.poses.items():
            self._latest[name] = Snapshot(snapshot.time, {name: pose})
        if self._history is not None:
            if jumped or now - self._started > LONGEST_TAKE:
                self._history = None
                cause = (
                    "time jumped or the tracker restarted" if jumped else "it ran for ten minutes"
                )
                raise RecordingError(f"the take was cancelled: {cause}; start again")
            self._history.add(snapshot)
        if self._watch is None:
            return None
        self._watch.dimension, self._seen = self.dimension, now
        return self._noticed(self._watch.push(snapshot), now)

    def lull(self, now: float) -> Episode | None:
        """A hands-free take that has ended because poses stopped coming."""
        if self._watch is None or now - self._seen < LULL:
            return None
        return self._noticed(self._watch.flush(), now)

    def _noticed(self, action: Episode | None, now: float) -> Episode | None:
        if action:
            self._unasked, self._ended = action, now
            if self._sentence and now - self._said <= SENTENCE_LIFE:
                return self._labelled(self._sentence)
        return None

    def _labelled(self, sentence: str) -> Episode | None:
        action, self._unasked, self._sentence = self._unasked, None, None
        return action and Episode(take_name(), action.tracks, sentence, self._performer)

    def start(self, now: float) -> None:
        if self.recording:
            raise RecordingError("a take is running already; stop or cancel it")
        if not self._latest:
            raise RecordingError("no object is tracked; see /diagnostics for the likely cause")
        if now - self._said > SENTENCE_LIFE:
            self._sentence = None
        self._history, self._started, self._stopped = History(), now, -math.inf
        self._watch = self._unasked = None
        newest = max(last.time for last in self._latest.values())
        for last in self._latest.values():  # a hand may hide one of them for the whole take
            if newest - last.time < 1.0:
                self._history.add(last)

    def stop(self, now: float) -> Episode | None:
        """The finished take, or None if it waits for its sentence."""
        history, self._history = self._history, None
        if history is None:
            raise RecordingError("no take is running; start one")
        episode = Episode(
            take_name(), history.tracks(self.dimension), self._sentence, self._performer
        )
        if not moves(steady(episode.pair(likely_roles(episode)[0]))):
            raise RecordingError("nothing moved during the take; start again")
        self._sentence = None
        if episode.sentence:
            return episode
        self._waiting, self._stopped = episode, now
        return None

    def hear(self, sentence: str, now: float) -> Episode | None:
        """The take that this sentence finishes, if one was waiting."""
        if self._waiting is not None and now - self._stopped <= self._patience:
            episode, self._waiting = self._waiting, None
            return replace(episode, sentence=sentence)
        if (
            self._watch
            and not self._watch.moving
            and self._unasked
            and now - self._ended <= self._patience
        ):
            return self._labelled(sentence)
        self._sentence, self._said = sentence, now
        return None

    def abandoned(self, now: float) -> Episode | None:
        """A take whose sentence did not come in time, or before the next start."""
        if now - self._stopped <= self._patience:
            return None
        episode, self._waiting = self._waiting, None
        return episode

    def cancel(self) -> None:
        """Drop the take that is running or waiting. Its sentence stays, for another try."""
        if not self.unfinished:
            raise RecordingError("no take is running; undo removes a finished one")
        self._history = self._waiting = None


def take_name() -> str:
    return f"take-{datetime.now():%Y%m%d-%H%M%S-%f}"[:-3]
