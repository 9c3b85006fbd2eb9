"""Times clrsort's calls end to end beside their namesakes, with allocation and transfers included.

Usage: PYTHONPATH=build/python python test/bench/host/namesakes.py [--mib N] [--build-only] [PART_OF_A_NAME...]

It prints Markdown tables, with the targets of the built-in device on two cores. A namesake runs as a user would call
it. One whose package is missing is left out: they are numpy, scipy, opencv-python-headless, pandas and bottleneck.
CLRS_DEVICE times another device.
"""

import argparse
import functools
import importlib
import math
import os
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

import clrsort

Array = NDArray[Any]
Call = Callable[[Any, Array], Any]  # is given a package and the input

MILLION = 1 << 20
SECONDS_EACH = 0.2
CHECKED_ROWS = 20  # where that takes a call of its own


class Case(NamedTuple):
    name: str
    target: float | None  # the most of the namesake's time that ours may take
    shape: tuple[int, ...]  # -1 is as many as --mib allows
    call: Call
    package: str = "numpy"
    dtype: str = "f4"
    theirs: Call | None = None  # where the namesake is called in another way
    nans: float = 0  # their share of the keys
    expected: Call | None = None  # where the namesake only sets the pace, and gives another result


def size_of(shape: tuple[int, ...]) -> str:
    if len(shape) == 1:
        return "one long row" if shape[0] < 0 else f"one row of {shape[0]:,}"
    return f"rows of {shape[1]:,}" if shape[0] < 0 else f"{shape[0]:,} rows of {shape[1]:,}"


def sort(target: float, *shape: int, dtype: str = "f4") -> Case:
    of = "" if dtype == "f4" else f" `{np.dtype(dtype)}`"
    return Case(f"`sort`, {size_of(shape)}{of}", target, shape, lambda m, a: m.sort(a), dtype=dtype)


def median(target: float, *shape: int) -> Case:
    return Case(f"`median`, {size_of(shape)}", target, shape, lambda m, a: m.median(a, -1))


def percentile(*shape: int) -> Case:
    return Case(f"`percentile`, {size_of(shape)}", 1, shape, lambda m, a: m.percentile(a, 90, -1))


