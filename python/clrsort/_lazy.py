"""Sends a call on a Dask array to `_dask`, which is imported only then."""

import functools
import sys
from collections.abc import Callable
from importlib import import_module
from typing import Any, Literal, TypeVar, cast

import numpy as np

from ._meanings import refuse_unit, wrapped_array

# The functions of `_dask` that cut a call into one for each chunk.
Rule = Literal["reduce", "reorder", "select_top", "clip", "reduce_groups", "by_segments", "filter_windows", "move"]

_Function = TypeVar("_Function", bound=Callable[..., Any])


def dask_array_of(a: Any, name: str) -> Any:
    """The Dask array that `a` is, or that it holds as an xarray object does. Otherwise None."""
    module = sys.modules.get("dask.array")
    if module is None or isinstance(a, module.Array):
        return module and a
    if not isinstance(inner := wrapped_array(a), module.Array):
        return None
    refuse_unit(a, name)
    return inner


def lazy(rule: Rule) -> Callable[[_Function], _Function]:
    """Decorates a public call, whose first argument is its keys."""

    def decorate(function: _Function) -> _Function:
        first = function.__code__.co_varnames[0]

        @functools.wraps(function)
        def call(*args: Any, **kwargs: Any) -> Any:
            given = args[0] if args else kwargs.get(first)
            if type(given) is np.ndarray or (keys := dask_array_of(given, "the array")) is None:
                return function(*args, **kwargs)
            rules = import_module("._dask", __package__)
            return getattr(rules, rule)(rules.ChunkCall(call, keys, args, kwargs))

        return cast(_Function, call)

    return decorate
