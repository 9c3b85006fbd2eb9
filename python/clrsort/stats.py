"""Robust statistics, with the names and arguments that they have in `astropy.stats` and `scipy.stats`.

    >>> import clrsort.stats
    >>> clrsort.stats.trim_mean([[1, 2, 3, 4, 900], [-70, 5, 6, 7, 8]], 0.2, axis=1)
    array([3., 6.])

Every call leaves out the masked elements of a masked array, and then returns one. Each also takes `nodata`, a value that
counts as masked.
"""

from typing import Any, NamedTuple, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._absent import is_masked, masked_class_of
from ._axes import memory_order, normalize_axis
from ._clipping import sigma_clip, sigma_clipped_stats
from ._lazy import lazy
from ._long_rows import run_selection
from ._meanings import is_quantity, refuse_meanings
from ._methods import take_method
from ._reduction import Axes, Reduction
from ._samples import Sample, refuse_callable, take_real
from ._sorting import flatten
from ._statistics import median
from ._types import FLOAT32, FLOAT64, Array, DeviceArray, is_float, key_type, median_dtype

__all__ = [
    "ModeResult",
    "biweight_location",
    "iqr",
    "mad_std",
    "median_abs_deviation",
    "mode",
    "rankdata",
    "sigma_clip",
    "sigma_clipped_stats",
    "trim_mean",
]

_NORMAL_QUARTILE = 0.6744897501960817  # the upper one, of the standard normal distribution
_LEAST_FACTOR, _GREATEST_FACTOR = 1e-20, 1e20  # that a job takes
_MOST_COMPARED = 64  # the longest rows that are ranked without a sort
_TIES = {
    "average": _native.TIES_AVERAGE,
    "min": _native.TIES_MIN,
    "max": _native.TIES_MAX,
    "dense": _native.TIES_DENSE,
    "ordinal": _native.TIES_ORDINAL,
}


def _take_scale(scale: Any, normal: float) -> Any:
    """A divisor, which may be an array."""
    if not isinstance(scale, str):
        refuse_meanings(scale, "scale")
        return np.asarray(scale) if isinstance(scale, list | tuple) else scale
    if scale.lower() != "normal":
        raise ValueError(f"{scale!r} is not a valid scale: pass a number or 'normal'")
    return normal


@lazy("reduce")
def median_abs_deviation(
    x: ArrayLike | DeviceArray,
    axis: Axes = 0,
    center: None = None,
    scale: Any = 1.0,
    nan_policy: str = "propagate",
    *,
    keepdims: bool = False,
    nodata: Any = None,
) -> Any:
    """Return the median distance from the median, as `scipy.stats.median_abs_deviation` does.

    It is divided by `scale`. With "normal", it then estimates the standard deviation of normal data.
    """
    if center is not None and center is not np.median and center is not median:
        raise refuse_callable("center", "leave it out, for the median")
    divisor = _take_scale(scale, _NORMAL_QUARTILE)
    sample = Sample(x, nodata, needs_axis=True)
    reduction, skip_nan = sample.reduction(axis, keepdims), sample.skips_nans(nan_policy, axis)
    if type(divisor) in (int, float) and _LEAST_FACTOR < abs(divisor) < _GREATEST_FACTOR:
        return sample.reduce(_native.MAD, reduction, skip_nan, scale=1 / divisor)
    return sample.reduce(_native.MAD, reduction, skip_nan) / divisor


@lazy("reduce")
def mad_std(
    data: ArrayLike | DeviceArray, axis: Axes = None, func: None = None, ignore_nan: bool = False, *, nodata: Any = None
) -> Any:
    """Return the standard deviation that normal data with this MAD would have, as `astropy.stats.mad_std` does."""
    if func is not None:
        raise refuse_callable("func", "leave it out, and pass ignore_nan=True in place of numpy.nanmedian")
    sample = Sample(data, nodata)
    return sample.reduce(_native.MAD, sample.reduction(axis), bool(ignore_nan), scale=1 / _NORMAL_QUARTILE)


