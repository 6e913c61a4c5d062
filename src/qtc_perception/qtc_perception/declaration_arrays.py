"""Declarations as the flat arrays of a `TrackedObjects` message.

They are the same in nearly every message, so each way is worked out once and then looked up.
"""

import logging
import math
from array import array
from collections.abc import Mapping
from functools import lru_cache
from types import MappingProxyType
from typing import NamedTuple, Self

from grounding_base.errors import RecordingError
from grounding_base.text import plain
from qtc_perception.declarations import UNDECLARED, Declaration

NO_SIZE = (math.nan,) * 3


class DeclarationArrays(NamedTuple):
    shapes: tuple[str, ...] = ()
    sizes: bytes = b""  # doubles; as numbers, a NaN would never equal itself in the cache
    labels: tuple[str, ...] = ()
    roles: tuple[str, ...] = ()

    @classmethod
    @lru_cache(maxsize=1024)
    def of(cls, declarations: tuple[Declaration, ...]) -> Self:
        """An array that would say nothing is empty."""
        known = [declaration.plain() for declaration in declarations]
        sizes = array("d", [side for one in known for side in one.get("size", NO_SIZE)])
        texts = (
            tuple(one.get("shape", "") for one in known),
            tuple(" ".join(one.get("labels", ())) for one in known),
            tuple(one.get("role", "") for one in known),
        )
        shapes, labels, roles = (column if any(column) else () for column in texts)
        return cls(shapes, b"" if all(map(math.isnan, sizes)) else sizes.tobytes(), labels, roles)


@lru_cache(maxsize=1024)
def declared_in(ids: tuple[str, ...], arrays: DeclarationArrays) -> Mapping[str, Declaration]:
    """A faulty declaration is reported and left out, so that no message can stop a node."""
    sizes, declared = array("d", arrays.sizes), {}
    columns = {"shape": arrays.shapes, "labels": arrays.labels, "role": arrays.roles}
    for place, name in enumerate(ids):
        try:
            if {len(sizes) / 3, *map(len, columns.values())} - {0, len(ids)}:
                raise RecordingError("its message's arrays do not match its ids in length")
            size = tuple(sizes[3 * place : 3 * place + 3])
            given = {key: column[place] for key, column in columns.items() if column}
            own = Declaration.from_plain(
                given | {"size": None if all(map(math.isnan, size)) else size}
            )
        except RecordingError as error:
            warning = "warning: the body and role of %s are ignored: %s"
            logging.getLogger(__name__).warning(warning, plain(name), error)
        else:
            if own != UNDECLARED:
                declared[name] = own
    return MappingProxyType(declared)
