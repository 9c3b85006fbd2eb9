"""One of the package's calls, to be made on each chunk of a Dask array."""

import functools
import inspect
import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import dask
import dask.array as da
import numpy as np
from dask.array.utils import meta_from_array
from dask.utils import format_bytes, parse_bytes

from ._lazy import dask_array_of
from ._meanings import plain_array

# An axis of a result is the keys' axis of that number, with its chunks, or else one chunk of the size in the tuple.
Layout = Sequence[int | tuple[float]]


def chunk_limit() -> int:
    """Dask's size of a chunk, in bytes."""
    return int(parse_bytes(dask.config.get("array.chunk-size")))


def refuse_long_row(row_bytes: int) -> ValueError:
    return ValueError(
        f"a row has {format_bytes(row_bytes)}, and must lie in one chunk, but Dask's array.chunk-size is "
        f"{format_bytes(chunk_limit())}. If the workers can hold it, raise that setting, or rechunk the array yourself"
    )


def _call_on_chunk(function: Callable[..., Any], given: Mapping[str, Any], names: Sequence[str], *chunks: Any) -> Any:
    return function(**given, **dict(zip(names, chunks, strict=True)))


def _pick(results: Any, number: int | None, dtype: Any) -> Any:
    """Dask passes a list for each axis that the result lacks."""
    while type(results) is list:
        (results,) = results
    result = results if number is None else results[number]
    if result is np.ma.masked:
        return np.ma.masked_all((), dtype)
    return result if result.dtype == dtype else result.astype(dtype)


class ChunkCall:
    """`given` has the call's arguments by name, but for the arrays that are cut into chunks."""

    def __init__(self, function: Callable[..., Any], keys: Any, args: Sequence[Any], kwargs: Mapping[str, Any]) -> None:
        arguments = inspect.signature(function).bind(*args, **kwargs)
        arguments.apply_defaults()
        self.name, self.keys, self.given = function.__name__, keys, dict(arguments.arguments)
        self._function, self._first = function, next(iter(self.given))
        self._others: dict[str, tuple[Any, Sequence[int]]] = {}
        del self.given[self._first]
        if any(math.isnan(size) for size in keys.shape):
            raise ValueError("the sizes of the array's chunks are unknown: call its compute_chunk_sizes first")
        output = self.given.get("output")
        if self.given.get("out") is not None or not (output is None or isinstance(output, type | np.dtype | str)):
            raise TypeError("the result of a Dask array is lazy, so it has no output to fill: use dask.array.store")

    def shape_of(self, name: str) -> tuple[int, ...]:
        """That of an argument, which is () if it is absent."""
        return tuple(np.shape(self.given.get(name, 0)))

    def make_whole(self, axes: Sequence[int]) -> None:
        """Gives each chunk all of these axes."""
        keys = self.keys
        if all(keys.numblocks[axis] == 1 for axis in axes):
            return
        row_bytes = math.prod([keys.shape[axis] for axis in axes]) * keys.dtype.itemsize
        if row_bytes > chunk_limit():
            raise refuse_long_row(row_bytes)
        others = math.prod([size for axis, size in enumerate(keys.chunksize) if axis not in axes])
        rest = None if row_bytes * others <= chunk_limit() else "auto"
        self.keys = keys.rechunk(tuple([-1 if axis in axes else rest for axis in range(keys.ndim)]))

    def take(self, name: str) -> Any:
        """Removes an argument from `given`, and returns it as an array, which may be lazy."""
        given = self.given.pop(name)
        if (array := dask_array_of(given, name)) is not None:
            return array
        return given if hasattr(given, "__array_function__") else plain_array(given, name)

    def cut(self, name: str, axes: Sequence[int], chunks: Any = None, more: Sequence[int] = ()) -> None:
        """Cuts an argument that has these axes of the keys into chunks, by default as the keys are.

        It then has axes of `more` sizes, which stay whole.
        """
        array, wanted = self.take(name), (*[self.keys.shape[axis] for axis in axes], *more)
        if chunks is None and array.shape != wanted:
            raise ValueError(f"{name} has shape {array.shape}, but must have shape {wanted}")
        chunks = chunks or (*[self.keys.chunks[axis] for axis in axes], *more)
        self._others[name] = (
            array.rechunk(chunks) if isinstance(array, da.Array) else da.from_array(array, chunks),
            (*axes, *range(self.keys.ndim, self.keys.ndim + len(more))),
        )

    def try_out(self, sizes: Mapping[int, int] = {}, filler: float = 0, **changes: Any) -> Any:
        """The result for a few keys, with `sizes` on some axes. It shows the result's kind, and checks the arguments."""
        shape = [min(size, sizes.get(axis, 1)) for axis, size in enumerate(self.keys.shape)]
        arrays = {self._first: np.zeros_like(meta_from_array(self.keys), shape=shape)}
        if filler:
            arrays[self._first][...] *= filler
        for name, (array, axes) in self._others.items():
            like = np.ones_like if name == "weights" else np.zeros_like
            own = [shape[axis] if axis < len(shape) else size for axis, size in zip(axes, array.shape)]
            arrays[name] = like(meta_from_array(array), shape=own)
        arguments = {**self.given, **arrays, **changes}
        sample = self._function(**arguments)
        # `numpy.ma.masked` tells no dtype. Of the keys 0, 1 and 2, one is neither `nodata` nor `mask_value`.
        for key in 1, 2:
            if any(part is np.ma.masked for part in (sample if isinstance(sample, tuple) else [sample])):
                np.asarray(arrays[self._first])[...] = np.array(key).astype(self.keys.dtype)
                sample = self._function(**arguments)
        return sample

    def results(self, sample: Any, *layouts: Layout, chunks: Any = None) -> Any:
        """Lazy arrays of the kind that `try_out` gave. Several results have one layout for all, or one each.

        `chunks` replace the keys' own, on the axes that a layout takes from them.
        """
        arrays = {self._first: (self.keys, range(self.keys.ndim)), **self._others}
        axes = tuple(range(self.keys.ndim))
        of_chunks = da.blockwise(
            functools.partial(_call_on_chunk, self._function, self.given, tuple(arrays)),
            axes,
            *[each for array, its_axes in arrays.values() for each in (array, tuple(its_axes))],
            align_arrays=False,
            concatenate=True,
            adjust_chunks=dict(enumerate(chunks or self.keys.chunks)),
            meta=np.empty((0,) * len(axes), object),
            token=self.name,
        )
        if not isinstance(sample, tuple):
            return self._result(of_chunks, None, sample, layouts[0])
        parts = [self._result(of_chunks, i, part, layouts[i % len(layouts)]) for i, part in enumerate(sample)]
        return getattr(sample, "_make", tuple)(parts)

    def _result(self, of_chunks: Any, number: int | None, sample: Any, layout: Layout) -> Any:
        sample = np.ma.masked_all(()) if sample is np.ma.masked else sample
        sample = sample if hasattr(sample, "__array_function__") else np.asarray(sample)
        indices = [of_chunks.ndim + place if isinstance(axis, tuple) else axis for place, axis in enumerate(layout)]
        return da.blockwise(
            functools.partial(_pick, number=number, dtype=sample.dtype),
            indices,
            of_chunks,
            tuple(range(of_chunks.ndim)),
            new_axes={index: axis for index, axis in zip(indices, layout) if isinstance(axis, tuple)},
            meta=meta_from_array(sample, len(layout)),
            token=f"{self.name}-result",
        )
