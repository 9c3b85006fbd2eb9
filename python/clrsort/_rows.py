"""Runs a job on the rows of an array: as they lie, or else on copies of a block at a time."""

import math
import struct
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from . import _native
from ._axes import blocks, memory_order
from ._memory import Memory
from ._types import FLOAT64, Array, DType, is_float, key_type, native

# Where rows of up to this length are gathered from several axes, they are copied as columns, in longer runs.
_LONGEST_COLUMN = 64

# Fewer rows than fill a cache line would each read the others, if they lie side by side.
_LEAST_BYTES_ABREAST = 64

_PER_ROW = {"counts_out", "centers"}  # the views that have an element for each row, and not for each key


class RowJob(NamedTuple):
    """The fields of a clrs_job that its arrays do not give. python/native/rows.c reads them in this order."""

    operation: int
    type: int
    along: tuple[int, ...]  # the keys' axes that a row runs along. Over several, its keys are in no particular order.
    result_axis: (
        int  # where the outputs have a row's results, among the keys' other axes; -1 for one result and no axis
    )
    descending: bool = False
    result_type: int = 0
    skip_nan: bool = False
    method: int = 0
    quantiles: bytes = b""  # doubles
    numbers: tuple[tuple[str, float | bytes], ...] = ()  # any others, by their names in python/native/fields.c
    views: tuple[str, ...] = ()  # the names there of the arrays that follow `indices_out`; `try_rows` sets these

    def with_numbers(self, **numbers: float | bytes | None) -> "RowJob":
        """Those that are None are left out."""
        given = tuple([(name, value) for name, value in numbers.items() if value is not None])
        return self._replace(numbers=self.numbers + given) if given else self


def _is_written(view: str) -> bool:
    return view.endswith("_out") or view == "skipped"


def try_rows(
    memory: Memory, job: RowJob, keys: Array, keys_out: Array | None, indices_out: Array | None, **views: Array | None
) -> bool:
    """As `run_rows`, but returns False, having done nothing, if an array must be copied first."""
    if not views:
        return memory.run(_native.run_rows, job, keys, keys_out, indices_out)
    written = [name for name, array in views.items() if array is not None and _is_written(name)]
    read = [name for name, array in views.items() if array is not None and not _is_written(name)]
    named = job._replace(views=(*written, *read))
    arrays = [views[name] for name in named.views]
    return memory.run(_native.run_rows, named, keys, keys_out, indices_out, *arrays, inputs=len(read))


def run_rows(
    memory: Memory, job: RowJob, keys: Array, keys_out: Array | None, indices_out: Array | None, **views: Array | None
) -> None:
    """The arrays have the dtypes that the job gives, in any byte order. `views` are its others, by their names in C.

    One of those that has an element for each key is broadcast against the keys, if it is only read. One that has an
    element for each row has the keys' axes without `along`, and if it is only read, a size of 1 stands for any.
    """
    if try_rows(memory, job, keys, keys_out, indices_out, **views):
        return
    # Cutting a small array into its one block would take longer than the job.
    is_small_and_swapped = memory.is_host and not keys.dtype.isnative and keys.nbytes <= memory.block_bytes
    if is_small_and_swapped and try_rows(memory, job, keys.astype(native(keys.dtype)), keys_out, indices_out, **views):
        return
    dtypes = [None if out is None else native(out.dtype) for out in (keys_out, indices_out)]
    run_in_blocks(memory, job, keys, [keys_out, indices_out], dtypes, **views)


def _block_order(keys: Array, along: tuple[int, ...]) -> list[int]:
    """An order of the axes in which a block is one batch."""
    order = memory_order(keys)
    if len(along) < 2:
        return order
    as_columns = math.prod([keys.shape[axis] for axis in along]) <= _LONGEST_COLUMN
    return sorted(order, key=lambda axis: (axis in along) != as_columns)


def _part_of(array: Array, axes: Sequence[int], index: tuple[slice, ...]) -> Array:
    """What belongs to a block of the keys, of an array whose axes follow these of theirs. -1 follows none."""
    whole = slice(None)
    own = tuple([whole if axis < 0 or size == 1 else index[axis] for axis, size in zip(axes, array.shape, strict=True)])
    return array[own] if own else array


