"""The one YAML file that describes an arm, its gripper and its surroundings."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal, Self

from pydantic import ConfigDict, PositiveFloat, TypeAdapter, ValidationError, with_config

from grounding_base.errors import GroundingError
from grounding_base.text_files import read_settings
from qtc_perception.bodies import Body, Shape
from qtc_perception.solids import CUBE

SHIPPED = Path(__file__).with_name("robots")
Triple = tuple[float, float, float]
strict = with_config(ConfigDict(extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True))


@strict
@dataclass(frozen=True)
class Gripper:
    kind: Literal["gripper_command", "parallel_gripper_command", "trajectory"]
    action: str
    joint: str
    open: float
    closed: float
    effort: PositiveFloat


@strict
@dataclass(frozen=True)
class Box:
    """Along the base's axes, in metres."""

    low: Triple
    high: Triple


@strict
@dataclass(frozen=True)
class Thing:
    size: tuple[PositiveFloat, PositiveFloat, PositiveFloat] = CUBE
    marker: Triple = (0.0, 0.0, 0.0)  # from its centre, along its own axes
    shape: Shape = Shape.BOX
    mesh: str | None = None  # an OBJ or STL file, which is scaled to `size`


@strict
@dataclass(frozen=True)
class Robot:
    """See `robots/panda.yaml` for the meaning of each setting."""

    urdf: str
    base: str
    joints: tuple[str, ...]
    home: tuple[float, ...]
    tool: str
    controller: str
    gripper: Gripper
    velocity: PositiveFloat
    acceleration: PositiveFloat
    workspace: Box
    tool_offset: Triple = (0.0, 0.0, 0.0)
    tool_rpy: Triple = (0.0, 0.0, 0.0)
    tool_speed: PositiveFloat = 0.25
    tracking_error: PositiveFloat = 0.15
    table: float = 0.0
    obstacles: tuple[Box, ...] = ()
    objects: dict[str, Thing] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if len(self.home) != len(self.joints) or len(self.joints) < 5:
            raise ValueError("give five joints or more, and a home position for each")

    @classmethod
    def load(cls, name: str | Path) -> Self:
        """A YAML file, or the name of a shipped one."""
        shipped = {file.stem: file for file in sorted(SHIPPED.glob("*.yaml"))}
        path = shipped.get(str(name), Path(name).expanduser())
        if not path.exists():
            raise GroundingError(
                f"there is no {path}; give a robot's YAML file, or {', '.join(shipped)}"
            )
        settings = read_settings(path)
        if isinstance(urdf := settings.get("urdf"), str) and (path.parent / urdf).is_file():
            settings["urdf"] = str(path.parent / urdf)
        try:
            robot = TypeAdapter(cls).validate_python(settings)
        except ValidationError as error:
            faults = (f"{'.'.join(map(str, f['loc']))}: {f['msg']}" for f in error.errors())
            raise GroundingError(f"{path}: {'; '.join(faults)}") from error
        for key, thing in robot.objects.items():
            if thing.mesh is not None:
                if not (mesh := path.parent / Path(thing.mesh).expanduser()).is_file():
                    raise GroundingError(f"{path}: objects.{key}.mesh: there is no file {mesh}")
                robot.objects[key] = replace(thing, mesh=str(mesh))
        return robot

    def thing(self, name: str, declared: Body | None = None) -> Thing:
        """Its own entry if that gives a body, or else what is `declared` of it, or else "*"."""
        own = self.objects.get(name)
        thing = own or self.objects.get("*") or Thing()
        if declared is None or (own and own != Thing(marker=own.marker)):
            return thing
        if declared.size is not None and min(declared.size) > 0:
            return Thing(declared.size, thing.marker, declared.shape)
        return thing if declared.shape is Shape.BOX else replace(thing, shape=declared.shape)
