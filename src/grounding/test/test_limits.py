"""Past a limit the answer is a quick refusal, and a full disk or a kill loses nothing."""

import random
import resource
import shlex
import subprocess
import sys
import time

import numpy as np
import pytest

import grounding

GROUNDING = sys.executable, "-m", "grounding"
HEADER = "episode,sentence,time,object,x,y\n"


@pytest.fixture
def model(tmp_path):
    model = grounding.Model(tmp_path / "verbs.model")
    model.teach(grounding.play(2, 8))
    return model


def capped(folder, *arguments):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (2 << 30, 2 << 30))
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))

    line = [*GROUNDING, *arguments, "--model", "verbs.model"]
    return subprocess.run(line, cwd=folder, preexec_fn=cap, capture_output=True, text=True)


def huge(path):
    with path.open("wb") as file:
        file.truncate(8 << 30)


def rows(make, count):
    return lambda path: path.write_text(HEADER + "".join(map(make, range(count))))


@pytest.mark.parametrize(
    ("write", "cause"),
    [
        (huge, "over 1 GiB"),
        (rows(lambda i: f"1,it moves,0,tag{i},{i},0\n", 5000), "5000 objects"),
        (rows(lambda i: f"1,it moves,{i},tag,{i / 1e5},0\n", 250_000), "over 200,000 samples"),
        (rows(lambda i: f"1,{'go ' * 100_000},{i},tag,{i},0\n", 2), "100000 words"),
    ],
)
def test_a_recording_past_a_limit_is_refused(tmp_path, model, write, cause):
    write(tmp_path / "big.csv")
    ended = capped(tmp_path, "teach", "big.csv")
    assert (ended.returncode, ended.stderr.count("\n")) == (1, 1), ended.stderr
    assert cause in ended.stderr
    assert len(model.lessons()) == 16


def test_an_endless_sentence_is_answered(tmp_path, model):
    assert "over 200 words" in capped(tmp_path, "understand", "the red circle " * 8000).stdout


def test_a_full_disk_loses_nothing(tmp_path, model):
    if subprocess.run(["unshare", "-rm", "true"], capture_output=True).returncode:
        pytest.skip("mounting a small disk needs user namespaces")
    grounding.write(grounding.play(4, 25, seed=1), tmp_path / "more.csv")
    (tmp_path / "disk").mkdir()
    run, room = shlex.join(GROUNDING), model.path.stat().st_size + 300_000
    script = f"""
        mount -t tmpfs -o size={room} tmpfs disk && cp verbs.model disk && echo old > disk/a.csv
        {run} teach more.csv --model disk/verbs.model
        {run} convert more.csv disk/a.csv
        {run} convert more.csv disk/bags
        cp -a disk after
    """
    errors = subprocess.run(
        ["unshare", "-rm", "sh", "-c", script], cwd=tmp_path, capture_output=True, text=True
    ).stderr
    assert [line[:13] for line in errors.splitlines()] == ["error: cannot"] * 3, errors
    assert grounding.Model(tmp_path / "after/verbs.model").lessons() == model.lessons()
    assert (tmp_path / "after/a.csv").read_text() == "old\n"
    assert sorted(f.name for f in (tmp_path / "after").iterdir()) == [
        "a.csv",
        "bags",
        "verbs.model",
    ]
    assert grounding.read(tmp_path / "after/bags")  # those that fitted are whole


@pytest.mark.parametrize("target", ["out.csv", "out.xml", "bags"])
def test_a_killed_writer_leaves_only_whole_recordings(tmp_path, target):
    episodes = list(grounding.play(4, 25))
    grounding.write(episodes, tmp_path / "in.csv")
    (folder := tmp_path / "to").mkdir()
    writer = subprocess.Popen([*GROUNDING, "convert", "../in.csv", target], cwd=folder)
    while not any(folder.iterdir()) and writer.poll() is None:
        time.sleep(0.001)
    time.sleep(random.Random(target).uniform(0, 0.3 if target == "bags" else 0.02))
    writer.kill()
    writer.wait()
    finished = sorted(folder.glob("bags/0*" if target == "bags" else target))
    written = grounding.read(*finished)
    assert len(written) in (0, len(episodes)) or target == "bags"
    for copy, episode in zip(written, episodes, strict=False):
        assert all(
            np.allclose(copy.tracks[n].positions, t.positions) for n, t in episode.tracks.items()
        )
