"""Sorts, argsorts and top-k."""

import operator
from functools import cache
from typing import Any, NamedTuple, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arguments import check_indices_fit, check_keys_fit, take_keys, take_output
from ._axes import is_in_c_order, memory_order, normalize_axis
from ._device import current_handle
from ._lazy import lazy
from ._long_rows import run_selection
from ._memory import Memory
from ._rows import RowJob, run_in_blocks, run_rows
from ._types import Array, DeviceArray, DType, array_call, is_float, key_type, native

_UINT32 = np.dtype(np.uint32)
_SHORT_ROW = 64


def _wants_stable(kind: str | None, order: object, stable: bool | None) -> bool:
    if order is not None:
        raise ValueError("order is not supported, since clrsort takes no structured arrays")
    if kind is None:
        return bool(stable)
    if stable is not None:
        raise ValueError("`kind` and `stable` can't be provided at the same time")
    if not isinstance(kind, str):
        raise TypeError(f"sort kind must be str, not {type(kind).__name__}")
    initial = kind[:1].lower()  # NumPy reads no further.
    if initial not in ("q", "h", "m", "s"):
        raise ValueError(f"sort kind must be one of 'quicksort', 'heapsort', 'mergesort' or 'stable' (got {kind!r})")
    return initial in "ms"


def flatten(memory: Memory, keys: Array) -> Array:
    """In C order. It is one row, so where it must be copied, it is copied whole."""
    if keys.ndim == 1:
        return keys
    return (keys if is_in_c_order(keys) else memory.compact(keys, range(keys.ndim))).reshape(keys.size)


@cache
def _job(operation: int, type: int, along: int, descending: bool) -> RowJob:
    return RowJob(operation, type, (along,), along, descending)


@cache
def _plain_job(operation: int, dtype: DType, ndim: int, axis: int) -> RowJob:
    return _job(operation, key_type(dtype), normalize_axis(axis, ndim), False)


def _sort_into(memory: Memory, job: RowJob, keys: Array, out: Array, is_stable: bool) -> None:
    # Only floats can tie and still differ, and only a job with indices or values is stable.
    # The built-in device's kernel for short rows writes only wide indices.
    is_short = memory.is_host and keys.shape[job.along[0]] <= _SHORT_ROW
    index_dtype = (memory.index_dtype if is_short else _UINT32) if is_stable and is_float(keys.dtype) else None
    if out.dtype == keys.dtype:
        indices = None if index_dtype is None else memory.allocate_like(keys, keys.shape, index_dtype)
        if memory.run(_native.run_rows, job, keys, out, indices):
            return
    run_in_blocks(memory, job, keys, [out, None], [native(keys.dtype), index_dtype])


@array_call
@lazy("reorder")
def sort(
    a: ArrayLike | DeviceArray,
    axis: SupportsIndex | None = -1,
    kind: str | None = None,
    order: None = None,
    *,
    stable: bool | None = None,
    descending: bool = False,
    out: Any = None,
) -> Array:
    """Return a sorted copy of an array, as `numpy.sort` does.

    NaNs come last, or first when `descending`. A stable sort keeps the order of -0.0 and +0.0; otherwise `kind` makes
    no difference. With `out` the result goes there, and `out=a` sorts in place.
    """
    # A small sort takes a microsecond, so the commonest call skips the steps below.
    if type(a) is np.ndarray and type(axis) is int and kind is order is stable is out is None and not descending:
        result = np.empty_like(a)
        if _native.run_rows(current_handle(), _plain_job(_native.SORT, a.dtype, a.ndim, axis), a, result, None):
            return result
        del result
    is_stable = _wants_stable(kind, order, stable)
    memory, keys, clrs_type = take_keys(a)
    dtype = keys.dtype
    is_copy = axis is None and memory.is_host and keys.ndim > 1 and not is_in_c_order(keys)
    if axis is None:
        keys, axis = flatten(memory, keys), 0
    job = _job(_native.SORT, clrs_type, normalize_axis(axis, keys.ndim), bool(descending))
    if out is None and is_copy and not is_stable:
        run_rows(memory, job, keys, keys, None)
        return memory.present(memory.convert(keys, dtype), a)
    if out is None:
        result = memory.allocate_like(keys, keys.shape, dtype)
        if is_stable:
            _sort_into(memory, job, keys, result, True)
        elif not memory.run(_native.run_rows, job, keys, result, None):
            del result
            copied = memory.compact(keys, memory_order(keys))
            run_rows(memory, job, copied, copied, None)
            result = memory.convert(copied, dtype)
        return memory.present(result, a)
    filled = take_output(memory, out, keys.shape, dtype, a)
    check_keys_fit(memory, filled, keys)
    is_in_place = (memory.locate(filled), filled.strides, filled.dtype) == (memory.locate(keys), keys.strides, dtype)
    result = filled
    if not is_in_place and memory.may_overlap(keys, filled):
        result = memory.allocate_like(keys, keys.shape, keys.dtype)
    _sort_into(memory, job, keys, result, is_stable)
    if result is not filled:
        memory.copy(filled, result)
    return out