def _in_order(axes: Sequence[int], order: list[int]) -> list[int]:
    """The order of an array's own axes, which follow these of the keys."""
    return sorted(range(len(axes)), key=lambda i: [-1, *order].index(axes[i]))


def run_in_blocks(
    memory: Memory,
    job: RowJob,
    keys: Array,
    outputs: list[Array | None],
    dtypes: list[DType | None],
    **views: Array | None,
) -> None:
    """The job gives `dtypes`, which are cast to those of `outputs`. Where that is None, its result is dropped."""
    order = _block_order(keys, job.along)
    outer = [axis for axis in range(keys.ndim) if axis not in job.along]
    # The outputs' axes, as those of the keys that they follow: for cutting them, and for their order in memory.
    cut, followed = outer.copy(), outer.copy()
    if job.result_axis >= 0:
        cut.insert(job.result_axis, -1)
        followed.insert(job.result_axis, job.along[0] if job.along else -1)
    least = [size if axis in job.along else 1 for axis, size in enumerate(keys.shape)]
    for index in blocks(keys, least, memory.block_bytes // keys.dtype.itemsize):
        block = memory.compact(keys[index] if index else keys, order)
        parts = [None if out is None else _part_of(out, cut, index) for out in outputs]
        shape = next((part.shape for part in parts if part is not None), ())
        results = [block] if job.operation == _native.SORT else []  # in place
        results += [
            None if dtype is None else memory.allocate_in_order(shape, dtype, _in_order(followed, order))
            for dtype in dtypes[len(results) :]
        ]
        copies = {}
        for name, view in views.items():
            if view is None or name == "skipped":
                continue
            axes = outer if name in _PER_ROW else range(keys.ndim)
            part = _part_of(view, axes[len(axes) - view.ndim :], index)
            copies[name] = memory.allocate_in_order(
                tuple([block.shape[axis] for axis in axes]), native(view.dtype), _in_order(axes, order)
            )
            if _is_written(name):
                parts.append(part)
                results.append(copies[name])
            else:
                memory.copy(copies[name], part)
        if not try_rows(memory, job, block, results[0], results[1], skipped=views.get("skipped"), **copies):
            raise AssertionError("a block is one batch")
        for part, result in zip(parts, results, strict=True):
            if part is not None:
                memory.copy(part, result)


def sorted_blocks(memory: Memory, keys: Array, along: tuple[int, ...]) -> Iterator[tuple[slice, ...]]:
    """Blocks of whole rows, for a job that copies its keys to scratch memory, which thus stays small."""
    least = [size if axis in along else 1 for axis, size in enumerate(keys.shape)]
    elements = max(memory.block_bytes, math.prod(least) * _LEAST_BYTES_ABREAST) // keys.dtype.itemsize
    return blocks(keys, least, elements)


def run_sorted_rows(memory: Memory, job: RowJob, keys: Array, keys_out: Array, **views: Array | None) -> None:
    """As `run_rows`, for such a job."""
    outer = [axis for axis in range(keys.ndim) if axis not in job.along]
    for index in sorted_blocks(memory, keys, job.along):
        parts = dict(views)
        for name, view in views.items():
            if view is not None and name != "skipped":
                parts[name] = _part_of(view, outer if name in _PER_ROW else range(keys.ndim), index)
        results = _part_of(keys_out, [-1, *outer] if job.result_axis == 0 else outer, index)
        run_rows(memory, job, keys[index] if index else keys, results, None, **parts)


def read_extreme(memory: Memory, numbers: Array, greatest: bool) -> float:
    """The least or the greatest number of an array that is not empty. This waits."""
    job = RowJob(
        _native.QUANTILE,
        key_type(numbers.dtype),
        tuple(range(numbers.ndim)),
        0,
        result_type=_native.F64,
        skip_nan=is_float(numbers.dtype),
        quantiles=struct.pack("d", greatest),
    )
    found = memory.allocate((1,), FLOAT64)
    run_rows(memory, job, numbers, found, None)
    return float(memory.read(found)[0])
