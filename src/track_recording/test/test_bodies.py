"""Bodies, roles and names through every format."""

import gzip
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from grounding_base.errors import RecordingError
from qtc_perception.bodies import Body, Shape
from qtc_perception.tracks import Episode, Track
from track_recording.recordings import read, write

TIMES = 1 + np.arange(8) / 4
NAMES = ("apple", "bowl", "jug", "left", "mat", "right", "tin")
SCENE = Episode(
    "between",
    {name: Track(TIMES, np.outer(TIMES, [0.1, k, 0])) for k, name in enumerate(NAMES)},
    "put the apple between the tin and the bowl",
    trajector="apple",
    landmark="tin",
    second_landmark="bowl",
    agents=("right", "left"),
    bystanders=("mat",),
    bodies={
        "bowl": Body(Shape.CUP, (0.12, 0.12, 0.05), ("k41", "c3")),
        "tin": Body(Shape.CYLINDER),
        "apple": Body(labels=("-1", "=A1")),
        "mat": Body(),
    },
    called=(("tin", "the can"), ("absent", "=the spoon"), ("tin", "the tin")),
)
HEADER = "episode,time,object,role,x,y,z,shape,size_x,size_y,size_z,labels\n"


def declared(episode):
    return episode.marks, episode.agents, episode.bystanders, episode.bodies, episode.called


def table(tmp_path, *rows, header=HEADER):
    (tmp_path / "a.csv").write_text(header + "\n".join(rows))
    return read(tmp_path / "a.csv")


def test_all_survives_each_format_in_turn(tmp_path):
    episodes = [SCENE, Episode("bare", SCENE.tracks)]
    for name in ("a.csv", "bags", "b.v2.CSV.GZ", "again"):
        write(episodes, tmp_path / name)
        episodes = read(tmp_path / name)
        assert declared(episodes[0]) == declared(SCENE)
        assert declared(episodes[1]) == ((None,) * 3, (), (), {}, ())
        assert set(episodes[0].tracks) == set(NAMES)


def test_labels_and_names_cannot_run_as_formulas(tmp_path):
    write([SCENE], tmp_path / "a.csv")
    text = (tmp_path / "a.csv").read_text()
    assert ",'-1 =A1" in text
    assert ",'=the spoon" in text


def test_columns_that_would_be_empty_are_left_out(tmp_path):
    write([Episode("bare", SCENE.tracks)], tmp_path / "a.csv")
    header = (tmp_path / "a.csv").read_text().splitlines()[0]
    assert header == "episode,performer,sentence,time,object,role,x,y,z"


@pytest.mark.parametrize("name", ["a.csv", "bags"])
def test_the_unit_scales_sizes(tmp_path, name):
    write([SCENE], tmp_path / name)
    [episode] = read(tmp_path / name, unit="cm")
    assert episode.bodies["bowl"].size == pytest.approx((0.0012, 0.0012, 0.0005))
    assert episode.bodies["tin"] == Body(Shape.CYLINDER)


def test_a_body_may_be_repeated_or_spread_over_rows(tmp_path):
    rows = "1,0,a,,0,0,0,Cup,,,,", "1,1,a,,1,0,0,,1,2,3,4  5", "1,2,a,,2,0,0,cup,1.0,2,3,4 5"
    assert table(tmp_path, *rows)[0].bodies == {"a": Body(Shape.CUP, (1, 2, 3), ("4", "5"))}


def test_a_flat_recording_needs_no_height(tmp_path):
    [episode] = table(tmp_path, "1,0,a,0,0,1,2", header="episode,time,object,x,y,size_x,size_y\n")
    assert episode.bodies["a"].size == (1, 2, 0)


def test_a_size_of_nan_is_no_size(tmp_path):
    assert table(tmp_path, "1,0,a,,0,0,0,,NaN,NaN,NaN,")[0].bodies == {}


def test_text_that_r_writes_for_an_empty_cell_is_no_body(tmp_path):
    rows = "1,0,a,,0,0,0,cup,1,2,3,7", "1,1,a,,1,0,0,NA,NA,NA,NA,NA"
    assert table(tmp_path, *rows)[0].bodies == {"a": Body(Shape.CUP, (1, 2, 3), ("7",))}


@pytest.mark.parametrize(
    ("rows", "complaint"),
    [
        (["1,0,a,,0,0,0,ball,,,,"], "line 2: has the shape 'ball'; use box, cylinder"),
        (["1,0,a,,0,0,0,,1,2,,"], "line 2: has part of a size"),
        (["1,0,a,,0,0,0,,1,2,-3,"], "line 2: has a negative size"),
        (["1,0,a,,0,0,0,,1,2,4 cm,"], "line 2: size_z is '4 cm', not a number"),
        (["1,0,a,,0,0,0,cup,,,,", "1,1,a,,0,0,0,box,,,,"], "line 3: a .* second shape, 'box'"),
        (["1,0,a,,0,0,0,,1,2,3,", "1,1,a,,0,0,0,,1,2,4,"], "line 3: a .* second size_z, 4.0"),
        ([f"1,0,{n},landmark,0,0,0,,,,," for n in "cba"], "line 4: .* third landmark, 'a'"),
        (["1,0,a,agent,0,0,0,,,,,", "1,1,a,bystander,0,0,0,,,,,"], "line 3: .* second role"),
        (["1,0,a,hand,0,0,0,,,,,"], "line 2: has the role 'hand'; use .*agent"),
    ],
)
def test_a_faulty_declaration_names_its_line(tmp_path, rows, complaint):
    with pytest.raises(RecordingError, match=complaint):
        table(tmp_path, *rows)


