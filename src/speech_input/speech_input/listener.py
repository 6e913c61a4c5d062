"""Decides what an utterance is: a stop, a lesson, a command, or something to answer."""

import math
import time
from collections.abc import Callable
from pathlib import Path
from typing import Literal, NamedTuple

from grounding_base.stop_word import StopWord
from speech_input.audio import LONGEST, RATE, read_audio
from speech_input.endpointing import Utterance
from speech_input.errors import SpeechError
from speech_input.grammar import Grammar
from speech_input.recogniser import NO_SPEECH, Recogniser

# Seconds after which nobody expects a command to move the arm any more.
STALE = 15.0


class Reply(NamedTuple):
    """The one thing that an utterance leads to."""

    topic: Literal["command", "sentence", "answer"]
    text: str


class Listener:
    """Notes the mode as a sound arrives, and leaves the slow work to a job for another thread."""

    def __init__(self, recogniser: Recogniser, stop_word: StopWord, teaching: bool) -> None:
        self.grammar: Grammar = []
        self._recogniser, self._stop_word = recogniser, stop_word
        self._teaching, self._switched = teaching, -math.inf

    def set_teaching(self, teaching: bool) -> None:
        if teaching != self._teaching:
            self._teaching, self._switched = teaching, time.monotonic()

    def job(self, sound: Utterance | Path) -> Callable[[], Reply]:
        """The recognition of an utterance that has just ended, or of a file."""
        teaching, ended = self._teaching, time.monotonic()
        began = ended if isinstance(sound, Path) else ended - len(sound.samples) / RATE

        def recognise() -> Reply:
            try:
                utterance = Utterance(read_audio(sound)) if isinstance(sound, Path) else sound
                return self._reply(utterance, teaching, began, ended)
            except SpeechError as error:
                return Reply("answer", str(error))

        return recognise

    def _reply(self, utterance: Utterance, teaching: bool, began: float, ended: float) -> Reply:
        heard = self._recogniser.hear(utterance.samples)
        if not heard.transcript:
            return Reply("answer", f"{NO_SPEECH}.")
        if self._stop_word.is_in(heard.transcript):
            return Reply("command", self._stop_word.text)
        if not utterance.whole:
            reason = f"some of it was lost, or it lasted over {LONGEST} s"
        elif teaching:
            return Reply("sentence", heard.transcript)
        else:
            sentence, _, reason = heard.command(self.grammar)
            # Even part of a lesson must not move the arm, nor a command once teaching has begun.
            if sentence and self._switched > began:
                reason = "the mode changed meanwhile"
            elif sentence and time.monotonic() - ended > STALE:
                reason = "I took too long to understand it"
            elif sentence:
                return Reply("command", sentence)
        return Reply("answer", f'I heard "{heard.transcript}", but {reason}.')
