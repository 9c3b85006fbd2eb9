"""Medians and quantiles."""

import math
import struct
from collections.abc import Sequence
from functools import cache
from typing import Any, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import check_keys_fit, take_keys, take_output
from ._axes import as_indices, is_in_c_order, memory_order, normalize_axis
from ._long_rows import run_selection
from ._many_quantiles import fill_from_sorted_rows, gains_from_sorting
from ._meanings import plain_array
from ._memory import Memory
from ._rows import RowJob
from ._types import BFLOAT16_BITS, FLOAT64, Array, DeviceArray, DType, is_float, median_dtype, native, result_type

Axes: TypeAlias = SupportsIndex | Sequence[SupportsIndex] | None

_FLOAT32 = np.dtype(np.float32)
_METHODS = {
    "linear": _native.METHOD_LINEAR,
    "lower": _native.METHOD_LOWER,
    "higher": _native.METHOD_HIGHER,
    "nearest": _native.METHOD_NEAREST,
    "midpoint": _native.METHOD_MIDPOINT,
}


class _Reduction:
    """The axes that a call reduces, and its result: `leading` axes, then those of the keys that remain."""

    def __init__(self, memory: Memory, keys: Array, axis: Axes, leading: tuple[int, ...], keepdims: bool) -> None:
        self._memory, self._keys, self._leading, self._keeps_axes = memory, keys, leading, keepdims
        self._remaining: Sequence[int] = ()
        self._outer_shape: tuple[int, ...] = ()
        if axis is None:
            self.along = tuple(range(keys.ndim))
        else:
            self.along = tuple([normalize_axis(each, keys.ndim) for each in as_indices(axis)])
            self._remaining = [i for i in range(keys.ndim) if i not in self.along]
            if len(self.along) + len(self._remaining) > keys.ndim:
                raise ValueError("repeated axis")
            self._outer_shape = tuple([keys.shape[i] for i in self._remaining])
        self._shape = leading + self._outer_shape
        if keepdims:
            self._shape = (*leading, *[1 if i in self.along else size for i, size in enumerate(keys.shape)])
        self._out: Any = None

    def take_output(self, out: Any, dtype: DType, like: Any, broadcasts: bool) -> None:
        """With `broadcasts`, `out` may have any shape that the result broadcasts to."""
        shape, given = self._shape, tuple(getattr(out, "shape", ()))
        if broadcasts and len(given) >= len(shape):
            fits = all(size in (1, wanted) for size, wanted in zip(reversed(shape), reversed(given)))
            shape = given if fits else shape
        self._out, self._filled = out, take_output(self._memory, out, shape, dtype, like)

    def allocate(self, dtype: DType) -> Array:
        """An array for the results, with one axis for all the leading ones, if there are any."""
        shape = (math.prod(self._leading), *self._outer_shape) if self._leading else self._outer_shape
        if len(self._remaining) < 2 or not self._memory.is_host or is_in_c_order(self._keys):
            return self._memory.allocate(shape, dtype)
        first = len(shape) - len(self._remaining)
        order = [first + self._remaining.index(i) for i in memory_order(self._keys) if i in self._remaining]
        return self._memory.allocate_in_order(shape, dtype, [*range(first), *order])

    def finish(self, results: Array, dtype: DType, like: Any) -> Any:
        memory = self._memory
        if results.shape != self._shape:
            results = results.reshape(self._shape)
        if self._out is not None:
            check_keys_fit(memory, self._filled, results)
            memory.copy(self._filled, results)
            return self._out
        if results.dtype != dtype:
            results = memory.convert(results, dtype)
        is_scalar = memory.is_host and not self._shape and not self._keeps_axes
        return memory.present(results[()] if is_scalar else results, like)


@cache
def _median_job(type: int, keys: DType, along: tuple[int, ...], skip_nan: bool) -> tuple[RowJob, DType]:
    dtype = native(median_dtype(keys))
    options: dict[str, Any] = {"result_type": result_type(keys, dtype), "skip_nan": skip_nan and is_float(keys)}
    return RowJob(_native.MEDIAN, type, along, -1, **options), dtype


