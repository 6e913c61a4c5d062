import pytest

from grounding_base.errors import GroundingError
from grounding_base.stop_word import StopWord


@pytest.mark.parametrize(
    ("word", "said", "heard"),
    [
        ("stop", "No, STOP!", True),
        ("stop", "stop's what I said", True),
        ("stop", "put the stopwatch down", False),
        ("Hold on!", "please, hold  on", True),
        ("hold on", "hold the mug on the tin", False),
        ("arrête", "ARRE\N{COMBINING CIRCUMFLEX ACCENT}TE", True),
    ],
)
def test_it_counts_anywhere_but_only_whole(word, said, heard):
    assert StopWord(word).is_in(said) == heard


def test_one_that_nobody_could_say_is_refused():
    with pytest.raises(GroundingError, match="no letters"):
        StopWord("!")
