"""A graph's world, fed with simulated poses. The arm only notes what it is told."""

import asyncio
from itertools import count

import pytest

pytest.importorskip("fastapi")
pytest.importorskip("pybullet")

from qtc_perception.frames import Pose, Snapshot
from qtc_perception.tracking.tracker_config import TrackerConfig
from teaching_page.classroom import Classroom
from teaching_page.graph.tracking import Tracking
from teaching_page.scene.dialogue import Dialogue
from teaching_page.server import Server
from track_recording.takes.pending import MOST_UNASKED

SENTENCE = "the mug blicks the tin"


class Cell:
    def __init__(self, board, library, view):
        self.board, self.view, self.dialogue, self.told = board, view, Dialogue(board), []
        self.tracking = Tracking(board, view, self, TrackerConfig.load(None))
        self.frames, self.y, self.timeline = count(), 0.0, 0

    def command(self, sentence):
        self.told.append(sentence)

    def stop(self):
        self.told.append("stop")

    def confirm(self):
        self.told.append("confirm")

    def release(self):
        self.told.append("release")

    def close(self):
        pass

    def run(self, job):
        async def on_the_loop():
            return job()

        return asyncio.run_coroutine_threadsafe(on_the_loop(), self.board.loop).result()

    def move(self, metres, frames=30):
        for _ in range(frames):
            self.y += metres / frames
            poses = {"mug": Pose((0.4, self.y, 0.02)), "tin": Pose((0.5, 0.1, 0.02))}
            self.tracking.see(Snapshot(next(self.frames) / 30, poses, self.timeline), 3)

    def record(self):
        self.move(0)
        self.tracking.actions(None)["record"](on=True)
        self.move(0.2)

    def gesture(self, metres=0.2):
        self.move(0)
        self.move(metres)
        self.move(0, 60)


@pytest.fixture
def live(model, connect):
    cells = []

    def world(*parts):
        cells.append(Cell(*parts))
        return cells[0].tracking

    server = Server(Classroom(model.path, world))
    cell, tab = cells[0], connect(server.url)
    yield cell, tab
    server.close()


def test_the_arm_gets_no_order_while_a_person_demonstrates(live):
    cell, tab = live
    orders = {"command": {"sentence": SENTENCE}, "confirm": {}, "release": {}}
    cell.run(cell.record)
    for action, values in orders.items():
        assert "End take" in tab.ask(action, True, **values)
    tab.ask("record", on=False)
    for action, values in orders.items():
        cell.run(lambda: (cell.move(0), cell.move(0.1)))
        assert "is moving" in tab.ask(action, True, **values)
    assert cell.told == []
    cell.run(lambda: cell.move(0, 60))
    for action, values in orders.items():
        tab.ask(action, **values)
    assert cell.told == [SENTENCE, "confirm", "release"]


def test_what_the_arm_moves_is_no_take_even_after_it_has_answered(live):
    cell, tab = live
    cell.run(lambda: (cell.dialogue.doing("moving"), cell.gesture()))
    assert "arm is moving" in tab.ask("record", True, on=True)
    cell.run(lambda: (cell.move(0.1), cell.dialogue.end(), cell.move(0.1), cell.move(0, 60)))
    assert "no take" in tab.ask("teach", True, sentence=SENTENCE)
    while not cell.view.pending.current:  # once all has rested, motion is a person's again
        cell.run(cell.gesture)
    assert tab.state["aside"] == []


@pytest.mark.parametrize("cause", ["the arm", "the tracker restarted"])
def test_a_recording_that_is_cut_short_is_kept(live, model, cause):
    cell, tab = live
    cell.run(cell.record)
    if cause == "the arm":
        cell.run(lambda: (cell.dialogue.doing("planning"), cell.gesture(), cell.dialogue.end()))
        assert cell.told == ["stop"]
    else:
        cell.timeline += 1
        cell.run(cell.gesture)
    assert cause in tab.until(lambda state: state.get("notice"))["text"]
    tab.ask("teach", sentence=SENTENCE)
    assert model.episodes()[0].tracks["mug"].positions[-1, 1] == pytest.approx(0.2)


def test_motions_are_set_aside_and_never_push_out_a_recording(live):
    cell, tab = live
    names = []
    for _ in range(2):
        cell.run(cell.record)
        tab.ask("record", on=False)
        names.append(cell.view.pending.current.name)
    for number in range(MOST_UNASKED + 5):
        cell.run(lambda number=number: cell.gesture(0.2 * (-1) ** number))
    tab.ask("arrange")
    kept = tab.until(lambda state: len(state["aside"]) > MOST_UNASKED and state["aside"])
    assert len(kept) == MOST_UNASKED + 1
    assert (kept[-1]["name"], cell.view.pending.current.name) == tuple(names)
