"""PyTorch's tensors. This module is imported only once the caller has passed one, or has imported `clrsort.torch`."""

from functools import cache, partial
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch.autograd import forward_ad

from ._cuda import CudaMemory, gpu_handle
from ._device import current_handle
from ._meanings import refuse_meanings
from ._memory import HostMemory, Memory
from ._strided import StridedArray, c_strides
from ._types import BFLOAT16_BITS, Array, DType, is_bfloat16

_NAMES = "bool int8 int16 int32 int64 uint8 uint16 uint32 uint64 float16 float32 float64 complex64 complex128"
NUMPY_DTYPES = {getattr(torch, name): np.dtype(name) for name in _NAMES.split()} | {torch.bfloat16: BFLOAT16_BITS}
_TORCH_DTYPES = {dtype: torch_dtype for torch_dtype, dtype in NUMPY_DTYPES.items()}

PLAIN_TYPES = (torch.Tensor, torch.nn.Parameter)


def _numpy_dtype(dtype: Any) -> DType:
    if dtype not in NUMPY_DTYPES:
        raise TypeError(
            f"dtype {dtype} is not supported: clrsort takes bool, integers, float16 to float64 and bfloat16"
        )
    return NUMPY_DTYPES[dtype]


def _torch_dtype(dtype: DType) -> Any:
    if dtype not in _TORCH_DTYPES and not is_bfloat16(dtype):
        raise TypeError(f"a tensor cannot have dtype {dtype}")
    return _TORCH_DTYPES.get(dtype, torch.bfloat16)


def _bare(tensor: Any, name: str) -> Any:
    """The tensor as numbers in memory, unless it is more than that."""
    has_tangent = forward_ad._current_level >= 0 and forward_ad.unpack_dual(tensor).tangent is not None
    if has_tangent or (tensor.requires_grad and torch.is_grad_enabled()):
        raise TypeError(f"{name} requires a gradient, which would be lost: use clrsort.torch, or detach it first")
    bare = tensor.detach() if tensor.requires_grad else tensor
    if type(bare) not in PLAIN_TYPES:
        refuse_meanings(bare, name)
        if type(bare).__torch_dispatch__ is not torch.Tensor.__torch_dispatch__:
            raise TypeError(f"{name} is a {type(bare).__name__}, which has no memory of its own: pass a plain tensor")
    if bare.layout != torch.strided or bare.is_nested:
        raise TypeError(f"{name} is a sparse or nested tensor: make it dense, or pass its parts to sort_segments")
    return bare.resolve_neg().resolve_conj()


def _bare_output(out: Any) -> Any:
    if out.is_neg() or out.is_conj():
        raise TypeError("the output is a negated or conjugated view: pass a plain tensor")
    bare = _bare(out, "the output")
    torch.autograd.graph.increment_version(out)  # so that autograd notices if it has saved what is there now
    return bare


def _as_tensor(array: NDArray[Any]) -> Any:
    if _torch_dtype(array.dtype) != torch.bfloat16:
        return torch.from_numpy(array)
    return torch.from_numpy(array.view(np.int16)).view(torch.bfloat16)


def _as_ndarray(tensor: Any, name: str) -> Any:
    if not tensor.is_cpu:
        raise ValueError(f"the keys are on the CPU, but {name} is on {tensor.device}: move one of them with Tensor.to")
    if _numpy_dtype(tensor.dtype) != BFLOAT16_BITS:
        return tensor.numpy()
    return tensor.view(torch.int16).numpy().view(BFLOAT16_BITS)


class _CpuTensors(HostMemory):
    """Works on ndarrays that share the tensors' memory. A call's other arrays may be of any kind in host memory."""

    def accept(self, a: Any, name: str, keeps_unit: bool = False) -> Array:
        if isinstance(a, torch.Tensor):
            return _as_ndarray(_bare(a, name), name)
        return super().accept(a, name, keeps_unit)

    def accept_output(self, out: Any, dtype: DType, like: Any) -> Array:
        if not isinstance(out, torch.Tensor):
            return super().accept_output(out, dtype, None)
        if any(size > 1 and stride == 0 for size, stride in zip(out.shape, out.stride(), strict=True)):
            raise ValueError("the output is an expanded tensor, whose elements share their memory")
        return _as_ndarray(_bare_output(out), "the output")

    def as_dtype(self, given: Any) -> Any:
        return _numpy_dtype(given) if isinstance(given, torch.dtype) else given

    def present(self, result: Array, like: Any) -> Any:
        if like is None or isinstance(like, torch.Tensor):
            return _as_tensor(np.asarray(result))
        return super().present(result, like)

    def copy(self, to: Array, source: Array) -> None:
        if to.dtype == source.dtype or BFLOAT16_BITS not in (to.dtype, source.dtype):
            super().copy(to, source)
        elif to.dtype == BFLOAT16_BITS:
            super().copy(to, _as_ndarray(torch.from_numpy(source.astype(np.float32)).bfloat16(), "the result"))
        else:
            super().copy(to, _as_tensor(np.array(source)).float().numpy())


