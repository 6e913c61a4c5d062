"""Takes of a lesson: move and say what it was, or start, move and stop.

Until the first start, a sentence belongs to the action under way or just finished. From then on,
takes are made by hand alone, so that laying out the objects can never become a lesson.
What the arm does is no part of either.
"""

import math
from dataclasses import replace
from datetime import datetime

from grounding_base.errors import RecordingError
from grounding_base.interlock import TakeSide
from qtc_perception.dead_band import moves, steady
from qtc_perception.frames import Snapshot
from qtc_perception.history import History
from qtc_perception.roles import likely_roles
from qtc_perception.tracks import Episode
from qtc_perception.watching import Watch
from track_recording.hands_free import HandsFree

LONGEST_TAKE = 600.0
# A sentence said ahead is kept for this long, in seconds.
SENTENCE_LIFE = 60.0
# A first start within so many seconds of a sentence shows that it was meant for that take.
SAID_AHEAD = 10.0


class Takes:
    """`now` is in seconds on any one clock. A stopped take waits `patience` for its sentence.

    `watch` cuts the actions that are taught hands-free; with None there are none.
    """

    def __init__(self, patience: float, performer: str | None, watch: Watch | None = None) -> None:
        self._actions = HandsFree(watch, patience) if watch else None
        self.hands_free = watch is not None
        self.arm = TakeSide()
        self.spoiled: list[Episode] = []  # to be kept, but not taught; the caller removes them
        self._refused = -math.inf, ""  # when a sentence came too soon after the arm, and which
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
    def sentence(self) -> str | None:
        """For the running or the next take."""
        return self._sentence

    @property
    def objection(self) -> str:
        """Why the arm may not move now, if it may not."""
        if self.recording:
            return "a take is open; stop or cancel it first"
        if self._waiting is not None:  # a command now is likely that sentence, in the wrong mode
            return "a take is waiting for its sentence; give that, or cancel the take"
        if self._actions and self._actions.moving:
            return "an object is moving, so someone may be demonstrating; wait until all is at rest"
        return ""

    def see(self, snapshot: Snapshot, now: float) -> Episode | None:
        """A hands-free take that has just ended. Raises if a take has to be given up."""
        jumped, self._timeline = snapshot.timeline != self._timeline, snapshot.timeline
        for name in list(self._latest) if jumped else snapshot.stale:
            self._latest.pop(name, None)
        for name, pose in snapshot.poses.items():
            self._latest[name] = Snapshot(snapshot.time, {name: pose})
        by_arm = self.arm.caused(snapshot.timeline, snapshot.time, now)
        if self._history is not None:
            if jumped or now - self._started > LONGEST_TAKE:
                self.spoil()
                cause = (
                    "time jumped or the tracker restarted" if jumped else "it ran for ten minutes"
                )
                raise RecordingError(f"the take was cancelled: {cause}; start again")
            if by_arm:  # it was queued when the take began, so the take begins after it
                self._history = self._opening()
            self._history.add(snapshot)
        ended = self._actions and self._actions.see(snapshot, self.dimension, now, arm=by_arm)
        return self._noticed(now) if ended else None

    def lull(self, now: float) -> Episode | None:
        """A hands-free take that has ended because poses stopped coming."""
        return self._noticed(now) if self._actions and self._actions.lull(now) else None

    def _noticed(self, now: float) -> Episode | None:
        if self.hands_free and self._sentence and now - self._said <= SENTENCE_LIFE:
            return self._labelled(self._sentence, now)
        return None

    def _labelled(self, sentence: str, now: float) -> Episode | None:
        action, self._sentence = self._actions.pop(now) if self._actions else None, None
        return action and Episode(take_name(), action.tracks, sentence, self._performer)

    def start(self, now: float) -> None:
        if self.recording:
            raise RecordingError("a take is running already; stop or cancel it")
        if self.arm.busy(now):
            raise RecordingError("the arm is moving, so no take has begun; start once it is still")
        if not self._latest:
            raise RecordingError("no object is tracked; see /diagnostics for the likely cause")
        if now - self._said > SENTENCE_LIFE:
            self._sentence = None
        if self.hands_free and self._said < self._refused[0] > now - SAID_AHEAD:
            self._said, self._sentence = self._refused
        self._history, self._started, self._stopped = self._opening(), now, -math.inf
        self._actions, self.hands_free = None, False

    def last_poses(self) -> list[Snapshot]:
        """A take begins with these, since a hand may hide an object throughout."""
        newest = max((last.time for last in self._latest.values()), default=0.0)
        return [last for last in self._latest.values() if newest - last.time < 1.0]

    def _opening(self) -> History:
        history = History()
        for last in self.last_poses():
            history.add(last)
        return history

    def _close(self) -> Episode | None:
        """The running take, unless nothing has moved in it."""
        history, self._history = self._history, None
        if history is None or not (tracks := history.tracks(self.dimension)):
            return None
        episode = Episode(take_name(), tracks, self._sentence, self._performer)
        return episode if moves(steady(episode.pair(likely_roles(episode)[0]))) else None

    def spoil(self) -> None:
        """End the running take, which may be incomplete."""
        if episode := self._close():
            self.spoiled.append(episode)

    def interrupt(self, now: float) -> None:
        """The arm has moved without leave. Raises if that has ended a take."""
        if self._actions:
            self._actions.interrupt(now)
        if self.recording:
            self.spoil()
            raise RecordingError("the arm moved, so the take was cancelled; start once it is still")

    def stop(self, now: float) -> Episode | None:
        """The finished take, or None if it waits for its sentence."""
        if not self.recording:
            raise RecordingError("no take is running; start one")
        if (episode := self._close()) is None:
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
        if self.hands_free and self._actions:
            if self._actions.waiting(now):
                return self._labelled(sentence, now)
            if self._actions.follows_arm(now):
                self._refused = now, sentence
                if earlier := self._labelled(sentence, now):  # it may be about either motion
                    self.spoiled.append(earlier)
                raise RecordingError(
                    "the arm moved last, and its motion is no lesson; show it yourself, then say it"
                )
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
