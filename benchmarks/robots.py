"""The commands that move or hear something simulated, each beside a baseline in the same run."""

import subprocess
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from transformers import logging, pipeline

import grounding
from grounding import Episode, Model, Track
from neat_navigator.language import SENTENCES
from neat_navigator.world import OBJECTS, on_circle
from sim_tutor.table import demonstrate, scenes
from speech_input.audio import read_audio
from speech_input.recogniser import DEFAULT_MODEL, Recogniser
from timing import command, medians

ONTO = "put the red block on the blue block"


def row(title: str, ours: float, baseline: str, theirs: float) -> None:
    print(f"| {title} | {ours:.3g} | {baseline} | {theirs:.3g} | {theirs / ours:.1f} |", flush=True)


def performing(folder: Path, model: Model) -> None:
    for count in (1, 24):
        grounding.write([scene for _, scene in scenes(3, 41)][:count], data := folder / "table.csv")
        line = "perform", "--scenes", data, "--model", model.path, "--out", folder / "run.csv"
        [ours] = medians(partial(command, *line), rounds=1)
        lasted = sum(run.end - run.start for run in grounding.read(folder / "run.csv"))
        row(f"`perform`, {count} in all", ours, "the motion itself", lasted)


def navigating(folder: Path) -> None:
    for count in (1, 2400):
        laid = on_circle(range(len(SENTENCES)), 200, np.random.default_rng(41))
        episodes = [
            Episode(
                str(i),
                {name: Track([0], [laid.objects[k, :, i]]) for k, name in enumerate(OBJECTS)},
                SENTENCES[laid.tasks[i]],
            )
            for i in range(count)
        ]
        grounding.write(episodes, data := folder / "arena.csv")
        ours, copying = medians(
            partial(command, "navigate", data, "--out", folder / "run.csv"),
            partial(command, "convert", folder / "run.csv", folder / "copy.csv"),
        )
        row(f"`navigate`, {count:,} in all", ours, "`convert` of its output", copying)


def relating(folder: Path) -> None:
    for count in (1, 1200):
        grounding.write(grounding.play(1, count, seed=41), data := folder / "game.csv")
        ours, copying = medians(
            partial(command, "qtc", data), partial(command, "convert", data, folder / "copy.csv")
        )
        row(f"`qtc`, {count:,} in all", ours, "`convert` of its input", copying)


def hearing(folder: Path, model: Model) -> None:
    subprocess.run(["espeak-ng", "-v", "en-us", "-w", folder / "said.wav", ONTO], check=True)
    sound, grammar = read_audio(folder / "said.wav"), model.interpreter().grammar()
    logging.set_verbosity_error()
    free = pipeline("automatic-speech-recognition", DEFAULT_MODEL)
    ours, theirs = medians(partial(Recogniser().command, sound, grammar), partial(free, sound))
    row("a spoken command", ours, "transformers' free transcript", theirs)


if __name__ == "__main__":
    print("| | seconds | baseline | seconds | times as fast |\n|---|---|---|---|---|")
    with TemporaryDirectory() as scratch:
        (taught := Model(Path(scratch, "verbs.model"))).teach(demonstrate(5, 40))
        performing(Path(scratch), taught)
        navigating(Path(scratch))
        relating(Path(scratch))
        hearing(Path(scratch), taught)
