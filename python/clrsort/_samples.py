"""The first argument of a call of `clrsort.stats`, with all that says which of its keys count."""

from typing import Any

import numpy as np

from . import _native
from ._absent import is_masked, masked_class_of, take_masked_keys, take_nodata, unmasked
from ._meanings import is_quantity, plain_array
from ._reduction import Axes, Reduction
from ._rows import RowJob, run_rows
from ._types import FLOAT32, FLOAT64, Array, DType, is_float, median_dtype, native, refuse_times, result_type


def take_real(value: Any, name: str) -> float:
    """One plain number."""
    if type(value) in (float, int):
        return float(value)
    given = plain_array(value, name)
    if given.ndim or given.dtype.kind not in "biuf":
        raise TypeError(f"{name} must be one real number, not {value!r}")
    return float(given)


def refuse_callable(name: str, instead: str) -> TypeError:
    return TypeError(f"{name} cannot be a function, since kernels compute the statistic: {instead}")


class Sample:
    """Keys, and the jobs that leave their absent ones out."""

    def __init__(self, a: Any, nodata: Any, needs_axis: bool = False) -> None:
        """With `needs_axis`, a single number is an array of one, as it is in SciPy."""
        self.memory, self.keys, self.type, self.mask, self.like = take_masked_keys(a)
        self.dtype = native(self.keys.dtype)
        refuse_times(self.dtype)
        self.nodata = take_nodata(nodata, self.dtype)
        self.lacks_nans = nodata is not None and self.nodata is None  # since `nodata` is NaN
        if needs_axis and not self.keys.ndim:
            self.keys = self.keys.reshape(1)

    @property
    def bare(self) -> Any:
        """The caller's array without its mask."""
        return unmasked(self.like, "the array") if is_masked(self.like) else self.like

    @property
    def like_differences(self) -> Any:
        """The `like` of a spread. Magnitudes in a system such as AB differ by plain ones, and longitudes by angles."""
        if not is_quantity(bare := self.bare):
            return self.like
        empty = bare[None][:0] - bare[None][:0]
        if hasattr(empty.unit, "function_unit"):  # A Magnitude cannot always be divided by a scale.
            empty = empty.value * empty.unit.function_unit
        return masked_class_of(self.like)(empty) if is_masked(self.like) else empty

    def reduction(self, axis: Axes, keepdims: bool = False) -> Reduction:
        return Reduction(self.memory, self.keys, axis, (), bool(keepdims))

    def job(
        self, operation: int, along: tuple[int, ...], result_axis: int, result: DType, skip_nan: bool, **numbers: float
    ) -> RowJob:
        given: tuple[tuple[str, float | bytes], ...] = tuple(numbers.items())
        if self.nodata is not None:
            given += (("nodata", self.nodata),)
        skips = skip_nan and is_float(self.dtype)
        return RowJob(
            operation, self.type, along, result_axis, False, result_type(self.dtype, result), skips, numbers=given
        )

    def run(self, job: RowJob, results: Array | None, **views: Array | None) -> None:
        given = {name: view for name, view in (("mask", self.mask), *views.items()) if view is not None}
        run_rows(self.memory, job, self.keys, results, None, **given)

    def reduce(
        self,
        operation: int,
        reduction: Reduction,
        skip_nan: bool,
        dtype: DType | None = None,
        centers: Array | None = None,
        **numbers: float,
    ) -> Any:
        """One float for each row, as the caller gets it. By default it has a median's dtype."""
        dtype = median_dtype(self.dtype) if dtype is None else dtype
        results, counts = reduction.allocate(dtype), reduction.allocate_counts(self.like)
        job = self.job(operation, reduction.along, -1, dtype, skip_nan or self.lacks_nans, **numbers)
        self.run(job, results, counts_out=counts, centers=centers)
        return reduction.finish(
            results, dtype, self.like_differences if operation == _native.MAD else self.like, counts
        )

    def holds_nan(self, axis: Axes) -> bool:
        """Whether a key that is not absent is NaN. On a device, this waits."""
        if not is_float(self.dtype) or not self.keys.size or self.lacks_nans:
            return False
        if self.memory.is_host and self.mask is None and self.dtype in (FLOAT32, FLOAT64):
            return bool(np.isnan(self.keys.min()))
        reduction = self.reduction(axis)
        medians, counts = reduction.allocate(FLOAT32), reduction.allocate(self.memory.index_dtype)
        job = self.job(_native.MEDIAN, reduction.along, -1, FLOAT32, False, median=_native.MEDIAN_LOWER)
        self.run(job, medians, counts_out=counts)
        return bool((np.isnan(self.memory.read(medians)) & (self.memory.read(counts) > 0)).any())

    def skips_nans(self, nan_policy: str, axis: Axes) -> bool:
        """Applies one of SciPy's policies."""
        if nan_policy not in ("propagate", "omit", "raise"):
            raise ValueError(f"nan_policy is {nan_policy!r}, and must be 'propagate', 'omit' or 'raise'")
        if nan_policy == "raise" and self.holds_nan(axis):
            raise ValueError("The input contains nan values, and nan_policy is 'raise'")
        return nan_policy == "omit" or self.lacks_nans
