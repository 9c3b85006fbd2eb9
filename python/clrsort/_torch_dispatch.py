"""Brings the jobs of `_torch_jobs` to autograd, torch.compile and torch.func.

Each job is also an operator, which those can trace. Plain eager calls skip it, since PyTorch's dispatcher would take
longer than a small job does.
"""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor
from torch._C import _are_functorch_transforms_active, _is_tracing, _len_torch_dispatch_stack
from torch.autograd import forward_ad
from torch.compiler import is_compiling

from . import _torch_jobs as jobs
from ._tensors import PLAIN_TYPES

_library = torch.library.Library("clrsort", "DEF")


def _define(job: Callable[..., Any], signature: str, describe_results: Callable[..., Any]) -> Any:
    name = job.__name__
    _library.define(name + signature, tags=(torch.Tag.pt2_compliant_tag,))
    for device in ("CPU", "CUDA"):
        _library.impl(name, job, device)
    torch.library.register_fake(f"clrsort::{name}", describe_results, lib=_library)
    return getattr(torch.ops.clrsort, name).default


def _describe_select(keys: Tensor, dim: int, rank: int, k: int, descending: bool) -> tuple[Tensor, Tensor]:
    shape = (*keys.shape[:dim], k, *keys.shape[dim + 1 :])
    return keys.new_empty(shape), keys.new_empty(shape, dtype=torch.int64)


_SELECT = _define(
    jobs.select, "(Tensor keys, int dim, SymInt rank, SymInt k, bool descending) -> (Tensor, Tensor)", _describe_select
)
_ROW_MEDIANS = _define(
    jobs.row_medians,
    "(Tensor keys, int dim, bool skip_nan) -> (Tensor, Tensor)",
    lambda keys, dim, _: _describe_select(keys, dim, 0, 1, False),
)
_SORT_KEYS = _define(jobs.sort_keys, "(Tensor keys, int dim) -> Tensor", lambda keys, dim: keys.new_empty(keys.shape))
_ARGSORT = _define(
    jobs.argsort,
    "(Tensor keys, int dim, bool descending) -> Tensor",
    lambda keys, dim, descending: keys.new_empty(keys.shape, dtype=torch.int64),
)
_WHOLE_MEDIAN = _define(jobs.whole_median, "(Tensor keys, bool skip_nan) -> Tensor", lambda keys, _: keys.new_empty(()))
_QUANTILES = _define(
    jobs.quantiles,
    "(Tensor keys, int dim, float[] q, str interpolation) -> Tensor",
    lambda keys, dim, q, _: keys.new_empty((len(q), *keys.shape[:dim], *keys.shape[dim + 1 :])),
)


def _map_along_dim(operator: Any, batch_dim: int) -> None:
    """Under vmap, the batch is one more axis of rows. `batch_dim` is where the results then have it."""

    def batched(info: Any, batch_dims: tuple[Any, ...], keys: Tensor, dim: int, *rest: Any) -> tuple[Any, int]:
        return operator(keys.movedim(batch_dims[0], 0), dim + 1, *rest), batch_dim

    torch.library.register_vmap(operator, batched, lib=_library)


for _operator in (_SELECT, _ROW_MEDIANS, _SORT_KEYS, _ARGSORT):
    _map_along_dim(_operator, 0)
_map_along_dim(_QUANTILES, 1)


def is_direct(tensor: Tensor) -> bool:
    """Whether the tensor's memory holds its numbers, and nothing but autograd's backward mode follows the call."""
    return (
        not is_compiling()
        and type(tensor) in PLAIN_TYPES
        and (tensor.is_cuda or tensor.is_cpu)
        and tensor.layout is torch.strided
        and forward_ad._current_level < 0
        and not (tensor.is_neg() or _are_functorch_transforms_active() or _len_torch_dispatch_stack() or _is_tracing())
    )


def needs_gradient(tensor: Tensor) -> bool:
    """Forward mode and torch.func do not show in `requires_grad`."""
    if tensor.requires_grad and torch.is_grad_enabled():
        return True
    is_transformed = forward_ad._current_level >= 0 or _are_functorch_transforms_active()
    return bool(is_transformed and tensor.is_floating_point())


class _Select(torch.autograd.Function):  # type: ignore[misc, unused-ignore]
    """Unlike `gather`, this does not save the keys, so the caller may free or overwrite them."""

    @staticmethod
    def forward(
        ctx: Any, keys: Tensor, dim: int, job: Callable[..., Any], rest: tuple[Any, ...]
    ) -> tuple[Tensor, Tensor]:
        values, indices = job(keys, dim, *rest)
        ctx.shape, ctx.dim = keys.shape, dim
        ctx.save_for_backward(indices)
        ctx.mark_non_differentiable(indices)
        ctx.set_materialize_grads(False)
        return values, indices

    @staticmethod
    def backward(ctx: Any, gradient: Tensor | None, _: None) -> tuple[Tensor | None, None, None, None]:
        if gradient is not None:
            gradient = gradient.new_zeros(ctx.shape).scatter_(ctx.dim, ctx.saved_tensors[0], gradient)
        return gradient, None, None, None


def _pick(job: Callable[..., Any], operator: Any, keys: Tensor, dim: int, *rest: Any) -> Any:
    """Runs a job that gives some of the keys, which have a gradient, and their indices."""
    if is_direct(keys):
        if keys.requires_grad and torch.is_grad_enabled():
            return _Select.apply(keys, dim, job, rest)
        return job(keys, dim, *rest)
    values, indices = operator(keys.detach(), dim, *rest)
    return keys.gather(dim, indices) if needs_gradient(keys) else values, indices


def select(keys: Tensor, dim: int, rank: int, k: int, descending: bool) -> Any:
    return _pick(jobs.select, _SELECT, keys, dim, rank, k, descending)


def row_medians(keys: Tensor, dim: int, skip_nan: bool) -> Any:
    return _pick(jobs.row_medians, _ROW_MEDIANS, keys, dim, skip_nan)


def sort_keys(keys: Tensor, dim: int) -> Tensor:
    """The result has a gradient."""
    if needs_gradient(keys):
        return select(keys, dim, 0, keys.shape[dim], False)[0]
    return jobs.sort_keys(keys, dim) if is_direct(keys) else _SORT_KEYS(keys.detach(), dim)


def argsort(keys: Tensor, dim: int, descending: bool) -> Tensor:
    return jobs.argsort(keys, dim, descending) if is_direct(keys) else _ARGSORT(keys.detach(), dim, descending)


def whole_median(keys: Tensor, skip_nan: bool) -> Tensor:
    """The result has no gradient."""
    return jobs.whole_median(keys, skip_nan) if is_direct(keys) else _WHOLE_MEDIAN(keys.detach(), skip_nan)


def quantiles(keys: Tensor, dim: int, q: list[float], interpolation: str) -> Tensor:
    """The result has no gradient."""
    if is_direct(keys):
        return jobs.quantiles(keys, dim, q, interpolation)
    return _QUANTILES(keys.detach(), dim, q, interpolation)
