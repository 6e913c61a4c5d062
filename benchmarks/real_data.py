"""The real sets, their true verbs, and the folds that every method shares."""

import re
import sys
import zlib
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import grounding
from grounding import Episode
from qtc_perception.tracks import Ints

DATA = Path(__file__).parents[2] / "shared" / "data"
FILES = {
    "charades, 8 verbs": ["charades8.csv"],
    "charades, 32 verbs": ["charades8.csv", "charades24.csv"],
    "blocks": ["blocks.csv"],
    "encounters": ["encounters.csv"],
    "gestures": ["gestures.csv.gz"],
}
SYNONYMS = {
    "nears": "approaches",
    "orbits": "encircles",
    "shoves": "pushes",
    "drags": "pulls",
    "trails": "follows",
    "abandons": "leaves",
    "strikes": "hits",
    "tosses": "throws",
}
NAMES = (
    r"\b(the|red|green|blue|circle|triangle|rectangle|obj\d|stella|artois|shell|marker\d"
    r"|robot|person|hand|palm|base_link|track1|x|y)\b"
)
FOLDS = 5


def load(name: str) -> list[Episode]:
    if not DATA.is_dir():
        print(f"skipped: the real recordings are not in {DATA}")
        sys.exit()
    return grounding.read(*(DATA / file for file in FILES[name]))


def verb(sentence: str | None) -> str:
    """What is left of a sentence without its names, with synonyms made equal."""
    words = re.sub(NAMES, "", (sentence or "").lower().replace('"', "")).split()
    return " ".join(SYNONYMS.get(word, word) for word in words)


def reserved(episode: Episode) -> bool:
    """Whether it is in the half that figures are reported on. Tune on the other half alone."""
    return zlib.crc32(episode.name.encode()) % 2 == 1


def folds(verbs: list[str], examples: int | None, repeats: int) -> Iterator[tuple[Ints, Ints]]:
    """Training and test indices: so many `examples` a verb or, for None, cross-validation."""
    random = np.random.default_rng(0)
    for _ in range(repeats):
        groups = [
            random.permutation(np.flatnonzero(np.equal(verbs, v))) for v in sorted(set(verbs))
        ]
        everything = np.concatenate(groups)
        if examples is None:
            tests = [everything[fold::FOLDS] for fold in range(FOLDS)]
        else:
            tests = [np.concatenate([group[examples:] for group in groups])]
        for test in tests:
            yield random.permutation(np.setdiff1d(everything, test)), test


def splits(
    episodes: list[Episode], examples: int | None, repeats: int, *, tuning: bool = False
) -> list[tuple[list[Episode], list[Episode]]]:
    """The episodes of each of the `folds`. Only `reserved` ones are tested or, for `tuning`, they
    are left out altogether."""
    episodes = [episode for episode in episodes if not (tuning and reserved(episode))]
    parts = folds([verb(episode.sentence) for episode in episodes], examples, repeats)
    return [
        ([episodes[i] for i in a], [episodes[i] for i in b if tuning or reserved(episodes[i])])
        for a, b in parts
    ]
