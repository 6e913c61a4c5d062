import random

import pytest

from language_net.learner import LanguageLearner
from language_net.mentions import find_names
from language_net.situations import Situation
from speech_input.grammar import Prefix

LESSONS = [
    ("put the mug on the plate", "m", "p"),
    ("put the lid on the mug", "l", "m"),
    ("put the sponge on the plate", "s", "p"),
    ("wipe the plate with the sponge", "s", "p"),
    ("stir the mug with the spoon", "n", "m"),
    ("put the lid between the mug and the plate", "l", "m", "p"),
    ("open the drawer", "d"),
    ("lift the lid", "l"),
]
NAMES = {"m": "mug", "p": "plate", "l": "lid", "s": "sponge", "n": "spoon", "d": "drawer"}
PATTERNS = {
    "put X on Y": (0, 1),
    "wipe X with Y": (1, 0),
    "stir X with Y": (1, 0),
    "put X between Y and Z": (0, 1, 2),
    "open X": (0,),
    "lift X": (0,),
}


def taught(lessons):
    learner = LanguageLearner()
    for lesson in lessons:
        learner.hear(*lesson)
    return LanguageLearner(learner.dump())


def assert_right(learner):
    forms = learner.network.lexicon.forms
    assert {thing: own for thing, own in forms.items() if own} == {
        thing: [("the", noun)] for thing, noun in NAMES.items()
    }
    patterns = learner.network.patterns.values()
    assert {p.phrase: tuple(p.roles().values()) for p in patterns} == PATTERNS
    assert all(pattern.landmarks == len(pattern.slots) - 1 for pattern in patterns)


@pytest.mark.parametrize("seed", range(6))
def test_a_name_that_shares_no_slot_is_shaped_like_the_others(seed):
    assert_right(taught(random.Random(seed).sample(LESSONS, len(LESSONS))))


def test_names_that_could_be_either_way_round_are_not_guessed():
    learner = taught([("stir the bowl with the whisk", "w", "b")])
    assert not any(learner.network.lexicon.forms.values())


@pytest.mark.parametrize("place", [0, 2, len(LESSONS)])
@pytest.mark.parametrize(
    "slip", [("put the plate on the lid", "l", "p"), ("put the mug on the plate", "l", "s")]
)
def test_a_slip_changes_no_name_and_no_slot(slip, place):
    learner = taught([*LESSONS[:place], slip, *LESSONS[place:]])
    assert learner.place(*slip) == "put X on Y"
    assert_right(learner)


def test_speech_can_follow_a_pattern_with_three_slots():
    learner = taught(LESSONS)
    prefix = Prefix.root([learner.speaker.places(p) for p in learner.network.patterns.values()])
    sentence = "put the spoon between the drawer and the lid"
    for word in sentence.split():
        assert prefix.sentence is None
        prefix = prefix.following[word]
    assert learner.parse(prefix.sentence)[1:4] == ("n", "d", "l")


def test_names_survive_a_lesson_in_which_the_other_hand_moved_more():
    def seen(sentence, trajector, other):
        odds = {trajector: 3, "bowl": 1, other: -1.2}
        return Situation(tuple(sentence.split()), odds, (trajector, other))

    situations = [
        seen("stir the bowl with the whisk", "bottle", "whisk"),
        seen("pour the bottle into the bowl", "bottle", "whisk"),
        seen("put the whisk down", "whisk", "bottle"),
        seen("lift the bottle", "bottle", "whisk"),
    ]
    owners = {run: set(own) for run, own in find_names(situations, {}).referents.items()}
    assert owners == {(noun,): {noun} for noun in ("bowl", "whisk", "bottle")}


def test_a_name_goes_to_the_object_that_is_likely_in_all_its_sentences():
    situations = [
        Situation(tuple(sentence.split()), odds)
        for sentence, odds in [
            ("put the mug on the plate", {"m": 3, "box": 1, "p": -1}),
            ("put the lid on the plate", {"l": 3, "p": 1, "m": -2}),
            ("lift the mug", {"m": 3, "box": 1}),
        ]
    ]
    names = find_names(situations, {})
    assert names.referents == {("mug",): {"m": 2}, ("lid",): {"l": 1}, ("plate",): {"p": 2}}
    assert names.markers == {"the"}
