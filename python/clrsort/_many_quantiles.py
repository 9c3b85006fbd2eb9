"""Thousands of quantiles of long rows.

A job takes MAX_QUANTILES of them, and reads every key. So here each row is sorted once instead, and each job gets only
an excerpt: the keys that its quantiles lie between. The results have the same bits as if it had read the whole row.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._axes import blocks
from ._memory import HOST, Memory
from ._rows import RowJob, run_rows
from ._types import BFLOAT16_BITS, FLOAT64, Array, DType

# Two keys for each quantile, and the row's greatest, which is a NaN if it has one. The last rank is a power of two, so
# a position that is divided by it comes back unrounded.
_EXCERPT = 2 * _native.MAX_QUANTILES + 1
# Below this, a job reads the row itself about as fast.
_SHORTEST_ROW = 2 * _EXCERPT - 2
# A position that is above 0 is raised to this, so that it does not vanish in that division.
_LEAST_POSITION = 2.0**-1000
_TEMPORARY_BYTES_PER_RESULT = 32


def gains_from_sorting(memory: Memory, job: RowJob, keys: Array) -> bool:
    if len(job.quantiles) <= _native.MAX_QUANTILES * FLOAT64.itemsize or not memory.can_take:
        return False
    if job.method > _native.METHOD_MIDPOINT:
        return False
    if job.skip_nan and (not memory.is_host or keys.dtype == BFLOAT16_BITS):  # The host must count each row's NaNs.
        return False
    return keys.size > 0 and math.prod([keys.shape[axis] for axis in job.along]) >= _SHORTEST_ROW


def _excerpts(q: NDArray[Any], numbers: int, method: int) -> tuple[NDArray[Any], NDArray[Any]]:
    """For ascending quantiles of so many keys: the ranks in all the excerpts, and the same quantiles of those."""
    last = max(numbers - 1, 0)
    positions = np.full((-(-q.size // _native.MAX_QUANTILES), _native.MAX_QUANTILES), float(last))
    positions.flat[: q.size] = q * last
    if method == _native.METHOD_NEAREST:  # Half way it picks the even rank, which may be odd in an excerpt.
        positions = np.rint(positions)
    below = positions.astype(np.int32)
    # Neighbours stay neighbours, and no rank grows. So no position needs more digits than it had.
    moved = np.minimum(np.diff(below, prepend=below[:, :1]), 2).cumsum(1)
    ranks, jobs = np.full((len(below), _EXCERPT), last, np.int32), np.arange(len(below))[:, None]
    ranks[jobs, moved + 1], ranks[jobs, moved] = np.minimum(below + 1, last), below
    positions -= below - moved
    positions[(positions > 0) & (positions < _LEAST_POSITION)] = _LEAST_POSITION
    return ranks.ravel(), positions.ravel()[: q.size] / (_EXCERPT - 1)


def _quantiles(memory: Memory, job: RowJob, rows: Array, numbers: int, q: NDArray[Any], dtype: DType) -> Array:
    """Ascending quantiles of the first `numbers` keys of each sorted row."""
    ranks, q = _excerpts(q, numbers, job.method)
    excerpts, results = memory.take(rows, ranks), memory.allocate((rows.shape[0], q.size), dtype)
    for i, first in enumerate(range(0, q.size, _native.MAX_QUANTILES)):
        part = slice(first, min(first + _native.MAX_QUANTILES, q.size))
        of_excerpt = job._replace(along=(1,), result_axis=1, skip_nan=False, quantiles=q[part].tobytes())
        run_rows(memory, of_excerpt, excerpts[:, i * _EXCERPT : (i + 1) * _EXCERPT], results[:, part], None)
    return results


def _quantiles_of_numbers(job: RowJob, rows: NDArray[Any], q: NDArray[Any], dtype: DType) -> Array:
    with np.errstate(invalid="ignore"):
        counts = np.count_nonzero(rows == rows, axis=1)
    results = HOST.allocate((len(rows), q.size), dtype)
    for count in set(counts.tolist()):
        alike = counts == count
        results[alike] = _quantiles(HOST, job, rows if alike.all() else rows[alike], count, q, dtype)
    return results


def fill_from_sorted_rows(memory: Memory, job: RowJob, keys: Array, results: Array) -> None:
    """`results` has the quantiles on its first axis, and then the keys' axes that are not reduced."""
    given = np.frombuffer(job.quantiles)
    q, order, inverse = np.empty_like(given), np.empty(given.size, np.int64), np.empty(given.size, np.int32)
    run_rows(HOST, RowJob(_native.SORT, _native.F64, (0,), 0), given, q, order)
    inverse[order] = np.arange(q.size)

    outer = [axis for axis in range(keys.ndim) if axis not in job.along]
    length = math.prod([keys.shape[axis] for axis in job.along])
    least = [size if axis in job.along else 1 for axis, size in enumerate(keys.shape)]
    rows_at_once = memory.block_bytes // (length * keys.dtype.itemsize + q.size * _TEMPORARY_BYTES_PER_RESULT)
    for index in blocks(keys, least, rows_at_once * length):
        block = memory.compact(keys[index].transpose([*outer, *job.along]), range(keys.ndim))
        rows = block.reshape((block.size // length, length))
        run_rows(memory, RowJob(_native.SORT, job.type, (1,), 1), rows, rows, None)
        if job.skip_nan:
            ascending = _quantiles_of_numbers(job, rows, q, results.dtype)
        else:
            ascending = _quantiles(memory, job, rows, length, q, results.dtype)
        part = results[(slice(None), *[index[axis] for axis in outer])].transpose([*range(1, results.ndim), 0])
        memory.copy(part, memory.take(ascending, inverse).reshape(part.shape))
