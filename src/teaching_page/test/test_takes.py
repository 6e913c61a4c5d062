"""Takes and lessons are lost only on purpose, and names travel with the recordings."""

import pytest

pytest.importorskip("fastapi")
pytest.importorskip("httpx")

import httpx

from coordinator.model import Model
from sim_tutor import kitchen
from sim_tutor.table import demonstrate
from teaching_page.model import transfers
from track_recording.recordings import read

BLICKS = "the red circle blicks the blue rectangle"
MOVING = {
    "arrange": {},
    "add": {"thing": "obj2"},
    "remove": {"thing": "obj5"},
    "command": {"sentence": BLICKS},
    "release": {},
    "redo": {},
    "play": {"performer": "", "deck": "en", "rounds": 2},
}


def slide(tab, thing, ending="drop"):
    """10 cm toward the arm's base."""
    x, y, z = tab.place(thing)
    tab.ask("grab", thing=thing, take=True)
    for step in range(1, 21):
        tab.tell("drag", to=[x - step / 200, y, z], time=step / 60)
    if ending:
        tab.ask(ending)


def travel(lesson, thing):
    first, last = lesson.tracks[thing].positions[[0, -1], 0]
    return pytest.approx(first - last, abs=1e-3)


def finished(tab, but=None):
    def name(state):
        take = state["take"]
        return take and not take["moving"] and take["name"] != but and take["name"]

    return tab.until(name)


def aside(state):
    return [take["name"] for take in state["aside"]]


def test_one_step_is_undone_once_however_often_it_is_asked_for(serve, connect, model):
    url = serve()
    tab, other = connect(url), connect(url)
    for _ in range(4):
        tab.hop("obj1", "obj9")
        tab.ask("teach", sentence=BLICKS)
    tab.tell("undo")
    assert "no longer the latest" in tab.ask("undo", True)
    assert "no longer the latest" in tab.ask("undo", True, shown=4)
    assert len(model.lessons()) == 3
    tab.ask("undo", shown=3)
    assert "another tab" in other.ask("forget", True, number=1)
    assert len(model.lessons()) == 2


@pytest.mark.parametrize("recording", [True, False])
def test_nothing_moves_or_is_lost_during_a_demonstration(serve, connect, model, recording):
    url = serve()
    tab, other = connect(url), connect(url)
    tab.hop("obj1", "obj9")
    tab.ask("teach", sentence=BLICKS)
    tab.hop("obj1", "obj9")
    tab.ask("arrange", first=["obj1", "obj9"])
    earlier = finished(tab)
    tab.ask("record", on=recording)
    slide(tab, "obj1", "drop" if recording else None)
    other.until(lambda state: state["take"] and state["take"]["moving"] and state["undoable"])
    for action, values in MOVING.items():
        assert ("End take" if recording else "let go") in other.ask(action, True, **values)
    other.ask("cancel")
    other.ask("undo")
    assert other.state["log"] == []
    tab.ask("record", on=False)
    tab.ask("teach", sentence="the red circle leaves the blue rectangle")
    [lesson] = model.episodes()
    assert (travel(lesson, "obj1"), travel(lesson, "obj9")) == (0.1, 0)
    tab.until(lambda state: len(aside(state)) == 2 and earlier in aside(state))


def test_a_cancelled_drag_leaves_the_rest_of_a_recording(serve, connect, model):
    tab = connect(serve())
    tab.ask("record", on=True)
    slide(tab, "obj9", "cancel")
    slide(tab, "obj1")
    slide(tab, "obj9", "cancel")
    tab.ask("record", on=False)
    tab.ask("teach", sentence=BLICKS)
    [lesson] = model.episodes()
    assert (travel(lesson, "obj1"), travel(lesson, "obj9")) == (0.1, 0)


def test_a_take_whose_place_is_taken_is_set_aside(serve, connect, model):
    tab = connect(serve())
    slide(tab, "obj1")
    names = [finished(tab)]
    slide(tab, "obj9")
    names.append(finished(tab, but=names[0]))
    assert "has changed" in tab.ask("teach", True, sentence=BLICKS, shown=names[0])
    assert "has changed" in tab.ask("redo", True, shown=names[0])
    tab.ask("play", performer="", deck="en", rounds=3)
    for rest in (False, True):
        tab.until(lambda state: state["prompt"] and not state["take"])
        slide(tab, tab.state["prompt"]["trajector"])
        names.append(finished(tab))
        tab.ask("skip", rest=rest)
    tab.until(lambda state: aside(state) == names[::-1])

    tab.ask("bring_back", take=names[0])
    tab.ask("discard", takes=names[:2])
    tab.ask("teach", sentence=BLICKS, shown=names[0])
    assert travel(model.episodes()[0], "obj1") == 0.1
    tab.until(lambda state: aside(state) == [names[3], names[2]])


