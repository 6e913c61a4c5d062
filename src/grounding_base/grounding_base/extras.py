"""Heavy dependencies are extras, and a missing one is named with its install command."""

from collections.abc import Iterator
from contextlib import contextmanager

from grounding_base.errors import GroundingError


@contextmanager
def needing(extra: str) -> Iterator[None]:
    """Wrap the imports that need this extra."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise GroundingError(
            f"{error.name} is missing; in the repository, run: pip install '.[{extra}]'"
        ) from error


@contextmanager
def needing_ros() -> Iterator[None]:
    """Wrap the imports of a node."""
    try:
        yield
    except ImportError as error:
        raise GroundingError(f"this needs ROS ({error}); source the workspace") from error
