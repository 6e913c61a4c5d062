"""The tracker's loop: each new reading of an object, placed in the world and cleared of jumps."""

import math
from typing import Any, NamedTuple

import numpy as np

from grounding_base.limits import HIGHEST_RATE
from qtc_perception.compiled import compiled
from qtc_perception.tracking.frame_tree import (
    HISTORY,
    NO_FRAME,
    Placement,
    Tree,
    compose,
    in_root,
    inverse,
    placement,
)
from qtc_perception.tracking.jumps import HELD, let_pass
from qtc_perception.tracking.readings import Rows
from qtc_perception.tracks import Ints

# A stamp that goes back further than this, in seconds, is a new start and not a late message.
REWIND = 0.5
FRAME = np.dtype(
    [
        ("last_seen", "f8"),
        ("is_object", "?"),
        ("unplaced", "?"),  # it has no transform to the world
        ("too_fast", "?"),  # its readings were thinned
    ],
    align=True,
)
# The places in `State.course`. The world is the tree's root unless it is pinned.
TIMELINE, WORLD, PINNED = range(3)


class State(NamedTuple):
    tree: Tree
    frames: Rows  # (F,) of FRAME
    held: Rows  # (F, HELD), see `jumps`
    course: Ints


@compiled
def place(
    state: State, rows: Rows, numbers: Ints, named: Ints, upright: Placement, jump: float, out: Rows
) -> int:
    """Fill `out` with objects' poses in the world, and give their count. `rows` are used up.

    `numbers` turns the rows' frames into the state's. The objects that are `named` may be only
    static, as a bowl that never moves is, and then count as seen with every message.
    """
    count = end = 0
    while end < len(rows):
        start = fresh = end
        latest, message = -math.inf, rows[start]["message"]
        # The whole message first, since it may place a frame before that frame's parent.
        while end < len(rows) and rows[end]["message"] == message:
            row = rows[end]
            row["frame"], row["parent"] = numbers[row["frame"]], numbers[row["parent"]]
            if _note(state, row):
                rows[fresh], latest = row, max(latest, row["time"])
                fresh += 1
            end += 1
        first = count
        for i in range(start, fresh + len(named) if fresh > start else start):
            if i >= fresh:
                frame = named[i - fresh]
                if state.tree.counts[frame] or state.tree.static[frame]["parent"] == NO_FRAME:
                    continue
                rows[start] = state.tree.static[frame]
                rows[start]["time"] = latest
            row, timeline = rows[i if i < fresh else start], state.course[TIMELINE]
            if _to_world(state, row, upright):
                count = count if timeline == state.course[TIMELINE] else first
                count = let_pass(state.held[row["frame"]], row, jump, out, count)
    return count


@compiled
def _note(state: State, row: Any) -> bool:
    """Whether a reading is new. Some trackers repeat the last one while a marker is hidden."""
    _, moving, counts = state.tree
    frame = row["frame"]
    if counts[frame]:
        since = row["time"] - moving[frame, (counts[frame] - 1) % HISTORY]["time"]
        if since <= -REWIND:
            counts.fill(0)
            _restart(state)
        elif since < 0.99 / HIGHEST_RATE:
            state.frames[frame]["too_fast"] |= since > 0
            return False
    moving[frame, counts[frame] % HISTORY] = row
    counts[frame] += 1
    return True


@compiled
def _restart(state: State) -> None:
    state.course[TIMELINE] += 1
    for frame in range(len(state.frames)):
        state.frames[frame]["last_seen"] = -math.inf
        for slot in range(HELD):
            state.held[frame, slot]["time"] = math.nan


@compiled
def _to_world(state: State, row: Any, upright: Placement) -> bool:
    """Move a reading into the world frame, if it is an object's next."""
    tree, course, own, time = state.tree, state.course, state.frames[row["frame"]], row["time"]
    if not own["is_object"] or row["frame"] == course[WORLD]:
        return False
    root, parent = in_root(tree, row["parent"], time)
    world_root, world = in_root(tree, root if course[WORLD] == NO_FRAME else course[WORLD], time)
    if not course[PINNED] and course[WORLD] != world_root:
        if course[WORLD] != NO_FRAME:  # the tree has grown a new root
            _restart(state)
        course[WORLD], world = world_root, in_root(tree, world_root, time)[1]
    own["unplaced"] = root != world_root
    if own["unplaced"] or time <= own["last_seen"]:
        return False
    own["last_seen"] = time
    pose = compose(compose(upright, compose(inverse(world), parent)), placement(row))
    for axis, value in enumerate(pose):
        row["pose"][axis] = value
    return True