def _median(a: Any, axis: Axes, out: Any, keepdims: bool, skip_nan: bool) -> Any:
    memory, keys, clrs_type = take_keys(a)
    reduction = _Reduction(memory, keys, axis, (), keepdims)
    job, dtype = _median_job(clrs_type, keys.dtype, reduction.along, skip_nan)
    if out is not None:
        reduction.take_output(out, dtype, a, broadcasts=skip_nan)  # as in NumPy
    medians = reduction.allocate(dtype)
    run_selection(memory, job, keys, medians, None)
    return reduction.finish(medians, dtype, a)


def median(
    a: ArrayLike | DeviceArray,
    axis: Axes = None,
    out: Any = None,
    overwrite_input: bool = False,
    keepdims: bool = False,
) -> Any:
    """Return the median along some axes, or of the whole array, as `numpy.median` does.

    Integers and booleans give float64. A NaN among the keys, or no keys, give NaN. The input is never overwritten.
    """
    return _median(a, axis, out, keepdims, skip_nan=False)


def nanmedian(
    a: ArrayLike | DeviceArray,
    axis: Axes = None,
    out: Any = None,
    overwrite_input: bool = False,
    keepdims: bool = False,
) -> Any:
    """As `median`, but leaving NaNs out, as `numpy.nanmedian` does. Only NaNs give NaN, with no warning."""
    return _median(a, axis, out, keepdims, skip_nan=True)


def _take_fractions(q: Any, whole: int) -> tuple[bytes, tuple[int, ...], DType]:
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
def _interpolated_dtype(keys: DType, q: DType, is_python_number: bool) -> DType:
    """The dtype in which NumPy 2.4 interpolates between two keys."""
    if is_python_number:
        return native(median_dtype(keys))
    if keys == BFLOAT16_BITS:
        keys = _FLOAT32
    product: NDArray[Any] = np.ones(1, keys) * np.ones(1, q if q.kind == "f" else FLOAT64)
    return product.dtype


def _quantile(
    a: Any, q: Any, axis: Axes, out: Any, method: str, keepdims: bool, weights: Any, *, whole: int, skip_nan: bool
) -> Any:
    """`whole` is the `q` of the greatest key."""
    if weights is not None:
        raise ValueError("weights are not supported")
    if method not in _METHODS:
        raise ValueError(f"method {method!r} is not supported: use one of {', '.join(_METHODS)}")
    memory, keys, clrs_type = take_keys(a)
    doubles, q_shape, q_dtype = _take_fractions(q, whole)
    reduction = _Reduction(memory, keys, axis, q_shape, keepdims)
    if not skip_nan and keys.size == 0 and any(keys.shape[i] == 0 for i in reduction.along):
        raise IndexError("an empty axis has no quantiles")

    key_dtype = native(keys.dtype)
    if skip_nan and keys.size == 0:
        dtype = median_dtype(key_dtype)
    elif method == "midpoint" or (method == "linear" and q_dtype.kind == "f"):
        dtype = _interpolated_dtype(keys.dtype, q_dtype, type(q) in (int, float))
    else:  # NumPy keeps even the keys' byte order, except in the nan calls with a single `q`.
        dtype = key_dtype if skip_nan and not q_shape else keys.dtype
    if out is not None:
        reduction.take_output(out, dtype, a, broadcasts=True)

    # The library gives the keys' own type, float32 or float64.
    computed = key_dtype if dtype in (keys.dtype, key_dtype) else _FLOAT32 if dtype.itemsize <= 4 else FLOAT64
    results = reduction.allocate(computed)
    job = RowJob(
        _native.QUANTILE,
        clrs_type,
        reduction.along,
        0 if q_shape else -1,
        result_type=result_type(key_dtype, computed),
        skip_nan=skip_nan and is_float(key_dtype),
        method=_METHODS[method],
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

    The axes of `q` come first in the result. `method` is "linear", "lower", "higher", "nearest" or "midpoint"; NumPy's
    other methods, and `weights`, raise ValueError. A NaN among the keys gives NaN. The input is never overwritten.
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
