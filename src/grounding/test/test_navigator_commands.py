import json
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest

import grounding
from neat_navigator.agent import CHAMPION

ORDER = "go from the red square to the blue triangle"
PLACES = {
    "red_square": (0, 100),
    "blue_triangle": (-60, -80),
    "red_triangle": (100, 0),
    "blue_square": (-100, 0),
}


def scenes(*sentences, scale=1.0, places=PLACES):
    rows = [
        f"{episode},{sentence},0,{name},{x * scale},{y * scale}\n"
        for episode, sentence in enumerate(sentences)
        for name, (x, y) in places.items()
    ]
    Path("scenes.csv").write_text("episode,sentence,time,object,x,y\n" + "".join(rows))
    return "scenes.csv"


def check(track, scale=1.0):
    path = track.positions / scale
    assert path[0].tolist() == [0, 0]
    assert len(path) <= 151
    assert np.linalg.norm(np.diff(path, axis=0), axis=1).max() <= 2.5 + 1e-9
    assert np.linalg.norm(path[:-1] - PLACES["red_square"], axis=1).min() <= 10
    assert np.linalg.norm(path[-1] - PLACES["blue_triangle"]) <= 10


def test_an_agent_evolves_and_follows_a_command(run):
    [result] = run("evolve", "--out", "a.json", "--seed", 1, "--plot", "a.png", "--json")
    assert result["solved"]
    assert result["success"] >= 0.99 > 0.5 > result["base_runner"]
    assert Path("a.png").read_bytes().startswith(b"\x89PNG")
    assert not list(Path().glob("*.checkpoint"))
    run("navigate", scenes(ORDER), "--agent", "a.json", "--out", "run.csv")
    check(grounding.read("run.csv")[0].tracks["agent"])


def test_an_unfinished_run_saves_its_best_and_reports_what_was_held_out(run):
    options = "--preset", "paper", "--minutes", 0, "--hold-out", ORDER
    [result] = run("evolve", "--out", "a.json", *options, "--json")
    assert not result["solved"]
    assert result["held_out"] == result["tasks"][ORDER] < result["base_runner"]
    assert list(json.loads(Path("a.json").read_text())["networks"]) == ["control"]
    assert len(list(Path().glob("a.json.*.checkpoint"))) == 1


def test_a_killed_run_resumes_to_the_same_agent(run):
    line = ["evolve", "--problem", "mux16", "--no-multiply"]
    process = subprocess.Popen([sys.executable, "-m", "grounding", *line, "--out", "a.json"])
    try:
        deadline, done = time.monotonic() + 120, 0
        while not done:
            assert time.monotonic() < deadline
            time.sleep(0.1)
            for file in Path().glob("a.json.*.checkpoint"):
                done = json.loads(file.read_text())["tally"]["genomes"]
    finally:
        process.kill()
        process.wait()
    done = json.loads(file.read_text())["tally"]["genomes"]
    assert run(*line, "--out", "a.json", "--genomes", 1, "--json")[0]["genomes"] == done
    for out in ("a.json", "b.json"):
        run(*line, "--out", out, "--genomes", done + 1000)
    assert Path("a.json").read_text() == Path("b.json").read_text()
    assert "evolved for mux16" in run("navigate", scenes(ORDER), "--agent", "a.json", fails=True)


def test_every_episode_gets_its_answer_and_only_a_command_moves_the_agent(run):
    missing = "go from the red square to the blue square"
    two = dict(list(PLACES.items())[:2])
    data = scenes("juggle", ORDER, "", missing, places=two)
    lines = run("navigate", data, "--out", "run.csv", "--json")
    assert [line["achieved"] for line in lines] == [False, True, False, False]
    assert "only commands such as" in lines[0]["answer"]
    assert "do not see the blue square" in lines[3]["answer"]
    tracks = [episode.tracks["agent"] for episode in grounding.read("run.csv")]
    assert [len(track.times) for track in tracks] == [1, 1 + lines[1]["steps"], 1, 1]
    check(tracks[1])
    assert "not the blue triangle in time" in run("navigate", data, "--steps", 60)


def test_a_scene_of_another_size_needs_its_radius(run):
    assert "--radius" in run("navigate", scenes(ORDER, scale=0.02), fails=True)
    run("navigate", "scenes.csv", "--radius", 2, "--out", "run.csv")
    check(grounding.read("run.csv")[0].tracks["agent"], 0.02)


def test_no_input_is_overwritten(run):
    before = Path(scenes(ORDER)).read_text()
    assert "would be lost" in run("navigate", "scenes.csv", "--out", "scenes.csv", fails=True)
    assert "would be lost" in run("evolve", "--out", "scenes.csv", fails=True)
    assert Path("scenes.csv").read_text() == before


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--population", 1), "population is 1"),
        (("--hold-out", "jump"), "cannot hold out 'jump'"),
        (("--plot", "a.txt"), "cannot write a.txt"),
        (("--out", "nowhere/a.json"), "no folder nowhere"),
    ],
)
def test_evolve_refuses_before_it_starts(run, options, cause):
    assert cause in run("evolve", "--out", "a.json", *options, fails=True)
    assert not list(Path().iterdir())


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"version": 1', '"version": 2', "format version 2"),
        ('"format"', "format", "line 2"),
        ('"logic"', '"magic"', "'logic' is missing"),
        ('"source": 0', '"source": 99999', "do not exist"),
        ('"weight": ', '"weight": NaN, "was": ', "needs a weight"),
        ('"distances": true', '"distances": false', "need a network of 1 inputs"),
        ('"sensors": "bound"', '"sensors": "sonar"', "sensors is 'sonar'"),
    ],
)
def test_a_damaged_agent_is_refused_by_name(run, old, new, cause):
    Path("a.json").write_text(CHAMPION.read_text().replace(old, new))
    error = run("navigate", scenes(ORDER), "--agent", "a.json", fails=True)
    assert "a.json" in error
    assert cause in error
