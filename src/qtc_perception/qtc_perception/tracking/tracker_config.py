"""The one YAML file that says how to read a tracker, live or from a bag."""

import math
from dataclasses import dataclass, field, fields
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, NamedTuple, Self

from transforms3d.euler import euler2quat

from grounding_base.errors import RecordingError
from grounding_base.text_files import read_settings
from qtc_perception.declarations import UNDECLARED, Declaration
from qtc_perception.frames import IDENTITY, Pose, Reading
from qtc_perception.tracking.object_settings import declaration, entries

# The turn about x, then about y, that brings each axis up.
UP = {"z": (0, 0), "-z": (180, 0), "y": (90, 0), "-y": (-90, 0), "x": (0, -90), "-x": (0, 90)}


class ObjectSettings(NamedTuple):
    declaration: Declaration = UNDECLARED
    up: str = "z"  # which axis of the object's frame is its body's z


@dataclass(frozen=True)
class TrackerConfig:
    objects: tuple[str, ...] = ("*",)  # frames or ids; * and ? are wildcards
    world: str = ""  # the root of the tf tree if empty
    up: str = "z"  # which of the world frame's axes points up
    scale: float = 1.0  # metres in one unit of the tracker
    planar: bool = False  # ignore heights
    static: tuple[Reading, ...] = ()  # further transforms, in metres
    jump: float = 0.015  # metres off its course that make a single sample suspect
    stale: float = 1.0  # seconds unseen that make an object stale
    still: float = 0.01  # metres within which an object counts as resting
    rest: float = 1.0  # seconds of rest that end an action
    sentence_topic: str = "sentence"  # in bags; matched at the end of a topic's name
    settings: dict[str, ObjectSettings] = field(default_factory=dict)  # by entry of `objects`

    @classmethod
    def load(cls, path: str | Path | None) -> Self:
        """The defaults if there is no path."""
        if not path:
            return cls()
        known = [setting.name for setting in fields(cls) if setting.name != "settings"]
        given, settings = read_settings(Path(path).expanduser()), {}
        for key, value in given.items():
            if key not in known:
                raise RecordingError(f"{path}: unknown setting {key!r}; use {', '.join(known)}")
            read, wanted = _READERS.get(key, (_positive, "a number above 0"))
            try:
                settings[key] = read(value)
            except (KeyError, TypeError, ValueError) as error:
                raise RecordingError(f"{path}: {key} is {value!r}; give {wanted}") from error
        objects = {}
        for frame, own in entries(given.get("objects", [])):
            try:
                if own is not None:
                    objects[_name(frame)] = _object(own, settings.get("up", "z"))
            except RecordingError as error:
                raise RecordingError(f"{path}, object {frame}: {error}") from error
        return cls(**settings, settings=objects)

    def lists(self, frame: str) -> bool:
        return any(fnmatchcase(frame, pattern) for pattern in self.objects)

    def settings_of(self, frame: str) -> ObjectSettings:
        """Those of the entry that fits best: its own, or else the longest pattern."""
        fitting = (entry for entry in self.objects if fnmatchcase(frame, entry))
        best = max(fitting, key=lambda entry: (entry == frame, len(entry)), default="")
        return self.settings.get(best, ObjectSettings())

    @property
    def upright(self) -> Pose:
        """From the world frame to one with z up."""
        return uprighting(self.up)


def uprighting(up: str) -> Pose:
    """The turn that brings this axis up."""
    roll, pitch = map(math.radians, UP[up])
    return IDENTITY if up == "z" else Pose((0, 0, 0), tuple(euler2quat(roll, pitch, 0)))


def _object(settings: Any, world_up: str) -> ObjectSettings:
    """Motion capture gives a new body the world's axes, so a body's `up` is the world's."""
    declared = declaration(settings)
    try:
        return ObjectSettings(declared, _up(settings.get("up", world_up if declared.body else "z")))
    except KeyError as error:
        raise RecordingError(f"up is {settings['up']!r}; give one of {', '.join(UP)}") from error


def _positive(value: Any) -> float:
    if not 0 < float(value) < math.inf:
        raise ValueError
    return float(value)


def _name(value: Any) -> str:
    if type(value) not in (str, int):
        raise TypeError
    return str(value).strip().lstrip("/")


def _up(value: Any) -> str:
    return {axis: axis for axis in UP}[str(value).strip().lower().removeprefix("+")]


def _static(entry: dict[str, Any]) -> Reading:
    if set(entry) - {"parent", "child", "xyz", "rpy"}:
        raise KeyError
    (x, y, z), (roll, pitch, yaw) = (map(float, entry.get(k, (0, 0, 0))) for k in ("xyz", "rpy"))
    pose = Pose((x, y, z), tuple(euler2quat(roll, pitch, yaw)))
    return Reading(_name(entry["child"]), _name(entry["parent"]), 0.0, pose)


_READERS: dict[str, tuple[Any, str]] = {
    "objects": (
        lambda objects: tuple(_name(frame) for frame, _ in entries(objects)),
        "a list of frames, or each frame with its settings",
    ),
    "world": (_name, "a frame"),
    "sentence_topic": (_name, "a topic"),
    "up": (_up, f"one of {', '.join(UP)}"),
    "planar": ({True: True, False: False}.__getitem__, "true or false"),
    "static": (
        lambda entries: tuple(map(_static, entries)),
        "a list of parent, child, xyz and rpy",
    ),
}