def stack(frames: int, nans: float) -> Case:
    name = "nanmedian" if nans else "median"
    shape = (frames, 4 * MILLION // frames)
    return Case(f"`{name}`, {frames} frames", 0.05, shape, lambda m, a: getattr(m, name)(a, 0), nans=nans)


def median_filter(target: float, *window: int) -> Case:
    return Case(
        f"`median_filter`, {' by '.join(map(str, window))}",
        target,
        (1024, 1024) if len(window) == 2 else (64, 128, 128),
        lambda m, a: m.ndimage.median_filter(a, window),
        "scipy",
    )


def move_median(window: int) -> Case:
    return Case(f"`move_median` of {window:,}", 0.7, (MILLION,), lambda m, a: m.move_median(a, window), "bottleneck")


def move_quantile(window: int, q: float = 0.9, nans: float = 0) -> Case:
    return Case(
        f"`move_quantile` at {q} of {window:,}{', with NaNs' if nans else ''}, against pandas",
        0.2,
        (MILLION,),
        lambda m, a: m.move_quantile(a, window, q, 1),
        "pandas",
        "f8",
        lambda pandas, a: pandas.Series(a).rolling(window, 1).quantile(q).to_numpy(),
        nans,
    )


def top_by_partition(a: Array, k: int) -> Array:
    """NumPy has no top-k. This is its fastest way to the same values, in order."""
    best = np.take_along_axis(a, np.argpartition(a, -k)[:, -k:], -1)
    return np.sort(best)[:, ::-1]


MANY_QUANTILES = np.random.default_rng(2).random(100_000)


def many_quantiles(dtype: str, nans: float = 0) -> Case:
    q = np.linspace(0, 1, 900)
    return Case(
        f"900 quantiles of rows of 3,000 `{np.dtype(dtype)}`{' with NaNs' if nans else ''}, against `sort`",
        1.25,
        (-1, 3000),
        lambda m, a: (m.nanquantile if nans else m.quantile)(a, q, 1),
        dtype=dtype,
        theirs=lambda _, a: np.sort(a),
        nans=nans,
        expected=lambda _, a: np.nanquantile(a, q, 1),
    )


def percentiles(*shape: int) -> Case:
    return Case(f"99 percentiles, {size_of(shape)}", 1, shape, lambda m, a: m.percentile(a, range(1, 100), -1))


def weighted(*shape: int) -> Case:
    def quartiles(m: Any, a: Array) -> Any:
        return m.quantile(a, [0.25, 0.5, 0.75], -1, method="inverted_cdf", weights=a[..., ::-1])

    return Case(f"weighted quantiles, {size_of(shape)}", 1, shape, quartiles, dtype="f8")


@functools.cache
def random_labels(length: int, groups: int) -> Array:
    return np.random.default_rng(3).integers(groups, size=length)


def group_median(length: int, groups: int, columns: int = 1) -> Case:
    return Case(
        f"`group_median`, {groups:,} groups{f' of {columns:,} columns' if columns > 1 else ''}, against pandas",
        0.33,
        (length, columns),
        lambda m, a: m.group_median(a, random_labels(length, groups), axis=0),
        "pandas",
        "f8",
        lambda pandas, a: pandas.DataFrame(a, copy=False).groupby(random_labels(length, groups)).median().to_numpy(),
    )


CASES = [
    sort(5, 9),
    *[sort(1.25, *shape) for shape in [(1000,), (3000,), (10_000,), (10, 1000)]],
    *[sort(1, *shape) for shape in [(111, 9), (1000, 9), (100, 32)]],
    *[median(1, length) for length in (9, 300, 10_000, 100_000, -1)],
    *[percentile(length) for length in (9, 300, 10_000, 100_000, -1)],
    Case("`nanmedian`, one row of 9", 1, (9,), lambda m, a: m.nanmedian(a)),
    Case("100,000 unsorted quantiles", 1, (1_000_000,), lambda m, a: m.quantile(a, MANY_QUANTILES), dtype="f8"),
    Case("100,000 quantiles with NaNs", 1, (1_000_000,), lambda m, a: m.nanquantile(a, MANY_QUANTILES), nans=0.05),
    *[many_quantiles(dtype, nans) for dtype in ("f4", "f8") for nans in (0, 0.05)],
    *[percentiles(*shape) for shape in [(-1, 300), (-1, 3000), (MILLION,)]],
    *[weighted(*shape) for shape in [(30_000, 30), (1000, 1000), (MILLION,)]],
    *[group_median(2_000_000, groups) for groups in (70_000, 1000, 3)],
    *[group_median(*shape) for shape in [(200_000, 7000, 10), (365, 12, 10_000)]],
    *[sort(0.15, -1, length) for length in (3, 9, 16)],
    *[sort(0.5, -1, length, dtype=dtype) for length, dtype in [(25, "u1"), (40, "i2"), (33, "i4"), (64, "f4")]],
    *[sort(0.5, -1, length, dtype=dtype) for length, dtype in [(9, "i8"), (64, "f8")]],
    *[sort(0.6, -1, length) for length in (100, 1000, 10_000)],
    sort(0.6, -1, 1000, dtype="f8"),
    sort(0.6, -1),
    Case("stable `sort`, one long row of `uint16`", 0.25, (-1,), lambda m, a: m.sort(a, kind="stable"), dtype="u2"),
    Case("stable `argsort`, rows of 16", None, (-1, 16), lambda m, a: m.argsort(a, kind="stable")),
    Case("`argsort`, rows of 700", 0.4, (3000, 700), lambda m, a: m.argsort(a)),
    *[
        Case(f"`argsort`, {size_of((length,))} `float64`", 1, (length,), lambda m, a: m.argsort(a), dtype="f8")
        for length in (1000, 20_000, MILLION)
    ],
    median(0.2, -1, 900),
    Case(
        "`topk`, 50 of 32,768",
        None,
        (-1, 32768),
        lambda m, a: m.topk(a, 50)[0],
        theirs=lambda _, a: top_by_partition(a, 50),
    ),
    *[stack(frames, nans) for frames in (5, 25, 64) for nans in (0, 0.01)],
    Case(
        "`nanquantile`, 3 of 60 frames", None, (60, 4096), lambda m, a: m.nanquantile(a, [0.1, 0.5, 0.9], 0), nans=0.01
    ),
    *[median_filter(0.01, width, width) for width in (3, 5, 7)],
    median_filter(0.02, 3, 3, 3),
    *[median_filter(0.03, *window) for window in [(1, 2), (1, 3), (2, 2), (1, 5), (4, 4), (3, 9), (11, 11), (5, 5, 5)]],
    Case(
        "`median_filter`, 3 by 3 of bytes, against OpenCV",
        1.25,
        (2048, 2048),
        lambda m, a: m.ndimage.median_filter(a, 3, mode="nearest"),
        "cv2",
        "u1",
        lambda cv2, a: cv2.medianBlur(a, 3),
    ),
    *[move_median(window) for window in (5, 50, 1001)],
    *[move_quantile(window) for window in (2, 10, 50, 1001, 100_000)],
    *[move_quantile(window, nans=0.05) for window in (10, 1001)],
    *[move_quantile(window, 1, nans) for window, nans in [(10, 0), (1001, 0.05)]],
]


def make_keys(case: Case, most: int) -> Array:
    shape = [most // -math.prod(case.shape) if size < 0 else size for size in case.shape]
    rng, dtype = np.random.default_rng(1), np.dtype(case.dtype)
    if dtype.kind != "f":
        return rng.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, shape, dtype, endpoint=True)
    keys: Array = rng.random(shape, dtype)
    keys[keys < case.nans] = np.nan
    return keys


def time_ms(call: Call, package: Any, keys: Array) -> tuple[float, Any]:
    """The median of the calls that fit in SECONDS_EACH, and the last one's result."""
    samples: list[float] = []
    repeats = 20 if keys.size <= 10_000 else 1  # so that reading the clock costs nothing
    end = time.perf_counter() + SECONDS_EACH
    while not samples or time.perf_counter() < end:
        start = time.perf_counter()
        for _ in range(repeats):
            result = call(package, keys)
        samples.append((time.perf_counter() - start) / repeats)
    return 1000 * statistics.median(samples), result


def against(figure: float, target: float | None) -> str:
    return f"{figure:.3g} | {target or ''} |{' missed' if target and figure > target else ''}"


def print_row(name: str, keys: int, ours_ms: float, theirs_ms: float, target: float | None) -> None:
    print(f"| {name} | {keys:,} | {ours_ms:.3g} | {theirs_ms:.3g} | {against(ours_ms / theirs_ms, target)}", flush=True)


def run(case: Case, keys: Array) -> None:
    try:
        package = importlib.import_module(case.package)
        getattr(package, "ndimage", None)  # SciPy imports that at its first use, which would be timed.
    except ImportError:
        return
    ours_ms, ours = time_ms(case.call, clrsort, keys)
    theirs_ms, theirs = time_ms(case.theirs or case.call, package, keys)
    if case.expected:
        ours, theirs = ours[..., :CHECKED_ROWS], case.expected(package, keys[:CHECKED_ROWS])
    if "argsort" in case.name:  # NumPy's orders ties in its own way.
        ours, theirs = (np.take_along_axis(keys, order, -1) for order in (ours, theirs))
    np.testing.assert_allclose(ours, theirs, rtol=1e-6 if "tile" in case.name else 0)
    print_row(case.name, keys.size, ours_ms, theirs_ms, case.target)


NOTEBOOK = """
import importlib, sys, time, numpy as np
m, filters = (importlib.import_module(name) for name in sys.argv[1:3])
rng, seconds, results = np.random.default_rng(1), 0, []
for call, shape, dtype in [
    *[(lambda a: m.median(a, 0), (n, 1_000_000 // n), t) for n, t in [(7, "f4"), (12, "u2"), (30, "f8"), (101, "f4")]],
    *[(lambda a: m.median(a, 1), (1_000_000 // n, n), t) for n, t in [(24, "f8"), (365, "f4"), (5000, "i4")]],
    (m.median, (1000, 1000), "f8"),
    *[(lambda a: m.nanmedian(a, 0), (n, 1_000_000 // n), t) for n, t in [(9, "f8"), (40, "f4")]],
    *[(lambda a: m.percentile(a, [16, 50, 84], 1), (1_000_000 // n, n), "f8") for n in (20, 300, 10_000)],
    *[(lambda a: m.percentile(a, 99.5), (1024, 1024), t) for t in ("f4", "u2")],
    *[(lambda a, n=n: filters.median_filter(a, n), (1000, 1100 - n), t) for n, t in [(3, "u1"), (5, "f4"), (4, "f8")]],
    (lambda a: filters.median_filter(a, 3), (100, 100, 100), "i2"),
    (lambda a: filters.percentile_filter(a, 25, (3, 5)), (900, 1100), "f4"),
]:
    keys = (rng.random(shape) * 250).astype(dtype)
    start = time.perf_counter()
    result = call(keys)
    seconds += time.perf_counter() - start
    results.append(np.mean(result, dtype="f8"))
print(1000 * seconds, *results)
"""

IMPORT = """
import time, numpy
start = time.perf_counter()
import clrsort
print(1000 * (time.perf_counter() - start))
"""


def numbers_from(script: str, *arguments: str) -> list[float]:
    """What a new interpreter prints, which finds no kernel in a cache."""
    with tempfile.TemporaryDirectory() as folder:
        environment = {**os.environ, "CLRS_CACHE_DIR": f"{folder}/clrs", "POCL_CACHE_DIR": f"{folder}/pocl"}
        printed = subprocess.check_output([sys.executable, "-c", script, *arguments], env=environment, text=True)
    return [float(word) for word in printed.split()]


def run_notebook() -> None:
    ours_ms, *ours = numbers_from(NOTEBOOK, "clrsort", "clrsort.ndimage")
    theirs_ms, *theirs = numbers_from(NOTEBOOK, "numpy", "scipy.ndimage")
    np.testing.assert_allclose(ours, theirs, rtol=1e-6)
    print_row("a first notebook of 20 calls", 20_000_000, ours_ms, theirs_ms, 0.15)


def ms_after_ctrl_c(call: Callable[[], Any]) -> float:
    delay = 0.1
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_REAL, delay)
    start = time.perf_counter()
    try:
        while True:
            call()
    except KeyboardInterrupt:
        return 1000 * (time.perf_counter() - start - delay)


