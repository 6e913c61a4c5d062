"""The word, or the few words, that halt a robot. Every node that listens for it uses this."""

from grounding_base.errors import GroundingError
from grounding_base.text import spoken


class StopWord:
    def __init__(self, text: str = "stop") -> None:
        if not spoken(text):
            raise GroundingError(f'the stop word {text!r} has no letters; give one such as "stop"')
        self.text = text

    def is_in(self, sentence: str) -> bool:
        """Checked before any parsing, so that it works in any sentence and with any model."""
        return _spaced(self.text) in _spaced(sentence)


def _spaced(text: str) -> str:
    return " ".join(["", *spoken(text), ""]).replace("'", " ")
