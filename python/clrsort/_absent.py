"""Absent keys: the masked arrays of NumPy and astropy, and `nodata`."""

import math
import sys
from typing import Any

import numpy as np

from ._arguments import take_keys
from ._meanings import is_quantity, plain_array, refuse_unit
from ._memory import Memory
from ._types import FLOAT32, Array, DType, is_bfloat16, is_float, is_time, native, nearest_bfloat16, whole_numbers


def masked_class_of(a: Any) -> Any:
    """NumPy's MaskedArray or astropy's Masked if `a` is one, whose module has then been imported. Otherwise None."""
    if type(a) is np.ndarray or not isinstance(a, np.ndarray):
        return None
    for module, name in ("numpy.ma", "MaskedArray"), ("astropy.utils.masked", "Masked"):
        if isinstance(a, found := getattr(sys.modules.get(module), name, ())):
            return found
    return None


def is_masked(a: Any) -> bool:
    return masked_class_of(a) is not None


def unmasked(a: Any, name: str) -> Any:
    """All the elements of a masked array, as an ndarray or a Quantity that shares their memory."""
    if masked_class_of(a) is not np.ma.MaskedArray:
        return a.unmasked
    refuse_unit(a, name)  # A table's column has one that is not a Quantity's.
    return a.data if is_quantity(a.data) else np.asarray(a)


def take_masked_keys(a: Any) -> tuple[Memory, Array, int, Array | None, Any]:
    """As `take_keys`, and then the mask, which is None if there is none, and the `like` for `present_masked`."""
    if not is_masked(a):
        return *take_keys(a), None, a
    memory, keys, clrs_type = take_keys(unmasked(a, "the array"))
    mask = a.mask
    if mask is np.ma.nomask and isinstance(a, np.ma.MaskedArray):
        return memory, keys, clrs_type, None, a
    if mask.shape != keys.shape or mask.dtype != bool:
        raise ValueError(f"the mask is {mask.dtype} of shape {mask.shape}, but must be bool of shape {keys.shape}")
    return memory, keys, clrs_type, np.asarray(mask), a


def present_masked(memory: Memory, result: Array, is_empty: Array | None, like: Any) -> Any:
    """As `Memory.present`. If `like` is a masked array, so is the result, with a mask that `is_empty` broadcasts to.

    A result that is a scalar stays one. As in NumPy, it may then be `numpy.ma.masked`.
    """
    masked_class = masked_class_of(like)
    if masked_class is None:
        return memory.present(result, like)
    data, mask = memory.present(result, unmasked(like, "the array")), np.asarray(is_empty, bool)
    if mask.shape != result.shape:
        mask = np.broadcast_to(mask, result.shape).copy()
    if masked_class is not np.ma.MaskedArray:
        return masked_class(data, mask=mask)
    if isinstance(result, np.generic):
        return np.ma.masked if mask else data
    # A fill value that the caller chose has the keys' dtype. NumPy's own may not, and would then overflow a float16.
    keeps_fill = like is not np.ma.masked and np.asarray(like.fill_value).dtype == native(result.dtype)
    return masked_class(data, mask=mask, fill_value=like.fill_value if keeps_fill else None)


def split_output(out: Any, like: Any) -> tuple[Any, Any]:
    """`out` and `like` without their masks, for `take_output`. If `like` has one, the caller then sets `out.mask`."""
    masked_class = masked_class_of(like)
    if masked_class is None:
        if is_masked(out):
            raise TypeError("the output has a mask, but the array has none: pass the output's data")
        return out, like
    if masked_class_of(out) is not masked_class:
        raise TypeError(f"the array has a mask, so the output must have one too: pass a {masked_class.__name__}")
    if isinstance(out, np.ma.MaskedArray) and out.hardmask:
        raise TypeError("the output has a hard mask, which cannot be replaced: call its soften_mask first")
    return unmasked(out, "the output"), unmasked(like, "the array")


def _rounded(value: float, dtype: DType) -> tuple[float, bytes]:
    """The nearest float of that dtype, and its bytes."""
    with np.errstate(all="ignore"):
        key = np.array(value, FLOAT32 if is_bfloat16(dtype) else dtype)
    if not is_bfloat16(dtype):
        return float(key), key.tobytes()
    upper = nearest_bfloat16(key)
    return float(np.uint32(upper << 16).view(FLOAT32)), np.uint16(upper).tobytes()


def _take_time(given: Array, dtype: DType) -> bytes | None:
    if given.dtype.kind != dtype.kind:
        raise TypeError(f"nodata must be a {dtype.type.__name__}, as the keys are, not {given.dtype}")
    if np.isnat(given):
        return None
    if not np.can_cast(given.dtype, dtype, "same_kind") or given.astype(dtype).astype(given.dtype) != given:
        raise ValueError(f"nodata is {given}, which keys of dtype {dtype} cannot hold")
    return bytes(given.astype(dtype).tobytes())


def take_nodata(nodata: Any, dtype: DType) -> bytes | None:
    """A job's `nodata`, for keys of this dtype and a call that skips NaNs anyway. Floats are rounded to the dtype."""
    if nodata is None:
        return None
    given, dtype = plain_array(nodata, "nodata"), native(dtype)
    if given.ndim:
        raise ValueError(f"nodata must be one value, but has shape {given.shape}")
    if is_time(dtype):
        return _take_time(np.asarray(getattr(nodata, "asm8", given)), dtype)  # pandas' scalars hold NumPy's
    if given.dtype.kind not in "biuf" and not is_bfloat16(given.dtype) and not isinstance(nodata, int):
        raise TypeError(f"nodata must be a real number, not {type(nodata).__name__}")
    value = given.item()
    if not isinstance(value, int) and math.isnan(value):
        return None
    if not is_float(dtype):
        least, greatest = whole_numbers(dtype)
        if least <= value <= greatest and value == int(value):
            return np.array(int(value), dtype).tobytes()
    elif isinstance(value, float) or abs(value) <= sys.float_info.max:
        rounded, key = _rounded(value, dtype)
        if math.isinf(rounded) == math.isinf(value) and (rounded == 0) == (value == 0):
            return key
    raise ValueError(
        f"nodata is {nodata!r}, which keys of dtype {'bfloat16' if is_bfloat16(dtype) else dtype} cannot hold"
    )
