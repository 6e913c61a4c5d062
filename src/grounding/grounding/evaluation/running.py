"""Runs the experiments' jobs on this machine's cores, or on a Dask cluster."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

from joblib import Parallel, delayed, parallel_config

from coordinator.learning.teaching import Progress
from grounding.evaluation.experiments import Job
from grounding.evaluation.results import Result, summarise
from grounding_base.errors import GroundingError
from grounding_base.extras import needing


def run(jobs: Sequence[Job], workers: int, cluster: str | None, progress: Progress) -> list[Result]:
    tallies = []
    for done, own in enumerate(in_parallel(jobs, workers, cluster), 1):
        tallies += own
        progress(done, len(jobs))
    return summarise(tallies)


def in_parallel[Outcome](
    jobs: Iterable[Callable[[], Outcome]], workers: int, cluster: str | None
) -> Iterator[Outcome]:
    """In order. `workers` is -1 for all cores. `cluster` is the address of a Dask scheduler."""
    with _backend(cluster):
        yield from Parallel(workers, return_as="generator")(delayed(job)() for job in jobs)


@contextmanager
def _backend(cluster: str | None) -> Iterator[None]:
    if cluster is None:
        yield
        return
    with needing("cluster"):
        from distributed import Client
    try:
        client = Client(cluster, timeout=10)
    except (OSError, ValueError) as error:
        raise GroundingError(f"no Dask scheduler answers at {cluster}: {error}") from error
    with client, parallel_config(backend="dask"):
        yield
