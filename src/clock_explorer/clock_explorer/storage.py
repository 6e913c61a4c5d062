"""Policies and checkpoints, as safetensors files with their settings in the header."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import TypeAdapter
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from clock_explorer.geometry import Singles
from clock_explorer.policy import Policy, size, widths
from clock_explorer.settings import Settings
from grounding_base.errors import ModelError
from grounding_base.files import check_output, replacing

VERSION = 1
SHIPPED = Path(__file__).with_name("policy.safetensors")


def write(path: Path, kind: str, arrays: dict[str, Singles], about: dict[str, Any]) -> None:
    # One entry, since safetensors orders several at random, and equal runs give equal files.
    header = {f"clock_{kind}": json.dumps({"version": VERSION, **about})}
    with replacing(path) as draft:
        draft.write_bytes(save(arrays, header))


def read(path: Path, kind: str) -> tuple[dict[str, Singles], dict[str, Any]]:
    if not path.is_file():
        raise ModelError(f"there is no file {path}; `grounding explore` makes a {kind}")
    try:
        with safe_open(path, "numpy") as file:
            about = json.loads(file.metadata()[f"clock_{kind}"])
            if about["version"] > VERSION:
                raise ModelError(
                    f"{path} has format {about['version']}, and this program reads {VERSION}; "
                    "update grounding"
                )
            return {name: file.get_tensor(name) for name in file.keys()}, about  # noqa: SIM118
    except (SafetensorError, OSError, LookupError, TypeError, ValueError) as error:
        raise ModelError(f"{path} is not a clock {kind}, or is damaged") from error


def save_policy(policy: Policy, path: Path, **origin: Any) -> None:
    arrays = {"weights": policy.weights, "moments": policy.moments}
    write(path, "policy", arrays, {"settings": asdict(policy.settings), **origin})


def load_policy(path: str | Path = SHIPPED) -> Policy:
    """A function from an observation to an action. With no path, the shipped one."""
    arrays, about = read(Path(path).expanduser(), "policy")
    try:
        settings = TypeAdapter(Settings).validate_python(about["settings"])
        weights = arrays["weights"].astype(np.float32).reshape(size(settings))
        moments = arrays["moments"].astype(np.float32).reshape(2, widths(settings)[0])
    except (KeyError, ValueError) as error:
        raise ModelError(f"{path} is damaged: its weights do not fit its settings") from error
    if not (np.isfinite(weights).all() and np.isfinite(moments).all() and moments[1].min() > 0):
        raise ModelError(f"{path} is damaged: some of its weights are not numbers")
    return Policy(settings, weights, moments)


def check_replaceable(path: Path) -> None:
    """Before any training: a policy can be written here, and would replace only a policy."""
    if path.exists() and (path.is_dir() or path.stat().st_size):
        try:
            read(path, "policy")
        except ModelError as error:
            raise ModelError(f"{path} exists and is no clock policy; give another name") from error
    check_output(path)
