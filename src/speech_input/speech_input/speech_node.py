"""Publishes what is said into a microphone, or in sound files, as lessons and commands."""

from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from std_msgs.msg import String
from std_srvs.srv import SetBool

from grounding_base.node import LATCHED, Shell, run
from speech_input.endpointing import Endpointer, Utterance
from speech_input.errors import SpeechError
from speech_input.grammar import parse_grammar
from speech_input.listener import Listener, Reply
from speech_input.microphone import Microphone
from speech_input.recogniser import DEFAULT_MODEL, Recogniser
from speech_input.voice import VoiceDetector


class SpeechNode(Shell):
    def __init__(self) -> None:
        super().__init__("speech")
        model = self.setting("model", DEFAULT_MODEL, "a Whisper model's name or folder")
        language = self.setting("language", "", "a code such as de; empty lets the model choose")
        device = self.setting("device", "", "the microphone's number or name; empty is the default")
        stop_word = self.stop_word()
        activation = self._choice("activation", "what starts an utterance", "push_to_talk", "voice")
        mode = self._choice("mode", "how speech is taken at first", "command", "teach")

        self._listener = Listener(Recogniser(model, language or None), stop_word, mode == "teach")
        self._worker = ThreadPoolExecutor(1)
        self._jobs: deque[Future[Reply]] = deque()
        self._by_voice = activation == "voice"
        self._microphone: Microphone | None = None
        self._complaint: str | None = None
        try:
            endpointer = Endpointer(VoiceDetector() if self._by_voice else None)
            self._microphone = Microphone(endpointer, device)
        except SpeechError as error:
            self._go_deaf(error)

        topics = ("command", "sentence", "answer")
        self._outputs = {topic: self.create_publisher(String, topic, 10) for topic in topics}
        self.create_subscription(String, "grammar", self._on_grammar, LATCHED)
        self.create_subscription(String, "sound_file", lambda m: self._hear(Path(m.data)), 10)
        self.create_service(SetBool, "~/listen", self._on_listen)
        self.create_service(SetBool, "~/teach_mode", self._on_teach_mode)
        self.every(0.02, self._poll)
        self.diagnose(lambda: (self._complaint, {"waiting": len(self._jobs)}))

    def _choice(self, name: str, about: str, *choices: str) -> str:
        value = self.setting(name, choices[0], f"{about}: {' or '.join(choices)}")
        if value not in choices:
            raise SpeechError(f"the parameter {name} is {value!r}; give {' or '.join(choices)}")
        return value

    def _go_deaf(self, error: SpeechError) -> None:
        if self._microphone:
            self._microphone.close()
        self._microphone, self._complaint = None, f"{error}. Sound files still work."

    def _hear(self, sound: Utterance | Path) -> None:
        self._jobs.append(self._worker.submit(self._listener.job(sound)))

    def _poll(self) -> None:
        try:
            for utterance in self._microphone.utterances() if self._microphone else ():
                self._hear(utterance)
        except SpeechError as error:
            self._go_deaf(error)
        while self._jobs and self._jobs[0].done():
            topic, text = self._jobs.popleft().result()
            self._outputs[topic].publish(String(data=text))
            self.get_logger().info(f"{topic}: {text}")

    def _on_grammar(self, message: String) -> None:
        try:
            self._listener.grammar = parse_grammar(message.data)
        except SpeechError as error:
            self._listener.grammar = []
            self.get_logger().error(f"{error}. No command is accepted until the next grammar.")

    def _on_listen(self, request: SetBool.Request, _: SetBool.Response) -> SetBool.Response:
        self._poll()
        if not self._microphone:
            return SetBool.Response(success=False, message=self._complaint)
        if self._by_voice:
            return SetBool.Response(success=False, message="activation is voice: just speak")
        self._microphone.endpointer.pressed = request.data
        return SetBool.Response(success=True)

    def _on_teach_mode(self, request: SetBool.Request, _: SetBool.Response) -> SetBool.Response:
        self._poll()
        self._listener.set_teaching(request.data)
        return SetBool.Response(success=True, message="teach" if request.data else "command")

    def close(self) -> None:
        if self._microphone:
            self._microphone.close()
        self._worker.shutdown(cancel_futures=True)


def main() -> None:
    run(SpeechNode)


if __name__ == "__main__":
    main()
