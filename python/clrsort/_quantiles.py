"""Quantiles and percentiles."""

import struct
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._absent import take_masked_keys, take_nodata
from ._lazy import lazy
from ._long_rows import run_selection
from ._meanings import plain_array
from ._methods import Method, take_method
from ._reduction import Axes, Reduction
from ._rows import RowJob, run_sorted_rows
from ._types import (
    BFLOAT16_BITS,
    FLOAT32,
    FLOAT64,
    Array,
    DeviceArray,
    DType,
    has_nans,
    is_time,
    key_type,
    median_dtype,
    native,
    result_type,
)
from ._weights import check_weights, least_shares, take_weights

_FEW_QUANTILES = 8  # For more, the library may sort a copy of the keys.


def take_fractions(q: Any, whole: int) -> tuple[bytes, tuple[int, ...], DType]:
    """`q / whole` as doubles, its shape, and the dtype that NumPy gives that quotient."""
    if type(q) in (int, float) and 0 <= q <= whole:
        return struct.pack("d", q / whole), (), FLOAT64 if type(q) is float or whole != 1 else np.dtype(int)
    given = plain_array(q, "q")
    if given.dtype.kind not in "biuf":
        raise TypeError(f"q must be real numbers, not {given.dtype}")
    if given.ndim > 2:
        raise ValueError(f"q has {given.ndim} axes, and may have at most 2")
    fractions = given.astype(FLOAT64) / whole
    if fractions.size and not (fractions.min() >= 0 and fractions.max() <= 1):
        raise ValueError(f"{'Quantiles' if whole == 1 else 'Percentiles'} must be in the range [0, {whole}]")
    return fractions.tobytes(), given.shape, given.dtype if whole == 1 or given.dtype.kind == "f" else FLOAT64


@cache
def quantile_dtype(keys: DType, method: Method, q: DType, is_python_number: bool) -> DType:
    """The dtype of NumPy 2.4's result, which keeps even the keys' byte order where it picks one."""
    has_whole_position = method.has_whole_ends and q.kind != "f"
    if is_time(keys):
        return keys if method.picks_a_key else native(keys)
    if method.picks_a_key or (has_whole_position and method.number == _native.METHOD_LINEAR):
        return keys
    if is_python_number:
        return native(median_dtype(keys))
    weight = q if q.kind == "f" else np.result_type(q, 1) if has_whole_position else FLOAT64
    product: NDArray[Any] = np.ones(1, FLOAT32 if keys == BFLOAT16_BITS else keys) * np.ones(1, weight)
    return product.dtype


def _computed_dtype(keys: DType, result: DType) -> DType:
    """The library gives the keys' own type, float32 or float64."""
    if result in (keys, native(keys)) or result.kind in "iu":
        return native(keys)
    return FLOAT32 if result.itemsize <= 4 else FLOAT64


def job_with_float_results(
    keys: Array, clrs_type: int, q: Any, method: str | None, skip_nan: bool, nodata: Any
) -> tuple[RowJob, tuple[int, ...], DType]:
    """For segments and groups, which may be empty: a job with no axes yet, the shape of `q`, and the results' dtype.

    Without a `method` the job is for medians.
    """
    dtype, absent = native(median_dtype(keys.dtype)), take_nodata(nodata, keys.dtype)
    skips = (skip_nan or (nodata is not None and absent is None)) and has_nans(keys.dtype)
    job = RowJob(_native.MEDIAN, clrs_type, (), -1, result_type=result_type(keys.dtype, dtype), skip_nan=skips)
    job = job.with_numbers(nodata=absent)
    if method is None:
        return job, (), dtype
    doubles, q_shape, _ = take_fractions(q, 1)
    return (
        job._replace(operation=_native.QUANTILE, method=take_method(method).number, quantiles=doubles),
        q_shape,
        dtype,
    )


