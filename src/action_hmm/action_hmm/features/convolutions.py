"""A motion's texture in time, by random convolutions, after MiniRocket (Dempster et al. 2021).

They catch what no named statistic was written for. The channels have natural units, so the
thresholds need no fitting, and one lesson's features never depend on another's.
"""

from functools import cache

import numpy as np

from action_hmm.features.paths import CONTACT, Paths, length, planar
from action_hmm.features.poses import TIME_STEPS, Poses
from qtc_perception.compiled import compiled
from qtc_perception.tracks import Floats, Ints

TAPS, RAISED_TAPS, MIXED_CHANNELS = 9, 3, 2
DILATIONS = 1, 2, 4, 7
POSITION_KERNELS, ROTATION_KERNELS = 192, 64
THRESHOLDS = 2  # for each kernel
# Speeds are in sizes for each third of the duration, which keeps them near 1.
PACE = TIME_STEPS / 3


def convolutions(paths: Paths, poses: Poses, alone: list[bool]) -> Floats:
    """(B, K) shares of the time. The last are of rotation, and NaN where there is none."""
    timed, size = poses.timed, paths.size[..., None]
    own, other = ((p - timed.reference[:, :1]) / size for p in (timed.trajector, timed.reference))
    distance = length(other - own)
    line = planar(other - own) / np.hypot(distance, CONTACT / 2)
    turn = np.where(np.array(alone)[:, None], 1, paths.first_line.conj())
    velocities = np.gradient([own, other], axis=2) * PACE
    places, on_line = planar(np.array([own, other, other - own])) * turn, planar(velocities)
    on_line = on_line * line.conj()
    channels = [*places.real, *places.imag, distance, np.log(distance + CONTACT) / 2]
    channels += [*np.sqrt(length(velocities)), *np.arcsinh([*on_line.real, *on_line.imag]) / 2]
    if paths.dimension == 3:
        channels += 2 * [own[..., 2] - own[:, :1, 2]]
    spin = np.sqrt(length(np.gradient(timed.rotation, axis=1)) * TIME_STEPS)
    rotation = [*np.moveaxis(4 * timed.rotation[..., 1:], 2, 0), spin]
    banks = (channels, POSITION_KERNELS), (rotation, ROTATION_KERNELS)
    return np.hstack(
        [_shares(np.stack(own, axis=1), *_kernels(len(own), count)) for own, count in banks]
    )


@cache
def _kernels(channels: int, count: int) -> tuple[Ints, Ints, Floats, Floats]:
    """Each kernel's raised taps, its channels, their signs, and its thresholds."""
    random = np.random.RandomState(0)  # the generator whose numbers NumPy keeps for good
    raised = np.array([random.permutation(TAPS)[:RAISED_TAPS] for _ in range(count)])
    mixed = np.array([random.permutation(channels)[:MIXED_CHANNELS] for _ in range(count)])
    signs = random.choice([-1.0, 1.0], mixed.shape)
    signs[random.rand(count) < 0.4, 1:] = 0
    scales = 0.35 * np.resize(DILATIONS, count)[:, None] ** 0.6  # wider kernels see more change
    thresholds = random.normal(0, scales, (count, THRESHOLDS))
    return raised, mixed, signs / np.sqrt(abs(signs).sum(axis=1, keepdims=True)), thresholds


@compiled
def _shares(series: Floats, raised: Ints, mixed: Ints, signs: Floats, thresholds: Floats) -> Floats:
    """(B, kernels × THRESHOLDS), from `series`, (B, channels, n).

    A raised tap weighs 2, and the others −1.
    """
    shares = np.full((len(series), thresholds.size), np.nan)
    channels, count = series.shape[1:]
    margin = TAPS // 2 * DILATIONS[-1]
    padded, sums = (
        np.zeros((channels, count + 2 * margin)),
        np.empty((len(DILATIONS), channels, count)),
    )
    output = np.empty(count)
    for b in range(len(series)):
        if np.isnan(series[b, 0, 0]):
            continue
        sums.fill(0)
        for c in range(channels):
            for t in range(count):
                padded[c, margin + t] = series[b, c, t]
            for d, dilation in enumerate(DILATIONS):
                for tap in range(TAPS):
                    shifted, total = padded[c, margin + (tap - TAPS // 2) * dilation :], sums[d, c]
                    for t in range(count):
                        total[t] += shifted[t]
        for k in range(len(raised)):
            d = k % len(DILATIONS)
            i, j, m = margin + (raised[k] - TAPS // 2) * DILATIONS[d]
            output.fill(0)
            for place in range(MIXED_CHANNELS):
                row, total, sign = (
                    padded[mixed[k, place]],
                    sums[d, mixed[k, place]],
                    signs[k, place],
                )
                first, second, third = row[i:], row[j:], row[m:]
                for t in range(count):
                    output[t] += sign * (3 * (first[t] + second[t] + third[t]) - total[t])
            for place in range(THRESHOLDS):
                above, threshold = 0, thresholds[k, place]
                for t in range(count):
                    above += output[t] > threshold
                shares[b, THRESHOLDS * k + place] = above / count
    return shares
