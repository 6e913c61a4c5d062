"""Users' text: as words without case or punctuation, and made safe to print."""

import unicodedata
from functools import lru_cache

Words = tuple[str, ...]


@lru_cache(maxsize=4096)
def written(sentence: str) -> Words:
    """The words as they were spelled. An apostrophe or an underscore inside one belongs to it."""
    text = unicodedata.normalize("NFKC", sentence).replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
    kept = (c if c in "'_" or unicodedata.category(c)[0] in "LMN" else " " for c in text)
    return tuple(word for part in "".join(kept).split() if (word := part.strip("'_")))


def split(sentence: str) -> Words:
    return tuple(word.casefold() for word in written(sentence))


def spoken(sentence: str) -> Words:
    """As one would say them: "tag_3" is two words."""
    return split(sentence.replace("_", " "))


def plain(text: str) -> str:
    """With control characters spelled out, so that it cannot steer the terminal."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)
