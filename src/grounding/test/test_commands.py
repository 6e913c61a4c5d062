import os
import shutil
import subprocess
import sys
import time
from importlib.metadata import version
from pathlib import Path

import pytest

import grounding
from sim_tutor.wording import right_sentences

MODEL = "--model", "verbs.model"


@pytest.fixture
def taught(run):
    run("tutor", "--out", "lessons.csv", "--rounds", 10)
    run("tutor", "--out", "new.csv", "--rounds", 1, "--seed", 1)
    assert run("teach", "lessons.csv", *MODEL, "--json") == [{"taught": 120, "repeated": 0}]


def process(*arguments, **environment):
    line = [sys.executable, "-m", "grounding", *arguments]
    return subprocess.Popen(line, env=os.environ | environment)


@pytest.mark.usefixtures("taught")
def test_describe_match_and_understand(run):
    lines = run("describe", "new.csv", *MODEL, "--json")
    for line, episode in zip(lines, grounding.read("new.csv"), strict=True):
        assert line["sentence"] == line["ranking"][0]["sentence"] in right_sentences(episode)
        assert [line[key] for key in ("episode", "trajector", "landmark", "start", "end")] == [
            episode.name,
            episode.trajector,
            episode.landmark,
            episode.start,
            episode.end,
        ]
    assert lines[0]["sentence"] in run("describe", "new.csv", *MODEL)
    assert [line["match"] for line in run("match", "new.csv", *MODEL, "--json")] == [True] * 12
    sentences = [
        f"the red circle {v} over the blue circle" for v in ("jumps", "hops", "never hops")
    ]
    jumps, hops, never = run("understand", *sentences, *MODEL, "--json")
    assert jumps["action"] == hops["action"] is not None
    assert (jumps["trajector"], jumps["landmark"]) == ("obj1", "obj7")
    assert (never["action"], never["unknown"]) == (None, ["never"])


@pytest.mark.usefixtures("taught")
def test_name_forget_and_show(run):
    run("name", "[bold]\x1b[2J", "the", "mug", *MODEL)
    run("forget", "simulated-0-1-1", *MODEL)
    shown = run("show", *MODEL, "--plot", "verbs.png")
    assert all(text in shown for text in ("X [hops|jumps] over Y", r"[bold]\x1b[2J", "119 lessons"))
    assert Path("verbs.png").read_bytes().startswith(b"\x89PNG")
    assert len(run("show", *MODEL, "--json")[0]["verbs"]) == 4
    assert len(run("show", *MODEL, "--lessons", "--json")) == 119
    assert "refused" in run("show", *MODEL, "--merges")
    assert "no episode 'simulated-0-1-1'" in run("forget", "simulated-0-1-1", *MODEL, fails=True)


@pytest.mark.usefixtures("taught")
def test_xml_has_no_roles_but_is_described_alike(run):
    run("convert", "new.csv", "new.xml")
    assert run("describe", "new.xml", *MODEL) == run("describe", "new.csv", *MODEL)
    assert "would be lost" in run("convert", "new.csv", "new.csv", fails=True)


@pytest.mark.usefixtures("taught")
def test_another_unit_is_the_same_lesson(run):
    run("convert", "lessons.csv", "mm.csv", "--unit", 1000)
    assert "--unit" in run("describe", "mm.csv", *MODEL, fails=True)
    assert run("teach", "mm.csv", *MODEL, "--unit", "mm", "--json")[0]["repeated"] == 120


HEADER = "episode,sentence,time,object,x,y\n"


@pytest.mark.usefixtures("taught")
@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("episode,time,object,x\n1,0,a,0\n", "no column 'y'"),
        (HEADER + "1,a taps b,0,a,zero,0\n", "line 2: x is 'zero'"),
        ("", "is empty"),
        (HEADER + "1,a taps b,0,a,0,0\n1,,1,a,0,0\n1,,0,b,1,1\n", "episode 1 has no motion"),
        (HEADER + "1,,0,a,0,0\n1,,1,a,0.1,0\n1,,0,b,0.2,0\n", "episode 1 has no sentence"),
    ],
)
def test_bad_input_gets_one_message_and_changes_nothing(run, content, cause):
    Path("bad.csv").write_text(content)
    before = Path("verbs.model").read_bytes()
    for model in ("verbs.model", "new.model"):
        [message] = run("teach", "new.csv", "bad.csv", "--model", model, fails=True).splitlines()
        assert "bad.csv" in message
        assert cause in message
    assert Path("verbs.model").read_bytes() == before
    assert not Path("new.model").exists()


