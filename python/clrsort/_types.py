"""The dtypes that the library takes, and the static types of the package's calls."""

from collections.abc import Callable
from functools import cache
from typing import Any, Concatenate, ParamSpec, Protocol, TypeAlias, TypeVar, cast, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native

DType: TypeAlias = np.dtype[Any]

# An array in any kind of memory. The package asks of it only what an ndarray and a pyopencl array share: shape, strides,
# ndim, size, a NumPy dtype, transpose, slices, and reshape where it is in C order.
Array: TypeAlias = Any

FLOAT32 = np.dtype(np.float32)
FLOAT64 = np.dtype(np.float64)

# Stands for a tensor's bfloat16, which NumPy has no dtype for. NumPy can copy its elements, but not compute with them.
BFLOAT16_BITS = np.dtype([("bfloat16", np.uint16)])

_KINDS = {"b": "U", "u": "U", "i": "I", "f": "F"}


def is_bfloat16(dtype: DType) -> bool:
    return dtype.name == "bfloat16" or dtype == BFLOAT16_BITS


def is_time(dtype: DType) -> bool:
    return dtype.kind in "mM"


@cache
def key_type(dtype: DType) -> int:
    """The clrs_type of a dtype. Booleans sort as bytes."""
    if is_time(dtype):
        return _native.TIME
    name = "BF16" if is_bfloat16(dtype) else f"{_KINDS.get(dtype.kind)}{8 * dtype.itemsize}"
    if not hasattr(_native, name):
        raise TypeError(
            f"dtype {dtype} is not supported: clrsort takes bool, integers, float16 to float64, bfloat16, "
            "datetime64 and timedelta64"
        )
    return int(getattr(_native, name))


@cache
def is_float(dtype: DType) -> bool:
    return dtype.kind == "f" or is_bfloat16(dtype)


@cache
def has_nans(dtype: DType) -> bool:
    """NaT is the NaN of times."""
    return is_float(dtype) or is_time(dtype)


def refuse_times(dtype: DType) -> None:
    if is_time(dtype):
        raise TypeError(f"dtype {dtype} is only for sorts, medians and quantiles: pass its ticks, as `.view('i8')`")


def native(dtype: DType) -> DType:
    return dtype if dtype.isnative else dtype.newbyteorder()


def whole_numbers(dtype: DType) -> tuple[int, int]:
    """The least and the greatest of the integers that a dtype holds without a gap."""
    if dtype.kind in "iu":
        return np.iinfo(dtype).min, np.iinfo(dtype).max
    if dtype.kind == "b":
        return 0, 1
    digits = np.finfo(dtype).nmant + 1 if dtype.kind in "fc" else 8 if is_float(dtype) else 64  # bfloat16, or objects
    return -(1 << digits), 1 << digits


def nearest_bfloat16(number: NDArray[np.float32]) -> int:
    """Its bits, which are the upper half of a float32's. Ties go to the even one."""
    bits = int(number.view(np.uint32))
    return (bits + 0x7FFF + (bits >> 16 & 1)) >> 16


def median_dtype(keys: DType) -> DType:
    """The dtype that can hold the mean of two keys, or a NaN."""
    return keys if has_nans(keys) else FLOAT64


def result_type(keys: DType, result: DType) -> int:
    """A job's `result_type`."""
    return 0 if key_type(result) == key_type(keys) else key_type(result)


class _OpenclArray(Protocol):
    """A `pyopencl.array.Array`, described so that type checkers need no pyopencl."""

    @property
    def base_data(self) -> Any: ...
    @property
    def events(self) -> Any: ...


class _Tensor(Protocol):
    """PyTorch's."""

    def data_ptr(self) -> int: ...


class _CudaArray(Protocol):
    """CuPy's or JAX's."""

    @property
    def __cuda_array_interface__(self) -> Any: ...


DeviceArray: TypeAlias = _OpenclArray | _Tensor | _CudaArray

_Device = TypeVar("_Device", bound=DeviceArray)
_Rest = ParamSpec("_Rest")


class ArrayCall(Protocol[_Rest]):
    """A call that returns a device array for a device array `a`, and otherwise an ndarray."""

    @overload
    def __call__(self, a: _Device, *args: _Rest.args, **kwargs: _Rest.kwargs) -> _Device: ...
    @overload
    def __call__(self, a: ArrayLike, *args: _Rest.args, **kwargs: _Rest.kwargs) -> NDArray[Any]: ...


class FilterCall(Protocol[_Rest]):
    """The same, for SciPy's name of the first argument."""

    @overload
    def __call__(self, input: _Device, *args: _Rest.args, **kwargs: _Rest.kwargs) -> _Device: ...
    @overload
    def __call__(self, input: ArrayLike, *args: _Rest.args, **kwargs: _Rest.kwargs) -> NDArray[Any]: ...


def array_call(function: Callable[Concatenate[Any, _Rest], Array]) -> ArrayCall[_Rest]:
    return cast(ArrayCall[_Rest], function)


def filter_call(function: Callable[Concatenate[Any, _Rest], Array]) -> FilterCall[_Rest]:
    return cast(FilterCall[_Rest], function)
