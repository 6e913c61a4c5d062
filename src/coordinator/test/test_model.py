import sqlite3
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from coordinator.learning.remarks import Remarks
from coordinator.model import Model
from coordinator.storage.model_file import opened
from grounding_base.errors import LessonError, ModelError
from qtc_perception.tracks import Episode, Track
from sim_tutor.game import play
from sim_tutor.wording import PATTERNS, action_of, right_sentences

LESSONS = list(play(6, 20))
FRESH = list(play(6, 8, seed=1))


@pytest.fixture
def model(tmp_path):
    model = Model(tmp_path / "verbs.model")
    model.teach(LESSONS)
    return model


def verbs(model):
    return [{phrase.phrase for phrase in verb.phrases} for verb in model.inventory().verbs]


def learned(model):
    """Lessons go by their names, since numbers are not given out twice."""
    names = {entry.number: entry.episode for entry in model.lessons()}
    with opened(model.path, write=False) as store:
        arrays = {
            (phrase, part): [names[n] for n in array] if part == "lesson" else array.tobytes()
            for phrase, own in store.arrays().items()
            for part, array in own.items()
        }
        remarks = {names[n]: text for n, text in Remarks(**store.get("remarks")).all().items()}
        state = [store.get(key) for key in ("language", "scale", "verbs", "decisions")]
        return state, store.get("roles") | {"work": None}, remarks, arrays


def unmarked(episode, **bystanders):
    tracks = episode.tracks | {name: Track([0], [place]) for name, place in bystanders.items()}
    return replace(episode, tracks=tracks, trajector=None, landmark=None)


def moved(episode, change):
    tracks = {name: Track(t.times, change(t.positions)) for name, t in episode.tracks.items()}
    return replace(episode, tracks=tracks)


def share_right(model, episodes, shown=lambda episode: episode):
    said = model.describe(map(shown, episodes))
    return sum(s.sentence in right_sentences(e) for s, e in zip(said, episodes, strict=True)) / len(
        said
    )


@pytest.mark.parametrize("language", PATTERNS)
def test_unseen_performers_are_described_and_synonyms_found(tmp_path, language):
    model = Model(tmp_path / "verbs.model")
    model.teach(play(12, 100, language))
    assert share_right(model, list(play(12, 20, language, seed=1))) >= 0.97
    pairs = [{pattern.format("X", "Y") for pattern in pair} for pair in PATTERNS[language].values()]
    assert sorted(map(sorted, verbs(model))) == sorted(map(sorted, pairs))


def test_the_thesis_preset_learns_from_qtc_alone(tmp_path):
    model = Model(tmp_path / "verbs.model", "thesis")
    model.teach(LESSONS)
    assert share_right(Model(model.path), FRESH) > 0.8
    assert all(verb.model.hmm.sums.size == 0 for verb in model.inventory().verbs)
    with pytest.raises(ModelError, match="preset 'thesis'"):
        Model(model.path, "default").teach(FRESH)


def test_one_example_is_usable_and_never_names_the_wrong_object(tmp_path):
    model = Model(tmp_path / "verbs.model")
    model.teach(LESSONS[:1])
    other = next(e for e in FRESH if e.trajector != LESSONS[0].trajector)
    own, foreign = model.describe([LESSONS[0], other])
    assert own.sentence == LESSONS[0].sentence
    assert (
        foreign.ranking[0].sentence == f'{other.trajector} "{LESSONS[0].sentence}" {other.landmark}'
    )


def test_roles_are_inferred_among_bystanders(tmp_path):
    model = Model(tmp_path / "verbs.model")
    model.teach(map(unmarked, LESSONS))
    assert share_right(model, FRESH, lambda e: unmarked(e, far=(0.9, 0.7), off=(0, -0.2))) >= 0.97


