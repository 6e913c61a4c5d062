"""Spoken commands understood and non-commands accepted, on synthetic voices.

Needs espeak-ng and piper-tts. The sentences are model-written. Seed 0 and its own set of
non-commands chose the thresholds; every other seed draws from a second set.
"""

import argparse
import random
import subprocess
import time
import wave
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import cycle, product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
import onnxruntime
import torch
from huggingface_hub import hf_hub_download
from piper import PiperVoice, SynthesisConfig

from grounding_base.text import spoken
from speech_input.audio import RATE, Samples, read_audio
from speech_input.recogniser import DEFAULT_MODEL, Recogniser

COLOURS, SHAPES = ("red", "green", "blue"), ("circle", "triangle", "rectangle")
OBJECTS = [f"the {colour} {shape}" for colour, shape in product(COLOURS, SHAPES)]
# As said of an object, as ordered, and what stands before the second object.
VERBS = [
    ("jumps over", "lift", "over"),
    ("goes around", "move", "around"),
    ("lands on", "put", "on"),
    ("hides behind", "put", "behind"),
    ("pushes", "push", "against"),
    ("touches", "tap", "on"),
    ("approaches", "bring", "toward"),
    ("moves away from", "take", "away from"),
    ("slides past", "slide", "past"),
    ("stands beside", "place", "beside"),
]
GRAMMAR = [[OBJECTS, [said], OBJECTS] for said, _, _ in VERBS] + [
    [[ordered], OBJECTS, [link], OBJECTS] for _, ordered, link in VERBS
]
PIPER = {
    "piper ljspeech": "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx",
    "piper john": "en/en_US/john/medium/en_US-john-medium.onnx",
    "piper cori": "en/en_GB/cori/high/en_GB-cori-high.onnx",
}
VOICES = ["espeak-ng en-us", "espeak-ng en-gb", *PIPER]

# Each kind has a set for tuning, then a set for reporting.
NON_COMMANDS = {
    "small talk": (
        "good morning|what time is it|I like {a}|thank you very much|where is {a}|stop"
        "|that went well|let us have lunch",
        "how are you today|stop|is that {a}|we should get some coffee|{a} looks nice|okay"
        "|the meeting starts at three|can you hear me|I left {a} next to the door|never mind",
    ),
    "negated or qualified": (
        "don't {order}|do not {order}|{a} never {said} {b}|{order} later|{verb} {a} not {link} {b}"
        "|no, {order}|{order}, no|if {a} {said} {b}|{a} almost {said} {b}",
        "don't {order}|never {order}|do not {order}|{a} never {said} {b}|{order} tomorrow"
        "|{verb} {a} not {link} {b}|{a} no longer {said} {b}|{order}, no wait|{order}, stop"
        "|why did you {order}|{order}, not|you can't {order}|unless {a} {said} {b}",
    ),
    "unknown object": (
        "the yellow circle {said} {b}|{a} {said} the red square|{verb} the mug {link} {b}"
        "|{verb} {a} {link} the black triangle|{verb} the grey rectangle {link} {b}"
        "|{a} {said} the blue cycle|the brown circle {said} {b}",
        "the purple triangle {said} {b}|{a} {said} the green star|{verb} the bottle {link} {b}"
        "|{verb} {a} {link} the pink circle|{verb} the white rectangle {link} {b}"
        "|{a} {said} the blue cylinder|the orange circle {said} {b}|{verb} {a} {link} the red tray",
    ),
    "unknown verb": (
        "{a} follows {b}|throw {a} over {b}|{a} pulls {b}|put {a} under {b}|{a} jumps on {b}"
        "|drop {a} on {b}|put {a} in {b}",
        "{a} chases {b}|kick {a} toward {b}|{a} crushes {b}|put {a} below {b}|{a} goes through {b}"
        "|smash {a} against {b}|{a} falls off {b}|roll {a} past {b}",
    ),
}


class Trial(NamedTuple):
    """`command` is None where nothing may be accepted."""

    group: str
    text: str
    command: str | None
    samples: Samples


@cache
def piper(voice: str) -> PiperVoice:
    hf_hub_download("rhasspy/piper-voices", f"{PIPER[voice]}.json")
    path = hf_hub_download("rhasspy/piper-voices", PIPER[voice])
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return PiperVoice(onnxruntime.InferenceSession(path, options), PiperVoice.load(path).config)


