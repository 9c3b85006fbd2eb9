"""Axes, their order in memory, and cutting an array into blocks."""

import itertools
import math
import operator
from collections.abc import Iterator, Sequence
from typing import Any, SupportsIndex

import numpy as np

from ._types import Array

AxisError: Any = getattr(np, "exceptions", np).AxisError  # It moved in NumPy 1.25.


def as_indices(given: Any) -> list[int]:
    """One integer, or any number of them, as a list."""
    try:
        return [operator.index(given)]
    except TypeError:
        return [operator.index(each) for each in given]


def normalize_axis(axis: SupportsIndex, ndim: int) -> int:
    index = operator.index(axis)
    if not -ndim <= index < ndim:
        raise AxisError(index, ndim)
    return index % ndim


def memory_order(array: Array) -> list[int]:
    """The array's axes from the longest stride to the shortest."""
    steps = [-abs(stride) for stride in array.strides]
    return sorted(range(len(steps)), key=steps.__getitem__)


def is_in_c_order(array: Array) -> bool:
    step = array.dtype.itemsize
    for size, stride in zip(reversed(array.shape), reversed(array.strides), strict=True):
        if size > 1 and stride != step:
            return False
        step *= size
    return True


def blocks(array: Array, least: Sequence[int], elements: int) -> Iterator[tuple[slice, ...]]:
    """Cuts an array into blocks of about so many elements, but on no axis shorter than `least`.

    The slowest axes are cut first, so that a block's elements lie close together.
    """
    steps = [max(size, 1) for size in array.shape]
    for axis in sorted(memory_order(array), key=lambda axis: least[axis] > 1):
        affordable = elements * steps[axis] // math.prod(steps)
        steps[axis] = min(steps[axis], max(affordable, least[axis], 1))
    cuts = [
        [slice(start, min(start + step, size)) for start in range(0, max(size, 1), step)]
        for size, step in zip(array.shape, steps, strict=True)
    ]
    return itertools.product(*cuts)
