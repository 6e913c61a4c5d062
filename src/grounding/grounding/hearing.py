"""What sound files mean to a model."""

from collections.abc import Iterator, Sequence

from coordinator.answering.describing import Interpreter, Meaning
from speech_input.audio import read_audio
from speech_input.recogniser import DEFAULT_MODEL, Recogniser


def meanings_of(
    files: Sequence[str], known: Interpreter, model: str | None, language: str | None
) -> Iterator[Meaning]:
    """Where a sound is no command beyond doubt, its meaning holds the free transcript."""
    sounds = [read_audio(file) for file in files]
    recogniser, grammar = Recogniser(model or DEFAULT_MODEL, language), known.grammar()
    for samples in sounds:
        sentence, transcript, reason = recogniser.command(samples, grammar)
        if sentence is None:
            unknown = known.understand(transcript).unknown
            yield Meaning(transcript, None, None, None, unknown, reason)
        else:
            yield known.understand(sentence)
