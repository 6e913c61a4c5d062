"""Tells a voice from silence and noise, with Silero's detector."""

import numpy as np

from grounding_base.extras import needing
from speech_input.audio import RATE, Samples

# Samples that the detector takes at a time: 32 ms.
FRAME = 512
# Fewer voiced frames than this are a click or a knock.
FEWEST_VOICED = 3


class VoiceDetector:
    """Remembers the frames before, so each stream of sound needs its own."""

    def __init__(self) -> None:
        with needing("speech"):
            import torch

            # Importing the detector limits the whole process to one thread.
            threads = torch.get_num_threads()
            from silero_vad import load_silero_vad

            torch.set_num_threads(threads)
            self._model = load_silero_vad(onnx=True)  # the default needs torch.jit, which is gone

    def __call__(self, frame: Samples) -> bool:
        """Is the stream's next (FRAME,) frame voiced?"""
        import torch

        return float(self._model(torch.from_numpy(frame), RATE)) > 0.5

    def hears_speech(self, samples: Samples) -> bool:
        """Does anyone speak in this whole (n,) recording?"""
        self._model.reset_states()
        voiced = 0
        for frame in np.pad(samples, (0, -len(samples) % FRAME)).reshape(-1, FRAME):
            voiced += self(frame)
            if voiced >= FEWEST_VOICED:
                return True
        return False
