import pytest

from grounding_base.errors import GroundingError
from grounding_base.text import spoken
from speech_input.grammar import Prefix, parse_grammar, rejoined


def sentences(prefix):
    here = [prefix.sentence] if prefix.sentence else []
    return here + [s for then in prefix.following.values() for s in sentences(then)]


def test_the_tree_holds_each_sentence_once():
    grammar = [[["lift"], ["the mug", "the Tin"], ["", "up"]], [["lift the"], ["mug"]], [["a"], []]]
    expected = ["lift the mug", "lift the mug up", "lift the Tin", "lift the Tin up"]
    assert sentences(Prefix.root(grammar)) == expected


def test_words_lose_case_and_punctuation():
    assert spoken("Don\N{RIGHT SINGLE QUOTATION MARK}t, 'STOP'!") == ("don't", "stop")


@pytest.mark.parametrize("text", ["", "{}", '["lift"]', '[["lift"]]', "[[[1]]]"])
def test_a_malformed_grammar_is_refused(text):
    with pytest.raises(GroundingError, match="grammar"):
        parse_grammar(text)


def test_a_split_word_is_rejoined_but_an_added_word_is_not():
    meant = ("lift", "the", "triangle")
    assert rejoined(("lift", "the", "trive", "angle"), meant) == ("lift", "the", "trive angle")
    for text in ("lift the triangle no", "lift the trangle no", "lift not the triangle"):
        assert rejoined(spoken(text), meant) == spoken(text)