def test_a_folder_is_searched_for_gzipped_recordings_alone(tmp_path):
    write([SCENE], tmp_path / "a.csv.gz")
    for other in ("notes.tar.gz", "b.sentences.csv.gz"):
        (tmp_path / other).write_bytes(gzip.compress(b"no recording"))
    assert [episode.name for episode in read(tmp_path)] == ["between"]
    assert gzip.decompress((tmp_path / "a.csv.gz").read_bytes()).startswith(b"episode,")


@pytest.mark.parametrize("damage", [lambda b: b[:-20], gzip.decompress, lambda b: b[:30] + b[60:]])
def test_a_damaged_gzip_file_is_refused(tmp_path, damage):
    write([SCENE], path := tmp_path / "a.csv.gz")
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(RecordingError, match=r"cannot unpack .*a\.csv\.gz"):
        read(path)


def test_the_size_limit_is_on_the_unpacked_text(tmp_path, monkeypatch):
    write([SCENE], path := tmp_path / "a.csv.gz")
    size = len(gzip.decompress(path.read_bytes()))
    monkeypatch.setattr("grounding_base.text_files.LARGEST_TEXT_FILE", size)
    assert read(path)
    monkeypatch.setattr("grounding_base.text_files.LARGEST_TEXT_FILE", size - 1)
    with pytest.raises(RecordingError, match="GiB unpacked"):
        read(path)


def test_xml_says_what_it_cannot_hold(tmp_path, caplog):
    flat = {name: Track(t.times, t.positions[:, :2]) for name, t in SCENE.tracks.items()}
    write([Episode("bare", flat)], tmp_path / "a.xml")
    assert not caplog.text
    flat["jug"] = replace(flat["jug"], orientations=np.tile([0, 0, 0, 1], (len(TIMES), 1)))
    write([replace(SCENE, tracks=flat)], tmp_path / "a.xml")
    assert "a.xml holds no roles, orientations, shapes, sizes, labels, names" in caplog.text


def test_bags_that_5f9253b_wrote_open_whole():
    take, flat = read(Path(__file__).with_name("released_bags"))
    assert (take.name, take.sentence, take.performer) == ("take-7", "the mug nears the tin", "p1")
    assert declared(take) == (("mug", "tin", None), (), (), {}, ())
    assert np.array_equal(take.tracks["mug"].times, TIMES)
    assert np.array_equal(take.tracks["mug"].positions, np.outer(TIMES, [0.1, 0.2, 0.05]))
    assert take.tracks["tin"].positions.tolist() == [[0.5, 0, 0.02]]
    assert take.tracks["mug"].orientations is None
    assert (flat.name, flat.sentence, flat.marks) == ("flat", None, (None,) * 3)
    assert np.array_equal(flat.tracks["dot"].positions, np.outer(TIMES, [0.1, 0.2]))


def test_the_trackers_file_gives_a_foreign_bag_bodies_in_metres(tmp_path, monkeypatch):
    with monkeypatch.context() as foreign:
        foreign.setattr("track_recording.bags.bag_writer.LABELS", "/other")
        write([SCENE], tmp_path / "bags")
    tracker = tmp_path / "tracker.yaml"
    tracker.write_text("objects: {jug: {shape: cup, size: [0.1, 0.1, 0.2]}, left: {role: agent}}")
    [episode] = read(tmp_path / "bags", tracker=tracker, unit="mm")
    assert episode.tracks["jug"].positions[0] == pytest.approx([0.0001, 0.002, 0])
    bodies = {"jug": Body(Shape.CUP, (0.1, 0.1, 0.2))}
    assert declared(episode) == ((None,) * 3, ("left",), (), bodies, ())


def test_columns_may_be_written_as_words(tmp_path):
    header = "Episode,Time,Object,X,Y,Size X,size-y\n"
    assert table(tmp_path, "1,0,a,0,0,1,2", header=header)[0].bodies["a"].size == (1, 2, 0)


def test_an_accent_typed_in_two_ways_is_one_object(tmp_path):
    [episode] = table(tmp_path, "1,0,caf\u00e9,,0,0,0,cup,,,,", "1,1,cafe\u0301,,1,0,0,,,,,")
    assert list(episode.tracks) == list(episode.bodies) == ["caf\u00e9"]