def _scratch(device: Any, size: int) -> tuple[object, int]:
    memory = torch.empty(size, dtype=torch.uint8, device=device)
    return memory, memory.data_ptr()


@cache
def _handle_and_allocator(device: int) -> tuple[Any, Any]:
    return gpu_handle(device), (partial(_scratch, torch.device("cuda", device)), True)


def target_of(device: int) -> Any:
    """`device` is as `Tensor.get_device` gives it."""
    if device < 0:
        return current_handle()
    handle, allocator = _handle_and_allocator(device)
    # Triton's launcher makes this call too. The public one would take a quarter of a small job's time.
    return handle, torch._C._cuda_getCurrentRawStream(device), allocator


def _wrap(tensor: Any) -> StridedArray:
    dtype = _numpy_dtype(tensor.dtype)
    strides = [stride * dtype.itemsize for stride in tensor.stride()]
    return StridedArray(tensor, tensor.data_ptr(), dtype, tensor.shape, strides)


def _unwrap(array: StridedArray) -> Any:
    owner, size = array.owner, array.dtype.itemsize
    strides, shift = tuple([stride // size for stride in array.strides]), (array.address - owner.data_ptr()) // size
    if not shift and array.shape == owner.shape and strides == owner.stride():
        return owner
    return owner.as_strided(array.shape, strides, owner.storage_offset() + shift)


class GpuTensors(CudaMemory):
    kind = "tensor"
    how_to_move = "torch.as_tensor(..., device=keys.device)"

    def __init__(self, first: Any) -> None:
        super().__init__(first.get_device())
        self._torch_device = first.device

    def _target(self) -> Any:
        return target_of(self._device)

    def _is_capturing(self) -> bool:
        with torch.cuda.device(self._device):
            return bool(torch.cuda.is_current_stream_capturing())

    def _download(self, array: Array) -> NDArray[Any]:
        return np.asarray(_unwrap(array).cpu())

    def _check_device(self, a: Any, name: str) -> None:
        if not isinstance(a, torch.Tensor):
            raise self._wrong_kind(a, name)
        if a.device != self._torch_device:
            raise self._wrong_device(a.device, name)

    def accept(self, a: Any, name: str, keeps_unit: bool = False) -> Array:
        self._check_device(a, name)
        return _wrap(_bare(a, name))

    def accept_output(self, out: Any, dtype: DType, like: Any) -> Array:
        self._check_device(out, "the output")
        return _wrap(_bare_output(out))

    def as_dtype(self, given: Any) -> Any:
        return _numpy_dtype(given) if isinstance(given, torch.dtype) else given

    def present(self, result: Array, like: Any) -> Any:
        return _unwrap(result)

    def allocate(self, shape: tuple[int, ...], dtype: DType) -> Array:
        tensor = torch.empty(shape, dtype=_torch_dtype(dtype), device=self._torch_device)
        return StridedArray(tensor, tensor.data_ptr(), dtype, shape, c_strides(shape, dtype.itemsize))

    def zero_counter(self) -> Array:
        return _wrap(torch.zeros(1, dtype=torch.int32, device=self._torch_device).view(torch.uint32))

    def constant(self, value: float) -> Array:
        return _wrap(torch.full((1,), value, dtype=torch.float64, device=self._torch_device))

    def subtract(self, a: Array, b: Array) -> Array:
        return _wrap(_unwrap(a) - _unwrap(b))

    def copy(self, to: Array, source: Array) -> None:
        _unwrap(to).copy_(_unwrap(source))


_CPU_TENSORS = _CpuTensors()


def memory_of_tensor(tensor: Any) -> Memory:
    if tensor.is_cuda:
        return GpuTensors(tensor)
    if not tensor.is_cpu:
        raise TypeError(f"the tensor is on {tensor.device}, but must be on a CPU or a CUDA GPU: move it with Tensor.to")
    return _CPU_TENSORS
