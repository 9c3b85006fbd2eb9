"""A view of another library's memory, for those whose own arrays do not behave as NumPy's do."""

import math
from collections.abc import Sequence
from typing import Any

from ._types import DType


def c_strides(shape: Sequence[int], item_size: int) -> tuple[int, ...]:
    return tuple([item_size * math.prod(shape[axis + 1 :]) for axis in range(len(shape))])


class StridedArray:
    """An Array, as `_types` describes it. `owner` is the library's array that keeps the memory alive."""

    __slots__ = ("address", "dtype", "ndim", "owner", "shape", "size", "strides")

    def __init__(self, owner: Any, address: int, dtype: DType, shape: Sequence[int], strides: Sequence[int]) -> None:
        self.owner, self.address, self.dtype = owner, address, dtype
        self.shape, self.strides = tuple(shape), tuple(strides)
        self.ndim, self.size = len(shape), math.prod(shape)

    def transpose(self, order: Sequence[int]) -> "StridedArray":
        shape, strides = [self.shape[axis] for axis in order], [self.strides[axis] for axis in order]
        return StridedArray(self.owner, self.address, self.dtype, shape, strides)

    def reshape(self, shape: int | tuple[int, ...]) -> "StridedArray":
        """The array must be in C order."""
        sizes = (shape,) if isinstance(shape, int) else shape
        return StridedArray(self.owner, self.address, self.dtype, sizes, c_strides(sizes, self.dtype.itemsize))

    def __getitem__(self, index: slice | tuple[slice, ...]) -> "StridedArray":
        address, shape, strides = self.address, list(self.shape), list(self.strides)
        for axis, part in enumerate(index if isinstance(index, tuple) else (index,)):
            kept = range(shape[axis])[part]
            address += kept.start * strides[axis]
            shape[axis], strides[axis] = len(kept), kept.step * strides[axis]
        return StridedArray(self.owner, address, self.dtype, shape, strides)

    def __repr__(self) -> str:
        return f"StridedArray({self.address:#x}, {self.dtype}, shape={self.shape}, strides={self.strides})"