@lazy("reduce")
def trim_mean(
    a: ArrayLike | DeviceArray,
    proportiontocut: float,
    axis: Axes = 0,
    *,
    nan_policy: str = "propagate",
    keepdims: bool = False,
    nodata: Any = None,
) -> Any:
    """Return the mean without the least and the greatest elements, as `scipy.stats.trim_mean` does.

    Of the n elements that count, `int(proportiontocut * n)` are cut from each end.
    """
    proportion = take_real(proportiontocut, "proportiontocut")
    if not 0 <= proportion <= 0.5:
        raise ValueError(f"proportiontocut is {proportiontocut}, and must be in [0, 0.5], since both ends are cut")
    sample = Sample(a, nodata, needs_axis=True)
    reduction = sample.reduction(axis, keepdims)
    return sample.reduce(_native.TRIMMED_MEAN, reduction, sample.skips_nans(nan_policy, axis), proportion=proportion)


def _take_centers(sample: Sample, reduction: Reduction, given: Any) -> Array:
    """A float64 for each row, or one for all."""
    memory, unit = sample.memory, sample.bare.unit if is_quantity(sample.bare) else None
    if is_quantity(given) != (unit is not None):
        raise TypeError("M must be a Quantity if the data is one, and otherwise must have no unit")
    if unit is not None:
        given = given.to_value(unit)
    shape = tuple([size for axis, size in enumerate(sample.keys.shape) if axis not in reduction.along])
    if isinstance(given, int | float | np.generic):
        centers = memory.constant(take_real(given, "M"))
    else:
        centers = memory.accept(given, "M")
        if centers.ndim and tuple(centers.shape) != shape:
            raise ValueError(f"M must be a scalar or an array with shape {shape}, but has shape {tuple(centers.shape)}")
        key_type(centers.dtype)
        centers = memory.compact(centers, range(centers.ndim), FLOAT64)
    return centers.reshape(shape if centers.size != 1 else (1,) * len(shape))


@lazy("reduce")
def biweight_location(
    data: ArrayLike | DeviceArray,
    c: float = 6.0,
    M: Any = None,
    axis: Axes = None,
    *,
    ignore_nan: bool = False,
    nodata: Any = None,
) -> Any:
    """Return Tukey's biweight location as a float64, as `astropy.stats.biweight_location` does.

    It is a mean whose weights fall to 0 at `c` MADs from the median, or from `M`: one number, or one for each result.
    """
    tuning = take_real(c, "c")
    if not _LEAST_FACTOR <= tuning <= _GREATEST_FACTOR:
        raise ValueError(f"c is {c}, and must be positive, from {_LEAST_FACTOR} to {_GREATEST_FACTOR}")
    sample = Sample(data, nodata)
    reduction = sample.reduction(axis)
    centers = None if M is None else _take_centers(sample, reduction, M)
    return sample.reduce(_native.BIWEIGHT, reduction, bool(ignore_nan), FLOAT64, centers, tuning=tuning)


def _take_range(rng: Any) -> bytes:
    """The two quantiles as doubles, the lesser first."""
    if not hasattr(rng, "__len__") or len(rng) != 2:
        raise TypeError(f"rng must be a sequence of two percentiles, not {rng!r}")
    ends = sorted([take_real(end, "an item of rng") for end in rng])
    if not all(0 <= end <= 100 for end in ends):
        raise ValueError(f"rng is {rng!r}, and both percentiles must be in the range [0, 100]")
    return np.array([end / 100 for end in ends]).tobytes()


@lazy("reduce")
def iqr(
    x: ArrayLike | DeviceArray,
    axis: Axes = None,
    rng: tuple[float, float] = (25, 75),
    scale: Any = 1.0,
    nan_policy: str = "propagate",
    interpolation: str = "linear",
    keepdims: bool = False,
    *,
    nodata: Any = None,
) -> Any:
    """Return the distance between two percentiles, as `scipy.stats.iqr` does.

    `interpolation` is any method of `quantile`. The distance is divided by `scale`. With "normal", that of the quartiles
    then estimates the standard deviation of normal data.
    """
    divisor, quantiles, method = _take_scale(scale, 2 * _NORMAL_QUARTILE), _take_range(rng), take_method(interpolation)
    sample = Sample(x, nodata, needs_axis=True)
    memory, dtype = sample.memory, median_dtype(sample.dtype)
    reduction, skip_nan = sample.reduction(axis, keepdims), sample.skips_nans(nan_policy, axis)
    # Percentiles that are far from 0 keep few digits of their distance, unless they are wider than the keys.
    wide = FLOAT64 if memory.can_convert or dtype == FLOAT64 else FLOAT32
    ends, counts = reduction.allocate_several(2, wide), reduction.allocate_counts(x)
    job = sample.job(_native.QUANTILE, reduction.along, 0, wide, skip_nan)
    job = job._replace(method=method.number, quantiles=quantiles)
    run_selection(memory, job, sample.keys, ends, None, sample.mask, counts)
    result = reduction.finish(memory.subtract(ends[1:], ends[:1]), dtype, sample.like_differences, counts)
    if type(divisor) not in (int, float) or divisor != 1:
        result /= divisor  # which keeps the dtype
    return result


