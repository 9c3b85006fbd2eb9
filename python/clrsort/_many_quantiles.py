"""Thousands of quantiles of long rows in host memory.

A job takes MAX_QUANTILES of them, and reads every key. So here the library sorts each row once instead, and the results
are read from it by the rules of CLRS_QUANTILE.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._axes import blocks
from ._memory import HOST
from ._rows import RowJob, run_rows
from ._types import BFLOAT16_BITS, FLOAT64, is_float

# Below this, one more job costs less than looking up its quantiles would.
_SHORTEST_ROW = 1024
# Each result takes a dozen temporary doubles.
_RESULTS_AT_ONCE = 1 << 16


def gains_from_sorting(job: RowJob, keys: NDArray[Any]) -> bool:
    is_many = len(job.quantiles) > _native.MAX_QUANTILES * FLOAT64.itemsize and keys.dtype != BFLOAT16_BITS
    return is_many and keys.size > 0 and math.prod([keys.shape[axis] for axis in job.along]) >= _SHORTEST_ROW


def _look_up(rows: NDArray[Any], numbers: NDArray[Any], q: NDArray[Any], method: int, dtype: Any) -> NDArray[Any]:
    """The quantiles of the first `numbers` keys of each sorted row."""
    position = q * np.maximum(numbers - 1, 0)
    below, above = np.floor(position), np.ceil(position)

    def key_at(rank: NDArray[Any]) -> NDArray[Any]:
        return np.take_along_axis(rows, rank.astype(np.intp), 1).astype(dtype)

    ranks = {_native.METHOD_LOWER: below, _native.METHOD_HIGHER: above, _native.METHOD_NEAREST: np.rint(position)}
    if method in ranks or not is_float(dtype):  # Integer results come only from a `q` of 0 or 1.
        return key_at(ranks.get(method, below))
    low, high = key_at(below).astype(FLOAT64), key_at(above).astype(FLOAT64)
    weight = 0.5 if method == _native.METHOD_MIDPOINT else position - below
    return np.where(low == high, low, np.clip(low * (1 - weight) + high * weight, low, high))


def fill_from_sorted_rows(job: RowJob, keys: NDArray[Any], results: NDArray[Any]) -> None:
    """`results` has the quantiles on its first axis, and then the keys' axes that are not reduced."""
    q = np.frombuffer(job.quantiles)
    outer = [axis for axis in range(keys.ndim) if axis not in job.along]
    length = math.prod([keys.shape[axis] for axis in job.along])
    least = [size if axis in job.along else 1 for axis, size in enumerate(keys.shape)]
    elements = min(HOST.block_bytes // keys.itemsize, _RESULTS_AT_ONCE // q.size * length)
    for index in blocks(keys, least, elements):
        rows = HOST.compact(keys[index].transpose([*outer, *job.along]), range(keys.ndim)).reshape(-1, length)
        run_rows(HOST, RowJob(_native.SORT, job.type, (1,), 1), rows, rows, None)
        with np.errstate(all="ignore"):
            nans = np.count_nonzero(rows != rows, axis=1, keepdims=True)
            found = _look_up(rows, length - nans, q, job.method, results.dtype)
        if not job.skip_nan and nans.any():
            found[nans[:, 0] > 0] = np.nan
        part = results[(slice(None), *[index[axis] for axis in outer])]
        HOST.copy(part, found.T.reshape(part.shape))
