"""PyTorch's quantiles, by selection where the ranks are known on the host, and otherwise from sorted rows."""

import torch
from torch import Tensor

from . import _torch_dispatch as dispatch
from ._torch_jobs import LONGEST_IN_FLOAT32

_INTERPOLATIONS = ("linear", "lower", "higher", "midpoint", "nearest")


def check_arguments(name: str, keys: Tensor, q: Tensor | float, interpolation: str) -> None:
    if keys.numel() == 0:
        raise RuntimeError(f"{name}() needs a tensor that is not empty")
    if keys.dtype not in (torch.float32, torch.float64):
        raise RuntimeError(f"{name}() needs a tensor of float32 or float64, not {keys.dtype}")
    if interpolation not in _INTERPOLATIONS:
        raise RuntimeError(f"{name}(): interpolation is {interpolation!r}, and must be one of {_INTERPOLATIONS}")
    if not isinstance(q, Tensor):
        if isinstance(q, list | tuple) or getattr(q, "shape", ()) != ():
            raise TypeError(f"{name}(): q must be a number or a Tensor, not {type(q).__name__}")
        if not 0 <= q <= 1:
            raise RuntimeError(f"{name}(): q is {q}, and must be in the range [0, 1]")
    elif q.dim() > 1:
        raise RuntimeError(f"{name}(): q has {q.dim()} dimensions, and may have at most 1")
    elif q.dtype != keys.dtype or q.device != keys.device:
        raise RuntimeError(
            f"{name}(): q is {q.dtype} on {q.device}, but the input is {keys.dtype} on {keys.device}: use q.to(input)"
        )


def _read(q: Tensor | float) -> list[float] | None:
    """The numbers in `q`, unless the host cannot see them now."""
    if not isinstance(q, Tensor):
        return [float(q)]
    if not dispatch.is_direct(q) or (q.is_cuda and torch.cuda.is_current_stream_capturing()):
        return None
    numbers: list[float] = q.reshape(-1).tolist()
    if not all(0 <= each <= 1 for each in numbers):
        raise RuntimeError("every q must be in the range [0, 1]")
    return numbers


def _from_sorted_rows(keys: Tensor, dim: int, q: Tensor | float, interpolation: str, skip_nan: bool) -> Tensor:
    """This has a gradient for the keys and for `q`, which is in range."""
    length = keys.shape[dim]
    rows = dispatch.sort_keys(keys, dim).movedim(dim, 0)
    dtype = keys.dtype if length <= LONGEST_IN_FLOAT32 else torch.float64
    fractions = q.to(dtype) if isinstance(q, Tensor) else keys.new_full((), q, dtype=dtype)
    fractions = fractions.reshape(fractions.numel(), *[1] * (keys.dim() - 1))
    if skip_nan:
        positions = fractions * (length - 1 - rows.isnan().sum(0, keepdim=True)).clamp(min=0)
    else:  # NaNs are last.
        positions = torch.where(rows[-1:].isnan(), length - 1, fractions * (length - 1))

    if interpolation == "higher":
        result = rows.gather(0, positions.ceil().long())
    elif interpolation == "nearest":
        result = rows.gather(0, positions.round().long())
    else:
        below = positions.long()
        result = rows.gather(0, below)
        if interpolation != "lower":
            above = rows.gather(0, positions.ceil().long())
            result = result.lerp(above, 0.5 if interpolation == "midpoint" else (positions - below).to(keys.dtype))
    return result


def quantiles(keys: Tensor, dim: int, q: Tensor | float, interpolation: str, skip_nan: bool) -> Tensor:
    """The result has an axis for `q`, and then those of the keys but `dim`."""
    numbers = _read(q)
    needs_gradient = dispatch.needs_gradient(keys) or (isinstance(q, Tensor) and dispatch.needs_gradient(q))
    if numbers is None:  # They could not be checked, so what is out of range gives NaN.
        assert isinstance(q, Tensor)
        is_valid = (q >= 0) & (q <= 1)
        result = _from_sorted_rows(keys, dim, torch.where(is_valid, q, 0), interpolation, skip_nan)
        return torch.where(is_valid.reshape(q.numel(), *[1] * (keys.dim() - 1)), result, torch.nan)
    if skip_nan or needs_gradient:
        return _from_sorted_rows(keys, dim, q, interpolation, skip_nan)
    return dispatch.quantiles(keys, dim, numbers, interpolation)
