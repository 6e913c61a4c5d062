"""Speech from the browser's microphone, recognised on this machine."""

from importlib.util import find_spec

import numpy as np

from speech_input.audio import LONGEST, RATE
from speech_input.recogniser import DEFAULT_MODEL, Heard, Recogniser
from teaching_page.board import Board, Lane, PageError

NEEDED = ("torch", "transformers", "silero_vad")
MISSING = "Speech needs the speech extra. In the repository, run: pip install '.[speech]'"
LARGEST_SOUND = 4 * RATE * LONGEST


class Ears:
    """`model` is Whisper's name or folder. It is loaded when someone first speaks."""

    def __init__(self, board: Board, model: str | None, language: str | None) -> None:
        self._board, self._settings = board, (model or DEFAULT_MODEL, language or None)
        self._recogniser: Recogniser | None = None
        self._missing = None if all(map(find_spec, NEEDED)) else MISSING
        self.lane = Lane()
        self._show()

    async def prepare(self) -> None:
        """Load the model while the teacher speaks."""
        await self.lane(self._loaded)
        self._show()

    async def hear(self, sound: bytes) -> Heard:
        """`sound` is little-endian float32, mono, at 16 kHz."""
        if len(sound) % 4:
            raise PageError("the sound is cut short; say it again")
        heard = await self.lane(lambda: self._loaded().hear(np.frombuffer(sound, "<f4")))
        if not heard.transcript:
            raise PageError("I heard no speech; hold the button down while you speak")
        return heard

    def _loaded(self) -> Recogniser:
        if self._missing:
            raise PageError(self._missing)
        self._recogniser = self._recogniser or Recogniser(*self._settings)
        return self._recogniser

    def _show(self) -> None:
        self._board.post(speech={"missing": self._missing, "loaded": bool(self._recogniser)})
