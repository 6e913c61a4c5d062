"""Runs folds, seeds and ablations on all cores, or on the Dask scheduler that $CLUSTER names.

A cluster's workers must be started in this folder, so that they can import the benchmarks.
"""

import os
from collections.abc import Callable, Iterable, Iterator

from grounding.evaluation.running import in_parallel


def side_by_side[Result](jobs: Iterable[Callable[[], Result]]) -> Iterator[Result]:
    return in_parallel(jobs, int(os.environ.get("JOBS", -1)), os.environ.get("CLUSTER"))
