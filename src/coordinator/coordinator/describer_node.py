"""Watches the objects and says what they do: a running guess, then a description."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from grounding_msgs.msg import Description, TrackedObjects
from std_msgs.msg import String

from action_hmm.warm_up import warm_up
from coordinator.answering.describing import UNFAMILIAR
from coordinator.answering.live_description import describe_live
from coordinator.conversions import description_message
from coordinator.model import Model
from grounding_base.errors import GroundingError
from grounding_base.node import Shell, run
from qtc_perception.conversions import snapshot_from
from qtc_perception.streams.watching import Watch
from qtc_perception.tracking.tracker_config import TrackerConfig
from qtc_perception.tracks import Episode

GUESS_PERIOD = 0.2


class DescriberNode(Shell):
    def __init__(self) -> None:
        super().__init__("describer")
        self._model = Model(
            Path(self.setting("model", "verbs.model", "The model file.")).expanduser()
        )
        config = TrackerConfig.load(self.setting("config", "", "The tracker's YAML file, if any."))
        self._watch, self._rest = Watch(config.still, config.rest), config.rest
        warm_up()
        self._last_pose = self._next_guess = 0.0
        self._complaint: str | None = None
        self._guesses = self.create_publisher(Description, "guess", 10)
        self._descriptions = self.create_publisher(Description, "description", 10)
        self._text = self.create_publisher(String, "description_text", 10)
        self.create_subscription(TrackedObjects, "objects", self._on_objects, 200)
        self.every(GUESS_PERIOD, self._guess)
        self.diagnose(lambda: (self._complaint, {}))

    def _on_objects(self, message: TrackedObjects) -> None:
        self._watch.dimension = message.dimension
        self._describe(partial(self._watch.push, snapshot_from(message)), unfinished=False)
        self._last_pose = time.monotonic()

    def _guess(self) -> None:
        now = time.monotonic()
        if now - self._last_pose > self._rest:
            self._describe(self._watch.flush, unfinished=False)
        elif now > self._next_guess and self._guesses.get_subscription_count():
            self._describe(self._watch.ongoing, unfinished=True)
            # A long action costs more, and guessing must leave time for the poses.
            self._next_guess = now + 10 * (time.monotonic() - now)

    def _describe(self, action: Callable[[], Episode | None], *, unfinished: bool) -> None:
        try:
            episode = action()
            if not (seen := episode and describe_live(self._model, episode, partial=unfinished)):
                return
        except GroundingError as error:
            self._complaint = self._complaint if unfinished else str(error)
            return
        self._complaint = None
        message = description_message(seen, partial=unfinished)
        (self._guesses if unfinished else self._descriptions).publish(message)
        if seen.ranking and not unfinished:
            self._text.publish(String(data=seen.sentence or UNFAMILIAR))


def main() -> None:
    run(DescriberNode)
