"""Runs networks. A genome becomes a short program, each line of which works on many cases at once.

The loops over cases hold only arithmetic, so they compile to vector instructions.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any, cast

import numba
import numpy as np
from numpy.typing import NDArray

from neat_navigator.genome import Genome
from qtc_perception.tracks import Ints

Singles = NDArray[np.float32]
single = np.float32

ADD, MULTIPLY, SIGMOID, LINEAR, PRODUCT = range(5)
FIRE = {"sigmoid": SIGMOID, "linear": LINEAR, "product": PRODUCT}
SLOPE = 4.9  # of NEAT's sigmoid


def kernel[Function: Callable[..., object]](function: Function, **options: Any) -> Function:
    """Compiled like every hot loop, but free of the interpreter's lock, so threads can share it."""
    compiler = numba.njit(cache=True, nogil=True, error_model="numpy", forceinline=True, **options)
    return cast(Function, compiler(function))


def inner[Function: Callable[..., object]](function: Function) -> Function:
    """A kernel that allocates nothing, and so is spared counting references at every step."""
    return kernel(function, _nrt=False)


def programs(genomes: Sequence[Genome]) -> tuple[Singles, Ints]:
    """Lines of operation, row and weight, (lines, 3), and each genome's first and end line."""
    lines: list[float] = []
    spans = []
    for genome in genomes:
        start, expressed = len(lines), genome.expressed()
        ports = 1 + genome.inputs + genome.outputs
        rows = {n: row for row, n in enumerate((n for n in expressed if n >= ports), ports)}
        for neuron, links in expressed.items():
            kind, operation = genome.neurons[neuron].kind, ADD
            for source, _, weight, _ in links:
                lines += operation, rows.get(source, source), weight
                operation = MULTIPLY if kind == "product" else ADD
            lines += FIRE[kind], rows.get(neuron, neuron), 0
        spans.append((start // 3, len(lines) // 3))
    return np.array(lines, single).reshape(-1, 3), np.array(spans, np.int64)


@kernel
def at_rest(program: Singles, cases: int) -> Singles:
    """Activations, (rows, cases): the bias, inputs, outputs, hidden neurons and a total."""
    last = 0
    for line in range(len(program)):
        last = max(last, int(program[line, 1]))
    values = np.zeros((last + 2, cases), single)
    for case in range(cases):
        values[0, case] = 1
    return values


@inner
def copy_rows(source: Singles, target: Singles, row: int) -> None:
    """Into `target` from `row` on. Assigning to a slice is slower, to compile and to run."""
    for k in range(len(source)):
        for i in range(source.shape[1]):
            target[row + k, i] = source[k, i]


@kernel
def sigmoid(total: np.float32) -> np.float32:
    """The logistic function to 1e-5, since a call of exp would not be vectorised."""
    x = min(max(total * single(-SLOPE / 32), single(-0.6)), single(0.6))
    power = single(1 / 6) + x * (single(1 / 24) + x * single(1 / 120))
    power = single(1) + x * (single(1) + x * (single(0.5) + x * power))
    for _ in range(5):
        power *= power
    return single(1) / (single(1) + power)


@inner
def activate(program: Singles, values: Singles) -> None:
    """Fire each neuron once."""
    total, cases = len(values) - 1, values.shape[1]
    for line in range(len(program)):
        operation, row, weight = program[line, 0], int(program[line, 1]), program[line, 2]
        if operation == ADD:
            for i in range(cases):
                values[total, i] += weight * values[row, i]
        elif operation == MULTIPLY:
            for i in range(cases):
                values[total, i] *= weight * values[row, i]
        elif operation == SIGMOID:
            for i in range(cases):
                values[row, i], values[total, i] = sigmoid(values[total, i]), single(0)
        else:
            # A linear neuron has the sigmoid's centre, so that one can take the other's place.
            centre, least = (
                (single(0.5), single(0)) if operation == LINEAR else (single(0), single(-1))
            )
            for i in range(cases):
                values[row, i] = min(max(centre + values[total, i], least), single(1))
                values[total, i] = 0


def cores() -> int:
    """All of them, unless NUMBA_NUM_THREADS says otherwise."""
    return int(numba.config.NUMBA_NUM_THREADS)  # type: ignore[attr-defined]


@cache
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(cores())


def in_parallel(work: Callable[[slice], object], count: int) -> None:
    """Give each core a slice of range(count)."""
    size = max(-(-count // cores()), 1)
    others = [_pool().submit(work, slice(i, i + size)) for i in range(size, count, size)]
    work(slice(0, size))
    for other in others:
        other.result()
