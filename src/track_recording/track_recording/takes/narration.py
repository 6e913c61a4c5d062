"""Which take a sentence is for, where only its time tells: move and say it, or start and stop.

Until the first start, a sentence belongs to the action under way or just finished. From then on,
takes are made by hand alone, so that laying out the objects can never become a lesson.
"""

import math
from dataclasses import replace
from typing import NamedTuple

from grounding_base.errors import RecordingError
from grounding_base.interlock import TakeSide
from qtc_perception.frames import Snapshot
from qtc_perception.tracks import Episode
from track_recording.takes.capture import Capture
from track_recording.takes.pending import PendingTakes
from track_recording.takes.segmenter import Segmenter
from track_recording.takes.take import Take

LONGEST_TAKE = 10  # minutes
# A sentence said ahead is kept for this long, in seconds.
SENTENCE_LIFE = 60.0
# A first start within so many seconds of a sentence shows that it was meant for that take.
SAID_AHEAD = 10.0


class Narrated(NamedTuple):
    take: Take
    sentence: str


class Narration:
    """`now` is in seconds on any one clock. A finished take waits `patience` for its sentence.

    With no `segmenter`, nothing is taught hands-free.
    """

    def __init__(self, patience: float, segmenter: Segmenter | None = None) -> None:
        self._pending = PendingTakes(most_unasked=0)
        self.capture = Capture(self._pending, LONGEST_TAKE, segmenter)
        self.hands_free = segmenter is not None
        self.sentence: str | None = None  # for the running or the next take
        self._patience = patience
        self._refused = -math.inf, ""  # when a sentence came too soon after the arm, and which
        self._stopped = self._said = -math.inf

    @property
    def arm(self) -> TakeSide:
        return self.capture.arm

    @property
    def recording(self) -> bool:
        return self.capture.recording

    @property
    def unfinished(self) -> bool:
        return self.recording or self._waiting is not None

    @property
    def objection(self) -> str:
        """Why the arm may not move now, if it may not."""
        if self._waiting and not self.recording:  # a command now is likely that very sentence
            return "a take is waiting for its sentence; give that, or cancel the take"
        return self.capture.objection

    def see(self, snapshot: Snapshot, now: float) -> Narrated | None:
        """A hands-free take that has just ended. Raises if a take has to be given up."""
        return self._noticed(now) if self.capture.see(snapshot, now) else None

    def lull(self, now: float) -> Narrated | None:
        """A hands-free take that has ended because poses stopped coming."""
        return self._noticed(now) if self.capture.lull(now) else None

    def start(self, now: float) -> None:
        self.capture.start(now)
        if now - self._said > SENTENCE_LIFE:
            self.sentence = None
        if self.hands_free and self._said < self._refused[0] > now - SAID_AHEAD:
            self._said, self.sentence = self._refused
        self.capture.segmenter, self.hands_free, self._stopped = None, False, -math.inf

    def stop(self, now: float) -> Narrated | None:
        """The finished take, or None if it waits for its sentence."""
        take, self._stopped = self.capture.stop(), now
        sentence, self.sentence = self.sentence, None
        return Narrated(self._pop(take), sentence) if sentence else None

    def hear(self, sentence: str, now: float) -> Narrated | None:
        """The take that this sentence finishes, if one was waiting."""
        if (take := self._waiting) and now - self._stopped <= self._patience:
            return Narrated(self._pop(take), sentence)
        if self.hands_free and (segmenter := self.capture.segmenter):
            action = self._action(now)
            if action and action.complete and not (segmenter.in_motion or segmenter.overtaken):
                self.sentence = None
                return Narrated(self._pop(action), sentence)
            if self._follows_arm(segmenter, now):
                self._refused, self.sentence = (now, sentence), None
                if action:  # the sentence may be about either motion
                    said = replace(action.episode, sentence=sentence)
                    self._pending.keep(Take(said, complete=False))
                raise RecordingError(
                    "the arm moved last, and its motion is no lesson; show it yourself, then say it"
                )
        self.sentence, self._said = sentence, now
        return None

    def cancel(self) -> None:
        """Drop the take that is running or waiting. Its sentence stays, for another try."""
        if not self.unfinished:
            raise RecordingError("no take is running; undo removes a finished one")
        self.capture.cancel()
        if take := self._waiting:
            self._pop(take)

    def abandoned(self, now: float) -> Episode | None:
        """A take whose sentence did not come in time, or before the next start."""
        take = self._waiting if now - self._stopped > self._patience else None
        return self._pop(take).episode if take else None

    def unteachable(self) -> list[Episode]:
        """Takes that were cut short, or that may be the arm's. The caller now keeps them."""
        if (take := self._pending.current) and take.asked and not take.complete:
            said = replace(take.episode, sentence=self.sentence)
            self._pending.keep(replace(take, episode=said))
        return [self._pop(take).episode for take in list(self._pending.aside.values())]

    @property
    def _waiting(self) -> Take | None:
        take = self._pending.current
        return take if take and take.asked and take.complete else None

    def _action(self, now: float) -> Take | None:
        """The person's last action, unless it is too old."""
        take, segmenter = self._pending.current, self.capture.segmenter
        recent = segmenter is not None and now - segmenter.ended <= self._patience
        return take if take and recent and not take.asked else None

    def _follows_arm(self, segmenter: Segmenter, now: float) -> bool:
        """Whether a sentence said now may be about what the arm did."""
        seen = segmenter.arm_seen
        recent = segmenter.ended <= seen and now - seen <= self._patience
        return segmenter.by_arm or (recent and not segmenter.by_person)

    def _noticed(self, now: float) -> Narrated | None:
        action, sentence = self._action(now), self.sentence
        if not (self.hands_free and action and sentence and now - self._said <= SENTENCE_LIFE):
            return None
        self.sentence = None
        return Narrated(self._pop(action), sentence)

    def _pop(self, take: Take) -> Take:
        self._pending.remove([take.name])
        return take
