"""JAX's arrays. This module is imported only once the caller has passed one.

JAX does not show the stream that it computes on. So a call works on one of the streams that JAX keeps for other
libraries, and DLPack orders the two: the call's stream waits for each input, and whatever uses a result waits for that.
"""

import math
from functools import cache
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from numpy.typing import NDArray

from . import _native
from ._axes import is_in_c_order, memory_order
from ._cuda import CudaMemory, gpu_handle
from ._memory import HostMemory, Memory, Run
from ._rows import RowJob
from ._streams import make_wait
from ._strided import StridedArray, c_strides
from ._types import Array, DType, key_type

_DLPACK_CUDA = 2


def _refuse_tracer(a: Any) -> None:
    if isinstance(a, jax.core.Tracer):
        raise TypeError(
            "clrsort cannot be traced by jax.jit, jax.grad or jax.vmap: call it outside the transformed function, or "
            "through jax.pure_callback"
        )


def _is_on_cpu(a: Any) -> bool:
    return all(device.platform == "cpu" for device in a.devices())


def _immutable() -> TypeError:
    return TypeError("a JAX array cannot be written to: leave the output out, and use what the call returns")


class _CpuArrays(HostMemory):
    def __init__(self, first: Any) -> None:
        self._device = min(first.devices(), key=lambda device: device.id)

    def accept(self, a: Any, name: str, keeps_unit: bool = False) -> Array:
        _refuse_tracer(a)
        if isinstance(a, jax.Array) and not _is_on_cpu(a):
            raise ValueError(f"the keys are on the CPU, but {name} is not: move one of them with jax.device_put")
        return super().accept(a, name, keeps_unit)

    def accept_output(self, out: Any, dtype: DType, like: Any) -> Array:
        if isinstance(out, jax.Array):
            raise _immutable()
        return super().accept_output(out, dtype, None)

    def present(self, result: Array, like: Any) -> Any:
        if like is None or isinstance(like, jax.Array):
            return jax.device_put(result, self._device)
        return super().present(result, like)


# Compiled, these give memory of its own to every array, however small.
_empty, _zeros = (jax.jit(make, static_argnums=(0, 1)) for make in (jnp.empty, jnp.zeros))


def _make(make: Any, device: Any, shape: tuple[int, ...], dtype: Any) -> Any:
    # The median of integers is computed as a float64, even where it is not returned as one.
    with jax.default_device(device), jax.enable_x64(True):
        array = make(shape, dtype)
    _refuse_tracer(array)
    return array


@cache
def _marker(device: Any) -> Any:
    return _make(_zeros, device, (1,), np.int32)


_use = jax.jit(jnp.negative)


class _Written:
    """Offers an array through DLPack as it will be after the work that is now on a stream."""

    def __init__(self, array: Any, stream: int | None) -> None:
        self._array, self._stream = array, stream

    def __dlpack_device__(self) -> Any:
        return self._array.__dlpack_device__()

    def __dlpack__(self, *, stream: int | None = None, **options: Any) -> Any:
        if stream and self._stream and stream != self._stream:
            make_wait(stream, self._stream)
        return self._array.__dlpack__(stream=stream, **options)


