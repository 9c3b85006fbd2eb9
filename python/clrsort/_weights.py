"""The weights of quantiles."""

from typing import Any

import numpy as np

from ._axes import is_in_c_order
from ._memory import Memory
from ._rows import read_extreme
from ._types import FLOAT64, Array, DType, refuse_times


def take_weights(memory: Memory, weights: Any, keys: Array, along: tuple[int, ...] | None) -> Array:
    """With as many axes as the keys. `along` is None if the call names no axis. The errors are NumPy's."""
    given = memory.accept(weights, "weights")
    refuse_times(given.dtype)
    if memory.is_host and given.dtype.char in "?gO":  # A boolean's byte need not be 0 or 1.
        given = given.astype(np.uint8 if given.dtype == bool else FLOAT64)
    if given.shape == keys.shape:
        return given
    if along is None:
        raise TypeError(f"Axis must be specified when shapes of a and weights differ: {keys.shape} and {given.shape}")
    if given.shape != (wanted := tuple([keys.shape[axis] for axis in along])):
        raise ValueError(
            f"Shape of weights must be consistent with shape of a along specified axis: it is {given.shape}, not "
            f"{wanted} or {keys.shape}"
        )
    given = given.transpose(sorted(range(len(along)), key=along.__getitem__))
    if not is_in_c_order(given):
        given = memory.compact(given, range(given.ndim))
    return given.reshape(tuple([size if axis in along else 1 for axis, size in enumerate(keys.shape)]))


def least_shares(doubles: bytes, q: DType) -> bytes:
    """NumPy rounds each share of the weight to the dtype of `q`. These are the least doubles that then reach it."""
    if q.kind != "f" or q.itemsize >= FLOAT64.itemsize:
        return doubles
    narrow = np.frombuffer(doubles).astype(q.type)
    half_way = (narrow.astype(FLOAT64) + np.nextafter(narrow, q.type(0))) / 2
    return bytes(np.where(half_way.astype(q.type) == narrow, half_way, np.nextafter(half_way, 1)).tobytes())


def check_weights(memory: Memory, weights: Array, skipped: Array) -> None:
    """`skipped` is the job's count of the rows whose weights are bad. This waits."""
    if not (count := int(memory.read(skipped)[0])):
        return
    if (least := read_extreme(memory, weights, greatest=False)) < 0:
        raise ValueError(f"Weights must be non-negative. The least is {least}")
    raise ValueError(f"Weights included NaN, inf or were all zero. That is so, or their sum overflows, in {count} rows")
