"""Sorts, medians and quantiles of rows of different lengths."""

import math
from functools import partial
from typing import Any, NamedTuple, overload

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._absent import is_masked, present_masked, take_masked_keys
from ._arguments import take_keys
from ._axes import is_in_c_order
from ._lazy import lazy
from ._memory import HOST, Memory
from ._quantiles import job_with_float_results
from ._types import Array, DeviceArray, key_type, native

_WIDEST_VALUE = 64
_SHORTEST_HINT, _LONGEST_HINT = 8, 1 << 30


class _Segments(NamedTuple):
    """python/native/segments.c reads these in this order."""

    type: int
    offset_type: int
    segments: int
    usual_length: int


def _take_offsets(memory: Memory, offsets: Any) -> Array:
    """Packed, with 32 or 64 bits."""
    entries = memory.accept(offsets, "offsets")
    if entries.ndim != 1 or entries.size == 0:
        raise ValueError(f"offsets must have one axis and at least one entry, but has shape {entries.shape}")
    if entries.dtype.kind not in "iu":
        raise TypeError(f"offsets must be integers, not {entries.dtype}")
    if entries.dtype.itemsize >= 4:
        return entries if is_in_c_order(entries) else memory.compact(entries, [0])
    if not memory.is_host:
        raise TypeError(f"on a device, offsets must have 32 or 64 bits, but are {entries.dtype}")
    return memory.compact(entries, [0], np.dtype(np.int32))


def _take_values(memory: Memory, values: Any, keys: int) -> tuple[Array, int]:
    """The values, and the bytes that belong to each key."""
    array = memory.accept(values, "values", keeps_unit=True)
    if array.shape[:1] != (keys,):
        raise ValueError(f"values has shape {array.shape}, but there are {keys} keys")
    size = array.dtype.itemsize * math.prod(array.shape[1:])
    if array.dtype.hasobject or not (size in (1, 2) or (size % 4 == 0 and 0 < size <= _WIDEST_VALUE)):
        raise TypeError(
            f"values of dtype {array.dtype} and shape {array.shape} are not supported: each key's must be raw data of "
            f"1, 2, or a multiple of 4 up to {_WIDEST_VALUE} bytes"
        )
    return array, size


def _check_ends(memory: Memory, offsets: Array, keys: int) -> None:
    """The library finds offsets that decrease, but cannot know where the keys end."""
    first, last = (int(memory.read(end)[0]) for end in (offsets[:1], offsets[-1:]))
    if not (0 <= first <= keys and 0 <= last <= keys):
        raise ValueError(f"offsets run from {first} to {last}, but there are {keys} keys")


