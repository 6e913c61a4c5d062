"""A model of every format version must keep opening. These files are never made anew."""

import gzip
import sqlite3
from pathlib import Path

import pytest

from coordinator.learning.teaching import Coordinator
from coordinator.model import Model
from coordinator.storage.model_file import FORMAT_VERSION
from sim_tutor.game import play


@pytest.fixture
def stored(tmp_path):
    def unpacked(name):
        packed = Path(__file__).with_name("models") / f"{name}.model.gz"
        (tmp_path / "old.model").write_bytes(gzip.decompress(packed.read_bytes()))
        return Model(tmp_path / "old.model")

    return unpacked


def check_rephrased(model):
    """The release 5f9253b wrote this one: four lessons, with names amid them and a rephrasing."""
    meaning = model.understand("stack the green block onto the ruby")
    assert (meaning.action, meaning.trajector, meaning.landmark) == (
        "put X on Y",
        "block2",
        "block1",
    )
    assert model.match(model.episodes()) == [True] * 4
    assert model.describe(model.episodes())[0].sentence == "put the blue block on the ruby"


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_stored_model_opens_whole_and_goes_on_learning(stored, version):
    model = stored(f"format-{version}")
    episodes = model.episodes()
    assert len(episodes) == 4
    assert ("obj1", "the mug") in [(name.object, name.words) for name in model.inventory().names]
    assert model.match(episodes) == [True] * 4
    assert len(model.teach(play(1, 4, seed=9)).lessons) == 4


def test_an_upgrade_keeps_names_and_rephrasings(stored):
    check_rephrased(model := stored("format-1-rephrased"))
    upgraded = model.path.read_bytes()
    check_rephrased(Model(model.path))
    assert model.path.read_bytes() == upgraded


def test_an_upgrade_that_is_interrupted_changes_nothing(stored, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    before = (model := stored("format-1-rephrased")).path.read_bytes()
    with monkeypatch.context() as patched:
        patched.setattr(Coordinator, "save", interrupt)
        with pytest.raises(KeyboardInterrupt):
            model.lessons()
    assert model.path.read_bytes() == before
    check_rephrased(model)


def test_a_read_only_model_of_the_earlier_format_answers(stored, monkeypatch):
    def read_only(path, **options):  # file modes do not bind the superuser
        mode = "?mode=ro" * (path == model.path)
        return connect(f"file:{path}{mode}", uri=True, **options)

    before, connect = (model := stored("format-1-rephrased")).path.read_bytes(), sqlite3.connect
    monkeypatch.setattr(sqlite3, "connect", read_only)
    check_rephrased(model)
    assert model.path.read_bytes() == before
