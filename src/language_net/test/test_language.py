import random
from itertools import permutations

import pytest

from grounding_base.verdicts import Likeness
from language_net.hebbian import Associations
from language_net.learner import LanguageLearner
from language_net.patterns import generalised


def uninflected(*names):
    return {f"id{number}": [name] * 3 for number, name in enumerate(names)}


ENGLISH = uninflected("the mug", "the big red tin", "Stella Artois", "the small box", "the big box")
GERMAN = {
    "id0": ["der rote Kreis", "den roten Kreis", "dem roten Kreis"],
    "id1": ["der blaue Kreis", "den blauen Kreis", "dem blauen Kreis"],
    "id2": ["das rote Buch", "das rote Buch", "dem roten Buch"],
    "id3": ["die Dose", "die Dose", "der Dose"],
}
WORLDS = {
    "English": (ENGLISH, ["{t[0]} jumps over {l[0]}", "{t[0]} jumps onto {l[0]}"]),
    "imperative": (ENGLISH, ["put {t[0]} on {l[0]}", "move {t[0]} around {l[0]} twice"]),
    "landmark first": (ENGLISH, ["{l[0]} is pushed by {t[0]}", "{t[0]} follows {l[0]}"]),
    "German": (GERMAN, ["{t[0]} folgt {l[2]}", "{t[0]} stößt {l[1]} an", "um {l[1]} läuft {t[0]}"]),
    "verb last": (GERMAN, ["{t[0]} {l[1]} schubst", "{t[0]} über {l[1]} springt"]),
    "two objects": (uninflected("Stella Artois", "Shell"), ["Slide {t[0]} next to {l[0]}"]),
}


def sentences(names, patterns):
    return [
        (pattern.format(t=names[trajector], l=names[landmark]), trajector, landmark)
        for pattern in patterns
        for trajector, landmark in permutations(names, 2)
    ]


def taught(world, seed=0, lessons=80):
    learner = LanguageLearner()
    for lesson in random.Random(seed).choices(sentences(*WORLDS[world]), k=lessons):
        learner.hear(*lesson)
    return learner


def assert_knows(learner, lessons):
    for sentence, *objects in lessons:
        phrase, *named, _ = learner.parse(sentence)
        assert named == [*objects, None, None][:3]
        assert learner.speaker.say(learner.pattern(phrase), objects) == sentence


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("world", WORLDS)
def test_names_and_patterns_are_learned_from_co_occurrence(world, seed):
    learner = LanguageLearner(taught(world, seed).dump())
    assert len(learner.network.patterns) == len(WORLDS[world][1])
    assert_knows(learner, sentences(*WORLDS[world]))


@pytest.mark.parametrize(
    ("world", "pattern"),
    [
        ("English", "{t[0]} blicks {l[0]} gently"),
        ("English", "beside {l[0]} goes {t[0]}"),
        ("German", "{t[0]} umarmt {l[1]}"),
        ("German", "{t[0]} hilft {l[2]}"),
    ],
)
def test_one_sentence_with_a_new_verb_carries_over(world, pattern):
    learner, lessons = taught(world), sentences(WORLDS[world][0], [pattern])
    learner.hear(*lessons[0])
    assert_knows(learner, lessons)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("pattern", ["put {0} between {1} and {2}", "between {1} and {2} goes {0}"])
def test_a_pattern_with_three_slots(pattern, seed):
    names = {thing: forms[0] for thing, forms in ENGLISH.items()}
    lessons = [(pattern.format(*map(names.get, ids)), *ids) for ids in permutations(names, 3)]
    learner = LanguageLearner()
    for lesson in random.Random(seed).sample(lessons, 12):
        learner.hear(*lesson)
    learner = LanguageLearner(learner.dump())
    assert_knows(learner, lessons)
    [learned] = learner.network.patterns.values()
    assert (learned.landmarks, learned.alone) == (2, False)
    assert sum(len(place) == len(names) for place in learner.speaker.places(learned)) == 3
    assert learner.parse(pattern.format("the mug", "the big box", "the mug")).phrase is None


def test_the_thesis_pair_of_sentences_gives_slots():
    learner = LanguageLearner()
    learner.hear("The green circle jumps over the blue square.", "a", "b")
    heard = learner.hear("The red triangle jumps over the black box.", "c", "d")
    assert heard.moves == {"the green circle jumps over the blue square": "X jumps over Y"}
    assert learner.parse("the black box jumps over the green circle")[1:3] == ("d", "a")


def test_a_pattern_with_one_slot():
    learner = LanguageLearner()
    learner.hear("the blue circle jumps", "a", None)
    learner.hear("the red triangle jumps", "b", None)
    learner.hear("the red triangle spins", "b", None)
    assert_knows(learner, [("the blue circle spins", "a", None)])
    assert learner.parse("blue circle spins").trajector == "a"


def test_a_verb_is_not_taken_for_part_of_a_name():
    learner = LanguageLearner()
    learner.hear("the green circle pulls the green triangle", "a", "b")
    phrase = learner.hear("the red circle pushes the blue square", "c", "d").phrase
    said = learner.speaker.say(learner.pattern(phrase), ("a", "e"))
    assert said == 'a "the red circle pushes the blue square" e'