def test_the_simulated_arm_makes_no_take(serve, connect, model):
    model.teach(demonstrate(2))
    tab = connect(serve())
    tab.ask("arrange", first=["block1", "block3"])
    tab.ask("command", sentence="put the red block on the blue block")
    assert "arm is moving" in tab.ask("record", True, on=True)
    assert "Done" in tab.until(lambda state: state["log"][1:])[0]["text"]
    assert "no take" in tab.ask("teach", True, sentence=BLICKS)
    assert tab.state["aside"] == []


def test_only_the_drag_and_the_teachers_choice_are_marked(serve, connect, model):
    tab = connect(serve())
    tab.hop("obj1", "obj9")
    tab.ask("teach", sentence="the red circle blicks the green triangle")
    assert model.episodes()[0].marks == ("obj1", None, None)
    assert model.lessons()[0].landmark == "obj5"

    tab.until(lambda state: not state["take"])
    tab.hop("obj1", "obj9")
    assert "not in the take" in tab.ask("choose", True, marks={"landmark": "obj2"})
    tab.ask("choose", marks={"landmark": "obj9", "second_landmark": "obj5"})
    tab.until(lambda state: state["take"]["second_landmark"] == "obj5")
    tab.ask("teach", sentence="the red circle parts the blue rectangle and the green triangle")
    assert model.episodes()[1].marks == ("obj1", "obj9", "obj5")


def test_one_lesson_teaches_a_verb_with_no_landmark(serve, connect, model):
    tab = connect(serve())
    slide(tab, "obj1")
    tab.ask("teach", sentence="the red circle wiggles")
    meaning = model.understand("the green triangle wiggles")
    assert (meaning.trajector, meaning.landmark) == ("obj5", None)


def test_a_lesson_that_is_set_aside_is_reported_until_it_is_undone(serve, connect, model):
    tab = connect(serve())
    for sentence in [*4 * [BLICKS], "the green triangle blicks the blue rectangle"]:
        assert tab.state["notes"] == []
        tab.ask("arrange", first=["obj1", "obj9"])
        tab.hop("obj1", "obj9")
        tab.ask("teach", sentence=sentence)
        tab.until(lambda state: not state["take"])
    [note] = tab.state["notes"]
    assert model.lessons()[-1].episode in note
    tab.ask("undo")
    tab.until(lambda state: state["notes"] == [])


def test_the_table_takes_its_objects_bodies_from_the_lessons(serve, connect, model):
    [shown] = kitchen.demonstrate(1, verbs=["put_on"], marked=True)
    model.teach([shown])
    tab, body = connect(serve()), shown.bodies[shown.trajector]
    [look] = [look for look in tab.state["looks"] if look["id"] == shown.trajector]
    assert look["size"] == list(body.size)
    assert tab.place(shown.trajector)[2] == pytest.approx(body.size[2] / 2)
    tab.hop(shown.trajector, shown.landmark)
    tab.ask("teach", sentence=shown.sentence)
    assert model.episodes()[1].bodies[shown.trajector] == body


def names_of(model):
    return {(name.object, name.words) for name in model.inventory().names}


def test_downloaded_recordings_keep_the_names(serve, connect, model, tmp_path):
    url = serve()
    tab = connect(url)
    tab.hop("obj1", "obj9")
    tab.ask("teach", sentence=BLICKS)
    for thing, words in [("obj5", "die Tüte"), ("obj1", "the ball"), ("=tag, 7", "@ die Tüte")]:
        tab.ask("name", thing=thing, words=words)
    content = httpx.get(f"{url}download/csv", trust_env=False).content
    assert b"'=tag" in content
    assert b"'@ die" in content

    fresh = Model(tmp_path / "fresh.model")
    transfers.take_in(fresh, "verbs.csv", content, "m")
    assert names_of(fresh) == names_of(model)
    assert fresh.understand("the ball blicks the green triangle") == model.understand(
        "the ball blicks the green triangle"
    )
    assert fresh.understand("the ball blicks the green triangle").landmark == "obj5"
    (tmp_path / "verbs.csv").write_bytes(content)
    [episode] = read(tmp_path / "verbs.csv")
    assert episode.tracks.keys() == model.episodes()[0].tracks.keys()

    used = Model(tmp_path / "used.model")
    used.name("obj5", "the ball")
    transfers.take_in(used, "verbs.csv", content, "m")
    assert {pair for pair in names_of(used) if pair[0] == "obj5" or pair[1] == "the ball"} == {
        ("obj5", "the ball")
    }
