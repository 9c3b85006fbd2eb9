"""Runs a job on the rows of an array: as they lie, or else on copies of a block at a time."""

import math
from typing import NamedTuple

from . import _native
from ._axes import blocks, memory_order
from ._memory import Memory
from ._types import Array, DType, native

# Where rows of up to this length are gathered from several axes, they are copied as columns, in longer runs.
_LONGEST_COLUMN = 64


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


def run_rows(memory: Memory, job: RowJob, keys: Array, keys_out: Array | None, indices_out: Array | None) -> None:
    """The outputs have the dtypes that the job gives, in any byte order."""
    if not memory.run(_native.run_rows, job, keys, keys_out, indices_out):
        dtypes = [None if out is None else native(out.dtype) for out in (keys_out, indices_out)]
        run_in_blocks(memory, job, keys, [keys_out, indices_out], dtypes)


def _block_order(keys: Array, along: tuple[int, ...]) -> list[int]:
    """An order of the axes in which a block is one batch."""
    order = memory_order(keys)
    if len(along) < 2:
        return order
    as_columns = math.prod([keys.shape[axis] for axis in along]) <= _LONGEST_COLUMN
    return sorted(order, key=lambda axis: (axis in along) != as_columns)


def run_in_blocks(
    memory: Memory, job: RowJob, keys: Array, outputs: list[Array | None], dtypes: list[DType | None]
) -> None:
    """The job gives `dtypes`, which are cast to those of `outputs`. Where that is None, its result is dropped."""
    order = _block_order(keys, job.along)
    outer = [axis for axis in range(keys.ndim) if axis not in job.along]
    # The outputs' axes, as those of the keys that they follow.
    followed = outer.copy()
    if job.result_axis >= 0:
        followed.insert(job.result_axis, job.along[0] if job.along else -1)
    out_order = sorted(range(len(followed)), key=lambda i: [-1, *order].index(followed[i]))
    least = [size if axis in job.along else 1 for axis, size in enumerate(keys.shape)]
    for index in blocks(keys, least, memory.block_bytes // keys.dtype.itemsize):
        block = memory.compact(keys[index] if index else keys, order)
        out_index = tuple([index[axis] if axis in outer else slice(None) for axis in followed])
        parts = [out if out is None or not out_index else out[out_index] for out in outputs]
        shape = next(part.shape for part in parts if part is not None)
        results = [block] if job.operation == _native.SORT else []  # in place
        results += [
            None if dtype is None else memory.allocate_in_order(shape, dtype, out_order)
            for dtype in dtypes[len(results) :]
        ]
        if not memory.run(_native.run_rows, job, block, *results):
            raise AssertionError("a block is one batch")
        for part, result in zip(parts, results, strict=True):
            if part is not None:
                memory.copy(part, result)
