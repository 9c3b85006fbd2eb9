"""Times clrsort.stats on the built-in device, beside astropy and SciPy.

Usage: PYTHONPATH=build/python python test/bench/host/robust.py [PART_OF_A_NAME...]

It prints a Markdown table, with the targets for two cores. It needs astropy, SciPy, and bottleneck, which astropy uses if
it can. The keys are measurements with 1% of outliers.
"""

import importlib
import math
import sys
from typing import Any, NamedTuple

import numpy as np
from namesakes import MILLION, Array, Call, print_row, size_of, time_ms

from clrsort import stats

astropy, scipy, _ = map(importlib.import_module, ("astropy.stats", "scipy.stats", "bottleneck"))


class Case(NamedTuple):
    name: str
    target: float | None  # the most of the namesake's time that ours may take
    shape: tuple[int, ...]
    dtype: str
    namesake: Any  # its module
    call: Call


def case(
    function: str, target: float | None, shape: tuple[int, ...], axis: int, dtype: str = "f4", **options: Any
) -> Case:
    """Only with an axis does astropy take its compiled path, so even a whole image is given one."""
    is_stack = axis == 0 and len(shape) > 1
    details = [
        f"{shape[0]} frames" if is_stack else size_of(shape if len(shape) == 1 else (-1, shape[1])),
        *(f"`{k}={v!r}`" for k, v in options.items()),
    ]
    name = ", ".join([f"`{function}`", *details, *([f"`{np.dtype(dtype)}`"] if dtype != "f4" else [])])
    namesake = astropy if hasattr(astropy, function) else scipy
    return Case(name, target, shape, dtype, namesake, lambda m, a: getattr(m, function)(a, axis=axis, **options))


def stack(function: str, target: float | None, frames: int, dtype: str = "f4", **options: Any) -> Case:
    return case(function, target, (frames, 2 * MILLION // frames), 0, dtype, **options)


def rows(function: str, target: float | None, length: int, dtype: str = "f4", **options: Any) -> Case:
    return case(function, target, (length,) if length >= MILLION else (MILLION // length, length), -1, dtype, **options)


FRAMES = (5, 25, 64)
CASES = [
    *[stack("sigma_clipped_stats", 0.04, frames) for frames in FRAMES],
    *[stack("sigma_clipped_stats", 0.04, frames, stdfunc="mad_std") for frames in FRAMES],
    *[stack("mad_std", 0.03, frames) for frames in FRAMES],
    *[stack("trim_mean", 0.1, frames, proportiontocut=0.2) for frames in FRAMES],
    *[
        stack(function, target, 25, dtype, **options)
        for dtype in ("u2", "f8")
        for function, target, options in [
            ("sigma_clipped_stats", 0.04, {}),
            ("mad_std", 0.03, {}),
            ("trim_mean", 0.1, {"proportiontocut": 0.2}),
        ]
    ],
    *[stack(function, None, 25) for function in ("sigma_clip", "biweight_location", "median_abs_deviation", "iqr")],
    stack("mode", None, 25, "u2"),
    *[rows("sigma_clipped_stats", 0.2, length) for length in (100, 1000, 100_000, MILLION, 4 * MILLION)],
    *[rows("sigma_clipped_stats", 0.2, 4 * MILLION, dtype) for dtype in ("u2", "f8")],
    *[rows(function, None, MILLION) for function in ("sigma_clip", "mad_std", "biweight_location", "iqr", "mode")],
    rows("trim_mean", None, MILLION, proportiontocut=0.2),
    *[rows("rankdata", 0.2, length, dtype) for dtype in ("f4", "f8") for length in (9, 64, 1000, MILLION)],
    *[rows("rankdata", 0.2, MILLION, dtype) for dtype in ("u2", "i4")],
    *[rows("rankdata", 0.2, MILLION, method=method) for method in ("dense", "ordinal")],
    *[stack("rankdata", 0.2, frames) for frames in (25, 1024)],
    *[
        case(function, 1, (length,), 0, "f8", **({"proportiontocut": 0.2} if function == "trim_mean" else {}))
        for function in stats.__all__[1:]
        for length in (9, 1000)
    ],
]


def measurements(shape: tuple[int, ...], dtype: str) -> Array:
    rng = np.random.default_rng(1)
    return (rng.normal(1000, 50, shape) + (rng.random(shape) < 0.01) * rng.uniform(0, 10_000, shape)).astype(dtype)


def check(ours: Any, theirs: Any) -> None:
    """Rounding may move a bound past a key, in a few rows."""
    found, expected = (np.ma.filled(each, 0) for each in (ours, theirs))
    assert np.shape(found) == np.shape(expected)
    assert np.isclose(found, expected, 1e-4).mean() > 0.999


def main() -> None:
    print("| call | keys | clrsort, ms | namesake, ms | ratio | target |\n|---|--:|--:|--:|--:|--:|")
    for each in CASES:
        if len(sys.argv) == 1 or any(part in each.name for part in sys.argv[1:]):
            keys = measurements(each.shape, each.dtype)
            each.call(stats, keys)
            (ours_ms, ours), (theirs_ms, theirs) = (time_ms(each.call, m, keys) for m in (stats, each.namesake))
            check(ours, theirs)
            print_row(each.name, math.prod(each.shape), ours_ms, theirs_ms, each.target)


if __name__ == "__main__":
    main()
