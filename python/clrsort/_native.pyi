"""The extension module, whose source is in python/native. It links the library, and releases the GIL for its calls."""

from collections.abc import Callable
from typing import Any, NewType, TypeAlias, TypeVar

Handle = NewType("Handle", object)

# Where jobs go. A handle alone runs them on host memory. With an OpenCL queue and the events to wait for, it enqueues
# them, and adds the event of each to the list, for the caller to release.
# With a CUDA stream it enqueues them there, and every array is that GPU's memory.
Target: TypeAlias = Handle | tuple[Handle, int, tuple[int, ...], list[int]] | tuple[Handle, int, Allocator | None]

# Gives scratch memory in stream order: a function from a size to an owner and an address, and whether CUDA graphs may
# keep what it gives. The owner is dropped once the job is enqueued.
Allocator: TypeAlias = tuple[Callable[[int], tuple[object, int]], bool]

# An array is None if it is absent, an ndarray, or a Layout, which is a plain tuple: its cl_mem or 0, the offset of its
# first element there or else its address, its item size, its shape and its strides. All sizes are in bytes.
Layout: TypeAlias = tuple[int, int, int, tuple[int, ...], tuple[int, ...]]

# The shorter form for a tensor: its address, its item size, its shape, and its strides in items.
TensorLayout: TypeAlias = tuple[int, int, tuple[int, ...], tuple[int, ...]]

# Makes a tensor of a shape, strides and dtype.
Empty: TypeAlias = Callable[[tuple[int, ...], tuple[int, ...], Any], Any]

# What `select_tensor` needs of PyTorch: the clrs_type of each dtype, a function from a device's number (-1 for the CPU)
# to its Target and its Empty, and the dtype of indices.
Torch: TypeAlias = tuple[dict[Any, int], Callable[[int], tuple[Target, Empty]], Any]

_Result = TypeVar("_Result")

def open_device(name: str, /) -> Handle: ...
def adopt_opencl(context: int, device: int, /) -> Handle: ...
def open_cuda(device: int, nvrtc_files: tuple[str, ...], /) -> Handle: ...
def list_opencl() -> list[str]: ...
def read_dlpack(capsule: object, /) -> tuple[int, tuple[int, ...]]:
    """The address of the first element, and the strides in bytes. The capsule is not used up."""

# These return False, having done nothing, if an array must be copied first.
def run_rows(
    target: Target, job: tuple[Any, ...], keys: Any, keys_out: Any, indices_out: Any, /, *views: Any
) -> bool: ...
def run_filter(target: Target, job: tuple[Any, ...], keys: Any, keys_out: Any, mask_out: Any, mask: Any, /) -> bool: ...
def reduce_segments(target: Target, job: tuple[Any, ...], /, *arrays: Any) -> bool:
    """The arrays are the offsets, the results, the counts, the counter of skipped segments, the keys and the mask."""

def sort_segments(
    target: Target, job: tuple[Any, ...], offsets: Any, keys: Any, values: Any, skipped: Any, /
) -> bool: ...
def select_tensor(
    torch: Torch, keys: Any, dim: object, keeps_dim: object, rank: object, k: object, descending: object, /
) -> tuple[Any, Any] | None:
    """The values and indices that a stable sort puts at `k` ranks from `rank` on, or at all where `k` is None.

    This returns None if the dtype or a number is not one that it takes as it is, or if the keys must be copied first.
    """

def median_tensor(
    torch: Torch, keys: Any, dim: object, keeps_dim: object, skip_nan: object, /
) -> tuple[Any, Any] | None:
    """The same for the lower median."""

def call_driver(function: Callable[[], _Result], /) -> _Result:
    """Calls a function that uses a driver. That is refused in a forked child, and the process does not exit during it."""

def begin_exit() -> int:
    """Makes other threads' calls raise SystemExit, and returns how many are still in progress."""

def after_fork() -> None: ...
def generate(
    choices: tuple[int, ...],
    texts: tuple[str | None, ...],
    numbers: tuple[int, ...],
    flags: tuple[bool, ...],
    has_rank: bool,
    /,
) -> str: ...

# The headers' constants, without their CLRS_.
def __getattr__(name: str) -> int: ...
