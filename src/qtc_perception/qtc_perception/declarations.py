"""What a user declares of a tracked object, which then travels with its poses."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from grounding_base.errors import RecordingError
from qtc_perception.bodies import Body
from qtc_perception.tracks import Episode

# Those that hold from one action to the next, unlike trajector and landmark.
LASTING_ROLES = ("agent", "bystander")


@dataclass(frozen=True)
class Declaration:
    body: Body | None = None
    role: str | None = None

    def __post_init__(self) -> None:
        if self.role not in (None, *LASTING_ROLES):
            raise RecordingError(f"unknown role {self.role!r}; use {' or '.join(LASTING_ROLES)}")

    @classmethod
    def from_plain(cls, plain: Mapping[str, Any]) -> Self:
        """From any of `shape`, `size`, `labels` and `role`."""
        body = {key: plain[key] for key in ("shape", "size", "labels") if plain.get(key)}
        return cls(Body(**body) if body else None, plain.get("role") or None)

    def plain(self) -> dict[str, Any]:
        """For JSON or a message, without what is unknown."""
        known: dict[str, Any] = {"role": self.role}
        if body := self.body:
            known |= {"shape": body.shape.value, "size": body.size, "labels": body.labels}
        return {key: value for key, value in known.items() if value}


UNDECLARED = Declaration()


def declarations_of(episode: Episode) -> dict[str, Declaration]:
    """Of those of its tracked objects that have one."""
    roles = dict.fromkeys(episode.agents, "agent") | dict.fromkeys(episode.bystanders, "bystander")
    return {
        name: Declaration(episode.bodies.get(name), roles.get(name))
        for name in roles | episode.bodies
        if name in episode.tracks
    }


def episode_fields(declared: Mapping[str, Declaration]) -> dict[str, Any]:
    """The `bodies`, `agents` and `bystanders` of an `Episode`."""
    holders = {
        f"{role}s": tuple(name for name, one in declared.items() if one.role == role)
        for role in LASTING_ROLES
    }
    return {"bodies": {name: one.body for name, one in declared.items() if one.body}, **holders}
