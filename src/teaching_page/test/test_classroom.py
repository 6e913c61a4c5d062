"""The server as tabs use it, with no browser."""

import math

import pytest

pytest.importorskip("fastapi")
pytest.importorskip("httpx")

import httpx

from coordinator.model import Model
from sim_tutor.game import play
from sim_tutor.table import demonstrate
from track_recording.recordings import read, write

BLICKS = "the red circle blicks the blue rectangle"


def test_a_lesson_is_taught_once_and_seen_by_every_tab(serve, connect, model):
    url = serve()
    first, second = connect(url), connect(url)
    assert "no take" in first.ask("teach", True, sentence=BLICKS)
    first.hop("obj1", "obj9", drop=False)
    assert "another tab" in second.ask("grab", True, thing="obj5", take=True)
    first.socket.close()  # in the air, as a reload would
    second.until(lambda state: state["take"] and not state["take"]["moving"])
    assert second.place("obj1")[2] == 0.02
    assert "say what you did" in second.ask("teach", True, sentence="  ")
    assert "this take" in second.ask("teach", True, sentence="?!")
    assert not model.path.exists()

    second.tell("teach", sentence=BLICKS)
    assert "no take" in second.ask("teach", True, sentence=BLICKS)
    assert [(e.trajector, e.landmark) for e in model.lessons()] == [("obj1", "obj9")]
    assert connect(url).state["knowledge"]["verbs"][0]["pattern"] == "X blicks Y"
    meaning = model.understand("the green triangle blicks the red circle")
    assert (meaning.trajector, meaning.landmark) == ("obj5", "obj1")


def test_a_click_or_a_cancelled_drag_leaves_the_take_and_redo_rewinds_it(serve, connect):
    tab = connect(serve())
    start = tab.place("obj1")
    tab.hop("obj1", "obj9")
    name = tab.state["take"]["name"]
    tab.ask("grab", thing="obj5", take=True)
    tab.ask("drop")
    tab.hop("obj5", "obj9", drop=False)
    tab.ask("cancel")
    tab.until(lambda state: state["take"]["name"] == name)
    tab.ask("redo")
    tab.until(lambda state: state["take"] is None)
    assert tab.place("obj1") == start


def test_recording_joins_drags_into_one_take(serve, connect, model):
    tab = connect(serve())
    tab.ask("record", on=True)
    for thing in ("obj1", "obj9"):
        x, y, z = tab.place(thing)
        tab.ask("grab", thing=thing, take=True)
        for step in range(1, 21):
            tab.tell("drag", to=[x + step / 200, y, z], time=step / 60)
        tab.ask("drop")
    tab.ask("record", on=False)
    tab.ask("teach", sentence="the red circle leads the blue rectangle")
    [lesson] = model.episodes()
    for thing in ("obj1", "obj9"):
        assert math.dist(*lesson.tracks[thing].positions[[0, -1]]) == pytest.approx(0.1, abs=1e-3)


def test_prompts_record_the_performer_and_undo_goes_back_a_card(serve, connect, model):
    tab = connect(serve())
    assert "no verbs" in tab.ask("play", True, performer="Ada", deck="own", rounds=2)
    tab.ask("play", performer="Ada", deck="de", rounds=2)
    card = tab.until(lambda state: state["prompt"])
    tab.hop(card["landmark"], card["trajector"])
    assert "another object moved" in tab.ask("teach", True, sentence=card["sentence"])
    tab.ask("redo")
    tab.hop(card["trajector"], card["landmark"])
    tab.ask("teach", sentence=card["sentence"])
    tab.until(lambda state: state["prompt"]["turn"] == 2)
    assert [(e.performer, e.sentence) for e in model.episodes()] == [("Ada", card["sentence"])]
    tab.ask("undo")
    tab.until(lambda state: state["prompt"] == card)
    assert model.lessons() == []
    tab.ask("teach", sentence=card["sentence"])
    model.teach(demonstrate(2))
    tab.until(lambda state: state["knowledge"]["lessons"] == 17)
    tab.ask("play", performer="Ada", deck="own", rounds=3)
    tab.until(lambda state: state["prompt"]["rounds"] == 3)
    assert model.understand(tab.state["prompt"]["sentence"]).action
    tab.ask("skip", rest=True)
    tab.until(lambda state: not state["prompt"])
    assert dict(tab.state["scene"]["places"]).keys() == {"obj1", "obj5", "obj9"}


@pytest.mark.parametrize("preset", ["default", "thesis"])
def test_a_flat_model_from_elsewhere_is_followed_shown_and_taught(serve, connect, model, preset):
    url = serve()
    tab = connect(url)
    Model(model.path, preset).teach(play(2, 12))
    verb = tab.until(lambda state: state["knowledge"]["verbs"])[0]
    shown = httpx.get(f"{url}verb", params={"action": verb["action"]}, trust_env=False).json()
    assert len(shown["demonstrations"]) == verb["examples"]
    assert sum(way["share"] for way in shown["ways"]) == pytest.approx(1)
    assert {len(state["relation"]) for state in shown["graph"]["states"]} == {4}
    gone = shown["demonstrations"][0]
    tab.ask("forget", number=gone["number"])
    assert "already forgotten" in tab.ask("forget", True, number=gone["number"])
    assert gone["episode"] not in [e.episode for e in model.lessons()]
    tab.ask("undo")
    assert model.lessons()[-1].episode == gone["episode"]
    tab.hop("obj1", "obj9")
    tab.ask("teach", sentence=BLICKS)
    assert model.episodes()[-1].dimension == 2