@pytest.mark.usefixtures("taught")
def test_a_file_that_is_not_a_model_is_left_alone(run):
    Path("cut.model").write_bytes(Path("verbs.model").read_bytes()[:9000])
    before = Path("lessons.csv").read_bytes()
    for command in ("teach", "describe"):
        assert "not a grounding model" in run(command, "new.csv", "-m", "lessons.csv", fails=True)
        assert "damaged" in run(command, "new.csv", "-m", "cut.model", fails=True)
    assert "no model" in run("describe", "new.csv", "-m", "absent.model", fails=True)
    assert Path("lessons.csv").read_bytes() == before


@pytest.mark.usefixtures("taught")
@pytest.mark.parametrize(("model", "before"), [("verbs.model", 120), ("new.model", 0)])
@pytest.mark.parametrize("delay", [0, 0.15, 0.4])
def test_a_killed_teach_leaves_a_model_that_opens(run, model, before, delay):
    run("tutor", "--out", "more.csv", "--seed", 2, "--rounds", 60)
    with process("teach", "more.csv", "--model", model) as teach:
        while not Path(f"{model}-journal").exists() and teach.poll() is None:
            time.sleep(0.002)
        time.sleep(delay)
        teach.kill()
    assert run("show", "--model", model, "--json")[0]["lessons"] in (before, before + 720)
    run("teach", "more.csv", "--model", model)
    assert run("show", "--model", model, "--json")[0]["lessons"] == before + 720


def test_two_writers_take_turns(run):
    for seed in (1, 2):
        run("tutor", "--out", f"{seed}.csv", "--seed", seed, "--rounds", 30)
    writers = [process("teach", f"{seed}.csv", *MODEL) for seed in (1, 2, 1)]
    assert [writer.wait() for writer in writers] == [0, 0, 0]
    assert sum(verb["examples"] for verb in run("show", *MODEL, "--json")[0]["verbs"]) == 720


def test_every_process_learns_the_same(run):
    run("tutor", "--out", "lessons.csv", "--rounds", 4, "--language", "de")
    for seed in "12":
        assert process("teach", "lessons.csv", "-m", seed, PYTHONHASHSEED=seed).wait() == 0
    assert run("show", "-m", 1, "--json") == run("show", "-m", 2, "--json")


def test_help_loads_nothing_heavy():
    code = "import sys, grounding.cli; print({'numba', 'numpy', 'polars'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_perform_goes_on_after_a_refusal_and_saves_the_run(run):
    pytest.importorskip("pybullet")
    run("tutor", "--table", "--performers", 3, "--out", "table.csv")
    run("teach", "table.csv", *MODEL)
    command = "put the red block on the blue block"
    assert run("perform", *command.split(), *MODEL, "--video", "run.png") == f"Done: {command}\n"
    assert Path("run.png").read_bytes().startswith(b"\x89PNG")
    rows = [
        f"{name},{sentence},0,{thing},{place}\n"
        for name, sentence in (("a", "juggle"), ("b", command))
        for thing, place in (("block1", "0.4,0.15"), ("block3", "0.5,0"))
    ]
    Path("scenes.csv").write_text(HEADER + "".join(rows))
    over_its_scenes = "perform", "--scenes", "scenes.csv", *MODEL, "--out", "scenes.csv"
    assert "would be lost" in run(*over_its_scenes, fails=True)
    assert "no folder" in run("perform", command, *MODEL, "--out", "nowhere/run.csv", fails=True)
    lines = run("perform", "--scenes", "scenes.csv", *MODEL, "--out", "runs.csv", "--json")
    assert [(line["episode"], line["achieved"]) for line in lines] == [("a", False), ("b", True)]
    ends = [episode.tracks["block1"].positions[-1] for episode in grounding.read("runs.csv")]
    assert [*ends[0], *ends[1]] == pytest.approx([0.4, 0.15, 0.02, 0.5, 0, 0.06], abs=0.015)


def test_understanding_sound_files(run):
    if not shutil.which("espeak-ng"):
        pytest.skip("espeak-ng is not installed")
    run("tutor", "--table", "--performers", 3, "--out", "table.csv")
    run("teach", "table.csv", "--model", "m")
    order = "put the red block on the green block"
    for name, text in (("yes.wav", order), ("no.wav", f"never {order}")):
        subprocess.run(["espeak-ng", "-v", "en-us", "-s", "150", "-w", name, text], check=True)
    yes, no = run("understand", "--audio", "yes.wav", "no.wav", "--model", "m", "--json")
    assert (yes["sentence"], yes["trajector"], yes["landmark"]) == (order, "block1", "block2")
    assert no["action"] is None
    assert no["reason"]


def test_the_help_cuts_no_line_short_and_the_version_is_shown(run):
    assert "...\n" not in run("--help").partition("Commands:")[2]
    assert run("--version") == f"{version('grounding')}\n"
