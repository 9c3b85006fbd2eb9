"""Stand-ins for PyTorch's calls of the same names, for tensors on a GPU or a CPU.

    import clrsort.torch
    weights, experts = clrsort.torch.topk(scores, 8)

They take the same arguments, give the same named tuples and gradients, and work under `torch.compile` and in CUDA
graphs. Among equal keys, an index is the one that a stable sort puts at that rank.
"""

import operator
from typing import Any

import torch
from torch import Tensor, return_types

from . import _torch_dispatch as dispatch
from . import _torch_quantiles
from ._torch_jobs import KEY_TYPES, try_median, try_select

__all__ = ["argsort", "kthvalue", "median", "nanmedian", "nanquantile", "quantile", "sort", "topk"]

_Pair = tuple[Tensor, Tensor]

# Writing so many sorted keys for nothing takes less time than the Python that could leave them out.
_TINY = 2048


def _rows(input: Tensor, dim: int) -> tuple[Tensor, int]:
    """The input with at least one dimension, and `dim` counted from the first."""
    if not isinstance(input, Tensor):
        raise TypeError(f"input must be a Tensor, not {type(input).__name__}")
    if input.dtype not in KEY_TYPES:
        raise RuntimeError(f"dtype {input.dtype} is not supported: use bool, an integer, or a float of 16 to 64 bits")
    if input.layout != torch.strided:
        raise RuntimeError(f"layout {input.layout} is not supported: call to_dense first")
    ndim = input.dim()
    if ndim == 0:
        input, ndim = input.unsqueeze(0), 1
    if not -ndim <= operator.index(dim) < ndim:
        raise IndexError(f"Dimension out of range: dim is {dim}, and must be from {-ndim} to {ndim - 1}")
    return input, operator.index(dim) % ndim


def _select_at_once(
    input: Tensor, dim: int, rank: int, k: int | None, descending: bool, keepdim: bool, out: _Pair | None
) -> _Pair | None:
    """The commonest calls take one step, in C. For all others, those with errors too, this returns None."""
    if out is None and dispatch.is_direct(input) and not input.requires_grad:
        return try_select(input, dim, keepdim, rank, k, descending)
    return None


def _fill(outputs: Any, results: tuple[Tensor, ...]) -> Any:
    """Copies results to an `out`, which is resized as in PyTorch."""
    if not isinstance(outputs, (tuple, list)) or len(outputs) != len(results):
        raise TypeError("out must be a pair of tensors, for the values and the indices")
    for out, result in zip(outputs, results):
        if not isinstance(out, Tensor):
            raise TypeError(f"out must be made of tensors, not {type(out).__name__}")
        if result.requires_grad or (out.requires_grad and torch.is_grad_enabled()):
            raise RuntimeError("a call with `out` has no gradient, but an argument requires one: leave `out` out")
        if out.dtype != result.dtype or out.device != result.device:
            raise RuntimeError(f"out is {out.dtype} on {out.device}, but must be {result.dtype} on {result.device}")
    for out, result in zip(outputs, results):
        (out if out.shape == result.shape else out.resize_(result.shape)).copy_(result)
    return tuple(outputs)


def _finish(pair: _Pair, squeezed: int | None, out: _Pair | None) -> Any:
    if squeezed is not None:
        pair = pair[0].squeeze(squeezed), pair[1].squeeze(squeezed)
    return pair if out is None else _fill(out, pair)


def topk(
    input: Tensor, k: int, dim: int = -1, largest: bool = True, sorted: bool = True, *, out: _Pair | None = None
) -> return_types.topk:
    """Return the `k` greatest or least elements along `dim`, and their indices. They are in order, whatever `sorted` is."""
    if k is not None and (pair := _select_at_once(input, dim, 0, k, largest, True, out)):
        return return_types.topk(pair)
    keys, dim = _rows(input, dim)
    k = k if type(k) in (int, torch.SymInt) else operator.index(k)
    if not 0 <= k <= keys.shape[dim]:
        raise RuntimeError(f"selected index k out of range: k is {k}, and the dimension has {keys.shape[dim]} elements")
    pair = dispatch.select(keys, dim, 0, k, bool(largest))
    return return_types.topk(_finish(pair, None if keys is input else 0, out))


def sort(
    input: Tensor, dim: int = -1, descending: bool = False, stable: bool | None = False, *, out: _Pair | None = None
) -> return_types.sort:
    """Return the elements in order along `dim`, and their indices. The sort is always stable."""
    if pair := _select_at_once(input, dim, 0, None, descending, True, out):
        return return_types.sort(pair)
    keys, dim = _rows(input, dim)
    pair = dispatch.select(keys, dim, 0, keys.shape[dim], bool(descending))
    return return_types.sort(_finish(pair, None if keys is input else 0, out))


def argsort(input: Tensor, dim: int = -1, descending: bool = False, stable: bool = False) -> Tensor:
    """Return the indices that sort the elements along `dim`. The sort is always stable."""
    is_tiny = dispatch.is_direct(input) and input.numel() <= _TINY
    if is_tiny and (pair := try_select(input, dim, True, 0, None, descending)):
        return pair[1]
    keys, dim = _rows(input, dim)
    indices = dispatch.argsort(keys, dim, bool(descending))
    return indices if keys is input else indices.squeeze(0)


