"""CuPy's arrays. This module is imported only once the caller has passed one."""

from functools import partial
from typing import Any

import cupy
import numpy as np
from numpy.typing import NDArray

from ._cuda import CudaMemory, gpu_handle
from ._meanings import refuse_meanings
from ._types import Array, DType


def _scratch(device: int, size: int) -> tuple[object, int]:
    with cupy.cuda.Device(device):
        memory = cupy.cuda.alloc(size)
    return memory, memory.ptr


class CupyMemory(CudaMemory):
    """CuPy's arrays behave as NumPy's do, so they need no wrapper."""

    kind = "CuPy array"
    how_to_move = "cupy.asarray, while that GPU is the current one"

    def __init__(self, first: Any) -> None:
        super().__init__(first.device.id)

    def _stream(self) -> Any:
        return cupy.cuda.get_current_stream(self._device)

    def _target(self) -> Any:
        # CuPy's pool knows nothing of graphs, and would lend their scratch memory again.
        return gpu_handle(self._device), self._stream().ptr, (partial(_scratch, self._device), False)

    def _is_capturing(self) -> bool:
        with cupy.cuda.Device(self._device):
            return bool(self._stream().is_capturing())

    def _download(self, array: Array) -> NDArray[Any]:
        with cupy.cuda.Device(self._device):
            return np.asarray(array.get())

    def _address(self, array: Array) -> int:
        return int(array.data.ptr)

    def accept(self, a: Any, name: str, keeps_unit: bool = False) -> Array:
        if not isinstance(a, cupy.ndarray):
            raise self._wrong_kind(a, name)
        if type(a) is not cupy.ndarray:
            refuse_meanings(a, name)
        if a.size and a.device.id != self._device:
            raise self._wrong_device(f"GPU {a.device.id}", name)
        if not a.dtype.isnative:
            raise TypeError(f"{name} is byte-swapped, which CuPy itself cannot read: convert it before it is uploaded")
        return a

    def accept_output(self, out: Any, dtype: DType, like: Any) -> Array:
        return self.accept(out, "the output")

    def allocate(self, shape: tuple[int, ...], dtype: DType) -> Array:
        with cupy.cuda.Device(self._device):
            return cupy.empty(shape, dtype)

    def zero_counter(self) -> Array:
        with cupy.cuda.Device(self._device):
            return cupy.zeros(1, np.uint32)

    def constant(self, value: float) -> Array:
        with cupy.cuda.Device(self._device):
            return cupy.full(1, value, np.float64)

    def subtract(self, a: Array, b: Array) -> Array:
        with cupy.cuda.Device(self._device):
            return a - b

    def copy(self, to: Array, source: Array) -> None:
        with cupy.cuda.Device(self._device):
            cupy.copyto(to, source, casting="unsafe")