def test_a_verb_with_one_object(model):
    def alone(episode):
        name = episode.sentence.split()[:3]
        tracks = {episode.trajector: episode.tracks[episode.trajector]}
        return replace(episode, tracks=tracks, landmark=None, sentence=" ".join([*name, "leaps"]))

    first, second, *_ = (alone(e) for e in FRESH if action_of(e) == "over")
    assert model.describe([second])[0].sentence is None
    model.teach([first])
    assert model.describe([second])[0].sentence == second.sentence


def test_later_evidence_splits_a_merge(model):
    assert {"X hops over Y", "X jumps over Y"} in verbs(model)
    circling = [e for e in play(6, 20, seed=2) if action_of(e) == "around"]
    contrary = [e.sentence.replace("circles", "revolves") for e in circling]
    model.teach(
        replace(e, sentence=sentence.replace("revolves once around", "hops over"))
        for e, sentence in zip(circling, contrary, strict=True)
    )
    assert {"X jumps over Y"} in verbs(model)
    assert "split" in {decision.outcome for decision in model.inventory().decisions}


def test_the_same_motion_does_not_merge_sentences_built_differently(model):
    def passive(episode):
        words = episode.sentence.split()
        return replace(episode, sentence=" ".join([*words[-3:], "is jumped by", *words[:3]]))

    model.teach(passive(e) for e in play(6, 20, seed=2) if action_of(e) == "over")
    assert {"X is jumped by Y"} in verbs(model)
    assert any("other roles" in decision.reason for decision in model.inventory().decisions)


def test_match_checks_the_verb_and_the_roles(model):
    episode = next(e for e in FRESH if action_of(e) == "over")
    words = episode.sentence.split()
    sentences = [
        episode.sentence,
        episode.sentence.replace("over", "onto"),
        " ".join(words[-3:] + words[3:-3] + words[:3]),
        "the cat sleeps",
        None,
    ]
    assert model.match(replace(episode, sentence=s) for s in sentences) == [
        True,
        False,
        False,
        None,
        None,
    ]


def test_lesson_by_lesson_gives_the_same_model(model, tmp_path):
    for lesson in LESSONS:
        Model(tmp_path / "slow.model").teach([lesson])
    assert learned(Model(tmp_path / "slow.model")) == learned(model)


def test_an_episode_counts_once_but_a_name_may_repeat(model):
    before = learned(model)
    assert model.teach([replace(LESSONS[3], source="copy.csv")]) == ([], 1)
    assert learned(model) == before
    name = LESSONS[3].name
    [number] = model.teach([replace(FRESH[0], name=name)]).lessons
    with pytest.raises(ModelError, match=f"{name}@4 .*{name}@{number}"):
        model.forget([name])
    model.forget([f"{name}@{number}"])
    assert learned(model) == before


@pytest.mark.parametrize("gone", [0, 7, 119])
def test_forgetting_equals_never_teaching(tmp_path, gone):
    def history(path, skipped):
        model = Model(path)
        model.teach(e for e in LESSONS[:10] if e is not skipped)
        model.name("obj1", "the cherry")
        model.teach(unmarked(e) for e in LESSONS[10:] if e is not skipped)
        return model

    model, never = history(tmp_path / "a", None), history(tmp_path / "b", LESSONS[gone])
    model.forget([LESSONS[gone].name])
    assert learned(model) == learned(never)
    assert [d.sentence for d in model.describe(FRESH)] == [
        d.sentence for d in never.describe(FRESH)
    ]


@pytest.mark.parametrize("known", [1, 3, 60])
def test_undoing_the_latest_lessons_equals_never_teaching_them(tmp_path, known):
    model, relearned = Model(tmp_path / "a"), []
    model.name("obj1", "the cherry")
    for lesson in LESSONS[:known]:
        model.teach([unmarked(lesson)])
    states = []
    for lesson in LESSONS[known : known + 8]:
        states.append(learned(model))
        model.teach([unmarked(lesson)])
    for lesson in reversed(LESSONS[known : known + 8]):
        model.forget([lesson.name], lambda done, _: relearned.append(done))
        assert learned(model) == states.pop()
        assert known < 60 or len(states) < 7 or not relearned
    assert len(model.episodes()) == model.inventory().lessons == known


