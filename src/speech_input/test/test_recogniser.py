from itertools import product

import numpy as np
import pytest

from grounding_base.errors import GroundingError
from grounding_base.stop_word import StopWord
from grounding_base.text import spoken
from speech_input.audio import RATE, read_audio
from speech_input.endpointing import Utterance
from speech_input.grammar import Prefix
from speech_input.listener import Listener
from speech_input.recogniser import NO_COMMANDS, NO_SPEECH, UNCLEAR, Recogniser
from speech_input.search import ENDINGS, best_sentences

ORDER = "put the red circle on the green box"


@pytest.fixture(scope="module")
def heard(recogniser, say):
    return recogniser.hear(read_audio(say(ORDER)))


def test_a_command_is_found_among_millions_and_spelled_as_in_the_grammar(heard):
    colours = ["RED", "blue", "green", "white", "black", "pink", "brown", "small", "big", "old"]
    shapes = ["circle", "Box", "mug", "tin", "star", "cup", "ball", "pen", "book", "plate"]
    things = [f"the {colour} {shape}" for colour, shape in product(colours, shapes)]
    verbs = ["put", "move", "lift", "slide", "bring", "take", "place", "drop", "roll", "carry"]
    links = ["on", "over", "behind", "beside", "around", "past", "near", "toward", "by", "below"]
    hearing = heard.command([[verbs, things, links, things]])
    assert (hearing.sentence, hearing.reason) == ("put the RED circle on the green Box", "")


def test_an_empty_grammar_accepts_nothing(heard):
    assert heard.command([]) == (None, heard.transcript, NO_COMMANDS)


def test_a_sentence_must_lead_the_next(heard, grammar, monkeypatch):
    assert heard.command(grammar).sentence == ORDER
    monkeypatch.setattr("speech_input.recogniser.LEAD", 10.0)
    hearing = heard.command([[["put the red circle on"], ["the", "a"], ["green box"]]])
    assert hearing.sentence is None
    assert hearing.reason.startswith(f'that could be "{ORDER}" or')


def test_a_search_that_would_not_end_gives_up(heard, grammar, monkeypatch):
    monkeypatch.setattr("speech_input.recogniser.LEAD", 100.0)
    assert heard.command(grammar) == (None, heard.transcript, UNCLEAR)


def test_the_tree_scores_as_plain_decoding_does(heard, grammar):
    import torch

    decoder = heard._decoder
    whisper = decoder.whisper
    best = best_sentences(decoder, Prefix.root(grammar), -20, 0.0)[0]
    prompt = whisper._processor.tokenizer.prefix_tokens
    scores = []
    for text, ending in product((ORDER, ORDER.capitalize()), ENDINGS):
        tokens = [*whisper.tokens(f" {text}{ending}"), whisper.end]
        with torch.inference_mode():
            inputs = torch.tensor([prompt + tokens[:-1]])
            output = whisper.network(encoder_outputs=(decoder._sound,), decoder_input_ids=inputs)
            logits = output.logits[0, len(prompt) - 1 :, : whisper.end + 1]
            logits[:, whisper.suppressed] = -torch.inf
            scores.append(float(logits.log_softmax(-1)[range(len(tokens)), tokens].sum()))
    assert best == (pytest.approx(max(scores), abs=1e-3), ORDER)


@pytest.mark.parametrize(
    "text",
    [
        f"don't {ORDER}",
        f"{ORDER}, no",
        "the red circle never jumps over the blue triangle",
        "put the red circle not on the green box",
        "put the yellow circle on the green box",
        "put the circle on the green box",
        "the red circle follows the blue triangle",
        "what a nice day",
    ],
)
def test_other_speech_is_no_command(recogniser, say, grammar, text):
    hearing = recogniser.command(read_audio(say(text)), grammar)
    assert hearing.sentence is None
    assert hearing.transcript
    assert hearing.reason


@pytest.mark.parametrize(("seconds", "level"), [(0, 0), (0.01, 0.1), (3, 0), (3, 0.2)])
def test_silence_and_noise_have_no_words(recogniser, grammar, seconds, level):
    samples = np.random.default_rng(0).normal(0, level, int(seconds * RATE))
    assert recogniser.transcribe(samples) == ""
    assert recogniser.command(samples, grammar) == (None, "", NO_SPEECH)


def test_teaching_hears_new_words(recogniser, say):
    text = "open the yellow window"
    assert spoken(recogniser.transcribe(read_audio(say(text)))) == spoken(text)


def test_a_wrong_model_or_language_is_named(extra, tmp_path):
    with pytest.raises(GroundingError, match="cannot load the speech model"):
        Recogniser(str(tmp_path))
    with pytest.raises(GroundingError, match="does not know the language 'de'"):
        Recogniser(language="de")


def test_a_doubtful_moment_never_commands(recogniser, heard, grammar, monkeypatch):
    monkeypatch.setattr(recogniser, "hear", lambda _: heard)
    listener = Listener(recogniser, StopWord(), teaching=False)
    listener.grammar = grammar
    sound, instant = Utterance(np.zeros(3 * RATE)), Utterance(np.zeros(0))
    assert listener.job(sound)() == ("command", ORDER)
    assert "lost" in listener.job(sound._replace(whole=False))().text

    command = listener.job(sound)
    listener.set_teaching(True)
    assert "mode changed" in command().text
    lesson = listener.job(sound)
    listener.set_teaching(False)
    assert lesson().topic == "sentence"
    assert "mode changed" in listener.job(sound)().text

    monkeypatch.setattr("speech_input.listener.STALE", 0.0)
    assert "too long" in listener.job(instant)().text
