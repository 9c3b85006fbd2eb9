"""The library's jobs on plain tensors, with no autograd and no tracing.

A small job on a GPU takes as long as the Python that launches it, so these go straight to `_native`. Their arguments
have been checked, `dim` is not negative, and results are contiguous.
"""

import struct
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch._C._dynamo import guards

from . import _native
from ._rows import RowJob
from ._tensors import NUMPY_DTYPES, target_of
from ._types import key_type

KEY_TYPES = {torch_dtype: key_type(dtype) for torch_dtype, dtype in NUMPY_DTYPES.items() if dtype.kind != "c"}

# Beyond this, a float32 cannot tell one rank from the next.
LONGEST_IN_FLOAT32 = 1 << 24

_HALF = struct.pack("d", 0.5)
_ROUNDINGS: dict[str, list[Any]] = {"lower": [np.floor], "higher": [np.ceil], "nearest": [np.rint]}


def _empty_on(device: int, shape: tuple[int, ...], strides: tuple[int, ...], dtype: torch.dtype) -> Tensor:
    return torch.empty_strided(shape, strides, dtype=dtype, device=device)


def _place_of(device: int) -> tuple[Any, Any]:
    """Compiled PyTorch code allocates with these too. They skip the dispatcher, but know only the current GPU."""
    if device < 0:
        return target_of(device), guards._empty_strided_cpu
    is_current = torch._C._cuda_getDevice() == device
    return target_of(device), guards._empty_strided_cuda if is_current else partial(_empty_on, device)


_TORCH = KEY_TYPES, _place_of, torch.int64
try_select, try_median = partial(_native.select_tensor, _TORCH), partial(_native.median_tensor, _TORCH)


def _copy(keys: Tensor) -> Tensor:
    return keys.clone(memory_format=torch.contiguous_format)


def _run(job: RowJob, keys: Tensor, values: Tensor | None, indices: Tensor | None) -> None:
    size = keys.element_size()
    is_done = _native.run_rows(
        target_of(keys.get_device()),
        job,
        (keys.data_ptr(), size, keys.shape, keys.stride()),
        None if values is None else (values.data_ptr(), size, values.shape, values.stride()),
        None if indices is None else (indices.data_ptr(), 8, indices.shape, indices.stride()),
    )
    if not is_done:
        _run(job, _copy(keys), values, indices)


def select(keys: Tensor, dim: int, rank: int, k: int, descending: bool) -> tuple[Tensor, Tensor]:
    """What a stable sort would put at `k` ranks from `rank` on, and where that was."""
    pair = try_select(keys, dim, True, rank, k, descending) or try_select(_copy(keys), dim, True, rank, k, descending)
    if pair is None:
        raise ValueError(
            f"{k} ranks from {rank} on do not fit dimension {dim} of a {keys.dtype} tensor of {keys.shape}"
        )
    return pair


def row_medians(keys: Tensor, dim: int, skip_nan: bool) -> tuple[Tensor, Tensor]:
    """As `select`, for the lower median, or else the first NaN."""
    pair = try_median(keys, dim, True, skip_nan) or try_median(_copy(keys), dim, True, skip_nan)
    if pair is None:
        raise ValueError(f"dimension {dim} of a {keys.dtype} tensor of {keys.shape} has no median")
    return pair


def sort_keys(keys: Tensor, dim: int) -> Tensor:
    values = keys.new_empty(*keys.shape)
    _run(RowJob(_native.SORT, KEY_TYPES[keys.dtype], (dim,), dim), keys, values, None)
    return values


def argsort(keys: Tensor, dim: int, descending: bool) -> Tensor:
    indices = keys.new_empty(*keys.shape, dtype=torch.int64)
    _run(RowJob(_native.ARGSORT, KEY_TYPES[keys.dtype], (dim,), dim, descending), keys, None, indices)
    return indices


def _quantile_keys(keys: Tensor, dim: int, doubles: bytes, method: int, skip_nan: bool) -> Tensor:
    """The result has an axis for the quantiles, which are `doubles`, and then those of the keys but `dim`."""
    values = keys.new_empty(len(doubles) // 8, *keys.shape[:dim], *keys.shape[dim + 1 :])
    _run(
        RowJob(_native.QUANTILE, KEY_TYPES[keys.dtype], (dim,), 0, False, 0, skip_nan, method, doubles),
        keys,
        values,
        None,
    )
    return values


def whole_median(keys: Tensor, skip_nan: bool) -> Tensor:
    """The lower median of one row."""
    return _quantile_keys(keys, 0, _HALF, _native.METHOD_LOWER, skip_nan and keys.is_floating_point()).squeeze_(0)


def quantiles(keys: Tensor, dim: int, q: Sequence[float], interpolation: str) -> Tensor:
    """As `torch.quantile`, which rounds positions otherwise than the library does. So that is asked for whole ranks."""
    last = keys.shape[dim] - 1
    number: Any = np.float32 if keys.dtype == torch.float32 and last < LONGEST_IN_FLOAT32 else np.float64
    positions = (np.array(q, number) * number(last)).astype(np.float64)
    roundings = _ROUNDINGS.get(interpolation, [np.floor, np.ceil])
    ranks = np.concatenate([to_rank(positions) for to_rank in roundings])
    found = _quantile_keys(keys, dim, (ranks / max(last, 1)).tobytes(), _native.METHOD_NEAREST, False)
    if interpolation in _ROUNDINGS:
        return found
    below, above = found[: len(q)], found[len(q) :]
    if interpolation == "midpoint":
        return torch.lerp(below, above, 0.5)
    if len(q) == 1:
        return torch.lerp(below, above, float(positions[0]) % 1)
    weights = keys.new_tensor(positions % 1)
    return torch.lerp(below, above, weights.view(len(q), *[1] * (keys.dim() - 1)))
