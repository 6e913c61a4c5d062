import json
import random
from dataclasses import replace
from functools import cache

import pytest

from coordinator.learning.lessons import Lesson
from coordinator.learning.role_assignment import RoleAssigner
from language_net.learner import LanguageLearner
from qtc_perception.agency.roles import likely_roles
from qtc_perception.tracks import Roles
from sim_tutor.kitchen import demonstrate, true_agents, true_roles, with_roles
from sim_tutor.kitchen_things import NAMES


@cache
def kitchen(performers=3):
    return list(demonstrate(performers, seed=21, hands=2))


def saying(word, performers=3):
    return [e for e in kitchen(performers) if word in e.sentence.split()]


def lesson(episode):
    return Lesson(episode, episode.sentence, likely_roles(episode)[0], None)


def assigned(episodes, assigner=None):
    """As a coordinator would, but through storage after each lesson."""
    assigner, lessons, found = assigner or RoleAssigner(), [], []
    for episode in episodes:
        lessons.append(lesson(episode))
        found.append(assigner.assign(lessons[-1]))
        if assigner.review():
            found = [assigner.assign(earlier) for earlier in lessons]
        assigner = RoleAssigner(json.loads(json.dumps(assigner.dump())))
    return found


def assert_right(episodes, found):
    assert found == [(true_roles(e), true_roles(e), None) for e in episodes]


def language(episodes, found):
    learner = LanguageLearner()
    for episode, assignment in zip(episodes, found, strict=True):
        learner.hear(episode.sentence, *assignment.said)
    forms = {o: [" ".join(f) for f in own] for o, own in learner.network.lexicon.forms.items()}
    return forms, {p.phrase: p.roles() for p in learner.network.patterns.values()}


def swapped(episode):
    first, second = (NAMES[name] for name in true_roles(episode)[:2])
    sentence = episode.sentence.replace(first, "#").replace(second, first).replace("#", second)
    return replace(episode, sentence=sentence)


@pytest.mark.parametrize("seed", range(2))
def test_unmarked_lessons_among_hands_give_all_roles_names_and_patterns(seed):
    episodes = random.Random(seed).sample(kitchen(), len(kitchen()))
    assert_right(episodes, found := assigned(episodes))
    forms, patterns = language(episodes, found)
    assert all(own == [NAMES[thing]] for thing, own in forms.items())
    assert len(patterns) == len(episodes) / 3
    assert patterns["put X between Y and Z"] == {"X": 0, "Y": 1, "Z": 2}


def test_between_as_the_first_verb_has_two_landmarks():
    episodes = saying("between")
    for episode, (roles, _, objection) in zip(episodes, assigned(episodes), strict=True):
        assert (roles.trajector, objection) == (true_roles(episode).trajector, None)
        assert set(roles) == set(true_roles(episode))


def test_a_sentence_that_names_one_object_leaves_the_landmark_out():
    nouns = [NAMES[true_roles(e).trajector] for e in saying("on")]
    episodes = [replace(e, sentence=f"move {n}") for e, n in zip(saying("on"), nouns, strict=True)]
    assert all(lesson(episode).roles.landmark for episode in episodes)
    found = assigned([*saying("lift"), *episodes])[-3:]
    assert [a.roles for a in found] == [Roles(true_roles(e).trajector) for e in episodes]


def test_given_names_decide_the_first_lesson():
    assigner = RoleAssigner()
    for thing, words in NAMES.items():
        assigner.name(thing, words)
    for episode in kitchen(1):
        assert_right([episode], assigned([episode], RoleAssigner(assigner.dump())))


def test_a_bystander_or_a_hand_gets_no_role():
    episodes = [replace(e, bystanders=(true_roles(e).landmark,)) for e in saying("on")]
    for episode, (roles, *_) in zip(episodes, assigned(episodes), strict=True):
        assert set(roles).isdisjoint({*episode.bystanders, *true_agents(episode)})


@pytest.mark.parametrize("place", [0, 4, 99])
@pytest.mark.parametrize("kind", ["swapped", "marked", "another take's"])
def test_a_slip_changes_no_other_lesson(kind, place):
    *on, take = saying("on", 4)
    good = [*on, *saying("next", 4), *saying("push", 4), *saying("off", 4)]
    absent = next(e for e in on if not {*true_roles(e)[:2]} <= take.tracks.keys())
    slip = {
        "swapped": swapped(take),
        "marked": swapped(with_roles(take)),
        "another take's": replace(take, sentence=absent.sentence),
    }[kind]
    episodes = [*good[:place], slip, *good[place:]]
    found = assigned(episodes)
    assert language(episodes, found)[1] == language(good, assigned(good))[1]
    assert all(own == [NAMES[thing]] for thing, own in language(episodes, found)[0].items())
    roles, said, objection = found.pop(episodes.index(slip))
    assert_right(good, found)
    assert said == true_roles(slip)
    if kind == "swapped":
        assert (roles, objection) == (said, None)
    else:
        assert ("is marked" if kind == "marked" else "not among") in objection


def test_a_name_passes_to_a_new_tag_after_two_lessons():
    old = true_roles(saying("unscrew")[0]).trajector

    def retagged(episode):
        tracks = {"new" if name == old else name: t for name, t in episode.tracks.items()}
        bodies = {"new" if name == old else name: b for name, b in episode.bodies.items()}
        return replace(episode, tracks=tracks, bodies=bodies)

    found = assigned([*kitchen(), *map(retagged, saying("unscrew")[:2])])
    assert [(a.roles.trajector, a.objection) for a in found[-2:]] == [("new", None)] * 2


def test_what_is_kept_stops_growing():
    assigner, lessons = RoleAssigner(), [lesson(with_roles(e)) for e in saying("on")]
    for one in 100 * lessons:
        assigner.assign(one)
    assert len(assigner.dump()["kept"]) < 12
