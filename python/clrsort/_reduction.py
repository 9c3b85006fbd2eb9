"""The axes that a statistic reduces, and the shape of its result."""

import math
from collections.abc import Sequence
from typing import Any, SupportsIndex, TypeAlias

import numpy as np

from ._absent import is_masked, present_masked, split_output
from ._arguments import check_keys_fit, take_output
from ._axes import as_indices, is_in_c_order, memory_order, normalize_axis
from ._memory import Memory
from ._types import Array, DType

Axes: TypeAlias = SupportsIndex | Sequence[SupportsIndex] | None

_COUNT, _BYTE = np.dtype(np.uint32), np.dtype(np.uint8)


class Reduction:
    """The axes that a call reduces, and its result: `leading` axes, then those of the keys that remain."""

    def __init__(self, memory: Memory, keys: Array, axis: Axes, leading: tuple[int, ...], keepdims: bool) -> None:
        self._memory, self._keys, self._leading, self._keeps_axes = memory, keys, leading, keepdims
        self._remaining: Sequence[int] = ()
        self._outer_shape: tuple[int, ...] = ()
        if axis is None:
            self.along = tuple(range(keys.ndim))
        else:
            self.along = tuple([normalize_axis(each, keys.ndim) for each in as_indices(axis)])
            self._remaining = [i for i in range(keys.ndim) if i not in self.along]
            if len(self.along) + len(self._remaining) > keys.ndim:
                raise ValueError("repeated axis")
            self._outer_shape = tuple([keys.shape[i] for i in self._remaining])
        self._shape = leading + self._outer_shape
        if keepdims:
            self._shape = (*leading, *[1 if i in self.along else size for i, size in enumerate(keys.shape)])
        self._out: Any = None

    def take_output(self, out: Any, dtype: DType, like: Any, broadcasts: bool) -> None:
        """With `broadcasts`, `out` may have any shape that the result broadcasts to."""
        shape, given = self._shape, tuple(getattr(out, "shape", ()))
        if broadcasts and len(given) >= len(shape):
            fits = all(size in (1, wanted) for size, wanted in zip(reversed(shape), reversed(given)))
            shape = given if fits else shape
        numbers, like = split_output(out, like)
        self._out, self._filled = out, take_output(self._memory, numbers, shape, dtype, like)

    def allocate(self, dtype: DType) -> Array:
        """An array for the results, with one axis for all the leading ones, if there are any."""
        shape = (math.prod(self._leading), *self._outer_shape) if self._leading else self._outer_shape
        return self._allocate(shape, dtype)

    def allocate_several(self, count: int, dtype: DType) -> Array:
        """An array for so many different results, each of which `finish` takes as a slice of the first axis."""
        return self._allocate((count, *self._outer_shape), dtype)

    def allocate_counts(self, like: Any, in_bytes: bool = False) -> Array | None:
        """A job's `counts_out`, where `finish` needs that to mask the result. Medians and quantiles take bytes."""
        return self._allocate(self._outer_shape, _BYTE if in_bytes else _COUNT) if is_masked(like) else None

    def _allocate(self, shape: tuple[int, ...], dtype: DType) -> Array:
        if len(self._remaining) < 2 or not self._memory.is_host or is_in_c_order(self._keys):
            return self._memory.allocate(shape, dtype)
        first = len(shape) - len(self._remaining)
        order = [first + self._remaining.index(i) for i in memory_order(self._keys) if i in self._remaining]
        return self._memory.allocate_in_order(shape, dtype, [*range(first), *order])

    def finish(self, results: Array, dtype: DType, like: Any, counts: Array | None = None) -> Any:
        memory = self._memory
        is_empty = None if counts is None else np.reshape(counts == 0, self._shape[len(self._leading) :])
        if results.shape != self._shape:
            results = results.reshape(self._shape)
        if self._out is not None:
            check_keys_fit(memory, self._filled, results)
            memory.copy(self._filled, results)
            if is_empty is not None:
                self._out.mask = np.broadcast_to(is_empty, self._filled.shape)
            return self._out
        if results.dtype != dtype:
            results = memory.convert(results, dtype)
        is_scalar = memory.is_host and not self._shape and not self._keeps_axes
        result = results[()] if is_scalar else results
        return memory.present(result, like) if counts is None else present_masked(memory, result, is_empty, like)
