"""A sound as a free transcript, for teaching, or as one of a grammar's sentences."""

from typing import TYPE_CHECKING, NamedTuple

from grounding_base.extras import needing
from grounding_base.text import spoken
from speech_input.audio import Samples, checked
from speech_input.grammar import Grammar, Prefix, rejoined
from speech_input.search import Scored, UndecidedError, best_sentences, chance_of_more, free_text
from speech_input.voice import VoiceDetector

if TYPE_CHECKING:
    from speech_input.whisper import Decoder

DEFAULT_MODEL = "openai/whisper-base.en"
# Nats that one misheard word may cost a command against the free transcript, and all of them.
SLACK = 2.5
TOTAL_SLACK = 5.0
# Nats that a command must score above the next.
LEAD = 2.0
# The highest probability of further words at which a command counts as finished.
MORE = 0.15

NO_SPEECH = "I heard no speech"
NO_COMMANDS = "I know no commands yet"
UNCLEAR = "that was too unclear"
UNKNOWN = "that is not a command that I know"


class Hearing(NamedTuple):
    """The grammar's sentence, or None and the reason. The reason is "" for an accepted one."""

    sentence: str | None
    transcript: str
    reason: str


class Heard:
    """One transcribed sound. Its transcript can be acted on before any grammar is searched."""

    def __init__(self, decoder: "Decoder | None") -> None:
        self._decoder = decoder
        self._free = free_text(decoder) if decoder else Scored(0.0, "")
        self.transcript = self._free.text if spoken(self._free.text) else ""

    def command(self, grammar: Grammar) -> Hearing:
        """The sentence of `grammar` that was said, if there is no doubt."""
        root = Prefix.root(grammar)
        if not (self._decoder and self.transcript):
            return self._refusal(NO_SPEECH)
        if not root.following:
            return self._refusal(NO_COMMANDS)
        try:
            return self._search(self._decoder, root)
        except UndecidedError:
            return self._refusal(UNCLEAR)

    def _search(self, decoder: "Decoder", root: Prefix) -> Hearing:
        ranked = best_sentences(decoder, root, self._free.score - TOTAL_SLACK, LEAD)
        if not ranked:
            return self._refusal(UNKNOWN)
        best, *rivals = ranked
        if not self._is_all_that_was_said(decoder, best):
            return self._refusal(f'that is not quite "{best.text}"')
        # Even the free transcript can leave out a "no" that comes after a pause.
        if chance_of_more(decoder, self.transcript) > MORE:
            return self._refusal("something more seemed to follow")
        if rivals:
            return self._refusal(f'that could be "{best.text}" or "{rivals[0].text}"')
        return Hearing(best.text, self.transcript, "")

    def _is_all_that_was_said(self, decoder: "Decoder", sentence: Scored) -> bool:
        """A word may be misheard, but none may be added or missing."""
        heard, meant = (spoken(t.replace("-", "")) for t in (self.transcript, sentence.text))
        close = sentence.score >= self._free.score - SLACK
        if "".join(heard) == "".join(meant):
            return close
        heard = rejoined(heard, meant)
        # Whisper skips a short word cheaply, so the score alone lets a "no" through.
        if len(heard) != len(meant):
            return False
        misheard = [place for place, word in enumerate(heard) if word != meant[place]]
        # Two in a row are a stretch that Whisper could not make out, and any name would fit it.
        if any(place + 1 in misheard for place in misheard) or (len(misheard) == 1 and not close):
            return False
        # Each is judged alone: a garbled word lowers the transcript's score and hides a clear one.
        swaps = [[[" ".join((*meant[:p], heard[p], *meant[p + 1 :]))]] for p in misheard]
        return not best_sentences(decoder, Prefix.root(swaps), sentence.score + SLACK, 0.0)

    def _refusal(self, reason: str) -> Hearing:
        return Hearing(None, self.transcript, reason)


class Recogniser:
    """Whisper, downloaded on first use. Give it one sound at a time.

    `model` is a Hugging Face name or a folder. `language` is a code such as "de"; without one, a
    multilingual model guesses it for each sound. Sounds are (n,) floats at 16 kHz, up to 30 s.
    """

    def __init__(self, model: str = DEFAULT_MODEL, language: str | None = None) -> None:
        with needing("speech"):
            from speech_input.whisper import Whisper
        self._whisper = Whisper(model, language)
        self._voice = VoiceDetector()

    def hear(self, samples: Samples) -> Heard:
        """Encode and transcribe, once for whatever is asked next."""
        from speech_input.whisper import Decoder

        samples = checked(samples)
        # Whisper turns silence and noise into words, so it never gets them.
        return Heard(Decoder(self._whisper, samples) if self._voice.hears_speech(samples) else None)

    def transcribe(self, samples: Samples) -> str:
        """What was said, in any words; "" for silence and noise."""
        return self.hear(samples).transcript

    def command(self, samples: Samples, grammar: Grammar) -> Hearing:
        """The sentence of `grammar` that was said, spelled as it is there, if there is no doubt."""
        return self.hear(samples).command(grammar)
