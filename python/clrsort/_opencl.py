"""pyopencl's arrays. This module is imported only once the caller has passed one."""

import math
from collections.abc import Sequence
from functools import lru_cache, partial
from typing import Any

import numpy as np
import pyopencl as cl
import pyopencl.array as cl_array
from numpy.typing import NDArray

from . import _native
from ._axes import memory_order
from ._memory import Memory, Run
from ._pending import remember
from ._rows import RowJob
from ._types import Array, DType, key_type

# A handle keeps its context alive, so only those of the latest few contexts are kept.
_handle_of = lru_cache(8)(_native.adopt_opencl)


def _as_words(array: Array, shape: tuple[int, ...]) -> Array:
    """A view of any dtype as unsigned integers, broadcast to a shape. Where an element takes several, they add an axis."""
    size = array.dtype.itemsize
    word = math.gcd(size, 8)
    strides = [0] * (len(shape) - array.ndim) + [step * (n > 1) for n, step in zip(array.shape, array.strides)]
    if word < size:
        shape, strides = (*shape, size // word), [*strides, word]
    where = {"data": array.base_data, "offset": array.offset, "strides": tuple(strides), "events": array.events}
    return cl_array.Array(array.context, shape, np.dtype(f"u{word}"), **where)


def _layout(array: Array | None) -> Any:
    if array is None:
        return None
    return array.base_data.int_ptr if array.size else 0, array.offset, array.dtype.itemsize, array.shape, array.strides


def _is_kept_by_driver(buffer: Any) -> bool:
    """The driver keeps a buffer while a command uses it. But a pool would lend it again, and host memory be freed."""
    return buffer is None or (type(buffer) is cl.Buffer and not buffer.flags & cl.mem_flags.USE_HOST_PTR)


class OpenclMemory(Memory):
    """Enqueues on the queue of the call's first array. Results are in C order, which most of pyopencl needs."""

    can_convert = False

    def __init__(self, first: Array) -> None:
        if first.queue is None:
            raise ValueError("the pyopencl array has no queue: give it one with with_queue")
        self._queue = first.queue
        self._allocator = first.allocator
        self._handle = _handle_of(first.queue.context.int_ptr, first.queue.device.int_ptr)

    def accept(self, a: Any, name: str, keeps_unit: bool = False) -> Array:
        if not isinstance(a, cl_array.Array):
            raise TypeError(f"beside a pyopencl array, every array must be one, but {name} is a {type(a).__name__}")
        if a.size and not hasattr(a.base_data, "int_ptr"):
            raise TypeError("pyopencl arrays in shared virtual memory are not supported")
        if not a.dtype.isnative or any(step % a.dtype.itemsize for step in (a.offset, *a.strides)):
            raise TypeError("a pyopencl array must be aligned and in native byte order")
        return a

    def accept_output(self, out: Any, dtype: DType, like: Any) -> Array:
        self._check_dtype(self.accept(out, "the output"), dtype)
        return out

    @staticmethod
    def _check_dtype(out: Array, dtype: DType) -> None:
        if out.dtype != dtype:
            raise TypeError(f"on a device, a result of dtype {dtype} cannot be converted to {out.dtype}")

    def allocate(self, shape: tuple[int, ...], dtype: DType) -> Array:
        return cl_array.Array(self._queue, shape, dtype, allocator=self._allocator)

    def zero_counter(self) -> Array:
        return cl_array.zeros(self._queue, 1, np.uint32, allocator=self._allocator)

    def constant(self, value: float) -> Array:
        array = self.allocate((1,), np.dtype(np.float64))
        array.add_event(cl.enqueue_fill_buffer(self._queue, array.base_data, np.full(1, value), 0, array.nbytes))
        remember(array.events[-1], [array.base_data])
        return array

    def subtract(self, a: Array, b: Array) -> Array:
        difference = a - b
        if difference.events:
            remember(difference.events[-1], [a.base_data, b.base_data, difference.base_data])
        return difference

    def compact(self, array: Array, order: Sequence[int], dtype: DType | None = None) -> Array:
        is_same = (dtype is None or dtype == array.dtype) and list(order) == sorted(order)
        if not (array.size and array.flags.c_contiguous and is_same):
            return super().compact(array, order, dtype)
        copied = array.with_queue(self._queue).copy()  # which needs no kernel
        remember(copied.events[-1], [array.base_data, copied.base_data, *array.events])
        return copied

    def copy(self, to: Array, source: Array) -> None:
        self._check_dtype(to, source.dtype)
        if to.size:
            to, source = _as_words(to, to.shape), _as_words(source, to.shape)
            along = memory_order(source)[-1:]
            job = RowJob(_native.REARRANGE, key_type(source.dtype), tuple(along), along[0] if along else -1)
            self.run(_native.run_rows, job, source, to, None)

    def read(self, array: Array) -> NDArray[Any]:
        return np.asarray(array.get(self._queue))

    def locate(self, array: Array) -> object:
        return _layout(array)[:2]

    def may_overlap(self, a: Array, b: Array) -> bool:
        return bool(a.size and b.size and a.base_data.int_ptr == b.base_data.int_ptr)

    def run(self, function: Run, job: tuple[Any, ...], *arrays: Array | None, inputs: int = 0) -> bool:
        return _native.call_driver(partial(self._enqueue, function, job, arrays, inputs))

    def _enqueue(self, function: Run, job: tuple[Any, ...], arrays: Sequence[Array | None], inputs: int) -> bool:
        given = [array for array in arrays if array is not None]
        written = [array for array in arrays[1 : len(arrays) - inputs] if array is not None]
        awaited = [event for array in given for event in array.events]
        # The awaited events are kept too, since dropping that of an unfinished upload would block.
        used = awaited + [array.base_data for array in given if not _is_kept_by_driver(array.base_data)]
        enqueued: list[int] = []
        target = self._handle, self._queue.int_ptr, tuple([event.int_ptr for event in awaited]), enqueued
        try:
            return function(target, job, *map(_layout, arrays))
        finally:
            events = [cl.Event.from_int_ptr(event, retain=False) for event in enqueued]
            for event in events:
                remember(event, used)
            # These follow all that an output had, so they replace it. pyopencl's add_event would sometimes wait.
            for array in written if events else []:
                array.events[:] = events
