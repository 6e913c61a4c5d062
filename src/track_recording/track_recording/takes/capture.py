"""The state machine of takes: poses come in, and finished takes go to those that are pending.

A take is recorded from `start` to `stop`. Outside one, each action that a segmenter finds is a
take too. What the arm does is no part of either.
"""

import math
from copy import deepcopy
from dataclasses import replace

from grounding_base.errors import RecordingError
from grounding_base.interlock import TakeSide
from qtc_perception.agency.roles import likely_roles
from qtc_perception.dead_band import moves, steady
from qtc_perception.frames import Snapshot
from qtc_perception.streams.history import History
from qtc_perception.tracks import Episode
from track_recording.takes.pending import PendingTakes
from track_recording.takes.segmenter import Segmenter
from track_recording.takes.take import Marks, Take, take_name

# Seconds for which a hidden object's last pose still opens a take.
RECENT = 1.0

type Checkpoint = tuple[History | None, Marks]


class CutShortError(RecordingError):
    """A recording has ended early. What it held is among the pending takes."""

    def __init__(self, cause: str, advice: str = "start again") -> None:
        super().__init__(f"the take was cancelled: {cause}; {advice}")
        self.cause = cause


class Capture:
    """`now` is in seconds on any one clock. A recording may last so many `minutes`."""

    def __init__(
        self, pending: PendingTakes, minutes: int, segmenter: Segmenter | None = None
    ) -> None:
        self.pending, self._minutes, self.segmenter = pending, minutes, segmenter
        self.arm = TakeSide()
        self.dimension = 3
        self.marks: Marks = {}  # of the take that is being recorded
        # For a shell that knows of a command: all motion until then counts as the arm's.
        self.commanded_until = -math.inf
        self._latest: dict[str, Snapshot] = {}  # each visible object's last pose
        self._timeline, self._started = 0, -math.inf
        self._history: History | None = None

    @property
    def recording(self) -> bool:
        return self._history is not None

    @property
    def objection(self) -> str:
        """Why the arm may not move now, if it may not."""
        if self.recording:
            return "a take is open; stop or cancel it first"
        if self.segmenter and self.segmenter.by_person:
            return "an object is moving, so someone may be demonstrating; wait until all is at rest"
        return ""

    def so_far(self) -> Episode | None:
        """The recording, or a person's action, that is under way."""
        if self._history is None:
            return self.segmenter.ongoing() if self.segmenter else None
        episode = self._history.episode("live", self.dimension)
        return episode and Take(episode, marks=self.marks).marked

    def see(self, snapshot: Snapshot, now: float) -> Take | None:
        """An action that has just ended. Raises `CutShortError` if a recording cannot go on."""
        jumped, self._timeline = snapshot.timeline != self._timeline, snapshot.timeline
        for name in list(self._latest) if jumped else snapshot.stale:
            self._latest.pop(name, None)
        for name, pose in snapshot.poses.items():
            self._latest[name] = snapshot._replace(poses={name: pose})
        by_arm = self.arm.caused(snapshot.timeline, snapshot.time, now)
        by_arm |= now < self.commanded_until
        if self._history is not None:
            if jumped or now - self._started > 60 * self._minutes:
                self.cut_short()
                too_long = f"it ran for {self._minutes} minutes"
                raise CutShortError("time jumped or the tracker restarted" if jumped else too_long)
            if by_arm:  # it was queued when the take began, so the take begins after it
                self._history = self._opening()
            self._history.add(snapshot)
        elif self.segmenter:
            if jumped:
                self._offer(self.segmenter.restart(now), complete=False)
            return self._offer(self.segmenter.see(snapshot, self.dimension, now, arm=by_arm))
        return None

    def lull(self, now: float) -> Take | None:
        """An action that has ended because poses stopped coming."""
        return self._offer(self.segmenter.lull(now)) if self.segmenter else None

    def start(self, now: float) -> None:
        if self.recording:
            raise RecordingError("a take is running already; stop or cancel it")
        settling = self.segmenter is not None and self.segmenter.by_arm
        if self.arm.busy(now) or now < self.commanded_until or settling:
            raise RecordingError("the arm is moving, so no take has begun; start once it is still")
        if not self._latest:
            raise RecordingError("no object is tracked; see /diagnostics for the likely cause")
        if self.segmenter:
            self._offer(self.segmenter.restart(now), complete=False)
        self._history, self._started, self.marks = self._opening(), now, {}

    def stop(self) -> Take:
        if not self.recording:
            raise RecordingError("no take is running; start one")
        if (take := self._close(complete=True)) is None:
            raise RecordingError("nothing moved during the take; start again")
        return take

    def cancel(self) -> None:
        """Drop the recording, if there is one."""
        self._history = None

    def cut_short(self) -> None:
        """End the recording, if there is one, and keep what it holds."""
        self._close(complete=False)

    def interrupt(self, now: float) -> None:
        """The arm moves without leave. Raises `CutShortError` if that has ended a recording."""
        if self.segmenter:
            self._offer(self.segmenter.interrupt(now), complete=False)
        if self.recording:
            self.cut_short()
            raise CutShortError("the arm moved", "start once it is still")

    def checkpoint(self) -> Checkpoint:
        """The recording as it is now, for `restore`."""
        return deepcopy(self._history), self.marks

    def restore(self, checkpoint: Checkpoint) -> None:
        self._history, self.marks = checkpoint

    def last_poses(self) -> list[Snapshot]:
        """A take begins with these, since a hand may hide an object throughout."""
        newest = max((last.time for last in self._latest.values()), default=0.0)
        return [last for last in self._latest.values() if newest - last.time < RECENT]

    def _opening(self) -> History:
        history = History()
        for last in self.last_poses():
            history.add(last)
        return history

    def _close(self, *, complete: bool) -> Take | None:
        """The recording as a take, unless nothing has moved in it."""
        history, self._history = self._history, None
        episode = history.episode(take_name(), self.dimension) if history else None
        if episode is None or not moves(steady(episode.pair(likely_roles(episode)[0]))):
            return None
        self.pending.offer(take := Take(episode, complete=complete, marks=self.marks))
        return take

    def _offer(self, action: Episode | None, *, complete: bool = True) -> Take | None:
        if action is None:
            return None
        take = Take(replace(action, name=take_name()), asked=False, complete=complete)
        self.pending.offer(take)
        return take
