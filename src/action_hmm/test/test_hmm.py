import math
from dataclasses import replace

import numpy as np
import pytest

from action_hmm.presets import PRESETS
from action_hmm.states.hmm import Hmm
from action_hmm.states.merging import generalise, log_posterior, memorise
from action_hmm.states.scoring import FREEDOM, Scorer

THESIS = PRESETS["thesis"]
NONE = np.empty(0)


def sequence(text):
    return np.array(["abcd".index(letter) for letter in text]), np.empty((len(text), 0))


def chain(text):
    return Hmm.chain(sequence(text)[0], 4)


def learned(*texts):
    hmm = chain(texts[0])
    for text in texts[1:]:
        hmm = generalise(hmm + chain(text), THESIS)
    return hmm


def likelihood(hmm):
    return 10 ** ((log_posterior(hmm, THESIS) + 0.4 * len(hmm)) / 0.6)


def test_the_thesis_example_becomes_ab_plus():
    memorised = chain("ab") + chain("abab")
    assert math.log10(likelihood(memorised)) == pytest.approx(-0.602, abs=1e-3)
    merged = generalise(memorised, THESIS)
    assert merged.transitions.tolist() == [[0, 2, 0], [0, 0, 3], [2, 1, 0]]
    assert likelihood(merged) == pytest.approx(4 / 27)
    random, scorer = np.random.default_rng(0), Scorer(merged, NONE, THESIS)
    walks = {"".join("ab"[s] for s in scorer.sample(random)[0]) for _ in range(100)}
    assert "ababab" in walks
    assert all(walk == "ab" * (len(walk) // 2) for walk in walks)


def test_look_ahead_gets_past_a_losing_merge():
    # At this weight, a loop over two steps loses 0.60 and earns 0.50; over three, 0.83 and 1.00.
    frugal = type(THESIS)(**vars(THESIS) | {"prior_weight": 1 / 3})
    assert len(generalise(chain("aa"), frugal)) == 2
    assert len(generalise(chain("aaa"), frugal)) == 1


@pytest.mark.parametrize("seed", range(4))
def test_merging_raises_the_posterior_and_loses_no_count(seed):
    symbols = np.random.default_rng(seed).integers(4, size=130)
    merged = generalise(memorise(symbols, 4, THESIS), THESIS)
    assert log_posterior(merged, THESIS) > log_posterior(Hmm.chain(symbols, 4), THESIS)
    assert merged.transitions[0].sum() == 1
    assert merged.symbols.sum(axis=0).tolist() == np.bincount(symbols).tolist()
    for axis in (0, 1):
        assert np.array_equal(merged.transitions.sum(axis)[1:], merged.visits[:, 0])


@pytest.mark.parametrize("seed", range(4))
def test_scores_equal_hmmlearn(seed):
    hmmlearn = pytest.importorskip("hmmlearn.hmm")
    random = np.random.default_rng(seed)
    *texts, probe = ("".join(random.choice(list("abcd"), 25)) for _ in range(5))
    scorer = Scorer(learned(*texts), NONE, THESIS)
    # hmmlearn has no final state, so its state 0 emits a fifth symbol that ends the sequence.
    peer = hmmlearn.CategoricalHMM(len(scorer.transitions))
    peer.startprob_, peer.transmat_ = scorer.transitions[0], scorer.transitions
    peer.emissionprob_ = np.pad(scorer.shares.T, ((1, 0), (0, 1)))
    peer.emissionprob_[0, 4] = 1
    ended = np.append(sequence(probe)[0], 4)[:, None]
    assert scorer.forward(*sequence(probe)) == pytest.approx(peer.score(ended))
    assert scorer.forward(*sequence(probe), partial=True) == pytest.approx(peer.score(ended[:-1]))
    assert scorer.viterbi(*sequence(probe)) == pytest.approx(peer.decode(ended)[0])


def test_metric_values_follow_students_t_and_may_be_hidden():
    stats = pytest.importorskip("scipy.stats")
    values = np.random.default_rng(0).normal(size=(6, 2))
    hmm = replace(Hmm.chain(np.zeros(6, int), 1), sums=values, squares=values**2)
    scorer = Scorer(hmm, np.ones(2), PRESETS["default"])
    each = stats.t.pdf(values[..., None], FREEDOM, scorer.means, scorer.scales)
    assert scorer.emissions(np.zeros(6, int), values) == pytest.approx(each.prod(axis=1))
    assert scorer.emissions(np.zeros(6, int), values * [1, np.nan]) == pytest.approx(each[:, 0])


def test_a_stream_scores_as_its_batch():
    scorer = Scorer(learned("aabbcc", "abbbc"), NONE, THESIS)
    belief = scorer.start()
    running = sum(scorer.advance(belief, *sequence(letter)) for letter in "aabdc")
    assert running == pytest.approx(scorer.forward(*sequence("aabdc"), partial=True))


def test_divergence_is_symmetric_and_sees_order():
    forth, alike, back = (
        Scorer(learned(*texts), NONE, THESIS)
        for texts in (["aaabbb", "aabbbb"], ["aaaabb", "aaabbb"], ["bbbaaa", "bbaaaa"])
    )
    assert forth.divergence(forth) == 0
    assert forth.divergence(back) == pytest.approx(back.divergence(forth))
    assert forth.divergence(alike) < THESIS.alike < forth.divergence(back)