def speak(text: str, voice: str, draw: random.Random) -> Samples:
    pace = draw.uniform(0.85, 1.1)
    with TemporaryDirectory() as folder:
        path = Path(folder) / "speech.wav"
        if voice in PIPER:
            with wave.open(str(path), "wb") as file:
                piper(voice).synthesize_wav(
                    f"{text}.", file, SynthesisConfig(length_scale=1 / pace)
                )
        else:
            options = ["-v", voice.split()[1], "-s", str(round(160 * pace)), "-w", str(path)]
            subprocess.run(["espeak-ng", *options, text], check=True)
        # Nobody starts to speak at the instant the button goes down.
        return np.pad(read_audio(path), round(draw.uniform(0.1, 0.5) * RATE))


def fill(template: str, draw: random.Random) -> str:
    (a, b), (said, verb, link) = draw.sample(OBJECTS, 2), draw.choice(VERBS)
    order = f"{verb} {a} {link} {b}"
    return template.format(a=a, b=b, said=said, verb=verb, link=link, order=order)


def noises(seed: int) -> Iterator[tuple[str, np.ndarray]]:
    generator, seconds = np.random.default_rng(seed), np.arange(3 * RATE) / RATE
    yield "silence", 0 * seconds
    for level in (0.003, 0.03, 0.3):
        white = level * generator.normal(size=len(seconds))
        yield f"hiss at {level}", white
        yield f"rumble at {level}", np.convolve(white, np.ones(64) / 8, "same")
        pitch = generator.uniform(50, 300)
        yield f"motor at {level}", level * (2 * (pitch * seconds * (1 + seconds / 9) % 1) - 1)
    for _ in range(2):
        yield "knocks", white * np.exp(-60 * (seconds % generator.uniform(0.2, 0.8)))


def trials(seed: int, each: int) -> Iterator[Trial]:
    """`each` commands a voice, then 100 non-commands."""
    draw = random.Random(seed)
    for voice, number in product(VOICES, range(each)):
        text = fill("{order}" if number % 2 else "{a} {said} {b}", draw)
        yield Trial(voice, text, text, speak(text, voice, draw))
    for name, sound in noises(seed):
        yield Trial("silence and noise", name, None, sound.astype(np.float32))
    voices = cycle(VOICES)
    for (kind, sets), count in zip(NON_COMMANDS.items(), (16, 32, 20, 20), strict=True):
        templates = cycle(sets[seed != 0].split("|"))
        for _ in range(count):
            text = fill(next(templates), draw)
            yield Trial(kind, text, None, speak(text, next(voices), draw))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=2)
    parser.add_argument("--each", type=int, default=30, help="commands for each voice")
    parser.add_argument("--model", default=DEFAULT_MODEL)
    options = parser.parse_args()
    torch.set_num_threads(1)
    recogniser = Recogniser(options.model)
    counts: dict[str, Counter[str]] = {}
    seconds = []
    for group, text, command, samples in trials(options.seed, options.each):
        start = time.perf_counter()
        heard = recogniser.hear(samples)
        middle = time.perf_counter()
        hearing = heard.command(GRAMMAR)
        end = time.perf_counter()
        if command:
            seconds.append((len(samples) / RATE, middle - start, end - middle, end - start))
        if hearing.sentence != command:
            print(f"{group}: {text!r} gave {hearing}", flush=True)
        for name in (group, "all commands" if command else "all non-commands"):
            counts.setdefault(name, Counter()).update(
                said=1,
                understood=bool(command) and hearing.sentence == command,
                wrong=hearing.sentence not in (None, command),
                free=spoken(hearing.transcript) == spoken(text),
            )
    print("\n| voice | commands | understood | taken for another | free decoding, word for word |")
    print("|---|---|---|---|---|")
    for name in (*VOICES, "all commands"):
        count = counts[name]
        understood, free = (
            f"{count[k]} ({count[k] / count['said']:.1%})" for k in ("understood", "free")
        )
        print(f"| {name} | {count['said']} | {understood} | {count['wrong']} | {free} |")
    print("\n| non-command | sounds | accepted |\n|---|---|---|")
    for name in ("silence and noise", *NON_COMMANDS, "all non-commands"):
        print(f"| {name} | {counts[name]['said']} | {counts[name]['wrong']} |")
    print("\n| seconds a command | median | 95th percentile |\n|---|---|---|")
    names = ("its sound", "free transcript", "grammar search", "both")
    for name, column in zip(names, np.transpose(seconds), strict=True):
        print(f"| {name} | {np.median(column):.2f} | {np.percentile(column, 95):.2f} |")
    commands = counts["all commands"]
    if commands["understood"] < 0.95 * commands["said"] or counts["all non-commands"]["wrong"]:
        raise SystemExit("missed: 95% of commands understood, and no non-command accepted")


if __name__ == "__main__":
    main()
