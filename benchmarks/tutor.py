"""Whole sentences for unseen simulated performers, and the synonyms that were found."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import grounding
from jobs import side_by_side
from sim_tutor.wording import PATTERNS, Language, right_sentences

SEEDS = range(5)


def trial(language: Language, preset: str, seed: int) -> tuple[int, int, int, int]:
    """Sentences right and tried, synonym pairs found, and false merges."""
    test = list(grounding.play(12, 25, language, seed=100 + seed))
    with TemporaryDirectory() as folder:
        model = grounding.Model(Path(folder) / "verbs.model", preset)
        model.teach(grounding.play(12, 100, language, seed))
        said = model.describe(test)
        verbs = [{phrase.phrase for phrase in verb.phrases} for verb in model.inventory().verbs]
    right = sum(s.sentence in right_sentences(e) for s, e in zip(said, test, strict=True))
    pairs = [{pattern.format("X", "Y") for pattern in pair} for pair in PATTERNS[language].values()]
    found = sum(any(pair <= verb for verb in verbs) for pair in pairs)
    return right, len(test), found, sum(len(verb) > 1 and verb not in pairs for verb in verbs)


if __name__ == "__main__":
    print("| simulated | sentences right | synonym pairs found | false merges |\n|---|---|---|---|")
    for preset in ("default", "thesis"):
        for language in Language:
            trials = side_by_side(partial(trial, language, preset, seed) for seed in SEEDS)
            right, tried, found, false = map(sum, zip(*trials, strict=True))
            cells = f"{right} of {tried} | {found} of {4 * len(SEEDS)} | {false}"
            print(f"| {preset}, {language.name.title()} | {cells} |", flush=True)
