import numpy as np
import pytest

from qtc_perception.agency.agents import agents
from qtc_perception.agency.roles import likely_roles
from qtc_perception.dead_band import moves, steady
from qtc_perception.rotations import matrices
from sim_tutor import kitchen, table


def test_each_performer_shows_each_verb():
    episodes = list(kitchen.demonstrate(2, marked=True, hands=2))
    assert [kitchen.verb_of(episode) for episode in episodes] == 2 * list(kitchen.VERBS)
    for episode in episodes:
        roles = kitchen.true_roles(episode)
        assert episode.marks == roles
        assert moves(steady(episode.pair(roles)))
        assert set(episode.bodies) == set(episode.tracks) - set(episode.agents)
        assert 1 <= len(episode.bodies) - 1 - len(roles.landmarks) <= 3
        right = kitchen.right_sentences(episode)
        assert right[0] == episode.sentence
        assert len(right) == 1 + (roles.second_landmark is not None)


def test_things_end_as_the_verb_says():
    for episode in kitchen.demonstrate(4, noise=0, verbs=["put_on", "turn_over"]):
        thing, support, _ = kitchen.true_roles(episode)
        track = episode.tracks[thing]
        if support is None:
            assert matrices(track.orientations[-1])[2, 2] == pytest.approx(-1)
        else:
            bottom = track.positions[-1, 2] - episode.bodies[thing].size[2] / 2
            assert bottom == pytest.approx(episode.bodies[support].size[2], abs=1e-3)


def test_an_episode_depends_on_its_seed_and_not_on_the_others():
    def path(seed, **options):
        episodes = kitchen.demonstrate(1, seed, **options)
        [poured] = (episode for episode in episodes if kitchen.verb_of(episode) == "pour")
        return poured.tracks[kitchen.true_roles(poured).trajector].positions

    assert np.array_equal(path(0), path(0, hands=0, verbs=["pour"]))
    assert not np.array_equal(path(0), path(1))


@pytest.mark.parametrize("hands", [0, 1, 2])
def test_roles_are_found_among_hands(hands):
    episodes, right = list(kitchen.demonstrate(3, seed=1, hands=hands)), 0
    for episode in episodes:
        truth, guess = kitchen.true_roles(episode), likely_roles(episode)[0]
        assert set(agents(episode)) <= set(kitchen.true_agents(episode))
        right += guess.trajector == truth.trajector and (
            not truth.landmarks or guess.landmark in truth.landmarks
        )
    assert right >= 0.9 * len(episodes)


def test_no_block_is_taken_for_a_hand():
    for episode in table.demonstrate(5, seed=1, bystanders=3, noise=0.002):
        assert agents(type(episode)(episode.name, episode.tracks)) == ()