def resident_mib() -> float:
    with open("/proc/self/statm") as pages:
        return int(pages.read().split()[1]) * os.sysconf("SC_PAGE_SIZE") / MILLION


def run_process() -> None:
    print("\n| in a process | figure | target |\n|---|--:|--:|")
    print(f"| `import clrsort` after NumPy, ms | {against(min(numbers_from(IMPORT)[0] for _ in range(3)), 30)}")
    keys = np.random.default_rng(1).random(128 * MILLION, np.float32)
    calls: dict[str, Callable[[], Any]] = {
        "sort": lambda: clrsort.sort(keys),
        "median": lambda: clrsort.median(keys),
        "median_filter": lambda: clrsort.ndimage.median_filter(keys.reshape(8192, -1), 45),
        "move_median": lambda: clrsort.move_median(keys, 100_001),
    }
    for name, call in calls.items():
        print(f"| Ctrl-C ends a long `{name}`, ms | {against(ms_after_ctrl_c(call), 500)}", flush=True)
    if sys.platform == "linux":
        before = resident_mib()
        clrsort.argsort(keys[: 32 * MILLION])
        print(f"| scratch memory kept after a long `argsort`, MiB | {against(max(resident_mib() - before, 0), 64)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--mib", type=int, default=32, help="of float32 keys in the largest cases")
    parser.add_argument("--build-only", action="store_true", help="only fill an OpenCL device's kernel caches")
    parser.add_argument("names", nargs="*", help="parts of rows' names; 'notebook' and 'process' are rows too")
    options = parser.parse_args()

    def is_chosen(name: str) -> bool:
        return not options.names or any(part in name for part in options.names)

    print("| call | keys | clrsort, ms | namesake, ms | ratio | target |\n|---|--:|--:|--:|--:|--:|")
    for case in CASES:
        if is_chosen(case.name):
            keys = make_keys(case, options.mib * MILLION // 4)
            case.call(clrsort, keys)
            if not options.build_only:
                run(case, keys)
    for name, part in {"notebook": run_notebook, "process": run_process}.items():
        if is_chosen(name) and not options.build_only:
            part()


if __name__ == "__main__":
    main()
