"""Medians and quantiles of the groups that labels divide an axis into."""

import math
import operator
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike

from ._absent import is_masked, present_masked, take_masked_keys
from ._axes import is_in_c_order, memory_order, normalize_axis
from ._lazy import lazy
from ._memory import Memory
from ._quantiles import job_with_float_results
from ._rows import RowJob, read_extreme, sorted_blocks, try_rows
from ._types import Array, DeviceArray, key_type

_MOST_GROUPS = 2**31 - 1


def _take_labels(memory: Memory, labels: Any, length: int) -> Array:
    given = memory.accept(labels, "labels")
    if given.shape != (length,):
        raise ValueError(f"labels has shape {given.shape}, but must have one for each of the axis's {length} places")
    if given.dtype.kind not in "iu" and length:  # An empty list becomes floats.
        raise TypeError(
            f"labels must be integers, not {given.dtype}: number them with pandas.factorize or numpy.unique"
        )
    return given if is_in_c_order(given) else memory.compact(given, [0])


def _greatest_label(memory: Memory, labels: Array) -> int:
    if not labels.size:
        return -1
    return int(labels.max() if memory.is_host else read_extreme(memory, labels, greatest=True))


def _count_groups(memory: Memory, labels: Array, groups: SupportsIndex | None, is_checked_here: bool) -> int:
    if groups is None:
        if (greatest := _greatest_label(memory, labels)) >= _MOST_GROUPS:
            raise ValueError(f"a label is {greatest}, but there can be at most {_MOST_GROUPS} groups")
        return max(greatest + 1, 0)
    count = operator.index(groups)
    if not 0 <= count <= _MOST_GROUPS:
        raise ValueError(f"groups is {count}, and must be from 0 to {_MOST_GROUPS}")
    if is_checked_here and (greatest := _greatest_label(memory, labels)) >= count:
        raise ValueError(f"a label is {greatest}, but there are only {count} groups")
    return count


def _fill(
    memory: Memory, job: RowJob, keys: Array, labels: Array, mask: Array | None, results: Array, counts: Array | None
) -> None:
    """`results` and `counts` have their axes in the keys' order, so that with a copy of some rows they are one batch."""
    (axis,), order = job.along, memory_order(keys)
    labels = labels.reshape((labels.size, *[1] * (keys.ndim - 1 - axis)))
    for index in sorted_blocks(memory, keys, job.along):
        out = results[(*index[:axis], slice(None), *index[axis + 1 :])]
        counts_out = None if counts is None else counts[(*index[:axis], *index[axis + 1 :], 0, ...)]
        block, masked = keys[index], None if mask is None else mask[index]
        if not try_rows(memory, job, block, out, None, counts_out=counts_out, labels=labels, mask=masked):
            block, labels = memory.compact(block, order), memory.compact(labels, range(labels.ndim))
            masked = None if masked is None else memory.compact(masked, order)
            if not try_rows(memory, job, block, out, None, counts_out=counts_out, labels=labels, mask=masked):
                raise AssertionError("a block is one batch")


def _reduce_groups(
    values: Any, labels: Any, q: Any, method: str | None, groups: Any, axis: SupportsIndex, nodata: Any, check: bool
) -> Any:
    memory, keys, clrs_type, mask, like = take_masked_keys(values)
    along = normalize_axis(axis, keys.ndim)
    job, q_shape, dtype = job_with_float_results(keys, clrs_type, q, method, True, nodata)
    given, k = _take_labels(memory, labels, keys.shape[along]), math.prod(q_shape)
    # On the host, the library checks the labels of any job that it is given.
    count = _count_groups(memory, given, groups, not (keys.size and k and groups) if memory.is_host else check)

    order, before, after = memory_order(keys), keys.shape[:along], keys.shape[along + 1 :]
    results = memory.allocate_in_order((*before, count * k, *after), dtype, order)
    counts = None
    if is_masked(like):
        outer = [each - (each > along) for each in order if each != along]
        counts = memory.allocate_in_order((*before, *after, count), np.dtype(np.uint32), [*outer, len(outer)])
    if results.size:
        label_type = key_type(given.dtype if given.size else np.dtype(np.uint8))
        job = job._replace(along=(along,), result_axis=along).with_numbers(groups=count, label_type=label_type)
        _fill(memory, job, keys, given, mask, results, counts)

    if not memory.is_host and not is_in_c_order(results):
        results = memory.compact(results, range(keys.ndim))
    if q_shape:
        by_quantile = results.reshape((math.prod(before) * count, k, math.prod(after))).transpose([1, 0, 2])
        results = memory.compact(by_quantile, range(3)).reshape((*q_shape, *before, count, *after))
    return present_masked(memory, results, None if counts is None else np.moveaxis(counts == 0, -1, along), like)


@lazy("reduce_groups")
def group_median(
    values: ArrayLike | DeviceArray,
    labels: ArrayLike | DeviceArray,
    *,
    groups: SupportsIndex | None = None,
    axis: SupportsIndex = -1,
    nodata: Any = None,
    check: bool = True,
) -> Any:
    """Return the median of each group of values along an axis.

    `labels` has an integer for each place along `axis`: the number of its group, or a negative one for none. The result
    has `groups` places there, by default the greatest label + 1. NaNs, masked values and those that equal `nodata` are
    left out, and a group with no other value gives NaN. Integers and booleans give float64.

    A label that is `groups` or more raises ValueError. To find the greatest, a call on a device waits. With `groups`
    and `check=False` it does not, and such a label names no group.
    """
    return _reduce_groups(values, labels, None, None, groups, axis, nodata, check)


@lazy("reduce_groups")
def group_quantile(
    values: ArrayLike | DeviceArray,
    labels: ArrayLike | DeviceArray,
    q: ArrayLike,
    *,
    groups: SupportsIndex | None = None,
    axis: SupportsIndex = -1,
    method: str = "linear",
    nodata: Any = None,
    check: bool = True,
) -> Any:
    """As `group_median`, for the quantiles `q` by one of NumPy's methods. The axes of `q` come first in the result."""
    return _reduce_groups(values, labels, q, str(method), groups, axis, nodata, check)
