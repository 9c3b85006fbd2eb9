"""The lazy form of each kind of call. Rows are rechunked to be whole, and windows get chunks that overlap."""

import math
import operator
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from dask.array.overlap import ensure_minimum_chunksize, overlap, trim_internal
from dask.array.utils import meta_from_array

from ._axes import as_indices, normalize_axis
from ._chunks import ChunkCall, Layout, chunk_limit, refuse_long_row
from ._lazy import dask_array_of
from ._meanings import plain_array
from ._types import is_float
from .ndimage import filtered_axes, take_window


def _whole_axes(call: ChunkCall, axis: Any) -> list[int]:
    ndim = call.keys.ndim
    axes = list(range(ndim)) if axis is None or not ndim else [normalize_axis(each, ndim) for each in as_indices(axis)]
    if len(set(axes)) < len(axes):
        raise ValueError("repeated axis")
    call.make_whole(axes)
    return axes


def _q_axes(call: ChunkCall) -> Layout:
    return [(size,) for size in plain_array(call.given["q"], "q").shape] if "q" in call.given else []


def _reduced(call: ChunkCall, axes: Sequence[int], keepdims: bool) -> Layout:
    return [(1,) if axis in axes else axis for axis in range(call.keys.ndim) if keepdims or axis not in axes]


def _resized(call: ChunkCall, along: int, size: int) -> Layout:
    return [(size,) if axis == along else axis for axis in range(call.keys.ndim)]


def reduce(call: ChunkCall) -> Any:
    axes, everywhere = _whole_axes(call, call.given["axis"]), range(call.keys.ndim)
    if call.shape_of("mask"):
        call.cut("mask", everywhere)
    if call.shape_of("weights"):
        is_everywhere = call.shape_of("weights") == call.keys.shape
        if not is_everywhere and call.shape_of("weights") != tuple([call.keys.shape[axis] for axis in axes]):
            raise ValueError(f"weights has shape {call.shape_of('weights')}, which is not the array's or its rows'")
        call.cut("weights", everywhere if is_everywhere else axes)
    if call.shape_of("M"):
        call.cut("M", [axis for axis in everywhere if axis not in axes])
    layout = [*_q_axes(call), *_reduced(call, axes, call.given.get("keepdims", False))]
    if not call.shape_of("scale"):
        return call.results(call.try_out(), layout)
    divisor = call.take("scale")
    scaled = call.try_out(scale=np.ones_like(meta_from_array(divisor), shape=()))
    return (call.results(call.try_out(), layout) / divisor).astype(scaled.dtype)


def reorder(call: ChunkCall) -> Any:
    """For calls that give an element for each key, which with no axis are in one row."""
    _whole_axes(call, axis := call.given["axis"])
    # Ranks are floats if any key is a NaN, which the graph cannot know.
    may_rank_nans = call.given.get("nan_policy", "raise") != "raise" and is_float(call.keys.dtype)
    sample = call.try_out(filler=math.nan if may_rank_nans else 0)
    return call.results(sample, [(call.keys.size,)] if axis is None or not call.keys.ndim else range(call.keys.ndim))


def select_top(call: ChunkCall) -> Any:
    k, named = operator.index(call.given["k"]), [call.given[name] for name in ("dim", "axis")]
    if not call.keys.ndim:
        return call.results(sample := call.try_out(), [(size,) for size in sample.values.shape])
    (along,) = _whole_axes(call, next((axis for axis in named if axis is not None), -1))
    if not 0 <= k <= (length := call.keys.shape[along]):
        raise RuntimeError(f"k is {k}, which is out of range for an axis of {length} elements")
    return call.results(call.try_out(k=min(k, 1)), _resized(call, along, k))


def clip(call: ChunkCall) -> Any:
    axes = _whole_axes(call, call.given["axis"])
    call.given["copy"] = True  # Other tasks may read the same chunk.
    sample = call.try_out()
    only_survivors = call.given["axis"] is None and not call.given["masked"]
    clipped = [(math.nan,)] if only_survivors else range(call.keys.ndim)
    bounds = _reduced(call, axes, isinstance(sample, tuple) and np.ndim(sample[1]) == call.keys.ndim)
    return call.results(sample, clipped, bounds, bounds)


def reduce_groups(call: ChunkCall) -> Any:
    (along,) = _whole_axes(call, operator.index(call.given["axis"]))
    labels = call.given["labels"]
    if call.given["groups"] is None and dask_array_of(labels, "labels") is not None:
        raise ValueError("the labels are lazy, so the number of groups is not known: pass groups")
    call.cut("labels", [along])
    sample = call.try_out(groups=1)
    if call.given["groups"] is None:
        call.given["groups"] = max(int(np.max(labels)) + 1, 0) if np.size(labels) else 0
    if (groups := operator.index(call.given["groups"])) < 0:
        raise ValueError(f"groups is {groups}, and must not be negative")
    return call.results(sample, [*_q_axes(call), *_resized(call, along, groups)])


