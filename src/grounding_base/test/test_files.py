import pytest

from grounding_base.errors import GroundingError
from grounding_base.files import replacing


def test_a_failed_write_keeps_the_old_file(tmp_path):
    path = tmp_path / "kept.csv"
    path.write_text("old")

    def fail_halfway():
        with replacing(path) as draft:
            draft.write_text("ne")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fail_halfway()
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(GroundingError, match="nowhere"), replacing(tmp_path / "nowhere" / "a.csv"):
        pass


def test_a_private_file_stays_private(tmp_path):
    (path := tmp_path / "private.csv").touch(0o600)
    with replacing(path) as draft:
        draft.write_text("new")
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("new", 0o600)
