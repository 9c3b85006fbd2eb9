"""Finds what an argument means beyond its numbers: a mask, a unit, a gradient or laziness, which `numpy.asarray` would drop.

No library is imported for that. Each is known by the attributes that such libraries have in common.
"""

import sys
from array import array
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

import numpy as np
from numpy.typing import NDArray

_PLAIN = frozenset({np.ndarray, float, int, bool, *np.sctypeDict.values()})
_FLAT_SEQUENCES = (str, bytes, bytearray, memoryview, range, array)

_MASK = (
    "has a mask, which would be lost: fill its masked entries, for example with NaN for a nan call. The keys of a "
    "statistic or of nanmedian_filter may also be one masked array of NumPy's or astropy's"
)
_UNIT = "has a unit, which would be lost: pass its bare numbers. Keys and values may also be one astropy Quantity"
_GRADIENT = "requires a gradient, which would be lost: detach it first"
_LAZY = "is lazy, and would be computed whole: call its compute first. The keys may also be one Dask array"


def _own(a: Any, name: str) -> Any:
    """An attribute, unless it is a label that `__getattr__` finds, as in pandas and xarray."""
    return getattr(a, name, None) if hasattr(type(a), name) or name in getattr(a, "__dict__", ()) else None


def _dtypes(a: Any) -> list[Any]:
    """Those of a table's columns, or an array's one."""
    dtype, dtypes = _own(a, "dtype"), _own(a, "dtypes")
    return [dtype] if dtype is not None or not np.iterable(dtypes) else list(dtypes)


def _has_mask(a: Any) -> bool:
    mask = _own(a, "mask")
    if (mask is not None and not callable(mask)) or _own(a, "get_mask") is not None:
        return True
    if (nulls := _own(a, "null_count")) is not None:  # Arrow's and Polars'
        return bool(np.asarray(nulls() if callable(nulls) else nulls).any())
    if isinstance(columns := _own(a, "columns"), list):  # of an Arrow table
        return any(_own(column, "null_count") for column in columns)
    is_nullable = any(not isinstance(getattr(dtype, "na_value", np.nan), float) for dtype in _dtypes(a))  # pandas'
    return is_nullable and hasattr(a, "isna") and bool(np.asarray(a.isna()).any())


def _has_times(a: Any) -> bool:
    """What pandas calls the unit of those is their resolution, which NumPy's dtype keeps."""
    dtypes = _dtypes(a)
    return isinstance(a, datetime | timedelta) or (len(dtypes) == 1 and getattr(dtypes[0], "kind", "") in ("m", "M"))


def refuse_unit(a: Any, name: str) -> None:
    if _has_times(a):
        return
    if any(_own(holder, attribute) is not None for holder in (a, *_dtypes(a)) for attribute in ("unit", "units")):
        raise TypeError(f"{name} {_UNIT}")


def is_quantity(a: Any) -> bool:
    units = sys.modules.get("astropy.units")
    return units is not None and isinstance(a, units.Quantity)


def wrapped_array(a: Any) -> Any:
    """The array, of any kind, that an object of xarray's wraps. Otherwise None."""
    return _own(a, "data") if _own(a, "dims") is not None and not isinstance(a, np.ndarray) else None


def _has_items(a: Any) -> bool:
    """Whether NumPy converts it an item at a time."""
    return isinstance(a, Sequence) and not isinstance(a, _FLAT_SEQUENCES) and not hasattr(a, "__array__")


def _item_name(name: str) -> str:
    return name if name.startswith("an item") else f"an item of {name}"


def refuse_meanings(a: Any, name: str, keeps_unit: bool = False) -> None:
    """Raises TypeError if `a`, or anything in it, is more than numbers. With `keeps_unit` it may be a Quantity."""
    if type(a) in _PLAIN:
        return
    if _has_items(a):
        if not _PLAIN.issuperset(map(type, a)):
            for item in a:
                refuse_meanings(item, _item_name(name))
        return
    if any(_own(holder, "tz") is not None for holder in (a, *_dtypes(a))):
        raise TypeError(f"{name} has a time zone, which would be lost: call its tz_convert(None) first")
    if _has_mask(a):
        raise TypeError(f"{name} {_MASK}")
    if not (keeps_unit and is_quantity(a)):
        refuse_unit(a, name)
    if _own(a, "requires_grad"):
        raise TypeError(f"{name} {_GRADIENT}")
    if hasattr(type(a), "__dask_graph__") and a.__dask_graph__() is not None:
        raise TypeError(f"{name} {_LAZY}")
    if hasattr(inner := wrapped_array(a), "shape"):
        refuse_meanings(inner, name)


def _plain(a: Any, name: str, keeps_unit: bool = False) -> Any:
    """`a` as numbers and ndarrays, in sequences that may be nested."""
    if type(a) in _PLAIN:
        return a
    if _has_items(a):
        return a if _PLAIN.issuperset(map(type, a)) else [_plain(item, _item_name(name)) for item in a]
    refuse_meanings(a, name, keeps_unit)
    converted = np.asanyarray(a)
    if converted is not a:
        refuse_meanings(converted, name)  # A netCDF variable, for one, turns into a masked array.
    return np.asarray(converted)


def plain_array(a: Any, name: str, keeps_unit: bool = False) -> NDArray[Any]:
    """`numpy.asarray(a)`, unless that would drop a meaning."""
    return np.asarray(_plain(a, name, keeps_unit))


def with_unit_of(quantity: Any, numbers: Any) -> Any:
    result = np.asarray(numbers).view(type(quantity))
    result.__array_finalize__(quantity)
    return result
