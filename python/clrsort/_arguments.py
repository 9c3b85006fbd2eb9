"""Takes a call's keys and its `out`."""

import sys
from typing import Any

import numpy as np

from ._memory import HOST, Memory
from ._types import Array, DType, is_float, is_time, key_type, whole_numbers

_BOOL = np.dtype(bool)


def _memory_of(a: Any) -> Memory:
    """A library whose array this could be has been imported already."""
    if (module := sys.modules.get("pyopencl.array")) and isinstance(a, module.Array):
        from ._opencl import OpenclMemory

        return OpenclMemory(a)
    if (module := sys.modules.get("torch")) and isinstance(a, module.Tensor):
        from ._tensors import memory_of_tensor

        return memory_of_tensor(a)
    if (module := sys.modules.get("cupy")) and isinstance(a, module.ndarray):
        from ._cupy import CupyMemory

        return CupyMemory(a)
    if (module := sys.modules.get("jax")) and isinstance(a, module.Array):
        from ._jax import memory_of_jax_array

        return memory_of_jax_array(a)
    return HOST


def take_keys(a: Any) -> tuple[Memory, Array, int]:
    """The memory that a call works in, its first argument as an array there, and the clrs_type of that."""
    if type(a) is np.ndarray and a.dtype is not _BOOL:
        return HOST, a, key_type(a.dtype)
    memory = _memory_of(a)
    keys = memory.accept(a, "the array", keeps_unit=True)
    # The kernels take booleans as bytes, and those of a 1-bit image from Pillow, for one, are 0 and 255.
    if memory.is_host and keys.dtype == _BOOL and keys.view(np.uint8).max(initial=0) > 1:
        keys = np.asarray(keys.view(np.uint8) != 0)
    return memory, keys, key_type(keys.dtype)


def take_output(memory: Memory, out: Any, shape: tuple[int, ...], dtype: DType, like: Any) -> Array:
    """`out` as an array for a result of this shape and dtype. Floats may narrow, but do not become integers."""
    array = memory.accept_output(out, dtype, like)
    if array.shape != shape:
        raise ValueError(f"the output has shape {array.shape}, but the result has shape {shape}")
    if is_time(dtype):
        fits = array.dtype.kind == dtype.kind and np.can_cast(dtype, array.dtype, "same_kind")
    else:
        fits = is_float(array.dtype) or array.dtype.kind in ("cO" if is_float(dtype) else "cObiu")
    if not fits:
        raise TypeError(f"a result of dtype {dtype} cannot be stored in an output of dtype {array.dtype}")
    return array


def check_indices_fit(out: Array, length: int) -> None:
    if length - 1 > whole_numbers(out.dtype)[1]:
        raise TypeError(f"indices of up to {length - 1} cannot be stored in an output of dtype {out.dtype}")


def check_keys_fit(memory: Memory, out: Array, keys: Array) -> None:
    """Raises if one of these integers would wrap around in `out`."""
    if out.dtype.kind in "biu" and keys.size and not np.can_cast(keys.dtype, out.dtype):
        least, greatest = whole_numbers(out.dtype)
        on_host = memory.read(keys)
        for key in (int(on_host.min()), int(on_host.max())):
            if not least <= key <= greatest:
                raise ValueError(f"the key {key} cannot be stored in an output of dtype {out.dtype}")