@array_call
@lazy("reorder")
def argsort(
    a: ArrayLike | DeviceArray,
    axis: SupportsIndex | None = -1,
    kind: str | None = None,
    order: None = None,
    *,
    stable: bool | None = None,
    descending: bool = False,
) -> Array:
    """Return the indices that would sort an array, as `numpy.argsort` does.

    It is always stable, also when `descending`: equal keys keep their order.
    """
    _wants_stable(kind, order, stable)
    # The commonest call skips the steps below, as in `sort`.
    if type(a) is np.ndarray and type(axis) is int and a.ndim and a.dtype.kind != "b" and not descending:
        indices = np.empty_like(a, np.intp)
        if _native.run_rows(current_handle(), _plain_job(_native.ARGSORT, a.dtype, a.ndim, axis), a, None, indices):
            return indices
        del indices
    memory, keys, clrs_type = take_keys(a)
    if axis is None or not keys.ndim:
        keys = flatten(memory, keys)
    job = _job(_native.ARGSORT, clrs_type, 0 if axis is None else normalize_axis(axis, keys.ndim), bool(descending))
    indices = memory.allocate_like(keys, keys.shape, memory.index_dtype)
    run_rows(memory, job, keys, None, indices)
    return memory.present(indices, None)


class TopK(NamedTuple):
    """What `topk` returns."""

    values: Array
    indices: Array


@lazy("select_top")
def topk(
    a: ArrayLike | DeviceArray,
    k: SupportsIndex,
    axis: SupportsIndex | None = -1,
    largest: bool = True,
    sorted: bool = True,
    *,
    dim: SupportsIndex | None = None,
    out: tuple[Any, Any] | None = None,
) -> TopK:
    """Return the `k` greatest or least elements along an axis, and their indices, as `torch.topk` does.

    They are in order, the best first, whatever `sorted` is. Of equal elements the earlier wins, and NaN is greater than
    any number. `dim` is torch's name for `axis`, and None is the last axis. `out` is a pair of arrays to fill.
    """
    if dim is not None:
        if axis not in (-1, None):
            raise TypeError("give either axis or dim, not both")
        axis = dim
    if out is not None and not (isinstance(out, tuple | list) and len(out) == 2):
        raise TypeError("out must be a pair of arrays, for the values and the indices")
    memory, given, clrs_type = take_keys(a)
    keys = given if given.ndim else given.reshape(1)
    count = operator.index(k)
    along = normalize_axis(-1 if axis is None else axis, keys.ndim)
    if not 0 <= count <= keys.shape[along]:
        raise RuntimeError(f"k is {count}, which is out of range for an axis of {keys.shape[along]} elements")
    shape = (*keys.shape[:along], count, *keys.shape[along + 1 :])
    is_scalar = count and not given.ndim
    if out is not None:
        values_out = take_output(memory, out[0], () if is_scalar else shape, keys.dtype, a)
        indices_out = take_output(memory, out[1], () if is_scalar else shape, memory.index_dtype, None)
        check_indices_fit(indices_out, keys.shape[along])
        if memory.must_overlap(values_out, indices_out):
            raise ValueError("the outputs for the values and the indices use the same memory")
    values, indices = (
        memory.allocate_like(keys, shape, keys.dtype),
        memory.allocate_like(keys, shape, memory.index_dtype),
    )
    run_selection(memory, _job(_native.SELECT, clrs_type, along, bool(largest)), keys, values, indices)
    if is_scalar:
        values, indices = values.reshape(()), indices.reshape(())
    if out is None:
        return TopK(memory.present(values, a), memory.present(indices, None))
    check_keys_fit(memory, values_out, values)
    memory.copy(values_out, values)
    memory.copy(indices_out, indices)
    return TopK(*out)
