"""A picture of each verb: the typical path of each mode, and its state graph."""

import math
import textwrap
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from action_hmm.verb import Verb
from coordinator.answering.inventory import Inventory
from grounding_base.errors import ModelError
from grounding_base.files import PICTURES, check_output, replacing

TRAJECTOR, LANDMARK = "#0072b2", "#d55e00"


def plot_verbs(inventory: Inventory, path: Path) -> None:
    check_output(path, PICTURES)
    if not inventory.verbs:
        raise ModelError(f"cannot draw {path}: the model knows no verb yet; teach it first")
    across = math.ceil(math.sqrt(len(inventory.verbs) / 3))
    down = math.ceil(len(inventory.verbs) / across)
    views = 2 if inventory.dimension == 3 else 1
    figure = Figure(figsize=(3.4 * (views + 1) * across, 2.9 * down), layout="constrained")
    panels = figure.subfigures(down, across, squeeze=False).flat
    for panel, verb in zip(panels, inventory.verbs, strict=False):
        title = textwrap.shorten(verb.pattern, 64, placeholder=" …")
        panel.suptitle(f"{title}  (n = {verb.model.examples})", parse_math=False)
        *paths, states = panel.subplots(1, views + 1)
        for axis, axes in enumerate(paths, 1):
            _paths(axes, verb.model, axis)
        _states(states, verb.model)
        for axes in (*paths, states):
            axes.spines[["top", "right"]].set_visible(False)
            axes.tick_params(labelsize=8)
    with replacing(path) as draft:
        figure.savefig(draft, dpi=100)


def _paths(axes: Axes, verb: Verb, axis: int) -> None:
    """From above (`axis` 1) or from the side (2). A commoner mode has a thicker line."""
    shares = verb.modes.counts / verb.modes.counts.sum()
    for outline, share in zip(verb.modes.typical() * verb.size, shares, strict=True):
        for points, colour in zip(outline.swapaxes(0, 1), (TRAJECTOR, LANDMARK), strict=True):
            x, y = points[:, 0], points[:, axis]
            weight = {"linewidth": 0.6 + 3 * share, "alpha": min(0.25 + 2 * share, 1)}
            axes.plot(x, y, "-o", markevery=[0], markersize=5, color=colour, **weight)
    axes.set_aspect("equal", "datalim")
    axes.set_xlabel("toward the landmark (m)", fontsize=9)
    axes.set_ylabel(("left (m)", "up (m)")[axis - 1], fontsize=9)
    axes.legend(axes.lines[:2], ["trajector", "landmark"], fontsize=7, frameon=False)


def _states(axes: Axes, verb: Verb) -> None:
    """A state's area follows its visits, and an arrow's weight its count."""
    hmm = verb.hmm
    if verb.preset.metric:
        means = dict(zip(verb.layout.value_names, (hmm.sums / hmm.visits).T, strict=True))
        places = np.column_stack([means["progress"], np.exp(means["log metres apart"])])
        axes.set_ylabel("distance (m)", fontsize=9)
        axes.set_xlabel("share of the path", fontsize=9)
    else:
        angles = np.linspace(0, 2 * np.pi, len(hmm), endpoint=False)
        places = np.column_stack([np.cos(angles), np.sin(angles)])
        axes.set_axis_off()
    counts = hmm.transitions[1:, 1:] * (1 - np.eye(len(hmm)))
    sources, targets = np.nonzero(counts)
    if len(sources):
        weights = np.maximum(counts[sources, targets] / counts.max(), 0.1)
        arrows = *places[sources].T, *(places[targets] - places[sources]).T
        axes.quiver(*arrows, angles="xy", scale_units="xy", scale=1, alpha=weights, width=0.004)
    areas = 10 + 110 * hmm.visits[:, 0] / hmm.visits.max()
    axes.scatter(
        places[:, 0], places[:, 1], s=areas, color=TRAJECTOR, alpha=0.6, linewidths=0, zorder=0
    )
