"""Quantiles and percentiles."""

import struct
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import take_keys
from ._long_rows import run_selection
from ._many_quantiles import fill_from_sorted_rows, gains_from_sorting
from ._meanings import plain_array
from ._methods import Method, take_method
from ._reduction import Axes, Reduction
from ._rows import RowJob
from ._types import BFLOAT16_BITS, FLOAT64, DeviceArray, DType, is_float, median_dtype, native, result_type

_FLOAT32 = np.dtype(np.float32)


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
    if method.picks_a_key or (has_whole_position and method.number == _native.METHOD_LINEAR):
        return keys
    if is_python_number:
        return native(median_dtype(keys))
    weight = q if q.kind == "f" else np.result_type(q, 1) if has_whole_position else FLOAT64
    product: NDArray[Any] = np.ones(1, _FLOAT32 if keys == BFLOAT16_BITS else keys) * np.ones(1, weight)
    return product.dtype


def computed_dtype(keys: DType, result: DType) -> DType:
    """The library gives the keys' own type, float32 or float64."""
    if result in (keys, native(keys)) or result.kind in "iu":
        return native(keys)
    return _FLOAT32 if result.itemsize <= 4 else FLOAT64


def _quantile(
    a: Any, q: Any, axis: Axes, out: Any, method: str, keepdims: bool, weights: Any, *, whole: int, skip_nan: bool
) -> Any:
    """`whole` is the `q` of the greatest key."""
    if weights is not None:
        raise ValueError("weights are not supported")
    how = take_method(method)
    memory, keys, clrs_type = take_keys(a)
    doubles, q_shape, q_dtype = take_fractions(q, whole)
    reduction = Reduction(memory, keys, axis, q_shape, keepdims)
    if not skip_nan and keys.size == 0 and any(keys.shape[i] == 0 for i in reduction.along):
        raise IndexError("an empty axis has no quantiles")

    key_dtype = native(keys.dtype)
    dtype = quantile_dtype(keys.dtype, how, q_dtype, type(q) in (int, float))
    if skip_nan and keys.size == 0:
        dtype = median_dtype(key_dtype)
    elif skip_nan and not q_shape:
        dtype = native(dtype)
    if out is not None:
        reduction.take_output(out, dtype, a, broadcasts=True)

    computed = computed_dtype(keys.dtype, dtype)
    results = reduction.allocate(computed)
    job = RowJob(
        _native.QUANTILE,
        clrs_type,
        reduction.along,
        0 if q_shape else -1,
        result_type=result_type(key_dtype, computed),
        skip_nan=skip_nan and is_float(key_dtype),
        method=how.number,
        quantiles=doubles,
    )
    if gains_from_sorting(memory, job, keys):
        fill_from_sorted_rows(memory, job, keys, results)
    else:
        run_selection(memory, job, keys, results, None)
    return reduction.finish(results, dtype, a)


def quantile(
    a: ArrayLike | DeviceArray,
    q: ArrayLike,
    axis: Axes = None,
    out: Any = None,
    overwrite_input: bool = False,
    method: str = "linear",
    keepdims: bool = False,
    *,
    weights: None = None,
) -> Any:
    """Return the quantiles `q`, from 0 to 1, along some axes or of the whole array, as `numpy.quantile` does.

    The axes of `q` come first in the result. `method` is any of NumPy's 13. A NaN among the keys gives NaN. The input
    is never overwritten.
    """
    return _quantile(a, q, axis, out, method, keepdims, weights, whole=1, skip_nan=False)


def nanquantile(
    a: ArrayLike | DeviceArray,
    q: ArrayLike,
    axis: Axes = None,
    out: Any = None,
    overwrite_input: bool = False,
    method: str = "linear",
    keepdims: bool = False,
    *,
    weights: None = None,
) -> Any:
    """As `quantile`, but leaving NaNs out, as `numpy.nanquantile` does. Only NaNs give NaN, with no warning."""
    return _quantile(a, q, axis, out, method, keepdims, weights, whole=1, skip_nan=True)


def percentile(
    a: ArrayLike | DeviceArray,
    q: ArrayLike,
    axis: Axes = None,
    out: Any = None,
    overwrite_input: bool = False,
    method: str = "linear",
    keepdims: bool = False,
    *,
    weights: None = None,
) -> Any:
    """As `quantile`, with `q` from 0 to 100, as `numpy.percentile` does."""
    return _quantile(a, q, axis, out, method, keepdims, weights, whole=100, skip_nan=False)


def nanpercentile(
    a: ArrayLike | DeviceArray,
    q: ArrayLike,
    axis: Axes = None,
    out: Any = None,
    overwrite_input: bool = False,
    method: str = "linear",
    keepdims: bool = False,
    *,
    weights: None = None,
) -> Any:
    """As `nanquantile`, with `q` from 0 to 100, as `numpy.nanpercentile` does."""
    return _quantile(a, q, axis, out, method, keepdims, weights, whole=100, skip_nan=True)
