import pytest

from grounding_base.errors import LessonError, RecordingError
from qtc_perception.frames import IDENTITY
from qtc_perception.streams.watching import Watch
from qtc_perception.tracking.tracker import Pose, Snapshot
from qtc_perception.tracks import Episode, Track
from track_recording.takes.narration import Narration
from track_recording.takes.segmenter import Segmenter
from track_recording.takes.take import Take


def see(takes, time, timeline=0, **places):
    poses = {name: IDENTITY._replace(position=(x, 0, 0)) for name, x in places.items()}
    takes.see(Snapshot(time, poses, timeline), time)


@pytest.fixture
def takes():
    takes = Narration(patience=20)
    see(takes, 0, mug=0, tin=0.5)
    return takes


def move(takes):
    for step in range(1, 30):
        see(takes, step / 30, mug=step / 100)  # a hand hides the tin


@pytest.mark.parametrize("when", ["before", "during", "after"])
def test_the_sentence_may_come_at_any_time(takes, when):
    def say(moment):
        return takes.hear("it slides", 1) if when == moment else None

    say("before")
    takes.start(1)
    move(takes)
    say("during")
    take, sentence = takes.stop(2) or say("after")
    episode = take.lesson(sentence, "p1")
    assert (episode.sentence, episode.performer, list(episode.tracks)) == (
        "it slides",
        "p1",
        ["mug", "tin"],
    )
    takes.start(3)
    see(takes, 3, mug=0)
    assert takes.stop(4) is None  # the sentence is not used twice


def test_a_take_with_no_sentence_is_handed_back(takes):
    takes.start(0)
    move(takes)
    takes.stop(1)
    assert takes.abandoned(20) is None
    assert takes.abandoned(22).sentence is None
    assert takes.hear("too late", 23) is None


def test_what_goes_wrong_is_said(takes):
    with pytest.raises(RecordingError, match="no object is tracked"):
        Narration(20).start(0)
    with pytest.raises(RecordingError, match="no take is running"):
        takes.stop(0)
    takes.start(0)
    with pytest.raises(RecordingError, match="nothing moved"):
        takes.stop(1)
    takes.start(1)
    with pytest.raises(RecordingError, match="time jumped"):
        see(takes, 0, timeline=1, mug=0)
    assert not takes.unfinished


@pytest.mark.parametrize("said_at", [0.5, 1.5, 4.0])
def test_hands_free_a_sentence_takes_the_nearest_motion(said_at):
    takes, lessons = Narration(20.0, Segmenter(lambda: Watch(0.01, 1.0))), []
    for time in (step / 10 for step in range(60)):
        pose = Pose((0.3 * min(max(time - 1, 0), 1), 0.0, 0.0), (0, 0, 0, 1))
        lessons.append(takes.see(Snapshot(time, {"mug": pose}), time))
        if time == said_at:
            lessons.append(takes.hear("it slides", time))
    [(take, sentence)] = filter(None, lessons)
    lesson = take.lesson(sentence, "p1")
    assert (lesson.sentence, lesson.performer) == ("it slides", "p1")
    assert lesson.tracks["mug"].positions[[0, -1], 0] == pytest.approx([0, 0.3])
    takes.start(6.0)
    assert not takes.hands_free


def test_only_what_the_teacher_chose_is_marked_and_no_track_is_lost():
    tracks = {name: Track([0.0], [[0.0, 0.0]]) for name in ("a", "b", "c", "d", "hand")}
    take = Take(Episode("t", tracks, agents=("hand",), bystanders=("d",)))
    assert take.lesson("it slides").marks == (None, None, None)
    take = take.choose({"landmark": "d"})
    assert (take.marked.marks, take.marked.bystanders) == ((None, "d", None), ())
    take = take.choose({"trajector": "d"})
    assert take.marked.marks == ("d", None, None)
    alone = take.choose({"landmark": None}).marked
    assert (alone.bystanders, alone.agents, alone.tracks) == (("a", "b", "c"), ("hand",), tracks)
    assert take.choose({"landmark": "a", "second_landmark": "b"}).marked.marks == ("d", "a", "b")
    for marks in ({"landmark": "z"}, {"trajector": "a", "landmark": "a"}):
        with pytest.raises(LessonError):
            take.choose(marks)
