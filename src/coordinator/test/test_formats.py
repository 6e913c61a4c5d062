"""A model of every format version must keep opening. These files are never made anew."""

import gzip
from pathlib import Path

import pytest

from coordinator.model import Model
from coordinator.model_file import FORMAT_VERSION
from sim_tutor.game import play


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_stored_model_opens_whole_and_goes_on_learning(tmp_path, version):
    stored = Path(__file__).with_name("models") / f"format-{version}.model.gz"
    (tmp_path / "old.model").write_bytes(gzip.decompress(stored.read_bytes()))
    model = Model(tmp_path / "old.model")
    episodes = model.episodes()
    assert len(episodes) == 4
    assert ("obj1", "the mug") in [(name.object, name.words) for name in model.inventory().names]
    assert model.match(episodes) == [True] * 4
    assert len(model.teach(play(1, 4, seed=9)).lessons) == 4
