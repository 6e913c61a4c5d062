"""Records takes: one bag each, then handed to the coordinator in order."""

import math
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from grounding_msgs.msg import TrackedObjects
from sensor_msgs.msg import Joy
from std_msgs.msg import String
from std_srvs.srv import Trigger

from grounding_base.errors import GroundingError
from grounding_base.node import SENSOR, Shell, run
from grounding_base.text import plain
from qtc_perception.conversions import snapshot_from
from qtc_perception.frames import Snapshot
from qtc_perception.streams.watching import Watch
from qtc_perception.tracking.tracker_config import TrackerConfig
from qtc_perception.tracks import Episode
from qtc_perception.warm_up import warm_up
from track_recording.bags.bag_writer import warm_up_writing
from track_recording.recorder.arm_link import ArmLink
from track_recording.recorder.teacher import QueuedTeacher
from track_recording.takes.folder import DISCARDED, TakeFolder
from track_recording.takes.journal import TakeJournal
from track_recording.takes.lesson_log import LessonLog
from track_recording.takes.narration import SAID_AHEAD, Narrated, Narration
from track_recording.takes.segmenter import Segmenter

# Seconds within which a second press is a switch's bounce.
BOUNCE = 0.25


class RecorderNode(Shell):
    def __init__(self) -> None:
        super().__init__("recorder")
        folder = Path(self.setting("folder", "bags", "Where the bags go.")).expanduser()
        teaching = self.setting("teach", True, "Hand each take to the coordinator too.")
        config = TrackerConfig.load(self.setting("config", "", "The tracker's YAML file, if any."))
        hands_free = self.setting("hands_free", True, "Until the first start: move, then say it.")
        performer = self.setting("performer", "", "Who demonstrates; stored with each take.")
        self._takes = Narration(
            self.setting("patience", 20.0, "Seconds that a stopped take waits for its sentence."),
            Segmenter(partial(Watch, config.still, config.rest)) if hands_free else None,
        )
        self._capture, self._performer = self._takes.capture, performer or None
        self._latest = -math.inf, ""  # when the last take was saved, and its sentence
        self._buttons = {
            self.setting("undo_button", 1, "The Joy button that cancels or undoes."): self._back,
            self.setting("take_button", 0, "The Joy button that starts and stops."): self._toggle,
        }
        warm_up()
        warm_up_writing()
        self._folder = TakeFolder(folder)
        self._held: set[int] = set()
        self._pressed = -math.inf
        self._status = self.create_publisher(String, "~/status", 50)
        self._journal = TakeJournal(folder)
        self._arm = ArmLink(
            self, self._takes, lambda: self._try(self._capture.interrupt, time.monotonic())
        )
        self._teacher = QueuedTeacher(self, self._folder, self._try, teaching=teaching)
        self._log = LessonLog(self._teacher)
        for act in (self._start, self._stop, self._toggle, self._cancel, self._undo):
            self.create_service(Trigger, f"~/{act.__name__[1:]}", partial(self._serve, act))
        self.create_subscription(TrackedObjects, "objects", self._on_objects, 200)
        self.create_subscription(String, "sentence", lambda m: self._try(self._hear, m.data), 10)
        self.create_subscription(Joy, "joy", self._on_joy, SENSOR)
        self.every(0.5, lambda: self._try(self._give_up, time.monotonic()))
        self.diagnose(self._check)
        self._cut_short: str | None = None  # shown until the next take
        self._try(self._recover)

    def close(self) -> None:
        self._capture.cut_short()
        self._try(self._give_up, math.inf)

    def _check(self) -> tuple[str | None, dict[str, object]]:
        complaint = self._teacher.outbox.complaint
        return complaint or self._cut_short, {"recording": self._takes.recording}

    def _try(self, act: Callable[..., str | None], *arguments: object) -> tuple[bool, str]:
        """Act, and tell the teacher how it went."""
        outcome = self._tell(act, *arguments)
        for episode in self._takes.unteachable():
            self._tell(self._keep, episode)
        if not self._takes.unfinished:
            self._journal.end()
        self._arm.report()
        return outcome

    def _tell(self, act: Callable[..., str | None], *arguments: object) -> tuple[bool, str]:
        try:
            success, text = True, act(*arguments) or ""
        except GroundingError as error:
            success, text = False, f"Failed: {error}."
        if text:
            self.get_logger().info(plain(text))
            self._status.publish(String(data=text))
        return success, text

    def _keep(self, episode: Episode) -> str:
        self._discard(episode)
        return f"Not taught: what you showed is kept as {episode.name} in {DISCARDED}."

    def _discard(self, episode: Episode) -> None:
        performer = episode.performer or self._performer
        self._folder.save(replace(episode, performer=performer), discarded=True)

    def _recover(self) -> str | None:
        if not (left := self._journal.left_over()):
            return None
        episode, self._folder.frame = left
        self._takes.hands_free = False  # or the rest of that demonstration could become a lesson
        self._cut_short = f"The recorder ended during a take; start again. {self._keep(episode)}"
        self._journal.clear()
        return self._cut_short

    def _serve(self, act: Callable[[], str], _: Any, response: Any) -> Any:
        response.success, response.message = self._try(act)
        return response

    def _on_objects(self, message: TrackedObjects) -> None:
        self._folder.frame, self._capture.dimension = message.header.frame_id, message.dimension
        self._try(self._see, snapshot_from(message))

    def _see(self, snapshot: Snapshot) -> str | None:
        narrated = self._takes.see(snapshot, time.monotonic())
        if self._takes.recording:
            self._journal.add(snapshot)
        return self._save(narrated) if narrated else None

    def _on_joy(self, message: Joy) -> None:
        held, self._held = self._held, {i for i, down in enumerate(message.buttons) if down}
        for button in (self._held - held) & self._buttons.keys():
            if time.monotonic() - self._pressed > BOUNCE:
                self._pressed = time.monotonic()
                self._try(self._buttons[button])

    def _start(self) -> str:
        hands_free, now, (saved, sentence) = self._takes.hands_free, time.monotonic(), self._latest
        self._arm.check_heard()
        self._takes.start(now)
        if hands_free and now - saved < SAID_AHEAD:  # that motion only laid the objects out
            self._try(self._undo)
            self._try(self._hear, sentence)
        self._try(self._give_up, math.inf)
        self._cut_short = None
        self._try(self._begin_journal)
        return "Recording."

    def _begin_journal(self) -> None:
        self._journal.begin(
            self._capture.last_poses(),
            frame=self._folder.frame,
            dimension=self._capture.dimension,
            performer=self._performer,
            sentence=self._takes.sentence,
        )

    def _stop(self) -> str:
        narrated = self._takes.stop(time.monotonic())
        return self._save(narrated) if narrated else "Stopped. What did you do?"

    def _toggle(self) -> str:
        return self._stop() if self._takes.recording else self._start()

    def _cancel(self) -> str:
        self._takes.cancel()
        return "Cancelled."

    def _back(self) -> str:
        return self._cancel() if self._takes.unfinished else self._undo()

    def _hear(self, sentence: str) -> str | None:
        if not sentence.strip():
            return None
        narrated = self._takes.hear(sentence.strip(), time.monotonic())
        self._journal.note(sentence=sentence.strip())
        return (
            self._save(narrated)
            if narrated
            else f"Noted for the {'running' if self._takes.recording else 'next'} take: {sentence}"
        )

    def _save(self, narrated: Narrated) -> str:
        lesson = self._log.teach(narrated.take, narrated.sentence, self._performer)
        self._latest = time.monotonic(), narrated.sentence
        return f"Saved {self._folder.path / lesson.name}."

    def _undo(self) -> str:
        self._latest = -math.inf, ""
        return f"Undone: {self._log.undo().lesson.name} is now in {DISCARDED}."

    def _give_up(self, now: float) -> str | None:
        if narrated := self._takes.lull(now):
            return self._save(narrated)
        if not (episode := self._takes.abandoned(now)):
            return None
        self._discard(episode)
        return f"No sentence came, so {episode.name} is in {DISCARDED}."


def main() -> None:
    run(RecorderNode)
