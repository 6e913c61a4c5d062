"""The one way a hot loop is compiled: by Numba, cached on disk, with its types kept for mypy."""

from collections.abc import Callable
from typing import cast

import numba


def compiled[Function: Callable[..., object]](function: Function) -> Function:
    return cast(Function, numba.njit(cache=True, error_model="numpy")(function))