def _refuse_empty(name: str, keys: Tensor, dim: int) -> None:
    if keys.shape[dim] == 0:
        raise IndexError(f"{name}(): dimension {dim} has no elements")


def kthvalue(
    input: Tensor, k: int, dim: int = -1, keepdim: bool = False, *, out: _Pair | None = None
) -> return_types.kthvalue:
    """Return the `k`th least element along `dim`, counted from 1, and its index."""
    if pair := _select_at_once(input, dim, k - 1, 1, False, keepdim, out):
        return return_types.kthvalue(pair)
    keys, dim = _rows(input, dim)
    _refuse_empty("kthvalue", keys, dim)
    k = k if type(k) in (int, torch.SymInt) else operator.index(k)
    if not 1 <= k <= keys.shape[dim]:
        raise RuntimeError(f"kthvalue(): k is {k}, which is out of range for a dimension of {keys.shape[dim]} elements")
    pair = dispatch.select(keys, dim, k - 1, 1, False)
    return return_types.kthvalue(_finish(pair, None if keepdim and keys is input else dim, out))


def _whole_median(input: Tensor, keepdim: bool, out: object, skip_nan: bool) -> Tensor:
    if keepdim or out is not None:
        raise TypeError("keepdim and out need a dim")
    keys = _rows(input, 0)[0].reshape(-1)
    middle = dispatch.whole_median(keys, skip_nan)
    if not dispatch.needs_gradient(keys):
        return middle
    # As in PyTorch, the keys that equal the median share its gradient. This is their mean, written to be exact.
    is_middle = (keys == middle) | (keys.isnan() & middle.isnan())
    offset = torch.where(middle.isfinite(), middle, 0)
    total = torch.where(is_middle, offset - keys, 0).sum(dtype=torch.promote_types(keys.dtype, torch.float32))
    return offset - (total / is_middle.sum()).to(keys.dtype)


def _median(name: str, input: Tensor, dim: int, keepdim: bool, out: _Pair | None) -> Any:
    skip_nan = name == "nanmedian"
    is_plain = out is None and dispatch.is_direct(input) and not input.requires_grad
    if is_plain and (pair := try_median(input, dim, keepdim, skip_nan)):
        return pair
    keys, dim = _rows(input, dim)
    _refuse_empty(name, keys, dim)
    return _finish(dispatch.row_medians(keys, dim, skip_nan), None if keepdim and keys is input else dim, out)


def median(input: Tensor, dim: int | None = None, keepdim: bool = False, *, out: _Pair | None = None) -> Any:
    """Return the lower median of all elements, or those along `dim` with their indices. A NaN among them gives NaN."""
    if dim is None:
        return _whole_median(input, keepdim, out, skip_nan=False)
    return return_types.median(_median("median", input, dim, keepdim, out))


def nanmedian(input: Tensor, dim: int | None = None, keepdim: bool = False, *, out: _Pair | None = None) -> Any:
    """As `median`, but leaving NaNs out."""
    if dim is None:
        return _whole_median(input, keepdim, out, skip_nan=True)
    return return_types.nanmedian(_median("nanmedian", input, dim, keepdim, out))


def _quantile(
    name: str, input: Tensor, q: Tensor | float, dim: int | None, keepdim: bool, interpolation: str, out: Tensor | None
) -> Tensor:
    keys, along = _rows(input, 0 if dim is None else dim)
    _torch_quantiles.check_arguments(name, keys, q, interpolation)
    if dim is None:
        keys, shape = keys.reshape(-1), [1] * input.dim() if keepdim else []
    else:
        shape = [1 if i == along else size for i, size in enumerate(input.shape) if keepdim or i != along]
    result = _torch_quantiles.quantiles(keys, along, q, interpolation, name == "nanquantile")
    result = result.reshape([*q.shape, *shape] if isinstance(q, Tensor) else shape)
    return result if out is None else _fill((out,), (result,))[0]


def quantile(
    input: Tensor,
    q: Tensor | float,
    dim: int | None = None,
    keepdim: bool = False,
    *,
    interpolation: str = "linear",
    out: Tensor | None = None,
) -> Tensor:
    """Return the quantiles `q` of all elements, or of those along `dim`. A NaN among them gives NaN.

    Unlike PyTorch's, it takes more than 2^24 elements. A tensor `q` on a GPU is read by the host, which waits, unless
    the call is compiled or captured.
    """
    return _quantile("quantile", input, q, dim, keepdim, interpolation, out)


def nanquantile(
    input: Tensor,
    q: Tensor | float,
    dim: int | None = None,
    keepdim: bool = False,
    *,
    interpolation: str = "linear",
    out: Tensor | None = None,
) -> Tensor:
    """As `quantile`, but leaving NaNs out."""
    return _quantile("nanquantile", input, q, dim, keepdim, interpolation, out)
