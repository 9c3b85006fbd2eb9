"""Medians and quantiles of a window that moves along one axis."""

import operator
import struct
from functools import lru_cache
from typing import Any, SupportsIndex

from numpy.typing import ArrayLike

from . import _native
from ._absent import present_masked, take_masked_keys, take_nodata
from ._axes import normalize_axis
from ._filters import LARGEST_WINDOW, FilterJob, Window, allocate_mask, run_filter
from ._lazy import lazy
from ._methods import take_method
from ._quantiles import take_fractions
from ._types import (
    Array,
    DeviceArray,
    DType,
    array_call,
    is_float,
    key_type,
    median_dtype,
    native,
    refuse_times,
    result_type,
)


@lru_cache
def _job(
    dtype: DType, ndim: int, along: int, size: int, length: int, least: int, quantile: float, method: int, center: bool
) -> FilterJob:
    """Without a `quantile` it is the median, whose window must fit the axis, as in bottleneck."""
    refuse_times(dtype)
    if quantile < 0 and not 1 <= length <= size:
        raise ValueError(f"window is {length}, and must be from 1 to the axis's {size} elements")
    if length < 1:
        raise ValueError(f"window is {length}, and must be at least 1")
    if not 1 <= least <= length:
        raise ValueError(f"min_count is {least}, and must be from 1 to window, {length}")

    # No key is further from an element than the axis is long.
    furthest = max(size - 1, 0)
    before, after = (
        min(length // 2 if center else length - 1, furthest),
        min((length - 1) // 2 if center else 0, furthest),
    )
    reach = before + 1 + after
    if reach > LARGEST_WINDOW:
        raise ValueError(f"the window reaches {reach} elements, and may reach at most {LARGEST_WINDOW}")
    shape, origins = [1] * ndim, [0] * ndim
    shape[along], origins[along] = reach, before - reach // 2
    return FilterJob(
        key_type(dtype),
        *Window(tuple(shape), tuple(origins)),
        _native.BORDER_SHRINK,
        min_count=min(least, reach + 1),
        skip_nan=is_float(dtype),
        result_type=result_type(dtype, median_dtype(dtype)),
        quantile=quantile,
        method=method,
    )


def _move(
    a: Any,
    window: SupportsIndex,
    min_count: SupportsIndex | None,
    axis: SupportsIndex,
    nodata: Any,
    quantile: float = -1,
    method: int = 0,
    center: bool = False,
) -> Array:
    memory, keys, _, mask, like = take_masked_keys(a)
    length, along, dtype = operator.index(window), normalize_axis(axis, keys.ndim), native(keys.dtype)
    least = length if min_count is None else operator.index(min_count)
    job = _job(dtype, keys.ndim, along, keys.shape[along], length, least, quantile, method, bool(center))
    if nodata is not None:
        job = job._replace(nodata=take_nodata(nodata, dtype) or b"")
    result = memory.allocate_like(keys, keys.shape, median_dtype(keys.dtype))
    are_empty = allocate_mask(memory, keys, like)
    run_filter(memory, job, keys, dtype, result, mask, are_empty)
    return present_masked(memory, result, are_empty, like)


@array_call
@lazy("move")
def move_median(
    a: ArrayLike | DeviceArray,
    window: SupportsIndex,
    min_count: SupportsIndex | None = None,
    axis: SupportsIndex = -1,
    *,
    nodata: float | None = None,
) -> Array:
    """Return the median of each element and the `window - 1` before it, as `bottleneck.move_median` does.

    NaNs, masked elements and those that equal `nodata` are left out. A window with fewer than `min_count` others, by
    default `window`, gives NaN, which is masked if `a` is a masked array. Integers and booleans give float64.
    """
    return _move(a, window, min_count, axis, nodata)


@array_call
@lazy("move")
def move_quantile(
    a: ArrayLike | DeviceArray,
    window: SupportsIndex,
    q: float,
    min_count: SupportsIndex | None = None,
    axis: SupportsIndex = -1,
    *,
    method: str = "linear",
    center: bool = False,
    nodata: float | None = None,
) -> Array:
    """Return a quantile of each element and the `window - 1` before it, as pandas' `rolling(window).quantile(q)` does.

    With `center`, the window begins `window // 2` before the element. It may be longer than the axis. `method` is one
    of `numpy.quantile`'s, and an infinity is a number. The rest is as in `move_median`.
    """
    fractions, shape, _ = take_fractions(q, 1)
    if shape:
        raise ValueError(f"q must be one number, but has shape {shape}")
    return _move(
        a, window, min_count, axis, nodata, struct.unpack("d", fractions)[0], take_method(method).number, center
    )
