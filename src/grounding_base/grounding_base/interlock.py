"""Keeps the arm's motions and a person's takes apart.

The arm asks before each motion, and moves once every recorder has granted that request. A recorder
that has granted one opens no take until the arm is idle again, so only one side can win a race.
Both repeat their whole state, which lets either start late. Times are seconds on a steady clock.
"""

import json
import math
from collections.abc import Iterable
from typing import Literal, NamedTuple
from uuid import uuid4

from grounding_base.errors import GroundingError

CLAIMS, REPORTS = "interlock/arm", "interlock/takes"
# Seconds between repeats, and for which a recorder's report counts.
PERIOD, FRESH = 0.2, 1.0
# Seconds of silence after which the arm counts as still. Its guard halts it long before.
SILENCE = 3.0


class Claim(NamedTuple):
    """The arm's state."""

    phase: Literal["idle", "asking", "moving"] = "idle"
    request: str = ""  # the id of the latest request
    motion: str = ""  # the id of the latest request that led to motion
    timeline: int = 0  # with the stamp: the last pose that this motion may have caused
    stamp: float = 0.0


class Report(NamedTuple):
    """A recorder's state."""

    node: str
    request: str = ""  # the latest that it has answered: granted, unless it objects
    objection: str = ""  # why nothing may move, in words for the user
    recording: bool = False


def encode(state: Claim | Report) -> str:
    return json.dumps(state._asdict())


def decode[State: (Claim, Report)](kind: type[State], text: str) -> State:
    try:
        state = kind(**json.loads(text))
    except (TypeError, ValueError) as error:
        raise GroundingError(f"{text[:80]!r} is no interlock {kind.__name__}") from error
    if any(
        type(v) is not type(kind._field_defaults.get(k, "")) for k, v in state._asdict().items()
    ):
        raise GroundingError(f"{text[:80]!r} has a field of the wrong type")
    return state


class ArmSide:
    """The arm's claim, and what the recorders say to it."""

    def __init__(self) -> None:
        self.claim = Claim()
        self._reports: dict[str, tuple[Report, float]] = {}

    def hear(self, report: Report, now: float) -> None:
        self._reports[report.node] = report, now

    def ask(self) -> None:
        self.claim = self.claim._replace(phase="asking", request=uuid4().hex)

    def move(self) -> None:
        self.claim = self.claim._replace(phase="moving", motion=self.claim.request)

    def rest(self, timeline: int, stamp: float) -> None:
        """End the claim. The arguments are those of the newest pose."""
        if self.claim.phase == "moving":
            self.claim = self.claim._replace(timeline=timeline, stamp=stamp)
        self.claim = self.claim._replace(phase="idle")

    def objection(self, now: float) -> str:
        return next((report.objection for report in self._fresh(now) if report.objection), "")

    def awaited(self, recorders: Iterable[str], now: float) -> list[str]:
        """Those that have yet to answer the request: of the graph's, and of any heard of late."""
        fresh = self._fresh(now)
        answered = {report.node for report in fresh if report.request == self.claim.request}
        return sorted({*recorders, *(report.node for report in fresh)} - answered)

    def _fresh(self, now: float) -> list[Report]:
        return [report for report, heard in self._reports.copy().values() if now - heard < FRESH]


class TakeSide:
    """What a recorder knows of the arm."""

    def __init__(self) -> None:
        self.claim: Claim | None = None
        self._granted = ""  # the id of a request
        self._claimed_until = self._moving_until = -math.inf
        self._last_pose: tuple[int, float] | None = None  # the arm's, until a later one is seen

    def hear(self, claim: Claim, now: float, *, objecting: bool) -> bool:
        """Whether the arm moves, or has moved, without this recorder's leave."""
        before, self.claim = self.claim or Claim(), claim
        moved = claim.phase == "moving" or claim.motion not in ("", before.motion)
        unasked = moved and (objecting or claim.motion != self._granted)
        if claim.phase == "moving" or (claim.phase == "asking" and not objecting):
            self._granted, self._claimed_until = claim.request, now + SILENCE
        else:
            self._claimed_until = -math.inf
        if claim.stamp and (claim.timeline, claim.stamp) != (before.timeline, before.stamp):
            self._last_pose = claim.timeline, claim.stamp
        return unasked

    def hear_motion(self, now: float) -> bool:
        """The guard's heartbeat says that the arm moves. Whether that is news."""
        news, self._moving_until = not self.busy(now), now + 2 * PERIOD
        return news

    def report(self, node: str, objection: str, *, recording: bool) -> Report:
        request = self.claim.request if self.claim and objection else self._granted
        return Report(node, request, objection, recording)

    def busy(self, now: float) -> bool:
        return now < max(self._claimed_until, self._moving_until)

    def caused(self, timeline: int, stamp: float, now: float) -> bool:
        """Whether a pose may show the arm's work. Poses can queue up behind the end of a claim."""
        if self._last_pose and (timeline != self._last_pose[0] or stamp > self._last_pose[1]):
            self._last_pose = None
        return self.busy(now) or self._last_pose is not None
