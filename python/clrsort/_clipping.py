"""Sigma clipping, for `clrsort.stats`."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._absent import is_masked, present_masked, take_nodata
from ._lazy import lazy
from ._memory import HOST
from ._reduction import Axes
from ._rows import RowJob, run_rows
from ._samples import Sample, refuse_callable, take_real
from ._sorting import flatten
from ._types import FLOAT32, FLOAT64, Array, DeviceArray, DType, is_float, median_dtype

_BOOL = np.dtype(bool)
_CENTERS = {"median": _native.CENTER_MEDIAN, "mean": _native.CENTER_MEAN}
_DEVIATIONS = {"std": _native.DEVIATION_STD, "mad_std": _native.DEVIATION_MAD_STD}


def _take_choice(given: Any, name: str, choices: dict[str, int]) -> int:
    if isinstance(given, str) and given in choices:
        return choices[given]
    names = " or ".join(map(repr, choices))
    if callable(given):
        raise refuse_callable(name, f"pass {names}")
    raise ValueError(f"{given!r} is an invalid {name}: pass {names}")


def _take_sigma(given: Any, name: str) -> float:
    sigma = take_real(given, name)
    if not sigma >= 0:
        raise ValueError(f"{name} is {given}, and must not be negative or NaN")
    return sigma


def _take_count(given: Any, name: str) -> int:
    count = take_real(given, name)
    if not (count >= 0 and count.is_integer()):
        raise ValueError(f"{name} is {given}, and must be a whole number that is not negative")
    return min(int(count), 2**31 - 1)  # No row has so many keys.


def _take_rule(
    sigma: Any, lower: Any, upper: Any, maxiters: Any, cenfunc: Any, stdfunc: Any, grow: Any
) -> dict[str, Any]:
    """The job's fields that say what is clipped. As in astropy, 0 stands for None."""
    if grow:
        raise ValueError("grow is not supported: dilate the mask of sigma_clip's result instead")
    sigma_lower = (lower is not None and _take_sigma(lower, "sigma_lower")) or _take_sigma(sigma, "sigma")
    sigma_upper = (upper is not None and _take_sigma(upper, "sigma_upper")) or _take_sigma(sigma, "sigma")
    if not sigma_lower and not sigma_upper:
        raise ValueError("sigma is 0, and must be above 0")
    return {
        "sigma_lower": sigma_lower,
        "sigma_upper": sigma_upper,
        "rounds": 0 if maxiters is None or maxiters == math.inf else _take_count(maxiters, "maxiters"),
        "center": _take_choice(cenfunc, "cenfunc", _CENTERS),
        "deviation": _take_choice(stdfunc, "stdfunc", _DEVIATIONS),
    }


def _clip(
    sample: Sample, axis: Axes, rule: dict[str, Any], statistics: int, dtype: DType, likes: list[Any], **views: Array
) -> list[Any]:
    """Runs the job, and returns each of its `statistics` as an array of the same kind as one of `likes`."""
    reduction = sample.reduction(axis)
    count = statistics.bit_count()
    results = reduction.allocate_several(count, dtype) if count else None
    counts = reduction.allocate_counts(likes[0])
    job = sample.job(
        _native.SIGMA_CLIP,
        reduction.along,
        0 if count else -1,
        dtype if count else sample.dtype,
        False,
        statistics=statistics,
        **rule,
    )
    sample.run(job, results, **{"counts_out": counts, **views})
    if results is None:
        return []
    return [reduction.finish(results[i : i + 1], dtype, like, counts) for i, like in enumerate(likes)]


def _survivors(sample: Sample, is_clipped: Array, counts: Array | None) -> Array:
    """The keys that are left, in C order. Their number depends on the data, so on a device this waits."""
    memory = sample.memory
    if memory.is_host:
        return sample.keys[~is_clipped]
    count, keys, flags = int(memory.read(counts)), flatten(memory, sample.keys), flatten(memory, is_clipped)
    ordered = memory.allocate(keys.shape, keys.dtype)
    job = RowJob(_native.SORT, _native.U8, (0,), 0).with_numbers(value_size=keys.dtype.itemsize)
    run_rows(memory, job, flags, flags, None, values=keys, values_out=ordered)
    return memory.compact(ordered[:count], [0])


def _as_masked(sample: Sample, is_clipped: Array, copy: bool) -> Any:
    keys = sample.keys.copy("K") if copy else sample.keys
    if is_masked(sample.like):
        return present_masked(sample.memory, keys, is_clipped, sample.like)
    return np.ma.MaskedArray(sample.memory.present(keys, sample.like), is_clipped)


