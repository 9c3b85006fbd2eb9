"""Medians."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._absent import take_masked_keys, take_nodata
from ._device import current_handle
from ._lazy import lazy
from ._long_rows import run_selection
from ._reduction import Axes, Reduction
from ._rows import RowJob
from ._types import DeviceArray, DType, has_nans, key_type, median_dtype, native, result_type


@cache
def _median_job(type: int, keys: DType, along: tuple[int, ...], skip_nan: bool) -> tuple[RowJob, DType]:
    dtype = native(median_dtype(keys))
    options: dict[str, Any] = {"result_type": result_type(keys, dtype), "skip_nan": skip_nan and has_nans(keys)}
    return RowJob(_native.MEDIAN, type, along, -1, **options), dtype


@cache
def _whole_median_job(keys: DType, ndim: int, skip_nan: bool) -> tuple[RowJob, DType]:
    return _median_job(key_type(keys), keys, tuple(range(ndim)), skip_nan)


def _median(a: Any, axis: Axes, out: Any, keepdims: bool, skip_nan: bool, nodata: Any = None) -> Any:
    # A small median takes a microsecond, so the commonest call skips the steps below.
    if type(a) is np.ndarray and axis is out is nodata is None and not keepdims and a.dtype.kind != "b":
        job, dtype = _whole_median_job(a.dtype, a.ndim, skip_nan)
        result = np.empty((), dtype)
        if _native.run_rows(current_handle(), job, a, result, None):
            return result[()]
    memory, keys, clrs_type, mask, like = take_masked_keys(a)
    reduction = Reduction(memory, keys, axis, (), keepdims)
    job, dtype = _median_job(clrs_type, keys.dtype, reduction.along, skip_nan)
    if nodata is not None:
        job = job.with_numbers(nodata=take_nodata(nodata, keys.dtype))
    if out is not None:
        reduction.take_output(out, dtype, like, broadcasts=skip_nan)  # as in NumPy
    medians, counts = reduction.allocate(dtype), reduction.allocate_counts(like, in_bytes=True)
    run_selection(memory, job, keys, medians, None, mask, counts)
    return reduction.finish(medians, dtype, like, counts)


@lazy("reduce")
def median(
    a: ArrayLike | DeviceArray,
    axis: Axes = None,
    out: Any = None,
    overwrite_input: bool = False,
    keepdims: bool = False,
) -> Any:
    """Return the median along some axes, or of the whole array, as `numpy.median` does.

    Integers and booleans give float64. A NaN among the keys, or no keys, give NaN. The input is never overwritten.

    The masked keys of a masked array are left out, and the result is masked where no key is left.
    """
    return _median(a, axis, out, keepdims, skip_nan=False)


@lazy("reduce")
def nanmedian(
    a: ArrayLike | DeviceArray,
    axis: Axes = None,
    out: Any = None,
    overwrite_input: bool = False,
    keepdims: bool = False,
    *,
    nodata: Any = None,
) -> Any:
    """As `median`, but leaving NaNs out, as `numpy.nanmedian` does, and keys that equal `nodata`.

    A row with no other key gives NaN, with no warning.
    """
    return _median(a, axis, out, keepdims, skip_nan=True, nodata=nodata)
