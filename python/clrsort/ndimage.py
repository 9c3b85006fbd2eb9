"""The rank filters of `scipy.ndimage`, and a median filter that leaves NaNs out.

They share these arguments:

- `size`: the window's shape, as one number for all filtered axes or one for each.
- `footprint`: in place of `size`, a boolean array that is true for the elements that count.
- `output`: a dtype, or an array to fill, which may be the input.
- `mode`: what lies beyond the ends: "reflect", "nearest", "mirror", "wrap" or "constant", which is `cval`. For the least
  or the greatest key of a full window, it may be one mode for each filtered axis.
- `origin`: how far the window is shifted towards lower indices, as one number or one for each filtered axis.
- `axes`: the axes to filter; by default all.
"""

import math
import operator
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._absent import present_masked, split_output, take_masked_keys, take_nodata
from ._arguments import take_keys
from ._axes import as_indices, normalize_axis
from ._filters import LARGEST_WINDOW, FilterJob, Window, allocate_mask, run_filter
from ._lazy import lazy
from ._meanings import plain_array, refuse_meanings
from ._memory import Memory
from ._types import (
    BFLOAT16_BITS,
    FLOAT32,
    FLOAT64,
    Array,
    DeviceArray,
    DType,
    filter_call,
    is_float,
    key_type,
    median_dtype,
    native,
    nearest_bfloat16,
    refuse_times,
    result_type,
)

__all__ = ["median_filter", "nanmedian_filter", "percentile_filter", "rank_filter"]

_PerAxis: TypeAlias = SupportsIndex | Sequence[SupportsIndex]

_MODES = {
    "reflect": _native.BORDER_REFLECT,
    "grid-mirror": _native.BORDER_REFLECT,
    "nearest": _native.BORDER_NEAREST,
    "mirror": _native.BORDER_MIRROR,
    "wrap": _native.BORDER_WRAP,
    "grid-wrap": _native.BORDER_WRAP,
    "constant": _native.BORDER_CONSTANT,
    "grid-constant": _native.BORDER_CONSTANT,
}
_MODES_OF_NANMEDIAN = {**_MODES, "shrink": _native.BORDER_SHRINK}


def _for_each_axis(name: str, given: Any, axes: int) -> list[int]:
    if type(given) is int:
        return [given] * axes
    refuse_meanings(given, name)
    entries = [operator.index(each) for each in given] if np.iterable(given) else [operator.index(given)] * axes
    if len(entries) != axes:
        raise RuntimeError(f"{name} has {len(entries)} entries, but {axes} axes are filtered")
    return entries


def filtered_axes(ndim: int, axes: Any) -> Sequence[int]:
    filtered = range(ndim) if axes is None else [normalize_axis(axis, ndim) for axis in as_indices(axes)]
    if len(set(filtered)) < len(filtered):
        raise ValueError("axes must be unique")
    return filtered