@lazy("clip")
def sigma_clip(
    data: ArrayLike | DeviceArray,
    sigma: float = 3.0,
    sigma_lower: float | None = None,
    sigma_upper: float | None = None,
    maxiters: int | None = 5,
    cenfunc: str = "median",
    stdfunc: str = "std",
    axis: Axes = None,
    masked: bool = True,
    return_bounds: bool = False,
    copy: bool = True,
    grow: bool | None = False,
    *,
    nodata: Any = None,
) -> Any:
    """Reject the outliers along some axes, or of the whole array, as `astropy.stats.sigma_clip` does.

    Elements that are masked, equal to `nodata` or not finite go first. Each round then rejects those that lie more than
    `sigma` deviations ("std" or "mad_std") from the center ("median" or "mean") of the rest.

    The result is a masked array. With `masked=False`, which tensors and pyopencl arrays need, rejected elements become
    NaN, or with no `axis` the others are returned in one row. `return_bounds` adds the last round's bounds.
    """
    rule = _take_rule(sigma, sigma_lower, sigma_upper, maxiters, cenfunc, stdfunc, grow)
    sample = Sample(data, nodata)
    memory, keys, bare = sample.memory, sample.keys, sample.bare
    if masked and memory is not HOST:
        raise TypeError("only NumPy has masked arrays: pass masked=False, and an axis to get NaN for what is clipped")
    views: dict[str, Array] = {}
    if masked or axis is None:
        views["mask_out"] = memory.allocate_like(keys, keys.shape, _BOOL)
        if not memory.is_host:
            views["counts_out"] = memory.allocate((), memory.index_dtype)
    elif copy or (memory is HOST and not isinstance(bare, np.ndarray)):
        views["clipped_out"] = memory.allocate_like(keys, keys.shape, keys.dtype if is_float(sample.dtype) else FLOAT32)
    elif is_float(sample.dtype):
        views["clipped_out"] = memory.accept_output(bare, keys.dtype, bare)
    else:
        raise TypeError(
            f"an array of {sample.dtype} cannot hold NaN for what is clipped: pass copy=True or masked=True"
        )

    statistics = _native.CLIP_LOW | _native.CLIP_HIGH if return_bounds else 0
    bounds = _clip(
        sample, axis, rule, statistics, median_dtype(sample.dtype) if axis is None else FLOAT64, [bare, bare], **views
    )
    if masked:
        clipped = _as_masked(sample, views["mask_out"], bool(copy))
    else:
        result = (
            _survivors(sample, views["mask_out"], views.get("counts_out")) if axis is None else views["clipped_out"]
        )
        clipped = memory.present(result, bare)
    return (clipped, *bounds) if return_bounds else clipped


def _take_mask(sample: Sample, mask: Any) -> Array:
    """A byte for each key, or one for all."""
    memory = sample.memory
    taken = memory.accept(mask, "mask")
    if taken.ndim and tuple(taken.shape) != tuple(sample.keys.shape):
        raise ValueError(f"mask has shape {tuple(taken.shape)}, but the data has shape {tuple(sample.keys.shape)}")
    if taken.dtype.kind not in "biuf":
        raise TypeError(f"mask must hold booleans or numbers, not {taken.dtype}")
    return taken if taken.dtype.itemsize == 1 else memory.accept((taken if memory.is_host else mask) != 0, "mask")


def _add_mask(sample: Sample, mask: Array) -> None:
    if sample.mask is None:
        sample.mask = mask
    elif sample.memory.is_host:
        sample.mask = np.logical_or(sample.mask, mask)
    else:
        first, second = (sample.memory.present(each, None) != 0 for each in (sample.mask, mask))
        sample.mask = sample.memory.accept(first | second, "mask")


def _mask_value(sample: Sample, given: Any) -> None:
    """Leaves out what `numpy.ma.masked_values` masks: integers that equal the value, and floats that are close to it."""
    value = int(given) if isinstance(given, int | np.integer) else take_real(given, "mask_value")
    reach = 1e-8 + 1e-5 * abs(value) if is_float(sample.dtype) and math.isfinite(value) else 0
    if not is_float(sample.dtype):
        try:
            key = take_nodata(value, sample.dtype)
        except ValueError:  # No key can equal it.
            return
        if sample.nodata is None:
            sample.nodata = key
            return
    numbers = sample.keys if sample.memory is HOST else sample.like
    with np.errstate(over="ignore"):
        _add_mask(sample, sample.memory.accept((numbers >= value - reach) & (numbers <= value + reach), "mask"))


@lazy("reduce")
def sigma_clipped_stats(
    data: ArrayLike | DeviceArray,
    mask: ArrayLike | DeviceArray | None = None,
    mask_value: float | None = None,
    sigma: float = 3.0,
    sigma_lower: float | None = None,
    sigma_upper: float | None = None,
    maxiters: int | None = 5,
    cenfunc: str = "median",
    stdfunc: str = "std",
    std_ddof: int = 0,
    axis: Axes = None,
    grow: bool | None = False,
    *,
    nodata: Any = None,
) -> tuple[Any, Any, Any]:
    """Return the mean, median and standard deviation of what `sigma_clip` keeps, as astropy's call of this name does.

    Elements are left out where `mask` is true, and where they are close to `mask_value`. `nodata` matches exactly, and
    needs no memory for a mask.
    """
    rule = _take_rule(sigma, sigma_lower, sigma_upper, maxiters, cenfunc, stdfunc, grow)
    rule["ddof"] = _take_count(std_ddof, "std_ddof")
    sample = Sample(data, nodata)
    if mask is not None:
        _add_mask(sample, _take_mask(sample, mask))
    if mask_value is not None:
        _mask_value(sample, mask_value)
    dtype = sample.dtype if is_float(sample.dtype) else FLOAT64 if axis is None else FLOAT32
    statistics = _native.CLIP_MEAN | _native.CLIP_MEDIAN | _native.CLIP_STD
    mean, median, std = _clip(sample, axis, rule, statistics, dtype, [data, data, sample.like_differences])
    return mean, median, std