def _take_segments(memory: Memory, keys: Array, clrs_type: int, offsets: Any, check: bool) -> tuple[_Segments, Array]:
    """The segments, and their offsets as `_take_offsets` gives them."""
    if keys.ndim != 1:
        raise ValueError(f"keys must have one axis, but has shape {keys.shape}")
    entries = _take_offsets(memory, offsets)
    count = entries.size - 1
    if check or memory.is_host:
        _check_ends(memory, entries, keys.size)
        if not keys.size and memory.read(entries).any():
            raise ValueError("there are no keys, so all offsets must be 0")
    # The hint is the longest usual length. Powers of two let similar matrices share their kernels.
    hint = min(max(1 << (3 * keys.size // (2 * max(count, 1))).bit_length(), _SHORTEST_HINT), _LONGEST_HINT)
    return _Segments(clrs_type, key_type(entries.dtype), count, hint), entries


def _new_counter(memory: Memory, check: bool) -> Array | None:
    """On the host the library refuses bad offsets. On a device it counts the segments that it has skipped for them."""
    return memory.zero_counter() if check and not memory.is_host else None


def _check_counter(memory: Memory, skipped: Array | None) -> None:
    if skipped is not None and (count := int(memory.read(skipped)[0])):
        raise ValueError(f"offsets must not decrease or leave the keys, but do so for {count} of the segments")


@overload
def sort_segments(
    keys: ArrayLike | DeviceArray,
    offsets: ArrayLike | DeviceArray,
    values: None = None,
    *,
    descending: bool = False,
    check: bool = True,
) -> Array: ...
@overload
def sort_segments(
    keys: ArrayLike | DeviceArray,
    offsets: ArrayLike | DeviceArray,
    values: ArrayLike | DeviceArray,
    *,
    descending: bool = False,
    check: bool = True,
) -> tuple[Array, Array]: ...
@lazy("by_segments")
def sort_segments(keys: Any, offsets: Any, values: Any = None, *, descending: bool = False, check: bool = True) -> Any:
    """Sort each `keys[offsets[i]:offsets[i + 1]]`, and return new arrays: the keys, or `(keys, values)`.

    For a CSR matrix, pass its `indices`, `indptr` and `data`. Values move with their keys, and those of equal keys keep
    their order. Elements before the first offset and after the last stay where they are.

    Offsets that decrease or leave the keys raise ValueError. To tell that, a call on a device waits for its result.
    With `check=False` it does not, and you vouch for the offsets. Those in host memory are always checked.
    """
    memory, given, clrs_type = take_keys(keys)
    segments, entries = _take_segments(memory, given, clrs_type, offsets, check)
    moved, value_size = (None, 0) if values is None else _take_values(memory, values, given.size)
    sorted_keys = memory.compact(given, [0])
    if moved is not None:
        moved = memory.compact(moved, range(moved.ndim), moved.dtype)  # Their byte order does not matter.
    if segments.segments and given.size:
        job, skipped = (segments, value_size, bool(descending)), _new_counter(memory, check)
        if not memory.run(_native.sort_segments, job, entries, sorted_keys, moved, skipped):
            memory.run(_native.sort_segments, job, memory.compact(entries, [0]), sorted_keys, moved, skipped)
        _check_counter(memory, skipped)
    result = memory.present(memory.convert(sorted_keys, given.dtype), keys)
    return result if moved is None else (result, memory.present(moved, values))


def _reduce_in_blocks(
    job: tuple[Any, ...], entries: Array, keys: Array, mask: Array | None, results: Array, counts: Array | None
) -> None:
    """For arrays in host memory that the kernels cannot follow. It copies some whole segments at a time."""
    offsets, first = entries.astype(np.int64), 0
    if (falls := offsets[1:] < offsets[:-1]).any():
        raise ValueError(f"offsets must not decrease or leave the keys, but do so in segment {falls.argmax()}")
    while first < offsets.size - 1:
        furthest = offsets[first] + HOST.block_bytes // keys.itemsize
        end = max(int(offsets.searchsorted(furthest, "right")) - 1, first + 1)
        start = min(offsets[first], keys.size - 1)  # The library needs a key, even if the segments are empty.
        part = slice(start, max(offsets[end], start + 1))
        found = np.empty((*results.shape[:-1], end - first), results.dtype)
        HOST.run(
            _native.reduce_segments,
            (job[0]._replace(offset_type=_native.I64, segments=end - first), *job[1:]),
            offsets[first : end + 1] - start,
            found,
            None if counts is None else counts[first:end],
            None,
            HOST.compact(keys[part], [0]),
            None if mask is None else HOST.compact(mask[part], [0]),
        )
        results[..., first:end], first = found, end


def _reduce_segments(a: Any, offsets: Any, q: Any, method: str | None, skip_nan: bool, nodata: Any, check: bool) -> Any:
    memory, keys, clrs_type, mask, like = take_masked_keys(a)
    segments, entries = _take_segments(memory, keys, clrs_type, offsets, check)
    row, q_shape, dtype = job_with_float_results(keys, clrs_type, q, method, skip_nan, nodata)
    results = memory.allocate((*q_shape, segments.segments), dtype)
    counts = np.zeros(segments.segments, np.uint32) if is_masked(like) else None
    if not keys.size:  # so it may have no memory, which the library needs
        keys, mask = memory.allocate((1,), native(keys.dtype)), None
    if results.size:
        job = segments, row.operation, row.result_type, row.skip_nan, row.method, row.quantiles, row.numbers
        skipped = _new_counter(memory, check)
        run = partial(memory.run, _native.reduce_segments, job, inputs=2)
        are_packed = is_in_c_order(keys) and (mask is None or is_in_c_order(mask))
        if not (are_packed and run(entries, results, counts, skipped, keys, mask)):
            if memory.is_host:
                _reduce_in_blocks(job, entries, keys, mask, results, counts)
            else:  # Blocks would have to wait for the offsets.
                run(memory.compact(entries, [0]), results, counts, skipped, memory.compact(keys, [0]), None)
        _check_counter(memory, skipped)
    return present_masked(memory, results, None if counts is None else counts == 0, like)


@lazy("by_segments")
def median_segments(
    keys: ArrayLike | DeviceArray,
    offsets: ArrayLike | DeviceArray,
    *,
    skip_nan: bool = False,
    nodata: Any = None,
    check: bool = True,
) -> Any:
    """Return the median of each `keys[offsets[i]:offsets[i + 1]]`, which is NaN for an empty segment.

    Integers and booleans give float64. Masked keys and those that equal `nodata` are left out, and so are NaNs with
    `skip_nan`. The offsets are checked as in `sort_segments`.
    """
    return _reduce_segments(keys, offsets, None, None, bool(skip_nan), nodata, check)


@lazy("by_segments")
def quantile_segments(
    keys: ArrayLike | DeviceArray,
    offsets: ArrayLike | DeviceArray,
    q: ArrayLike,
    *,
    method: str = "linear",
    skip_nan: bool = False,
    nodata: Any = None,
    check: bool = True,
) -> Any:
    """As `median_segments`, for the quantiles `q` by one of NumPy's methods. The axes of `q` come first in the result."""
    return _reduce_segments(keys, offsets, q, str(method), bool(skip_nan), nodata, check)
