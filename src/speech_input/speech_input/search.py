"""The likeliest text for a sound: freely, and among a grammar's sentences."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from grounding_base.text import Words, spoken
from speech_input.grammar import Prefix

if TYPE_CHECKING:
    from speech_input.whisper import Decoder, Tokens, Whisper

MOST_TOKENS = 224
# Branches that one pass of the decoder extends.
BATCH = 16
# Garbled speech fits everything equally badly, and the next sound may be a stop.
MOST_BRANCHES = 600
ENDINGS = (".", "!", "")
MARKS = (".", "!", "?", ",", "...")


class UndecidedError(Exception):
    """Too many branches fit the sound for the search to end soon."""


class Scored(NamedTuple):
    """A text and its log probability given the sound, in nats."""

    score: float
    text: str


class _Branch(NamedTuple):
    """Tokens so far, those left of their last word, and what follows that (None at the end)."""

    score: float
    tokens: "Tokens"
    pending: "Tokens"
    then: Prefix | None
    sentence: str = ""


def free_text(decoder: "Decoder") -> Scored:
    """Greedy decoding."""
    tokens: Tokens = ()
    score = 0.0
    while len(tokens) < MOST_TOKENS:
        (row,) = decoder.after([tokens])
        token = int(row.argmax())
        score += float(row[token])
        if token == decoder.whisper.end:
            break
        tokens += (token,)
    return Scored(score, decoder.whisper.text(tokens))


def best_sentences(decoder: "Decoder", root: Prefix, floor: float, lead: float) -> list[Scored]:
    """The best sentence that scores over `floor`, and then every other within `lead` of it.

    A score only falls as tokens are added, so dropping the branches below the bound loses nothing.
    A sentence scores as its best spelling does.
    """
    found: dict[Words, Scored] = {}
    branches = [_Branch(0.0, (), (), root)]
    best, extended = -math.inf, 0
    while branches := [b for b in branches if b.score > max(best, floor) - lead]:
        branches.sort(key=lambda branch: -branch.score)
        if best < floor and branches[0].score < floor:
            return []
        batch, branches = branches[:BATCH], branches[BATCH:]
        if (extended := extended + len(batch)) > MOST_BRANCHES:
            raise UndecidedError
        for branch, row in zip(batch, decoder.after([b.tokens for b in batch]), strict=True):
            for tokens, then, sentence in _continuations(branch, decoder.whisper):
                score = branch.score + float(row[tokens[0]])
                if then is None and len(tokens) == 1:
                    key, scored = spoken(sentence), Scored(score, sentence)
                    found[key] = max(found.get(key, scored), scored)
                    best = max(best, score)
                else:
                    longer = (*branch.tokens, tokens[0])
                    if len(longer) < MOST_TOKENS:
                        branches.append(_Branch(score, longer, tokens[1:], then, sentence))
    ranked = sorted(found.values(), reverse=True)
    return [s for s in ranked if s.score >= best - lead] if best >= floor else []


def _continuations(
    branch: _Branch, whisper: "Whisper"
) -> Iterator[tuple["Tokens", Prefix | None, str]]:
    if branch.pending or branch.then is None:
        yield branch.pending, branch.then, branch.sentence
        return
    for written, then in branch.then.following.items():
        word = written.replace("_", " ")
        # Whisper chooses capitals and commas as it likes; they are not heard.
        for spelling in dict.fromkeys((word, word.lower(), word[0].upper() + word[1:])):
            yield whisper.tokens(f" {spelling}"), then, ""
            if branch.tokens:
                yield whisper.tokens(f", {spelling}"), then, ""
    if sentence := branch.then.sentence:
        for ending in ENDINGS:
            yield (*whisper.tokens(ending), whisper.end), None, sentence


def chance_of_more(decoder: "Decoder", text: str) -> float:
    """The probability that more words follow `text`, which is spelled as Whisper wrote it."""
    whisper = decoder.whisper
    tokens = whisper.tokens(" " + text.rstrip("".join(MARKS)))
    for length in range(len(tokens) + 1):
        (row,) = decoder.after([tokens[:length]])
    marks = [whisper.tokens(mark)[0] for mark in MARKS]
    rows = decoder.after([(*tokens, mark) for mark in marks])
    ends = [row[mark] + then[whisper.end] for mark, then in zip(marks, rows, strict=True)]
    return 1 - sum(map(math.exp, [row[whisper.end], *ends]))