def take_window(ndim: int, size: Any, footprint: Any, origin: Any, filtered: Sequence[int]) -> tuple[Window, int]:
    """The window on all axes, and the number of keys in it."""
    if footprint is not None:
        footprint = plain_array(footprint, "footprint").astype(bool)
        sizes = list(footprint.shape)
    elif size is not None:
        sizes = _for_each_axis("size", size, len(filtered))
    else:
        raise RuntimeError("no footprint or filter size provided")
    if min(sizes, default=1) < 0:
        raise ValueError(f"size is {sizes}, and must not be negative")
    if len(sizes) != len(filtered) or 0 in sizes:
        raise RuntimeError(f"the window has shape {tuple(sizes)}, but needs elements on each of {len(filtered)} axes")
    if math.prod(sizes) > LARGEST_WINDOW:
        raise ValueError(f"the window has {math.prod(sizes)} elements, and may have at most {LARGEST_WINDOW}")
    if footprint is not None and not footprint.any():
        raise RuntimeError("the footprint has no true element")

    # Where `axes` is not ascending, SciPy still gives the window's sizes to the axes in ascending order, and its
    # origins too if all axes are filtered.
    size_of = dict(zip(sorted(filtered), sizes, strict=True))
    shifted = filtered if len(filtered) < ndim else range(ndim)
    origin_of = dict(zip(shifted, _for_each_axis("origin", origin, len(filtered)), strict=True))
    shape, origins = [size_of.get(i, 1) for i in range(ndim)], [origin_of.get(i, 0) for i in range(ndim)]
    if not all([0 <= width // 2 + shift < width for width, shift in zip(shape, origins, strict=True)]):
        raise ValueError(f"invalid origin: {origins} leaves a window of shape {tuple(shape)}")
    if footprint is None or footprint.all():
        return Window(tuple(shape), tuple(origins)), math.prod(shape)
    return Window(tuple(shape), tuple(origins), footprint.tobytes()), int(np.count_nonzero(footprint))


def _fill(cval: float, dtype: DType) -> Array:
    """`cval` as a key. As in SciPy, it is truncated for an integer dtype, and wraps around beyond its range."""
    if dtype == BFLOAT16_BITS:
        return np.array(nearest_bfloat16(_fill(math.nan if math.isnan(cval) else cval, FLOAT32)), np.uint16)
    if is_float(dtype):
        with np.errstate(over="ignore"):
            return np.array(float(cval)).astype(native(dtype))
    if not math.isfinite(cval):
        raise ValueError(f"cval is {cval}, which dtype {dtype} cannot hold")
    return np.array(int(cval) % (1 << 64), np.uint64).astype(native(dtype))


def _border(mode: Any, modes: dict[str, int]) -> int:
    if not isinstance(mode, str) or mode not in modes:
        other = ", or call nanmedian_filter" if isinstance(mode, str) and mode in _MODES_OF_NANMEDIAN else ""
        raise RuntimeError(f"boundary mode {mode!r} is not supported: use one of {', '.join(modes)}{other}")
    return modes[mode]


class _Pass(NamedTuple):
    """One filter over the whole array."""

    window: Window
    border: int
    rank: int | None  # None for the median of the numbers


def _passes(window: Window, count: int, rank: int | None, mode: Any, filtered: Sequence[int]) -> list[_Pass]:
    """One pass, unless each axis has its own mode. Only a minimum or a maximum can be taken an axis at a time."""
    if isinstance(mode, str) or not np.iterable(mode):
        return [_Pass(window, _border(mode, _MODES_OF_NANMEDIAN if rank is None else _MODES), rank)]
    if rank not in (0, count - 1) or window.footprint:
        raise RuntimeError("a sequence of modes is supported only for the least or the greatest key of a full window")
    borders = [_border(each, _MODES) for each in mode]
    if len(borders) != len(filtered):
        raise RuntimeError(f"mode has {len(borders)} entries, but {len(filtered)} axes are filtered")
    passes = []
    for axis, border in sorted(zip(filtered, borders, strict=True)):
        shape, origins = [1] * len(window.shape), [0] * len(window.shape)
        shape[axis], origins[axis] = window.shape[axis], window.origins[axis]
        passes.append(_Pass(Window(tuple(shape), tuple(origins)), border, 0 if rank == 0 else shape[axis] - 1))
    return passes or [_Pass(window, _native.BORDER_REFLECT, rank)]


def _run_pass(
    memory: Memory,
    keys: Array,
    step: _Pass,
    cval: float,
    out: Array,
    nodata: Any = None,
    mask: Array | None = None,
    mask_out: Array | None = None,
) -> None:
    border, dtype = step.border, native(keys.dtype)
    absent_key = take_nodata(nodata, dtype)
    # The median of integers is a float64, which can show a `cval` that the keys' own dtype cannot hold.
    if border == _native.BORDER_CONSTANT and step.rank is None and not is_float(dtype):
        if math.isnan(cval):
            border = _native.BORDER_SHRINK
        elif math.isinf(cval) or _fill(cval, dtype).item() != cval:
            dtype, absent_key = FLOAT64, take_nodata(nodata, FLOAT64)
    fill = _fill(cval, dtype).tobytes() if border == _native.BORDER_CONSTANT else b""
    if step.rank is None:
        options: dict[str, Any] = {"skip_nan": is_float(dtype), "result_type": result_type(dtype, median_dtype(dtype))}
    else:
        options = {"rank": step.rank}
    job = FilterJob(key_type(dtype), *step.window, border, fill, nodata=absent_key or b"", **options)
    run_filter(memory, job, keys, dtype, out, mask, mask_out)


def _take_output(memory: Memory, output: Any, input: Any, keys: Array, dtype: DType) -> Array:
    """The array to fill, with results of this dtype."""
    if output is None:
        return memory.allocate_like(keys, keys.shape, dtype)
    if isinstance(output, type | np.dtype | str):
        out = memory.allocate_like(keys, keys.shape, np.dtype(output))
    else:
        if getattr(output, "shape", keys.shape) != keys.shape:
            raise RuntimeError(f"output has shape {output.shape}, but the input has shape {keys.shape}")
        bare_output, bare_input = split_output(output, input)
        out = memory.accept_output(bare_output, dtype, bare_input)
    try:
        key_type(out.dtype)
    except TypeError as error:
        raise RuntimeError(f"the output's {error}") from None  # the kind that SciPy raises
    return out


def _filter(
    input: Any,
    choose_rank: Callable[[int], int] | None,
    size: Any,
    footprint: Any,
    output: Any,
    mode: Any,
    cval: float,
    origin: Any,
    axes: Any,
    nodata: Any = None,
) -> Array:
    """`choose_rank` is given the number of keys in the window. Without it, the result is the median of the numbers."""
    memory, keys, _, mask, _ = (*take_keys(input), None, input) if choose_rank else take_masked_keys(input)
    refuse_times(keys.dtype)
    refuse_meanings(cval, "cval")
    output = memory.as_dtype(output)
    filtered = filtered_axes(keys.ndim, axes)
    window, count = take_window(keys.ndim, size, footprint, origin, filtered)
    rank = None
    if choose_rank:
        rank = choose_rank(count)
        if not -count <= rank < count:
            raise RuntimeError(f"rank {rank} is not within the window's {count} elements")
        rank %= count
    *earlier, last = _passes(window, count, rank, mode, filtered)
    computed = native(keys.dtype if choose_rank else median_dtype(keys.dtype))
    out = _take_output(memory, output, input, keys, computed)
    for step in earlier:
        between = memory.allocate_like(keys, keys.shape, computed)
        _run_pass(memory, keys, step, cval, between)
        keys = between
    are_empty = allocate_mask(memory, keys, input)
    if output is None or isinstance(output, type | np.dtype | str):
        _run_pass(memory, keys, last, cval, out, nodata, mask, are_empty)
        return present_masked(memory, out, are_empty, input)
    result = memory.allocate_like(keys, keys.shape, out.dtype) if memory.may_overlap(keys, out) else out
    _run_pass(memory, keys, last, cval, result, nodata, mask, are_empty)
    if result is not out:
        memory.copy(out, result)
    if are_empty is not None:
        output.mask = are_empty
    return output


@filter_call
@lazy("filter_windows")
def median_filter(
    input: ArrayLike | DeviceArray,
    size: _PerAxis | None = None,
    footprint: ArrayLike | None = None,
    output: Any = None,
    mode: str | Sequence[str] = "reflect",
    cval: float = 0.0,
    origin: _PerAxis = 0,
    *,
    axes: _PerAxis | None = None,
) -> Array:
    """Return the median of the window around each element, as `scipy.ndimage.median_filter` does.

    Of an even number of keys, it is the greater of the middle two. NaNs count as greater than any number.
    """
    return _filter(input, lambda count: count // 2, size, footprint, output, mode, cval, origin, axes)


@filter_call
@lazy("filter_windows")
def rank_filter(
    input: ArrayLike | DeviceArray,
    rank: SupportsIndex,
    size: _PerAxis | None = None,
    footprint: ArrayLike | None = None,
    output: Any = None,
    mode: str | Sequence[str] = "reflect",
    cval: float = 0.0,
    origin: _PerAxis = 0,
    *,
    axes: _PerAxis | None = None,
) -> Array:
    """Return one rank of the window around each element, as `scipy.ndimage.rank_filter` does.

    Rank 0 is the least key, and -1 the greatest. NaNs count as greater than any number.
    """
    index = operator.index(rank)
    return _filter(input, lambda _: index, size, footprint, output, mode, cval, origin, axes)


@filter_call
@lazy("filter_windows")
def percentile_filter(
    input: ArrayLike | DeviceArray,
    percentile: float,
    size: _PerAxis | None = None,
    footprint: ArrayLike | None = None,
    output: Any = None,
    mode: str | Sequence[str] = "reflect",
    cval: float = 0.0,
    origin: _PerAxis = 0,
    *,
    axes: _PerAxis | None = None,
) -> Array:
    """Return a percentile of the window around each element, as `scipy.ndimage.percentile_filter` does.

    It is one of the keys, never an interpolation. A negative `percentile` counts from the top: -20 is 80.
    """
    refuse_meanings(percentile, "percentile")
    share = percentile + 100.0 if percentile < 0 else percentile
    if share < 0 or share > 100:
        raise RuntimeError(f"invalid percentile: {percentile} is not from -100 to 100")

    def choose_rank(count: int) -> int:
        return count - 1 if share == 100 else int(float(count) * share / 100.0)

    return _filter(input, choose_rank, size, footprint, output, mode, cval, origin, axes)


@filter_call
@lazy("filter_windows")
def nanmedian_filter(
    input: ArrayLike | DeviceArray,
    size: _PerAxis | None = None,
    footprint: ArrayLike | None = None,
    output: Any = None,
    mode: str = "reflect",
    cval: float = 0.0,
    origin: _PerAxis = 0,
    *,
    axes: _PerAxis | None = None,
    nodata: float | None = None,
) -> Array:
    """Return `numpy.nanmedian` of the window around each element.

    Of an even number of keys, it is the mean of the middle two, so integers and booleans give float64. Masked elements
    and those that equal `nodata` are left out as NaNs are. A window with no other gives NaN, which is masked if the
    input is a masked array. With `mode="shrink"`, nothing lies beyond the ends, so windows have fewer keys there.
    """
    return _filter(input, None, size, footprint, output, mode, cval, origin, axes, nodata)
