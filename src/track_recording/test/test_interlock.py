import random
from collections import deque
from contextlib import suppress

import pytest

from grounding_base.errors import GroundingError, RecordingError
from grounding_base.interlock import SILENCE, ArmSide, Claim, Report, decode, encode
from qtc_perception.bodies import Body, Shape
from qtc_perception.declarations import Declaration
from qtc_perception.frames import Pose, Snapshot
from qtc_perception.streams.watching import Watch
from track_recording.takes.journal import TakeJournal
from track_recording.takes.narration import Narrated, Narration
from track_recording.takes.segmenter import Segmenter


class Bench:
    """A recorder and an arm, with a mug that a person moves and a block that the arm moves."""

    def __init__(self):
        self.takes, self.arm = Narration(20.0, Segmenter(lambda: Watch(0.01, 1.0))), ArmSide()
        self.now, self.places, self.lessons = 1.0, {"mug": 0.0, "block": 1.0}, []
        self.run(2)

    def deliver(self, claim):
        if self.takes.arm.hear(claim, self.now, objecting=bool(self.takes.objection)):
            self.takes.capture.interrupt(self.now)

    def report(self):
        takes = self.takes
        return takes.arm.report("/recorder", takes.objection, recording=takes.recording)

    def exchange(self):
        self.deliver(self.arm.claim)
        self.arm.hear(self.report(), self.now)

    def granted(self):
        return not (self.arm.awaited(["/recorder"], self.now) or self.arm.objection(self.now))

    def claim(self):
        self.arm.ask()
        self.exchange()
        granted = self.granted()
        self.arm.move() if granted else self.arm.rest(0, self.now)
        self.exchange()
        return granted

    def release(self):
        self.arm.rest(0, self.now)
        self.exchange()

    def run(self, seconds, moved=None, linked=True):
        for _ in range(round(20 * seconds)):
            self.now += 0.05
            if moved:
                self.places[moved] += 0.01
            if linked:
                self.exchange()
            poses = {name: Pose((x, 0.0, 0.0)) for name, x in self.places.items()}
            if lesson := self.takes.see(Snapshot(self.now, poses), self.now):
                self.lessons.append(lesson)

    def show(self):
        self.run(1, "mug")
        self.run(1.5)

    def perform(self):
        assert self.claim()
        self.run(1)
        self.run(1, "block")
        self.run(1.5)
        self.release()
        self.run(0.5)

    def say(self, sentence="it slides"):
        return self.takes.hear(sentence, self.now)


def moved(episode):
    episode = episode.take.episode if isinstance(episode, Narrated) else episode
    return {n for n, track in episode.tracks.items() if track.positions.std(axis=0).max() > 1e-6}


@pytest.fixture
def bench():
    return Bench()


def test_the_arm_waits_until_a_take_has_its_sentence(bench):
    bench.takes.start(bench.now)
    assert not bench.claim()
    assert "a take is open" in bench.arm.objection(bench.now)
    bench.show()
    bench.takes.stop(bench.now)
    assert not bench.claim()
    assert moved(bench.say()) == {"mug"}
    assert bench.claim()


def test_the_arm_waits_for_a_hands_free_motion_but_not_for_its_own(bench):
    bench.run(0.5, "mug")
    assert not bench.claim()
    bench.run(1.5)
    assert bench.claim()
    bench.run(1, "block")
    bench.release()
    assert bench.claim()


def test_no_take_begins_while_the_arm_moves_unless_it_has_died(bench):
    assert bench.claim()
    with pytest.raises(RecordingError, match="the arm is moving"):
        bench.takes.start(bench.now)
    assert bench.takes.hands_free
    bench.run(SILENCE + 0.1, linked=False)
    bench.takes.start(bench.now)


def test_a_sentence_during_or_after_the_arms_motion_teaches_nothing(bench):
    assert bench.claim()
    for step in (lambda: bench.run(1), lambda: bench.run(1, "block"), bench.release):
        step()
        with pytest.raises(RecordingError, match="the arm moved last"):
            bench.say()
    bench.run(1, "block")  # it rolls on
    bench.run(2)
    with pytest.raises(RecordingError, match="the arm moved last"):
        bench.say()
    bench.show()
    assert bench.lessons == bench.takes.unteachable() == []
    assert moved(bench.say()) == {"mug"}


def test_a_sentence_said_ahead_waits_for_the_person(bench):
    bench.say()
    bench.perform()
    bench.show()
    assert [moved(lesson) for lesson in bench.lessons] == [{"mug"}]


def test_a_sentence_between_the_arms_motion_and_a_start_is_for_that_take(bench):
    bench.perform()
    with pytest.raises(RecordingError):
        bench.say()
    bench.takes.start(bench.now)
    bench.show()
    assert bench.takes.stop(bench.now).sentence == "it slides"


def test_a_demonstration_gets_its_sentence_until_the_arm_has_moved_something(bench):
    bench.show()
    assert bench.claim()
    bench.run(1)
    assert moved(bench.say()) == {"mug"}


