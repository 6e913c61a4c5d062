import numpy as np
import pytest
from rosbags.highlevel import AnyReader

from grounding_base.errors import RecordingError
from qtc_perception.frames import Pose, Snapshot
from qtc_perception.streams.cutting import actions
from qtc_perception.streams.history import History
from qtc_perception.tracks import Episode, Track
from track_recording.recordings import read, write

TIMES = 1 + np.arange(60) / 30
ANGLES = np.linspace(0, 2, 60)
TURNS = np.c_[np.cos(ANGLES / 2), np.outer(np.sin(ANGLES / 2), [0.6, 0, 0.8])]
POURING = Episode(
    "pouring",
    {
        "jug": Track(TIMES, np.outer(TIMES, [0.1, 0, 0]), TURNS),
        "cup": Track(TIMES[:1], [[0.4, 0, 0]], [[1, 0, 0, 0]]),
        "marker": Track(TIMES[:1], [[0, 0.3, 0]]),
    },
    "pour",
)
HEADER = "episode,time,object,x,y,z,qx,qy,qz,qw\n"


def table(tmp_path, *quaternions):
    rows = "".join(f"1,{i},jug,{i},0,0,{q}\n" for i, q in enumerate(quaternions))
    (tmp_path / "jug.csv").write_text(HEADER + rows)
    return read(tmp_path / "jug.csv")[0].tracks["jug"]


def test_converting_back_and_forth_keeps_orientation_and_its_absence(tmp_path):
    episode = POURING
    for name in ("bags", "table.csv", "again"):
        write([episode], tmp_path / name)
        [episode] = read(tmp_path / name)
        assert episode.tracks["jug"].orientations == pytest.approx(TURNS)
        assert episode.tracks["cup"].orientations.tolist() == [[1, 0, 0, 0]]
        assert episode.tracks["marker"].orientations is None


def test_another_reader_finds_the_rotation_on_tf(tmp_path):
    write([POURING], tmp_path / "bags")
    with AnyReader([tmp_path / "bags" / "00001"]) as reader:
        *_, (connection, _, data) = reader.messages()
        turn = reader.deserialize(data, connection.msgtype).transforms[0].transform.rotation
    assert [turn.w, turn.x, turn.y, turn.z] == pytest.approx(TURNS[-1])


def test_a_stream_keeps_it_when_gathered_cut_and_scaled(tmp_path):
    history = History()
    for time, turn in zip(TIMES, TURNS, strict=True):
        history.add(Snapshot(time, {"jug": Pose((time / 5, 0, 0), turn), "dot": Pose((0, 1, 0))}))
    [action] = actions(Episode("", history.tracks(3)), 0.005, 1.0)
    write([Episode("cut", action.until(0.5).tracks)], tmp_path / "cut.csv")
    tracks = read(tmp_path / "cut.csv", unit="mm")[0].tracks
    assert tracks["jug"].orientations == pytest.approx(TURNS[np.isin(TIMES, tracks["jug"].times)])
    assert tracks["dot"].orientations is None


def test_a_missing_orientation_is_filled_in_whatever_the_signs(tmp_path):
    track = table(tmp_path, "0,0,0,1", ",,,", "0,0,-1,0.0001", "0,0,0,0")
    assert abs(track.orientations[1]) == pytest.approx([0.7071, 0, 0, 0.7071], abs=1e-3)
    assert len(track.times) == 4


@pytest.mark.parametrize(
    ("quaternion", "complaint"),
    [("0,0,1,", "line 3: has part of a quaternion"), ("0,0,90,1", "line 3: .* of length 90")],
)
def test_what_is_no_quaternion_is_refused(tmp_path, quaternion, complaint):
    with pytest.raises(RecordingError, match=complaint):
        table(tmp_path, "0,0,0,1", quaternion)