def _as_words(array: StridedArray) -> StridedArray:
    """A view of any dtype as unsigned integers. Where an element takes several, they add an axis."""
    word = math.gcd(array.dtype.itemsize, 8)
    shape, strides = (*array.shape, array.dtype.itemsize // word), (*array.strides, word)
    return StridedArray(array.owner, array.address, np.dtype(f"u{word}"), shape, strides)


class GpuArrays(CudaMemory):
    kind = "JAX array"
    how_to_move = "jax.device_put(..., keys.device)"

    def __init__(self, first: Any) -> None:
        (self._jax_device,) = first.devices()
        super().__init__(self._jax_device.local_hardware_id)
        self._stream = self._choose_stream()
        self.index_dtype = jax.dtypes.canonicalize_dtype(np.int64)

    def _choose_stream(self) -> int | None:
        return int(self._jax_device.get_stream_for_external_ready_events())

    def _target(self) -> Any:
        return gpu_handle(self._device), self._stream, None

    def _is_capturing(self) -> bool:
        return False

    def _wrap(self, array: Any) -> StridedArray:
        dtype = np.dtype(array.dtype)
        if not array.size:
            return StridedArray(array, 0, dtype, array.shape, c_strides(array.shape, dtype.itemsize))
        address, strides = _native.read_dlpack(array.__dlpack__(stream=self._stream))
        return StridedArray(array, address, dtype, array.shape, strides)

    def _unwrap(self, array: StridedArray) -> Any:
        """A JAX array with the same elements and dtype. It shares the memory if that is the whole of an owner's."""
        if array.size != array.owner.size or not is_in_c_order(array):
            array = self.compact(array, range(array.ndim))
        with jax.enable_x64(True):
            whole = jnp.from_dlpack(_Written(array.owner, self._stream)) if array.size else array.owner
            return whole if whole.shape == array.shape else whole.reshape(array.shape)

    def _download(self, array: Array) -> NDArray[Any]:
        return np.asarray(self._unwrap(array))

    def accept(self, a: Any, name: str, keeps_unit: bool = False) -> Array:
        _refuse_tracer(a)
        if not isinstance(a, jax.Array):
            raise self._wrong_kind(a, name)
        if a.devices() != {self._jax_device}:
            raise self._wrong_device(", ".join(sorted(map(str, a.devices()))), name)
        return self._wrap(a)

    def accept_output(self, out: Any, dtype: DType, like: Any) -> Array:
        raise _immutable()

    def present(self, result: Array, like: Any) -> Any:
        dtype, array = jax.dtypes.canonicalize_dtype(result.dtype), self._unwrap(result)
        if dtype == result.dtype:
            return array
        with jax.enable_x64(True):
            return array.astype(dtype)

    def allocate(self, shape: tuple[int, ...], dtype: DType) -> Array:
        return self._wrap(_make(_empty, self._jax_device, shape, dtype))

    def zero_counter(self) -> Array:
        return self._wrap(_make(_zeros, self._jax_device, (1,), np.uint32))

    def constant(self, value: float) -> Array:
        with jax.enable_x64(True):
            return self._wrap(jax.device_put(np.full(1, value), self._jax_device))

    def subtract(self, a: Array, b: Array) -> Array:
        with jax.enable_x64(True):
            return self._wrap(self._unwrap(a) - self._unwrap(b))

    def copy(self, to: Array, source: Array) -> None:
        """The library copies, since JAX writes to no array that exists. With no outputs, nothing is broadcast."""
        if not to.size:
            return
        if source.dtype != to.dtype:
            with jax.enable_x64(True):
                source = self._wrap(self._unwrap(source).astype(to.dtype))
        to, source = _as_words(to), _as_words(source)
        along = ([axis for axis in memory_order(source) if source.shape[axis] > 1] or [0])[-1]
        self.run(_native.run_rows, RowJob(_native.REARRANGE, key_type(to.dtype), (along,), along), source, to, None)

    def run(self, function: Run, job: tuple[Any, ...], *arrays: Array | None, inputs: int = 0) -> bool:
        try:
            return super().run(function, job, *arrays, inputs=inputs)
        finally:
            # JAX reuses or donates memory in the order of its own stream, so that must wait for this job too.
            _use(jnp.from_dlpack(_Written(_marker(self._jax_device), self._stream)))


def memory_of_jax_array(a: Any) -> Memory:
    _refuse_tracer(a)
    if _is_on_cpu(a):
        return _CpuArrays(a)
    if len(a.devices()) > 1:
        raise ValueError(
            f"the array is spread over {len(a.devices())} devices: gather it on one with jax.device_put, or pass the "
            "data of each of its addressable_shards"
        )
    if a.device.platform != "gpu" or a.__dlpack_device__()[0] != _DLPACK_CUDA:
        raise TypeError(f"the array is on {a.device}, but must be on a CPU or a CUDA GPU: move it with jax.device_put")
    return GpuArrays(a)