@lazy("reorder")
def rankdata(
    a: ArrayLike | DeviceArray,
    method: str = "average",
    *,
    axis: SupportsIndex | None = None,
    nan_policy: str = "propagate",
    nodata: Any = None,
) -> Any:
    """Return each element's rank, from 1, along an axis or in the flattened array, as `scipy.stats.rankdata` does.

    Equal elements get the "average", "min" or "max" of their ranks, or keep their order with "ordinal". "dense" ranks
    count distinct values. Average ranks are float64, and so are the others if one could be NaN. Otherwise they are integers.
    """
    if not isinstance(method, str) or method not in _TIES:
        raise ValueError(f"unknown method {method!r}: use one of {', '.join(_TIES)}")
    sample = Sample(a, nodata)
    memory = sample.memory
    if axis is None:
        sample.keys, axis = flatten(memory, sample.keys), 0
        sample.mask = None if sample.mask is None else sample.mask.reshape(-1)
    keys, along = sample.keys, normalize_axis(axis, sample.keys.ndim)
    skip_nan = sample.skips_nans(nan_policy, along)
    # Only the host can look for NaNs without a wait.
    needs_floats = (
        method == "average"
        or nodata is not None
        or (nan_policy != "raise" and (sample.holds_nan(along) if memory.is_host else is_float(sample.dtype)))
    )
    dtype = FLOAT64 if needs_floats else np.dtype(np.int64)
    if memory.is_host and keys.shape[along] > _MOST_COMPARED:
        # Ranks are then written in no order, so keep each row's close.
        ranks = memory.allocate_in_order(keys.shape, dtype, sorted(memory_order(keys), key=lambda i: i == along))
    else:
        ranks = memory.allocate_like(keys, keys.shape, dtype)
    job = sample.job(_native.RANK, (along,), along, sample.dtype, skip_nan, ties=_TIES[method])
    sample.run(job._replace(result_type=key_type(dtype)), ranks)
    if not is_masked(a):
        return memory.present(ranks, None)
    mask = np.zeros(keys.shape, bool) if sample.mask is None else sample.mask.copy()
    return masked_class_of(a)(ranks, mask=mask)


class ModeResult(NamedTuple):
    """What `mode` returns."""

    mode: Any
    count: Any


@lazy("reduce")
def mode(
    a: ArrayLike | DeviceArray,
    axis: Axes = 0,
    nan_policy: str = "propagate",
    keepdims: bool = False,
    *,
    nodata: Any = None,
) -> ModeResult:
    """Return the least of the commonest values, and how often it occurs, as `scipy.stats.mode` does.

    NaNs that are not omitted count as one value, which is the greatest.
    """
    sample = Sample(a, nodata, needs_axis=True)
    reduction, skip_nan = sample.reduction(axis, keepdims), sample.skips_nans(nan_policy, axis)
    if not sample.keys.size and not is_float(sample.dtype):  # Where there are no keys, the mode is NaN.
        sample.keys, sample.dtype, sample.type = (
            sample.memory.allocate(sample.keys.shape, FLOAT64),
            FLOAT64,
            _native.F64,
        )
        sample.nodata = None
    modes, counts = reduction.allocate(sample.dtype), reduction.allocate(sample.memory.index_dtype)
    sample.run(sample.job(_native.MODE, reduction.along, -1, sample.dtype, skip_nan), modes, counts_out=counts)
    found = reduction.finish(modes, sample.dtype, a, counts if is_masked(a) else None)
    return ModeResult(found, reduction.finish(counts, counts.dtype, None))
