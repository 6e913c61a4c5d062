"""A verb to look at: its demonstrations, its typical paths with their spread, and its states."""

import math

import numpy as np

from action_hmm.features.paths import reference
from coordinator.answering.inventory import KnownVerb
from coordinator.model import Model
from coordinator.storage.model_file import opened
from qtc_perception.dead_band import steady
from qtc_perception.qtc import spell
from qtc_perception.tracks import Episode, Floats, Roles, covered
from teaching_page.board import Fields, PageError, rounded

PAGE = 12
# The spread is taken over this many of the latest demonstrations.
SAMPLE = 48


def portrait(model: Model, action: str, page: int) -> Fields:
    """Paths are in metres from the landmark's start, with x along the line to it at the start.

    Demonstrations come a page at a time, the latest first.
    """
    verb = next((verb for verb in model.inventory().verbs if verb.action == action), None)
    if verb is None:
        raise PageError("that verb is no longer known")
    typical = verb.model.modes.typical() * verb.model.size  # (ways, points, 2, 3)
    with opened(model.path, write=False) as store:
        entries = sorted((e for p in verb.phrases for e in store.entries(p.phrase)), reverse=True)
        pages = max(math.ceil(len(entries) / PAGE), 1)
        page = min(page, pages - 1)
        listed, sample = entries[page * PAGE :][:PAGE], entries[:SAMPLE]
        episodes = {entry: store.episode(entry.number) for entry in {*listed, *sample}}
    outlines = {
        entry: _outline(episode, entry.roles, typical.shape[1])
        for entry, episode in episodes.items()
    }
    demonstrations = [
        entry._asdict()
        | {"performer": episodes[entry].performer, "outline": rounded(outlines[entry])}
        for entry in listed
    ]
    shown = np.array([outlines[entry] for entry in sample]).reshape(-1, *typical.shape[1:])
    return {
        "action": action,
        "page": page,
        "pages": pages,
        "demonstrations": demonstrations,
        "sample": rounded(shown[:, :, 0]),
        "ways": _ways(typical, verb.model.modes.counts, shown),
        "graph": _state_graph(verb),
    }


def _outline(episode: Episode, roles: Roles, points: int) -> Floats:
    """(points, 2, 3): both objects at equal steps of their summed path."""
    pair = steady(episode.pair(roles))
    landmark = reference(pair)
    both = np.stack([pair.trajector, landmark], axis=1) - landmark[0]
    metres = covered(pair.trajector) + covered(landmark)
    steps = np.linspace(0, metres[-1], points)
    columns = [np.interp(steps, metres, column) for column in both.reshape(-1, 6).T]
    x, y, z = np.transpose(columns).reshape(points, 2, 3).transpose(2, 0, 1)
    flat = x + 1j * y
    # An object alone starts on its landmark, so the way that it sets off stands in for the line.
    line = -flat[0, 0] + 1e-6 * (flat[: points // 4, 0] - flat[0, 0]).mean()
    flat = flat * np.exp(-1j * np.angle(line))
    return np.stack([flat.real, flat.imag, z], axis=-1)


def _ways(typical: Floats, counts: Floats, outlines: Floats) -> list[Fields]:
    """Each with the spread, (points, 3), of the demonstrations that lie nearest to it."""
    squares = np.square(outlines[:, None, :, 0] - typical[:, :, 0])  # (n, ways, points, 3)
    nearest = squares.sum(axis=(2, 3)).argmin(axis=1)
    return [
        {
            "share": float(counts[way] / counts.sum()),
            "outline": rounded(typical[way]),
            "spread": rounded(np.sqrt(own.sum(axis=0) / max(len(own), 1))),
        }
        for way in np.argsort(-counts, kind="stable")
        for own in [squares[nearest == way, way]]
    ]


def _state_graph(verb: KnownVerb) -> Fields:
    """States with their commonest relation and their mean step, and counted transitions.

    In a transition, 0 is the start or the end, and states count from 1.
    """
    hmm = verb.model.hmm
    chances = hmm.transitions / hmm.transitions.sum(axis=1, keepdims=True)
    stays = np.linalg.pinv(np.eye(len(chances) - 1) - chances[1:, 1:])
    visits = chances[0, 1:] @ stays
    steps = visits @ stays / np.maximum(visits, 1e-12)
    signs = round(math.log(hmm.symbols.shape[1], 3))
    digits = np.array(np.unravel_index(hmm.symbols.argmax(axis=1), (3,) * signs)).T
    states = zip(spell(digits - 1), rounded(steps), rounded(hmm.symbols.sum(axis=1)), strict=True)
    return {
        "states": [{"relation": r, "step": step, "visits": n} for r, step, n in states],
        "transitions": [
            [*at, hmm.transitions[*at]] for at in np.argwhere(hmm.transitions).tolist()
        ],
    }