def test_an_undo_keeps_what_another_writer_added(model):
    model.teach(FRESH[:1])
    Model(model.path).name("obj1", "the cherry")
    model.forget([FRESH[0].name])
    assert model.understand("the cherry jumps over the blue circle").trajector == "obj1"


def test_a_model_sees_what_another_writer_committed(model):
    assert model.understand("the cherry jumps over the blue circle").unknown == ["cherry"]
    Model(model.path).name("obj1", "the cherry")
    assert model.understand("the cherry jumps over the blue circle").trajector == "obj1"


BAD = FRESH[1]


@pytest.mark.parametrize(
    ("episode", "cause"),
    [
        (replace(BAD, sentence=None), "no sentence"),
        (replace(BAD, sentence="?!"), "0 words"),
        (moved(BAD, lambda p: p * 0 + p[0]), "no motion"),
        (moved(BAD, lambda p: p * 1000), "--unit"),
        (moved(BAD, lambda p: p[:, [0, 1, 1]]), "3D"),
        (replace(BAD, flaw="half is missing"), "half is missing"),
        (
            replace(BAD, tracks={"obj1": BAD.tracks[BAD.trajector]}, trajector=None, landmark=None),
            "no position",
        ),
    ],
)
def test_a_bad_lesson_changes_nothing(model, episode, cause):
    before, answers = model.path.read_bytes(), model.describe(FRESH)
    with pytest.raises(LessonError, match=f"{BAD.name}.*{cause}"):
        model.teach([FRESH[0], episode])
    assert model.path.read_bytes() == before
    assert [d.sentence for d in model.describe(FRESH)] == [d.sentence for d in answers]
    assert model.inventory().lessons == len(LESSONS)


@pytest.mark.parametrize(("factor", "reason"), [(0.004, "too small"), (1000, "too large")])
def test_one_episode_off_the_scale_gets_its_own_line(model, factor, reason):
    odd, usual = model.describe([moved(BAD, lambda p: p * factor), BAD])
    assert (odd.sentence, odd.ranking) == (None, [])
    assert reason in odd.reason
    assert usual.sentence == model.describe([BAD])[0].sentence is not None


def test_a_lone_object_that_moves_2_mm_is_answered(tmp_path):
    def slide(metres, sentence=None):
        times = np.linspace(0, 2, 60)
        return Episode("", {"cup": Track(times, np.outer(times / 2, [metres, 0]))}, sentence)

    model = Model(tmp_path / "alone.model")
    model.teach([slide(0.3, "the cup slides"), slide(0.25, "the cup slides")])
    tiny, usual = model.describe([slide(0.002), slide(0.28)])
    assert "too small" in tiny.reason
    assert usual.sentence == "the cup slides"
    assert model.describe([slide(0.002)]) == [tiny]


def test_describing_refuses_another_unit_and_answers_stillness(model):
    with pytest.raises(LessonError, match="--unit"):
        model.describe([moved(BAD, lambda p: p * 1000)])
    still, moving = model.describe([moved(BAD, lambda p: p * 0 + p[0]), BAD])
    assert (still.sentence, still.ranking) == (None, [])
    assert 0.9 < sum(guess.probability for guess in moving.ranking) < 1


@pytest.mark.parametrize(
    ("statement", "cause"),
    [("PRAGMA application_id = 5", "not a grounding model"), ("PRAGMA user_version = 99", "newer")],
)
def test_a_foreign_database_is_left_alone(model, statement, cause):
    with closing(sqlite3.connect(model.path)) as database:
        database.execute(statement)
    before = model.path.read_bytes()
    with pytest.raises(ModelError, match=cause):
        model.teach(FRESH)
    assert model.path.read_bytes() == before