def test_fast_mapping_names_a_new_object_at_once():
    learner = taught("English")
    learner.hear("the mug jumps over the old shoe", "id0", "new")
    assert_knows(learner, [("the old shoe jumps onto the mug", "new", "id0")])


def test_given_names_need_one_lesson_and_inflect_by_analogy():
    learner = LanguageLearner()
    for thing, forms in GERMAN.items():
        learner.name(thing, forms[0])
    lessons = sentences(GERMAN, ["{t[0]} springt über {l[1]}"])
    learner.hear(*lessons[0])
    assert_knows(learner, lessons)


def test_a_bare_name_takes_the_article_and_a_nameless_object_its_id():
    learner = LanguageLearner()
    for thing in ("mug", "tin", "box"):
        learner.name(f"tag_{thing}", thing)
    pattern = learner.pattern(learner.hear("the mug taps the tin", "tag_mug", "tag_tin").phrase)
    assert_knows(learner, [("the box taps the mug", "tag_box", "tag_mug")])
    assert learner.speaker.say(pattern, ("tag_9", "tag_box")) == "tag_9 taps the box"


def test_the_latest_given_name_is_the_one_said():
    learner = taught("English")
    learner.name("id0", "the cup")
    assert_knows(learner, [("the cup jumps over the big box", "id0", "id4")])
    assert learner.parse("the mug jumps over the big box").trajector == "id0"


def test_a_slip_of_the_teacher_does_not_rename_an_object():
    learner = taught("English")
    assert learner.hear("the mug jumps over the big box", "id1", "id4").phrase == "X jumps over Y"
    learner.hear("the mug jumps onto the big box", "id4", "id0")
    assert_knows(learner, sentences(*WORLDS["English"]))


@pytest.mark.parametrize(
    ("world", "sentence"),
    [
        ("English", "  MUG jumps, over big red tin!"),
        ("German", "Rote Kreis stösst blauen Kreis an."),
    ],
)
def test_case_punctuation_and_articles_do_not_matter(world, sentence):
    learner = taught(world)
    assert learner.parse(sentence)[1:3] == ("id0", "id1")
    assert learner.hear(sentence, "id0", "id1").phrase == learner.parse(sentence).phrase
    assert len(learner.network.patterns) == len(WORLDS[world][1])


@pytest.mark.parametrize(
    ("sentence", "unknown"),
    [
        ("the mug never jumps over the big box", ("never",)),
        ("Don't jumps the cat", ("don't", "cat")),
        ("the mug jumps over the box", ()),  # which box?
        ("the mug jumps over the small tin", ()),
        ("the mug jumps over the mug", ()),
        ("the mug jumps the big box", ()),
        ("", ()),
    ],
)
def test_what_is_not_understood(sentence, unknown):
    assert taught("English").parse(sentence) == (None, None, None, None, unknown)


def test_the_network_stops_growing():
    assert len(taught("English", lessons=3000).network.witnesses) < 30


def test_only_patterns_built_alike_are_mergeable():
    learner = taught("landmark first")
    learner.hear("the mug trails behind the big box", "id0", "id4")
    verdicts = learner.compare("X follows Y", ["X trails behind Y", "X is pushed by Y"])
    assert [verdict.likeness for verdict in verdicts] == [Likeness.SAME, Likeness.DIFFERENT]


def test_synonyms_form_sets_of_elements():
    places = generalised([("X", "hops", "Y"), ("X", "jumps", "Y", "gently")])
    assert places == [[("X",)], [("hops",), ("jumps",)], [("Y",)], [(), ("gently",)]]


def test_hebbian_weights_and_entropy_confidence():
    network = Associations()
    network.reinforce("mug", "a")
    assert network.meanings["mug"]["a"] == pytest.approx(0.5 + 0.3 * 0.5 * 0.5)
    assert network.confidence("mug") == 1
    for meaning in "bb":
        network.reinforce("mug", meaning)
    assert not network.learned("mug")
    for meaning in "b" * 30:
        network.reinforce("mug", meaning)
    assert network.learned("mug")
    assert network.strongest("mug") == "b"


def test_a_noun_that_all_objects_share_is_part_of_their_names():
    learner = LanguageLearner()
    for lesson in sentences(
        uninflected("the red block", "the blue block", "the tan block"), ["put {t[0]} on {l[0]}"]
    ):
        learner.hear(*lesson)
    learner.name("new", "the mug")
    assert_knows(learner, [("put the mug on the red block", "new", "id0")])


def test_a_name_heard_once_does_not_swallow_the_verb():
    learner = LanguageLearner()
    for sentence in (
        "the green circle hits the blue circle",
        "the green box trails the blue circle",
        "the blue box throws the red star",
        "the red star drags the blue star",
        "the blue circle leaves the red star",
    ):
        words = sentence.split()
        assert words[3] in learner.hear(sentence, "".join(words[1:3]), "".join(words[5:])).phrase
    assert any("throws" in words for words in learner.network.patterns)