def _quantile(
    a: Any,
    q: Any,
    axis: Axes,
    out: Any,
    method: str,
    keepdims: bool,
    weights: Any,
    check: bool,
    nodata: Any = None,
    *,
    whole: int,
    skip_nan: bool,
) -> Any:
    """`whole` is the `q` of the greatest key."""
    if weights is not None and method != "inverted_cdf":
        raise ValueError(f"Only method 'inverted_cdf' supports weights. Got: {method}.")
    how = take_method(method)
    memory, keys, clrs_type, mask, like = take_masked_keys(a)
    doubles, q_shape, q_dtype = take_fractions(q, whole)
    reduction = Reduction(memory, keys, axis, q_shape, keepdims)
    if weights is not None:
        weights = take_weights(memory, weights, keys, None if axis is None else reduction.along)
        doubles = least_shares(doubles, q_dtype)
    if not skip_nan and keys.size == 0 and any(keys.shape[i] == 0 for i in reduction.along):
        raise IndexError("an empty axis has no quantiles")

    key_dtype = native(keys.dtype)
    dtype = quantile_dtype(keys.dtype, how, q_dtype, type(q) in (int, float))
    if skip_nan and keys.size == 0:
        dtype = median_dtype(key_dtype)
    elif skip_nan and not q_shape:
        dtype = native(dtype)
    if out is not None:
        reduction.take_output(out, dtype, like, broadcasts=True)

    computed = _computed_dtype(keys.dtype, dtype)
    results, counts = reduction.allocate(computed), reduction.allocate_counts(like, in_bytes=True)
    job = RowJob(
        _native.QUANTILE,
        clrs_type,
        reduction.along,
        0 if q_shape else -1,
        result_type=result_type(key_dtype, computed),
        skip_nan=skip_nan and has_nans(key_dtype),
        method=how.number,
        quantiles=doubles,
    )
    if nodata is not None:
        job = job.with_numbers(nodata=take_nodata(nodata, key_dtype))
    if weights is not None and keys.size:
        skipped = memory.zero_counter() if check or memory.is_host else None
        job = job.with_numbers(weight_type=key_type(weights.dtype))
        run_sorted_rows(memory, job, keys, results, weights=weights, mask=mask, counts_out=counts, skipped=skipped)
        if skipped is not None:
            check_weights(memory, weights, skipped)
    elif len(doubles) > _FEW_QUANTILES * FLOAT64.itemsize:
        run_sorted_rows(memory, job, keys, results, mask=mask, counts_out=counts)
    else:
        run_selection(memory, job, keys, results, None, mask, counts)
    return reduction.finish(results, dtype, like, counts)


@lazy("reduce")
def quantile(
    a: ArrayLike | DeviceArray,
    q: ArrayLike,
    axis: Axes = None,
    out: Any = None,
    overwrite_input: bool = False,
    method: str = "linear",
    keepdims: bool = False,
    *,
    weights: ArrayLike | DeviceArray | None = None,
    check: bool = True,
) -> Any:
    """Return the quantiles `q`, from 0 to 1, along some axes or of the whole array, as `numpy.quantile` does.

    The axes of `q` come first in the result. `method` is any of NumPy's 13. A NaN among the keys gives NaN, and the
    masked keys of a masked array are left out. The input is never overwritten.

    `weights` need the method "inverted_cdf", and have the shape of `a` or of its `axis`. Those that are negative, not
    finite or all zero raise ValueError. To tell that, a call on a device waits for its result. With `check=False` it
    does not, and such a row gives NaN, or 0 for integers.
    """
    return _quantile(a, q, axis, out, method, keepdims, weights, check, whole=1, skip_nan=False)


@lazy("reduce")
def nanquantile(
    a: ArrayLike | DeviceArray,
    q: ArrayLike,
    axis: Axes = None,
    out: Any = None,
    overwrite_input: bool = False,
    method: str = "linear",
    keepdims: bool = False,
    *,
    weights: ArrayLike | DeviceArray | None = None,
    nodata: Any = None,
    check: bool = True,
) -> Any:
    """As `quantile`, but leaving NaNs out, as `numpy.nanquantile` does, and keys that equal `nodata`.

    A row with no other key gives NaN, with no warning. Where the result is an integer, it gives `nodata`.
    """
    return _quantile(a, q, axis, out, method, keepdims, weights, check, nodata, whole=1, skip_nan=True)


@lazy("reduce")
def percentile(
    a: ArrayLike | DeviceArray,
    q: ArrayLike,
    axis: Axes = None,
    out: Any = None,
    overwrite_input: bool = False,
    method: str = "linear",
    keepdims: bool = False,
    *,
    weights: ArrayLike | DeviceArray | None = None,
    check: bool = True,
) -> Any:
    """As `quantile`, with `q` from 0 to 100, as `numpy.percentile` does."""
    return _quantile(a, q, axis, out, method, keepdims, weights, check, whole=100, skip_nan=False)


@lazy("reduce")
def nanpercentile(
    a: ArrayLike | DeviceArray,
    q: ArrayLike,
    axis: Axes = None,
    out: Any = None,
    overwrite_input: bool = False,
    method: str = "linear",
    keepdims: bool = False,
    *,
    weights: ArrayLike | DeviceArray | None = None,
    nodata: Any = None,
    check: bool = True,
) -> Any:
    """As `nanquantile`, with `q` from 0 to 100, as `numpy.nanpercentile` does."""
    return _quantile(a, q, axis, out, method, keepdims, weights, check, nodata, whole=100, skip_nan=True)
