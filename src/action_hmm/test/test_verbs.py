import numpy as np
import pytest

from action_hmm.learner import ActionLearner
from action_hmm.observation import observe
from action_hmm.presets import PRESETS
from action_hmm.verb import Verb
from grounding_base.verdicts import Likeness
from qtc_perception.dead_band import steady
from qtc_perception.tracks import Pair

ANGLES = np.linspace(0, 2 * np.pi, 13)
RING = np.column_stack([-np.cos(ANGLES), np.sin(ANGLES)])
THROUGH = [(-1, 0), (1, 0), (-1, 0)]  # what both modes round average to
TAP, SWAY = [(-1, 0), (-0.3, 0), (-1, 0)], [(-1, 0), (-1.2, 0.7), (-1, 0)]


def performed(waypoints, seed=0, samples=90, dimension=2):
    """A rough pass through the waypoints, round a landmark at the origin."""
    random = np.random.default_rng(seed)
    points = np.array(waypoints, float)
    points = (points + random.normal(0, 0.03, points.shape)) * random.uniform(0.15, 0.25)
    phase = np.linspace(0, len(points) - 1, samples)
    path = np.zeros((samples, 3))
    for axis, values in enumerate(points.T):
        path[:, axis] = np.interp(phase, np.arange(len(points)), values)
    return Pair(np.linspace(0, 3, samples), path, np.zeros_like(path), dimension)


def seen(pair, preset="default"):
    return observe([steady(pair)], PRESETS[preset])[0]


def taught(verbs, examples, preset="default", dimension=2):
    learner = ActionLearner(preset)
    for number, (phrase, modes) in enumerate(verbs.items()):
        for i in range(examples):
            pair = performed(modes[i % len(modes)], 100 * number + i, dimension=dimension)
            learner.learn(phrase, seen(pair, preset))
    return learner


def best(learner, pair, preset="default", partial=False):
    verbs = [(phrase,) for phrase in learner.phrases]
    return verbs[learner.scores(verbs, [seen(pair, preset)], partial=partial).odds.argmax()][0]


@pytest.mark.parametrize("preset", PRESETS)
def test_a_verb_done_in_two_modes(preset):
    learner = taught({"around": [RING, RING[::-1]], "through": [THROUGH]}, 8, preset)
    for path, verb in ((RING, "around"), (RING[::-1], "around"), (THROUGH, "through")):
        assert best(learner, performed(path, 999), preset) == verb
    modes = learner.phrases["around"].modes
    assert sorted((modes.windings / modes.counts).round()) == [-2, 2]
    assert np.linalg.norm(modes.typical()[:, :, 0], axis=-1).min() > 0.3


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("examples", [1, 6])
def test_verbs_that_differ_only_in_order(preset, examples):
    verbs = {"tap first": [TAP + SWAY[1:]], "sway first": [SWAY + TAP[1:]]}
    learner = taught(verbs, examples, preset)
    for verb, [path] in verbs.items():
        assert {best(learner, performed(path, 900 + i), preset) for i in range(5)} == {verb}
    assert learner.compare("tap first", ["sway first"])[0].likeness != Likeness.SAME


def test_one_example_of_circling_holds_from_any_side():
    learner = taught({"around": [RING], "tap": [TAP], "through": [THROUGH]}, 1)
    for turned in (RING[:, ::-1], -RING, RING[::-1]):
        assert best(learner, performed(turned, 7)) == "around"


def test_the_worlds_axes_matter_where_the_examples_agree():
    rightward = np.array([(-1, 0.3), (1, 0.3)])
    learner = taught({"to the right": [rightward], "to the left": [-rightward]}, 4)
    assert best(learner, performed(rightward, 999)) == "to the right"
    assert best(learner, performed(-rightward, 999)) == "to the left"


def test_height_tells_verbs_apart():
    verbs = {"over": [[(-1, 0, 0), (0, 0, 0.6), (1, 0, 0)]], "through": [[(-1, 0, 0), (1, 0, 0)]]}
    learner = taught(verbs, 1, dimension=3)
    for verb, [path] in verbs.items():
        assert best(learner, performed(path, 999, dimension=3)) == verb


def test_an_action_is_named_before_it_ends():
    learner = taught({"around": [RING], "tap": [TAP], "sway": [SWAY]}, 4)
    assert best(learner, performed(RING[:6], 999), partial=True) == "around"
    assert best(learner, performed(TAP[:2], 999), partial=True) == "tap"


def test_rate_rests_and_unit_do_not_change_what_is_seen():
    pair = performed(RING, samples=121)
    plain = seen(pair).statistics
    assert seen(performed(RING, samples=721)).statistics == pytest.approx(plain, abs=0.08)
    held = np.repeat(np.arange(121), np.where(np.arange(121) % 60, 1, 80))
    rested = Pair(np.arange(len(held)) / 40, pair.trajector[held], pair.landmark[held], 2)
    assert seen(rested).statistics == pytest.approx(plain, abs=1e-6)
    shift = seen(pair._replace(trajector=pair.trajector * 1000)).statistics - plain
    assert set(shift[0].round(6)) == {0, round(np.log(1000), 6)}


def test_merged_verbs_add_their_sums_and_read_back():
    learner = taught({"a": [RING], "b": [RING[::-1]]}, 3)
    first, second = learner.phrases.values()
    merged = Verb.from_arrays((first + second).arrays(), learner.preset)
    assert merged.examples == 6
    assert merged.whole.means == pytest.approx((first.whole.means + second.whole.means) / 2)
    assert merged.hmm.visits.sum() == first.hmm.visits.sum() + second.hmm.visits.sum()


def test_confidence_is_lower_for_a_muddle():
    learner = taught({"clear": [RING], "muddle": [RING, TAP, SWAY, THROUGH]}, 12)
    assert learner.phrases["muddle"].confidence < learner.phrases["clear"].confidence < 0