def test_a_demonstration_is_kept_untaught_if_the_sentence_may_be_about_the_arm(bench):
    bench.show()
    bench.perform()
    with pytest.raises(RecordingError, match="the arm moved last"):
        bench.say()
    assert [(moved(e), e.sentence) for e in bench.takes.unteachable()] == [({"mug"}, "it slides")]


@pytest.mark.parametrize("over", [False, True])
def test_a_take_is_kept_untaught_if_the_arm_moved_without_leave(bench, over):
    bench.takes.start(bench.now)
    bench.show()
    bench.arm.ask()
    bench.arm.move()
    if over:  # the recorder was frozen throughout
        bench.arm.rest(0, bench.now + 5)
    with pytest.raises(RecordingError, match="the arm moved"):
        bench.exchange()
    assert not bench.takes.unfinished
    assert [moved(episode) for episode in bench.takes.unteachable()] == [{"mug"}]


def test_a_late_recorder_does_not_learn_the_motion_that_it_joins(bench):
    bench.say()
    bench.arm.ask()
    bench.arm.move()
    bench.run(0.5, "block", linked=False)
    bench.run(0.5, "block")
    bench.release()
    bench.run(2)
    assert bench.lessons == []


@pytest.mark.parametrize("by_hand", [False, True])
def test_poses_that_queue_up_behind_the_end_of_a_claim_are_the_arms(bench, by_hand):
    bench.say()
    assert bench.claim()
    bench.arm.rest(0, bench.now + 2.5)
    bench.exchange()
    if by_hand:
        bench.takes.start(bench.now)
    bench.run(1, "block")
    bench.run(2)
    bench.show()
    [lesson] = [bench.takes.stop(bench.now)] if by_hand else bench.lessons
    assert moved(lesson) == {"mug"}


def test_the_guards_heartbeat_counts_as_motion(bench):
    assert bench.takes.arm.hear_motion(bench.now)
    assert not bench.takes.arm.hear_motion(bench.now)
    with pytest.raises(RecordingError, match="the arm is moving"):
        bench.takes.start(bench.now)


def test_a_silent_recorder_is_awaited_until_it_has_left_the_graph():
    arm = ArmSide()
    arm.hear(Report("/recorder", "", "a take is open", recording=True), 0)
    arm.ask()
    assert arm.awaited([], 0.5) == arm.awaited(["/recorder"], 10) == ["/recorder"]
    assert (arm.awaited([], 10), arm.objection(10)) == ([], "")


@pytest.mark.parametrize("seed", range(10))
def test_no_order_of_messages_lets_the_arm_move_in_a_take(bench, seed):
    chance, arm, takes = random.Random(seed), bench.arm, bench.takes
    claims, reports, seen = deque(), deque(), set()

    def step_arm():
        if arm.claim.phase == "idle":
            arm.ask()
        elif arm.claim.phase == "asking" and bench.granted():
            arm.move()
        elif arm.claim.phase == "moving" or not arm.awaited(["/recorder"], bench.now):
            arm.rest(0, 0.0)

    def toggle():
        with suppress(RecordingError):
            takes.cancel() if takes.recording else takes.start(bench.now)

    steps = [
        step_arm,
        toggle,
        lambda: claims.append(arm.claim),
        lambda: reports.append(bench.report()),
        *2 * [lambda: claims and bench.deliver(claims.popleft())],
        *2 * [lambda: reports and arm.hear(reports.popleft(), bench.now)],
    ]
    for _ in range(5000):
        chance.choice(steps)()
        seen.add((arm.claim.phase == "moving", takes.recording))
    assert seen == {(False, False), (False, True), (True, False)}


@pytest.mark.parametrize("text", ["", "[]", '{"colour": 1}', '{"stamp": "now"}'])
def test_a_stray_message_is_a_clear_error(text):
    assert decode(Claim, encode(Claim("moving", "a", "a", 3, 1.5))).stamp == 1.5
    with pytest.raises(GroundingError):
        decode(Claim, text)


def test_the_journal_gives_back_a_take_that_was_cut_short(tmp_path):
    journal, turned = TakeJournal(tmp_path), (0.0, 1.0, 0.0, 0.0)
    journal.begin([Snapshot(1.0, {"tin": Pose((1, 1, 0))})], frame="table", dimension=3)
    journal.note(sentence="it slides")
    declared = {"mug": Declaration(Body(Shape.CUP, (0.1, 0.1, 0.2), ("41",)), "agent")}
    for time in (1.0, 2.0, 3.0):
        journal.add(Snapshot(time, {"mug": Pose((time, 0, 0), turned)}, declared=declared))
    journal.path.write_bytes(journal.path.read_bytes()[:-9])
    episode, frame = TakeJournal(tmp_path).left_over()
    assert (frame, episode.sentence, list(episode.tracks)) == ("table", "it slides", ["tin", "mug"])
    assert episode.tracks["mug"].positions[:, 0].tolist() == [1, 2]
    assert (episode.bodies, episode.agents) == ({"mug": declared["mug"].body}, ("mug",))
    journal.end()
    assert TakeJournal(tmp_path).left_over() is None
