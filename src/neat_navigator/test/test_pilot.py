import cmath
import math

import pytest

from neat_navigator.agent import CHAMPION, Agent
from neat_navigator.errors import CommandError
from neat_navigator.pilot import Pilot
from qtc_perception.frames import IDENTITY, Pose, Snapshot

ORDER = "go from the red square to the blue triangle"
PLACES = {"red_square": 5 + 2j, "blue_triangle": 3.5 - 1j}


def snapshot(time, place=5 + 0j, heading=0.0, places=PLACES, timeline=0):
    poses = {name: Pose((at.real, at.imag, 0.0), IDENTITY[1]) for name, at in places.items()}
    turn = math.cos(heading / 2), 0.0, 0.0, math.sin(heading / 2)
    return Snapshot(time, poses | {"base": Pose((place.real, place.imag, 0.0), turn)}, timeline)


@pytest.fixture
def pilot():
    pilot = Pilot(Agent.load(CHAMPION), "base", radius=2.0, speed=0.2, turn_rate=0.6, stale=0.5)
    pilot.see(snapshot(0.0))
    return pilot


def drive(pilot, grip=1.0):
    place, heading, now, path = 5 + 0j, -2.0, 0.0, []
    pilot.see(snapshot(now, place, heading))
    pilot.command(ORDER, now)
    while pilot.driving:
        pilot.see(snapshot(now := now + pilot.period, place, heading))
        speed, yaw, answer = pilot.step(now)
        assert abs(speed) <= 0.2
        assert abs(yaw) <= 0.6
        heading += grip * yaw * pilot.period
        path.append(place := place + cmath.rect(grip * speed * pilot.period, heading))
    assert speed == yaw == 0
    return path, answer


def test_it_drives_to_both_in_order_and_forgets_that_for_the_next_command(pilot):
    path, answer = drive(pilot)
    assert answer == "Done: I went from the red square to the blue triangle."
    assert min(abs(place - PLACES["red_square"]) for place in path) <= 0.2
    assert abs(path[-1] - PLACES["blue_triangle"]) <= 0.2
    assert drive(pilot)[0] == path


def test_a_stuck_base_is_given_up_on(pilot):
    path, answer = drive(pilot, grip=0.0)
    assert (len(path), answer) == (301, "I did not reach the red square in time.")


@pytest.mark.parametrize(
    ("seen", "now", "cause"),
    [
        (snapshot(0.0), 0.6, "base is stale"),
        (snapshot(9.0), 0.0, "base is stale"),
        (snapshot(0.6, places={}), 0.6, "red_square is stale"),
        (snapshot(0.6, place=complex("nan")), 0.6, "base is stale"),
        (snapshot(0.1, places={}, timeline=1), 0.1, "no pose of red_square"),
        (snapshot(0.1, place=500 + 0j), 0.1, "far outside my arena"),
    ],
)
def test_poses_that_cannot_be_trusted_stop_it_for_good(pilot, seen, now, cause):
    pilot.command(ORDER, 0.0)
    assert pilot.step(0.0)[0] > 0
    pilot.see(seen)
    *velocity, answer = pilot.step(now)
    assert velocity == [0, 0]
    assert cause in answer
    with pytest.raises(CommandError, match=cause):
        pilot.command(ORDER, now)
    pilot.see(snapshot(10.0))
    assert pilot.step(10.0) == (0, 0, None)