def _take_offsets(call: ChunkCall) -> Any:
    offsets = plain_array(call.given["offsets"], "offsets")
    if call.keys.ndim != 1 or offsets.ndim != 1 or not offsets.size:
        raise ValueError("the keys and the offsets must have one axis, and there must be at least one offset")
    if offsets.dtype.kind not in "iu":
        raise TypeError(f"offsets must be integers, not {offsets.dtype}")
    if offsets[0] < 0 or offsets[-1] > call.keys.size or (offsets[1:] < offsets[:-1]).any():
        raise ValueError(f"offsets must not decrease, and must be from 0 to the number of keys, {call.keys.size}")
    return offsets.astype(np.int64)


def by_segments(call: ChunkCall) -> Any:
    """Each end of a chunk moves on to the next offset. Keys that belong to no segment keep their chunks."""
    offsets, ends = _take_offsets(call), np.cumsum([0, *call.keys.chunks[0]])
    item_size, longest = call.keys.dtype.itemsize, int(np.diff(offsets).max(initial=0))
    if longest > max(chunk_limit() // item_size, *call.keys.chunks[0]):
        raise refuse_long_row(longest * item_size)
    inside = (ends > offsets[0]) & (ends < offsets[-1])
    ends[inside] = offsets[np.searchsorted(offsets, ends[inside])]
    ends = np.unique(ends) if call.keys.size else np.zeros(2, int)
    call.keys = call.keys.rechunk((tuple(np.diff(ends).tolist()),))
    value_shape = call.shape_of("values")[1:]
    if call.given.get("values") is not None:
        call.cut("values", [0], more=value_shape)
    sample = call.try_out(offsets=[0])

    # A chunk has the segments that begin in it, and the last also those that begin at its end.
    firsts = np.append(np.searchsorted(offsets[:-1], ends[:-1]), len(offsets) - 1)
    own = [np.clip(offsets[i : j + 1] - b, 0, e - b) for i, j, b, e in zip(firsts, firsts[1:], ends, ends[1:])]
    call.given["offsets"] = np.concatenate(own)
    call.cut("offsets", [0], (tuple(map(len, own)),))
    if "values" in call.given or isinstance(sample, tuple):
        return call.results(sample, [0], [0, *[(size,) for size in value_shape]])
    return call.results(sample, [*_q_axes(call), 0], chunks=(tuple(np.diff(firsts).tolist()),))


def _overlapping(call: ChunkCall, sample: Any, reaches: Mapping[int, tuple[int, int]], wraps: Sequence[int]) -> Any:
    """Windows reach so far before and after an element. A chunk that ends with the array makes the border itself."""
    keys = call.keys
    chunks = {
        axis: ensure_minimum_chunksize(min(sum(reach) + 1, keys.shape[axis]), keys.chunks[axis])
        for axis, reach in reaches.items()
    }
    keys = keys.rechunk(chunks)
    cut = [axis for axis, reach in reaches.items() if keys.numblocks[axis] > 1 and any(reach)]
    boundary = {axis: "periodic" if axis in wraps and axis in cut else "none" for axis in range(keys.ndim)}
    depth = {
        axis: 0 if axis not in cut else max(reaches[axis]) if axis in wraps else reaches[axis] for axis in boundary
    }
    call.keys = overlap(keys, depth, boundary) if cut else keys
    result = call.results(sample, range(keys.ndim))
    return trim_internal(result, depth, boundary) if cut else result


def filter_windows(call: ChunkCall) -> Any:
    sample, given, ndim = call.try_out(), call.given, call.keys.ndim
    axes = filtered_axes(ndim, given["axes"])
    window, _ = take_window(ndim, given["size"], given["footprint"], given["origin"], axes)
    befores = [width // 2 + origin for width, origin in zip(window.shape, window.origins)]
    reaches = {axis: (before, window.shape[axis] - 1 - before) for axis, before in enumerate(befores)}
    modes = [given["mode"]] * len(axes) if isinstance(given["mode"], str) else given["mode"]
    return _overlapping(call, sample, reaches, [axis for axis, mode in zip(axes, modes) if mode.endswith("wrap")])


def move(call: ChunkCall) -> Any:
    window, along = operator.index(call.given["window"]), normalize_axis(call.given["axis"], call.keys.ndim)
    before = window // 2 if call.given.get("center") else window - 1
    return _overlapping(call, call.try_out({along: max(window, 1)}), {along: (before, window - 1 - before)}, [])
