"""Sorts, medians, quantiles, top-k and rank filters of NumPy arrays, on a CPU or a GPU.

A call that has a namesake in NumPy, SciPy or bottleneck takes its arguments and gives its results:

    >>> import clrsort
    >>> clrsort.median([[3, 1, 2], [9, 7, 8]], axis=1)
    array([2., 8.])

Given an array of PyTorch, CuPy, JAX or pyopencl, a call works where that array is, and returns one of the same kind.
`clrsort.torch` has PyTorch's own calls, with gradients.
"""

from . import ndimage, stats
from ._device import devices, use
from ._generator import generate
from ._groups import group_median, group_quantile
from ._moving import move_median, move_quantile
from ._quantiles import nanpercentile, nanquantile, percentile, quantile
from ._segments import median_segments, quantile_segments, sort_segments
from ._sorting import TopK, argsort, sort, topk
from ._statistics import median, nanmedian

__all__ = [
    "TopK",
    "argsort",
    "devices",
    "generate",
    "group_median",
    "group_quantile",
    "median",
    "median_segments",
    "move_median",
    "move_quantile",
    "nanmedian",
    "nanpercentile",
    "nanquantile",
    "ndimage",
    "percentile",
    "quantile",
    "quantile_segments",
    "sort",
    "sort_segments",
    "stats",
    "topk",
    "use",
]
