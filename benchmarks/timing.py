"""Wall times of jobs that take turns, so that a machine's drift falls on all alike."""

import subprocess
import sys
import time
from collections.abc import Callable

import numpy as np

BARE_SCRIPT = """import numba

@numba.njit(cache=True)
def twice(x):
    return 2 * x

twice(1.0)
"""


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def python(*arguments: object) -> None:
    subprocess.run([sys.executable, *map(str, arguments)], check=True, capture_output=True)


def command(*arguments: object) -> None:
    python("-m", "grounding", *arguments)


def medians(*jobs: Callable[[], object], rounds: int = 3) -> list[float]:
    """Each runs once unmeasured, so that nothing is compiled."""
    return np.median([[seconds(job) for job in jobs] for _ in range(1 + rounds)][1:], 0).tolist()
