"""Selects from rows in host memory that the kernels cannot follow, and that are too long to copy whole.

For a median or a quantile, a random sample gives two bounds that very likely enclose it. One pass over the blocks counts
the keys below them and keeps the few between, which the library then sorts (Floyd and Rivest's method).
"""

import math
from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._axes import blocks, memory_order
from ._memory import HOST, Memory
from ._methods import position_among
from ._rows import RowJob, run_rows, try_rows
from ._types import BFLOAT16_BITS, Array, key_type, native

_Keys: TypeAlias = NDArray[Any]

_LONGEST_COPIED = 4  # in blocks
_MOST_QUANTILES = 8  # More would be slow, and keep much of the row between their bounds.
_MARGIN = 4  # standard deviations of a rank in the sample


def _sort(keys: _Keys) -> _Keys:
    run_rows(HOST, RowJob(_native.SORT, key_type(keys.dtype), (0,), 0), keys, keys, None)
    return keys


def _copied_blocks(row: _Keys, mask: _Keys | None) -> Iterator[tuple[_Keys, _Keys | None]]:
    order = memory_order(row)
    for index in blocks(row, [1] * row.ndim, HOST.block_bytes // row.itemsize):
        yield HOST.compact(row[index], order).ravel("K"), None if mask is None else mask[index].transpose(order).ravel()


class _Interval:
    """The keys between two bounds, of which None is no bound. Those equal to a bound are only counted."""

    def __init__(self, sample: _Keys, q: float, margin: float) -> None:
        reach = margin * math.sqrt(sample.size) / 2 + 1
        first, last = math.floor(q * sample.size - reach), math.ceil(q * sample.size + reach)
        self._low, self._high = sample[first] if first >= 0 else None, sample[last] if last < sample.size else None
        self._below = self._at_low = self._at_high = 0
        self._between: list[_Keys] = []

    def add(self, numbers: _Keys) -> None:
        is_inside = np.ones(numbers.size, bool) if self._low is None else numbers >= self._low
        self._below += numbers.size - int(np.count_nonzero(is_inside))
        if self._high is not None:
            is_inside &= numbers <= self._high
        inside = numbers[is_inside]
        above_low = inside if self._low is None else inside[inside != self._low]
        between = above_low if self._high is None else above_low[above_low != self._high]
        self._at_low += inside.size - above_low.size
        self._at_high += above_low.size - between.size
        self._between.append(between)

    def keys_at(self, ranks: tuple[int, int]) -> list[Any] | None:
        """None if the bounds have missed one of these ranks."""
        between = _sort(np.concatenate(self._between))
        indices = [rank - self._below - self._at_low for rank in ranks]
        if not all(-self._at_low <= i < between.size + self._at_high for i in indices):
            return None
        return [self._low if i < 0 else between[i] if i < between.size else self._high for i in indices]


def _present(job: RowJob, keys: _Keys, mask: _Keys | None) -> _Keys:
    """Those that are neither masked nor `nodata`."""
    nodata = dict(job.numbers).get("nodata")
    keys = keys if mask is None else keys[~mask]
    return keys[keys != np.frombuffer(nodata, keys.dtype)] if isinstance(nodata, bytes) else keys


def _neighbours(
    row: _Keys, mask: _Keys | None, quantiles: list[float], job: RowJob
) -> tuple[list[tuple[_Keys, float]], int]:
    """For each quantile, the two keys that it lies between, or none, and its position. Then the job's count."""
    dtype, margin = native(row.dtype), _MARGIN
    drawn = np.random.default_rng(0).integers(row.size, size=int(row.size ** (2 / 3)) // 2)
    places = np.unravel_index(np.sort(drawn), row.shape)
    sample = _present(job, row[places].astype(dtype), None if mask is None else mask[places])
    sample = _sort(sample[sample == sample])
    while True:
        intervals, present, count = [_Interval(sample, q, margin) for q in quantiles], 0, 0
        for block, block_mask in _copied_blocks(row, mask):
            keys = _present(job, block, block_mask)
            is_number = keys == keys
            numbers = keys if is_number.all() else keys[is_number]
            present, count = present + keys.size, count + numbers.size
            for interval in intervals:
                interval.add(numbers)
        if count == 0 or (count < present and not job.skip_nan):
            return [(np.empty(0, dtype), 0.0)] * len(quantiles), 0 if job.skip_nan else present
        positions = [position_among(count, q, job.method) for q in quantiles]
        pairs = [interval.keys_at((math.floor(at), math.ceil(at))) for interval, at in zip(intervals, positions)]
        if all(pairs):
            return [(np.array(pair, dtype), at) for pair, at in zip(pairs, positions)], count
        margin = 8 * margin + 1  # which ends with no bounds


def _fill_statistics(job: RowJob, row: _Keys, mask: _Keys | None, results: _Keys) -> int:
    """The library makes each result from its two keys, so that it is rounded as any other. Returns the job's count."""
    quantiles = [0.5] if job.operation == _native.MEDIAN else np.frombuffer(job.quantiles).tolist()
    neighbours, count = _neighbours(row, mask, quantiles, job)
    for i, (pair, position) in enumerate(neighbours):
        between = np.float64(position % 1).tobytes()
        of_pair = job._replace(along=(0,), result_axis=0, method=_native.METHOD_LINEAR, quantiles=between)
        run_rows(HOST, of_pair, pair, results[i : i + 1], None)
    return count


def _fill_top(job: RowJob, row: _Keys, values: _Keys, indices: _Keys) -> None:
    """The best so far go before each block's keys, so that of equal keys the earlier still wins."""
    best, origins, start = np.empty(0, native(row.dtype)), np.empty(0, indices.dtype), 0
    for block, _ in _copied_blocks(row, None):
        rivals, places = np.concatenate([best, block]), np.empty_like(indices)
        earlier, best = best.size, np.empty(values.size, best.dtype)
        run_rows(HOST, job._replace(along=(0,), result_axis=0), rivals, best, places)
        is_earlier = places < earlier
        updated = places + (start - earlier)
        updated[is_earlier] = origins[places[is_earlier]]
        origins, start = updated, start + block.size
    values[:], indices[:] = best, origins


def run_selection(
    memory: Memory,
    job: RowJob,
    keys: Array,
    keys_out: Array,
    indices_out: Array | None,
    mask: Array | None = None,
    counts: Array | None = None,
) -> None:
    """As run_rows, for a median, quantiles, or a top-k with its indices. A mask has the keys' own shape."""
    views = {} if mask is None and counts is None else {"mask": mask, "counts_out": counts}
    if try_rows(memory, job, keys, keys_out, indices_out, **views):
        return
    block = HOST.block_bytes // keys.dtype.itemsize
    is_long = math.prod([keys.shape[axis] for axis in job.along]) > _LONGEST_COPIED * block
    count = keys_out.shape[job.result_axis] if job.result_axis >= 0 else 1
    is_few = count <= (_MOST_QUANTILES if indices_out is None else block // 2)
    if not (memory.is_host and is_long and is_few and keys.dtype != BFLOAT16_BITS):
        return run_rows(memory, job, keys, keys_out, indices_out, **views)
    last = range(-len(job.along), 0)
    rows, masks = np.moveaxis(keys, job.along, last), None if mask is None else np.moveaxis(mask, job.along, last)
    results = np.moveaxis(keys_out, job.result_axis, -1) if job.result_axis >= 0 else keys_out[..., None]
    for index in np.ndindex(results.shape[:-1]):
        if indices_out is None:
            with np.errstate(invalid="ignore"):
                counted = _fill_statistics(job, rows[index], None if masks is None else masks[index], results[index])
            if counts is not None:
                counts[index] = min(counted, np.iinfo(counts.dtype).max)
        else:
            _fill_top(job, rows[index], results[index], np.moveaxis(indices_out, job.result_axis, -1)[index])
