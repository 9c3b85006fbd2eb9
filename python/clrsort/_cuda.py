"""What the arrays of all frameworks have in common on a CUDA device."""

import sys
from abc import abstractmethod
from functools import cache
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from . import _native
from ._memory import Memory, Run
from ._types import Array

# Where pip puts NVRTC, in a folder of packages. PyTorch, CuPy and JAX all bring it.
_PACKAGED_NVRTC = (
    "nvidia/cu[0-9]*/lib/libnvrtc.so.*",
    "nvidia/cuda_nvrtc/lib/libnvrtc.so.*",
    "nvidia/cu[0-9]*/bin/*/nvrtc64_*_0.dll",
    "nvidia/cuda_nvrtc/bin/nvrtc64_*_0.dll",
    "torch/lib/nvrtc64_*_0.dll",
)
_CONDA_NVRTC = ("lib/libnvrtc.so.??", "Library/bin/nvrtc64_*_0.dll")


def nvrtc_files() -> list[str]:
    places = [(folder, _PACKAGED_NVRTC) for folder in sys.path if folder] + [(sys.prefix, _CONDA_NVRTC)]
    return [str(file) for folder, patterns in places for each in patterns for file in sorted(Path(folder).glob(each))]


@cache
def gpu_handle(device: int) -> Any:
    return _native.open_cuda(device, tuple(nvrtc_files()))


class CudaMemory(Memory):
    """The memory of the GPU that holds a call's first array. Results are in C order."""

    kind: str  # of array, for messages
    how_to_move: str  # an array to a GPU

    def __init__(self, device: int) -> None:
        self._device = device

    @abstractmethod
    def _target(self) -> Any:
        """A Target of `_native`, with the stream to work on."""

    @abstractmethod
    def _is_capturing(self) -> bool: ...

    @abstractmethod
    def _download(self, array: Array) -> NDArray[Any]: ...

    def _address(self, array: Array) -> int:
        return int(array.address)

    def _wrong_kind(self, a: Any, name: str) -> TypeError:
        return TypeError(
            f"beside a {self.kind} on a GPU, every array must be one, but {name} is a "
            f"{type(a).__module__}.{type(a).__name__}: convert it with {self.how_to_move}"
        )

    def _wrong_device(self, device: object, name: str) -> ValueError:
        return ValueError(
            f"the keys are on GPU {self._device}, but {name} is on {device}: move it there with {self.how_to_move}"
        )

    def read(self, array: Array) -> NDArray[Any]:
        if self._is_capturing():
            raise RuntimeError(
                "this call must wait for the GPU to check its data, which it cannot while a CUDA graph is captured: "
                "give it check=False, with `groups` if it takes labels, and give an `out` of integers a dtype that "
                "holds every key. In clrsort.stats, give sigma_clip an axis, and use no nan_policy='raise'"
            )
        return self._download(array)

    def locate(self, array: Array) -> object:
        return self._address(array)

    def _extent(self, array: Array) -> range:
        reaches = [(size - 1) * stride for size, stride in zip(array.shape, array.strides, strict=True)]
        start = self._address(array) + sum([reach for reach in reaches if reach < 0])
        return range(start, start + sum(map(abs, reaches)) + array.dtype.itemsize)

    def may_overlap(self, a: Array, b: Array) -> bool:
        first, second = self._extent(a), self._extent(b)
        return bool(a.size and b.size and first.start < second.stop and second.start < first.stop)

    def run(self, function: Run, job: tuple[Any, ...], *arrays: Array | None, inputs: int = 0) -> bool:
        layouts = [
            None if array is None else (0, self._address(array), array.dtype.itemsize, array.shape, array.strides)
            for array in arrays
        ]
        return function(self._target(), job, *layouts)
