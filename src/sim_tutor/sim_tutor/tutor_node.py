"""The simulated tutor in the graph. It uses only what a person would: /tf, a pedal and words."""

from typing import Any

import numpy as np
from std_msgs.msg import String
from std_srvs.srv import Trigger
from tf2_msgs.msg import TFMessage

from grounding_base.conversions import time_message
from grounding_base.errors import GroundingError
from grounding_base.node import run
from qtc_perception.conversions import tf_message
from qtc_perception.frames import Pose
from qtc_perception.tracks import Episode
from sim_tutor.game import play
from sim_tutor.performer import RATE
from sim_tutor.scripted_node import Script, ScriptedNode
from sim_tutor.wording import Language, right_sentences

OBJECTS = ("obj1", "obj5", "obj9", "obj2")


class TutorNode(ScriptedNode):
    def __init__(self) -> None:
        super().__init__("tutor")
        self._lessons = self.setting("lessons", 8, "Demonstrations of each of the four verbs.")
        self._speed = self.setting("speed", 8.0, "How many times faster than life it moves.")
        self._language = self.setting("language", "en", "en or de.")
        if self._language not in list(Language) or min(self._lessons, self._speed) <= 0:
            raise GroundingError(
                "the tutor needs the language en or de, and lessons and speed above 0"
            )
        self._stamp = self.now()
        self._statuses = self.listen("recorder/status")
        self._described = self.listen("description_text")
        self._tf = self.create_publisher(TFMessage, "/tf", 200)
        self._sentence = self.create_publisher(String, "sentence", 10)
        self._start = self.create_client(Trigger, "recorder/start")
        self._stop = self.create_client(Trigger, "recorder/stop")
        self.play(self._script(), 1 / (RATE * self._speed))

    def _script(self) -> Script:
        yield from self.until(self._connected, "the tracker, the recorder and the describer")
        for lesson in play(self._lessons, 4, self._language, objects=OBJECTS):
            yield from self._teach(lesson)
        yield from self.pause(1.5)  # for the description of the last lesson to pass
        print("New simulated performances, by other performers:", flush=True)
        wrong = 0
        for performance in play(2, 4, self._language, seed=1, objects=OBJECTS):
            self._described.clear()
            yield from self._show(performance, slice(None), new_scene=True)
            yield from self.until(lambda: bool(self._described), "a description")
            right = self._described[0] in right_sentences(performance)
            verdict = "right" if right else f"wrong, it was: {performance.sentence}"
            print(f"  {self._described[0]} ({verdict})", flush=True)
            wrong += not right
        if wrong:
            raise GroundingError(f"{wrong} descriptions were wrong; give more lessons")
        self.finished = True

    def _teach(self, lesson: Episode) -> Script:
        self._statuses.clear()
        yield from self._show(lesson, np.zeros(int(RATE), int), new_scene=True)
        while not (
            yield from self.call(self._start, Trigger.Request())
        ).success:  # until the objects are tracked
            yield from self._show(lesson, np.zeros(int(RATE), int))
        yield from self._show(lesson, slice(None))
        yield from self.call(self._stop, Trigger.Request())
        self._sentence.publish(String(data=lesson.sentence))
        yield from self.until(
            lambda: any(s.startswith("Learned") for s in self._statuses), "the lesson"
        )

    def _show(self, episode: Episode, samples: Any, *, new_scene: bool = False) -> Script:
        """Publish these samples, then a rest. The game's side view stands upright on the table."""
        self._stamp += 2.0 * new_scene  # the objects are out of sight while they are laid out
        paths = [track.positions[samples] for track in episode.tracks.values()]
        for places in np.pad(
            np.stack(paths, axis=1), ((0, int(1.3 * RATE)), (0, 0), (0, 0)), "edge"
        ):
            self._stamp += 1 / RATE
            poses = {n: Pose((x, 0, z)) for n, (x, z) in zip(episode.tracks, places, strict=True)}
            self._tf.publish(tf_message(time_message(self._stamp), "world", poses))
            yield

    def _connected(self) -> bool:
        return bool(
            self._tf.get_subscription_count()
            and self._sentence.get_subscription_count()
            and self._start.service_is_ready()
            and self._stop.service_is_ready()
            and self.count_publishers("description_text")
        )


def main() -> None:
    run(TutorNode)
