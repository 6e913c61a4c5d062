"""Ways for the arm between two places, where no verb says how. Paths are of joints, (n, J)."""

import numpy as np

from arm_motion.geometry.collisions import BERTH, TOUCH, Collisions, spaced
from arm_motion.geometry.poses import UP, shifted
from grounding_base.errors import MotionError
from qtc_perception.tracks import Floats

# Metres between the poses of a straight move, and the most that it may cover.
STEP, FARTHEST = 0.01, 0.32
# Metres that the arm would like from everything before it swings, and that it then keeps.
ROOM, SWING_BERTH = 0.035, 1.5 * BERTH
# Steps within which the arm must come free of what it touches at first.
PARTING = 4
# Radians that a tree grows by, and how often it may try.
GROWTH, TRIES = 0.5, 250


def withdrawal(collisions: Collisions, joints: Floats, *, lenient: bool = False) -> Floats:
    """Straight out from among the objects. With `lenient`, it may begin nearer than is allowed."""
    kinematics = collisions.links.kinematics
    tool = kinematics.frames(joints[None])[0, -1]
    room = _widened(collisions, ROOM)
    if np.isinf(collisions.gaps(joints[None], room)).all():
        return joints[None]
    first = collisions
    if lenient:
        now = collisions.gaps(joints[None], collisions.margins)[0]
        first = collisions.keeping(np.minimum(collisions.margins, 0.7 * now))
        collisions = first.keeping(np.maximum(first.margins, TOUCH * (collisions.margins > 0)))
    back, inward = -tool[:3, 2], -tool[:3, 3] * (1, 1, 0) / np.linalg.norm(tool[:2, 3])
    faults, best, widest = [], joints[None], 0.0
    ways = (back, back + UP), (UP, UP), (back + UP, UP + inward), (back, inward + UP)
    for start, then in ways[:: -1 if collisions.margins[-1].any() and back[2] < 0.9 else 1]:
        steps = np.repeat([[0, 0, 0], start, then], [1, 7, round(FARTHEST / STEP) - 7], axis=0)
        steps = STEP * steps / np.linalg.norm(steps, axis=1, keepdims=True).clip(1e-9)
        path = kinematics.along(shifted(tool, steps.cumsum(axis=0)), joints)
        if fault := first.fault(path[:PARTING]):
            faults.append(fault)
            continue
        if len(path) > PARTING and (fault := collisions.fault(path[PARTING:])):
            faults.append(fault)
            path = path[: PARTING + fault.sample]
        if len(path) < 2:
            continue
        clear = collisions.gaps(path, room).min(axis=(1, 2))
        if clear.max() > widest:
            best, widest = np.vstack([joints, path[1 : clear.argmax() + 1]]), clear.max()
        if widest > ROOM / 2:
            break
    if widest < BERTH and not (lenient and widest > 0):
        raise faults[0] if faults else MotionError("I have no room to come and go")
    return best


def swing(collisions: Collisions, start: Floats, goal: Floats) -> Floats:
    """Straight in the joints if that is free, or else round what is in the way, by RRT-Connect."""
    ends, margins = np.array([start, goal]), _widened(collisions, SWING_BERTH)
    nearest = (0.8 * collisions.gaps(ends, margins).min(axis=0)).clip(TOUCH)
    collisions = collisions.keeping(np.minimum(margins, nearest))
    if fault := collisions.fault(ends):
        raise fault
    if not (fault := collisions.fault(spaced(ends))):
        return spaced(ends)
    if (corners := _searched(collisions, start, goal)) is None:
        raise fault
    for _ in range(2):  # leave out what corners it can, and then cut the others
        kept = [0]
        while kept[-1] < len(corners) - 1:
            onward = range(len(corners) - 1, kept[-1] + 1, -1)
            free = (i for i in onward if _free(collisions, corners[kept[-1]], corners[i]))
            kept.append(next(free, kept[-1] + 1))
        path = spaced(corners[kept])
        corners = path[np.unique(np.linspace(0, len(path) - 1, 14).astype(int))]
        if collisions.fault(spaced(corners)):
            break
    return path


def _searched(collisions: Collisions, start: Floats, goal: Floats) -> Floats | None:
    kinematics, random = collisions.links.kinematics, np.random.default_rng(0)
    trees: list[tuple[list[Floats], list[int]]] = [([start], [-1]), ([goal], [-1])]

    def grown(side: int, target: Floats, most: float) -> bool:
        nodes, parents = trees[side]
        distances = np.linalg.norm(np.array(nodes) - target, axis=1)
        near = nodes[parent := int(distances.argmin())]
        new = near + (target - near) * min(most / (distances[parent] + 1e-9), 1)
        if free := _free(collisions, near, new):
            nodes.append(new)
            parents.append(parent)
        return free

    def branch(side: int) -> list[Floats]:
        (nodes, parents), indices = trees[side], [len(trees[side][0]) - 1]
        while parents[indices[-1]] >= 0:
            indices.append(parents[indices[-1]])
        return [nodes[i] for i in indices]

    for attempt in range(TRIES):
        side, about = attempt % 2, (start, goal, kinematics.home)[attempt % 3]
        target = random.normal(about, 0.3 + attempt / TRIES).clip(
            kinematics.lower, kinematics.upper
        )
        if grown(side, target, GROWTH) and grown(1 - side, trees[side][0][-1], np.inf):
            return np.array(branch(0)[::-1] + branch(1)[1:])
    return None


def _free(collisions: Collisions, start: Floats, end: Floats) -> bool:
    return not collisions.fault(spaced(np.array([start, end])))


def _widened(collisions: Collisions, metres: float) -> Floats:
    """For all but the arm's first links, which cannot get away from what stands near them."""
    margins = collisions.margins.copy()
    margins[3:] = metres * (margins[3:] > 0)
    margins[:3] = margins[:3].clip(0, TOUCH)
    return margins
