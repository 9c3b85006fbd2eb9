"""Runs a filter on an array: as it lies, or else on copies of a block at a time."""

import itertools
import operator
from typing import NamedTuple, SupportsIndex

from numpy.typing import ArrayLike

from . import _native
from ._arguments import take_keys
from ._axes import blocks, memory_order, normalize_axis
from ._memory import Memory
from ._types import Array, DeviceArray, DType, array_call, is_float, median_dtype, native, result_type

# A block is at least this many windows long, so that the margins which it shares with others cost little.
_WINDOWS_IN_BLOCK = 8


class Window(NamedTuple):
    """With an entry for each axis of the keys."""

    shape: tuple[int, ...]
    origins: tuple[int, ...]
    footprint: bytes = b""  # in C order; empty for a full window


class FilterJob(NamedTuple):
    """The fields of a clrs_filter_job that its arrays do not give. python/native/filter.c reads them in this order."""

    type: int
    window: tuple[int, ...]
    origins: tuple[int, ...]
    footprint: bytes
    border: int
    fill: bytes = b""
    rank: int = -1  # for the median
    min_count: int = 0
    skip_nan: bool = False
    result_type: int = 0


def _reach(part: slice, size: int, window: int, origin: int, wraps: bool) -> range:
    """The indices on one axis that the windows of a part need. They leave the axis only where it wraps."""
    before = window // 2 + origin
    start, stop = part.start - before, part.stop + window - 1 - before
    if part.stop - part.start == size:
        return range(size)
    if wraps:
        return range(start, stop)
    # A block that ends with the axis has its border, which may reflect up to a window's length of it.
    return range(max(min(start, size - window), 0), min(max(stop, window), size))


def _runs(reach: range, size: int) -> list[tuple[slice, slice]]:
    """Pairs of a slice of the reach and the slice of the axis that it holds."""
    runs = []
    for turn in range(reach.start // size * size, reach.stop, size):
        start, stop = max(reach.start, turn), min(reach.stop, turn + size)
        runs.append((slice(start - reach.start, stop - reach.start), slice(start - turn, stop - turn)))
    return runs


def _part(array: Array, index: tuple[slice, ...]) -> Array:
    return array[index] if index else array


def run_filter(memory: Memory, job: FilterJob, keys: Array, dtype: DType, out: Array) -> None:
    """The job takes the keys as `dtype`. Its results are cast to those of `out`, which must not overlap the keys."""
    computed = dtype if job.rank >= 0 else median_dtype(dtype)
    if not keys.size or (
        (keys.dtype, out.dtype) == (dtype, computed) and memory.run(_native.run_filter, job, keys, out)
    ):
        return
    order, wraps = memory_order(keys), job.border == _native.BORDER_WRAP
    least = [1 if window == 1 else _WINDOWS_IN_BLOCK * window for window in job.window]
    for index in blocks(keys, least, memory.block_bytes // computed.itemsize):
        reaches = [_reach(*axis, wraps) for axis in zip(index, keys.shape, job.window, job.origins, strict=True)]
        shape = tuple([len(reach) for reach in reaches])
        block, results = (memory.allocate_in_order(shape, each, order) for each in (dtype, computed))
        for runs in itertools.product(*map(_runs, reaches, keys.shape)):
            memory.copy(_part(block, tuple([run[0] for run in runs])), _part(keys, tuple([run[1] for run in runs])))
        memory.run(_native.run_filter, job, block, results)
        inside = [slice(part.start - reach.start, part.stop - reach.start) for part, reach in zip(index, reaches)]
        memory.copy(_part(out, index), _part(results, tuple(inside)))


@array_call
def move_median(
    a: ArrayLike | DeviceArray, window: SupportsIndex, min_count: SupportsIndex | None = None, axis: SupportsIndex = -1
) -> Array:
    """Return the median of each element and the `window - 1` before it, as `bottleneck.move_median` does.

    NaNs are left out. A window with fewer than `min_count` numbers, by default `window`, gives NaN. Integers and
    booleans give float64.
    """
    memory, keys, clrs_type = take_keys(a)
    length = operator.index(window)
    least = length if min_count is None else operator.index(min_count)
    along = normalize_axis(axis, keys.ndim)
    if not 1 <= length <= keys.shape[along]:
        raise ValueError(f"window is {length}, and must be from 1 to the axis's {keys.shape[along]} elements")
    if not 1 <= least <= length:
        raise ValueError(f"min_count is {least}, and must be from 1 to window, {length}")
    shape, origins = [1] * keys.ndim, [0] * keys.ndim
    shape[along], origins[along] = length, (length - 1) // 2
    dtype = native(keys.dtype)
    job = FilterJob(
        clrs_type,
        *Window(tuple(shape), tuple(origins)),
        _native.BORDER_SHRINK,
        min_count=least,
        skip_nan=is_float(dtype),
        result_type=result_type(dtype, median_dtype(dtype)),
    )
    result = memory.allocate_like(keys, keys.shape, median_dtype(keys.dtype))
    run_filter(memory, job, keys, dtype, result)
    return memory.present(result, a)
