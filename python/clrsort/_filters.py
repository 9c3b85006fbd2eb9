"""Runs a filter on an array: as it lies, or else on copies of a block at a time."""

import itertools
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from . import _native
from ._absent import is_masked
from ._axes import blocks, memory_order
from ._memory import Memory
from ._types import Array, DType, median_dtype

LARGEST_WINDOW = 1 << 20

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
    rank: int = -1  # for a median or a quantile
    min_count: int = 0
    skip_nan: bool = False
    result_type: int = 0
    nodata: bytes = b""
    quantile: float = -1  # for a median or a rank
    method: int = 0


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


def _gather(memory: Memory, array: Array, reaches: list[range], dtype: DType, order: Sequence[int]) -> Array:
    """A copy of the block that has these indices."""
    block = memory.allocate_in_order(tuple([len(reach) for reach in reaches]), dtype, order)
    for runs in itertools.product(*map(_runs, reaches, array.shape)):
        memory.copy(_part(block, tuple([run[0] for run in runs])), _part(array, tuple([run[1] for run in runs])))
    return block


def run_filter(
    memory: Memory,
    job: FilterJob,
    keys: Array,
    dtype: DType,
    out: Array,
    mask: Array | None = None,
    mask_out: Array | None = None,
) -> None:
    """The job takes the keys as `dtype`. Its results are cast to those of `out`. No output may overlap an input."""
    computed = dtype if job.rank >= 0 else median_dtype(dtype)
    if not keys.size or (
        (keys.dtype, out.dtype) == (dtype, computed)
        and memory.run(_native.run_filter, job, keys, out, mask_out, mask, inputs=1)
    ):
        return
    order, wraps = memory_order(keys), job.border == _native.BORDER_WRAP
    least = [1 if window == 1 else _WINDOWS_IN_BLOCK * window for window in job.window]
    for index in blocks(keys, least, memory.block_bytes // computed.itemsize):
        reaches = [_reach(*axis, wraps) for axis in zip(index, keys.shape, job.window, job.origins, strict=True)]
        block = _gather(memory, keys, reaches, dtype, order)
        block_mask = None if mask is None else _gather(memory, mask, reaches, mask.dtype, order)
        results = memory.allocate_in_order(block.shape, computed, order)
        are_empty = None if mask_out is None else memory.allocate_in_order(block.shape, mask_out.dtype, order)
        memory.run(_native.run_filter, job, block, results, are_empty, block_mask, inputs=1)
        inside = [slice(part.start - reach.start, part.stop - reach.start) for part, reach in zip(index, reaches)]
        memory.copy(_part(out, index), _part(results, tuple(inside)))
        if mask_out is not None:
            memory.copy(_part(mask_out, index), _part(are_empty, tuple(inside)))


def allocate_mask(memory: Memory, keys: Array, like: Any) -> Array | None:
    """The `mask_out` for a result that is presented as `like` is."""
    return memory.allocate_like(keys, keys.shape, np.dtype(bool)) if is_masked(like) else None