def test_a_drag_is_foreseen_and_a_strange_one_is_unfamiliar(serve, connect, model):
    model.teach(demonstrate(6))
    tab = connect(serve())
    tab.ask("arrange", first=["block1", "block3"])
    tab.hop("block1", "block3", drop=False, steps=40)
    take = tab.until(lambda state: state["take"]["seconds"] > 0.66 and state["take"])
    assert take["sentence"] == "lift the red block over the blue block"
    assert take["rest"][-1][2] < 0.04 < take["trail"][-1][2]

    tab.ask("cancel")
    tab.ask("grab", thing="block1", take=True)
    for step in range(1, 121):
        to = [0.4 + 0.1 * math.sin(step / 4), 0.25 * math.cos(step / 9), 0.2]
        tab.tell("drag", to=to, time=step / 60)
    tab.ask("drop")
    take = tab.until(lambda state: state["take"] and not state["take"]["moving"] and state["take"])
    assert take["sentence"] is None
    assert take["ranking"]


def test_stop_halts_the_arm_where_it_is(serve, connect, model):
    model.teach(demonstrate(2))
    url = serve()
    tab = connect(url)
    tab.ask("command", sentence="juggle the red block")
    assert "juggle" in tab.until(lambda state: state["log"][1:])[0]["text"]
    tab.ask("arrange", first=["block1", "block3"])
    tab.ask("command", sentence="put the red block on the blue block")
    assert "arm is moving" in tab.ask(
        "command", True, sentence="put the red block on the blue block"
    )
    assert "arm is moving" in tab.ask("grab", True, thing="block3", take=True)
    tab.until(lambda state: state["activity"] and state["activity"]["progress"] > 0.03)
    before = tab.place("block1")
    httpx.post(f"{url}stop", trust_env=False)
    assert "halted" in tab.until(lambda state: state["log"][3:])[0]["text"]
    assert tab.place("block1") == pytest.approx(before, abs=1e-3)


def test_files_go_out_and_come_back_and_bad_ones_change_nothing(serve, model, tmp_path):
    other = Model(tmp_path / "other.model")
    other.teach(demonstrate(1))
    other.name("block1", "the brick")
    write(list(demonstrate(1, seed=1)), tmp_path / "more.csv")
    with httpx.Client(base_url=serve(), trust_env=False, timeout=120) as client:

        def upload(name, content, **query):
            return client.post("/upload", params={"name": name, **query}, content=content)

        assert "nothing to download" in client.get("/download/model").text
        assert "8 new" in upload("other.model", other.path.read_bytes()).text
        assert model.understand("put the brick on the blue block").trajector == "block1"
        more = (tmp_path / "more.csv").read_bytes()
        assert "beside Upload" in upload("more.csv", more, unit="mm").text
        assert "8 new" in upload("more.csv", more).text
        for name in ("a.csv", "a.xml", "a.model", "a.mcap", "a.db3", "a.bag", "a.png"):
            for content in (b"", b"not, what\nit says"):
                refusal = upload(name, content)
                assert (refusal.status_code, name in refusal.text) == (400, True), refusal.text
        assert upload("a.csv", (bytes(2**20) for _ in range(65))).status_code == 413

        assert "16 had been taught" in upload("back.csv", client.get("/download/csv").content).text
        (tmp_path / "copy.model").write_bytes(client.get("/download/model").content)
    assert Model(tmp_path / "copy.model").lessons() == model.lessons()
    assert [e.name for e in model.episodes()[8:]] == [e.name for e in read(tmp_path / "more.csv")]


def test_bad_requests_are_answered_and_the_tab_goes_on(serve, connect):
    tab = connect(serve())
    tab.socket.send("not JSON")
    tab.socket.send(b"\xff")
    assert "cannot do that" in tab.ask("dance", True)
    assert "finite" in tab.ask("drag", True, to=[math.nan, 0, 0], time=1)
    assert "400 characters" in tab.ask("command", True, sentence="a" * 401)
    assert "no longer on the table" in tab.ask("grab", True, thing="nothing", take=True)
    tab.hop("obj1", "obj9")
    assert tab.state["take"]["relations"][0].endswith("+")


def test_speech_says_what_it_lacks(serve, connect, monkeypatch):
    monkeypatch.setattr("teaching_page.web.hearing.NEEDED", ["a_module_that_is_not_installed"])
    url = serve()
    assert "'.[speech]'" in connect(url).state["speech"]["missing"]
    refusal = httpx.post(f"{url}hear?purpose=teach", content=bytes(8), trust_env=False)
    assert "'.[speech]'" in refusal.json()["detail"]
