"""What differs between kinds of array: how to reach their memory, make results, and queue a job.

The rest of the package treats every kind alike. `_arguments.take_keys` picks the kind of a call.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._axes import memory_order
from ._device import current_handle
from ._meanings import is_quantity, plain_array, refuse_meanings, with_unit_of
from ._types import Array, DType, native

Run: TypeAlias = Callable[..., bool]


class Memory(ABC):
    """Where the arrays of one call live."""

    is_host = False
    can_convert = True  # `copy` takes two dtypes
    index_dtype: DType = np.dtype(np.intp)

    # How much of an array is copied at once, where the kernels cannot follow it.
    block_bytes = 256 << 20

    @abstractmethod
    def accept(self, a: Any, name: str, keeps_unit: bool = False) -> Array:
        """One of the caller's inputs as an array in this memory. With `keeps_unit`, `present` will be given it."""

    @abstractmethod
    def accept_output(self, out: Any, dtype: DType, like: Any) -> Array:
        """The caller's `out` as an array in this memory, to which `copy` can bring a result of this dtype.

        The result is of the same kind as the argument `like`, which is None for indices.
        """

    def as_dtype(self, given: Any) -> Any:
        """NumPy's dtype, if `given` is one of the library whose arrays these are. Otherwise `given`."""
        return given

    def present(self, result: Array, like: Any) -> Any:
        """A new array as the caller gets it. `like` is as above."""
        return result

    @abstractmethod
    def allocate(self, shape: tuple[int, ...], dtype: DType) -> Array:
        """A new array in C order."""

    @abstractmethod
    def zero_counter(self) -> Array:
        """A new array of one uint32."""

    @abstractmethod
    def constant(self, value: float) -> Array:
        """A new array of one float64."""

    @abstractmethod
    def subtract(self, a: Array, b: Array) -> Array:
        """A new array, from two of floats that are in C order."""

    @abstractmethod
    def copy(self, to: Array, source: Array) -> None:
        """Broadcasts `source` to the shape of `to`."""

    @abstractmethod
    def read(self, array: Array) -> NDArray[Any]:
        """The elements of an array in C order, on the host. This waits."""

    @abstractmethod
    def locate(self, array: Array) -> object:
        """What two arrays have in common only if they start at the same byte."""

    @abstractmethod
    def may_overlap(self, a: Array, b: Array) -> bool: ...

    @abstractmethod
    def run(self, function: Run, job: tuple[Any, ...], *arrays: Array | None, inputs: int = 0) -> bool:
        """Calls one of `_native`'s run functions with a Target, the job, and the arrays in a form that it takes.

        The first array and the last `inputs` are only read. The others are written.
        """

    def must_overlap(self, a: Array, b: Array) -> bool:
        """Arrays that interleave, as the fields of records do, only may overlap."""
        return bool(a.size and b.size and self.locate(a) == self.locate(b))

    def allocate_in_order(self, shape: tuple[int, ...], dtype: DType, order: Sequence[int]) -> Array:
        """A new array whose axes lie in memory in the given order, the slowest first."""
        array = self.allocate(tuple([shape[axis] for axis in order]), dtype)
        inverse = sorted(range(len(order)), key=order.__getitem__)
        return array if inverse == sorted(inverse) else array.transpose(inverse)

    def allocate_like(self, keys: Array, shape: tuple[int, ...], dtype: DType) -> Array:
        """A result with as many axes as the keys. In their order, it would be the fastest to write."""
        return self.allocate(shape, dtype)

    def compact(self, array: Array, order: Sequence[int], dtype: DType | None = None) -> Array:
        """A copy with no gaps and its axes in the given order, by default in native byte order."""
        compacted = self.allocate_in_order(array.shape, native(array.dtype) if dtype is None else dtype, order)
        if array.ndim > 1:
            self.copy(compacted.transpose(order), array.transpose(order))  # so that the writes are in sequence
        else:
            self.copy(compacted, array)
        return compacted

    def convert(self, result: Array, dtype: DType) -> Array:
        """A new array with another dtype. It may use up the old one."""
        return result if result.dtype == dtype else self.compact(result, memory_order(result), dtype)


class HostMemory(Memory):
    """NumPy's arrays, and all that turns into one."""

    is_host = True
    block_bytes = 4 << 20

    def accept(self, a: Any, name: str, keeps_unit: bool = False) -> Array:
        return plain_array(a, name, keeps_unit)

    def accept_output(self, out: Any, dtype: DType, like: Any) -> Array:
        refuse_meanings(out, "the output", keeps_unit=True)
        if not isinstance(out, np.ndarray):
            raise TypeError(f"the output must be an ndarray, not {type(out).__name__}")
        if not out.flags.writeable:
            raise ValueError("the output is read-only")
        unit, wanted = [getattr(array, "unit", None) if is_quantity(array) else None for array in (out, like)]
        if (unit is None) != (wanted is None) or unit != wanted:
            needed = "a plain ndarray" if wanted is None else f"a Quantity in the result's unit, '{wanted}'"
            raise TypeError(f"the output has {'no unit' if unit is None else f'the unit {unit}'}: pass {needed}")
        return np.asarray(out)

    def present(self, result: Array, like: Any) -> Any:
        return result if type(like) is np.ndarray or not is_quantity(like) else with_unit_of(like, result)

    def allocate(self, shape: tuple[int, ...], dtype: DType) -> Array:
        return np.empty(shape, dtype)

    def allocate_like(self, keys: Array, shape: tuple[int, ...], dtype: DType) -> Array:
        if keys.flags.c_contiguous:
            return np.empty(shape, dtype)
        return self.allocate_in_order(shape, dtype, memory_order(keys))

    def zero_counter(self) -> Array:
        return np.zeros(1, np.uint32)

    def constant(self, value: float) -> Array:
        return np.full(1, value)

    def subtract(self, a: Array, b: Array) -> Array:
        with np.errstate(all="ignore"):
            return a - b

    def copy(self, to: Array, source: Array) -> None:
        with np.errstate(all="ignore"):
            np.copyto(to, source, casting="unsafe")

    def convert(self, result: Array, dtype: DType) -> Array:
        if result.dtype != dtype and result.dtype == native(dtype):
            return result.byteswap(inplace=True).view(dtype)
        return super().convert(result, dtype)

    def read(self, array: Array) -> NDArray[Any]:
        return np.asarray(array)

    def locate(self, array: Array) -> object:
        return array.__array_interface__["data"][0]

    def may_overlap(self, a: Array, b: Array) -> bool:
        return np.may_share_memory(a, b)

    def must_overlap(self, a: Array, b: Array) -> bool:
        return np.shares_memory(a, b)

    def run(self, function: Run, job: tuple[Any, ...], *arrays: Array | None, inputs: int = 0) -> bool:
        return function(current_handle(), job, *arrays)


HOST = HostMemory()
