"""Times the median of a stack with absent keys beside clrsort's own plain median of the same keys.

Usage: PYTHONPATH=build/python python test/bench/host/absent.py [PART_OF_A_NAME...]

It prints a Markdown table, with the target of the built-in device on two cores. A fifth of the keys are absent.
"""

import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from namesakes import MILLION, against

import clrsort

TARGET = 1.5
NODATA = 0
ROUNDS = 5


def run(dtype: str, frames: int) -> None:
    rng = np.random.default_rng(1)
    keys = rng.integers(1, 250, (frames, 4 * MILLION // frames)).astype(dtype)
    keys[rng.integers(5, size=keys.shape, dtype="u1") == 0] = NODATA
    masked = np.ma.array(keys, mask=keys == NODATA)
    calls: list[Callable[[], Any]] = [
        lambda: clrsort.median(keys, 0),
        lambda: clrsort.nanmedian(keys, 0, nodata=NODATA),
        lambda: clrsort.median(masked, 0),
    ]
    best = [float("inf")] * len(calls)
    results: list[Any] = [np.empty(0)] * len(calls)
    for _ in range(ROUNDS):
        for i, call in enumerate(calls):
            start = time.perf_counter()
            results[i] = call()
            best[i] = min(best[i], time.perf_counter() - start)
    columns = [column[column != NODATA].astype("f8") for column in keys[:, :1000].T]
    expected = [np.median(column) if column.size else np.nan for column in columns]
    for name, seconds, result in zip(("`nodata`", "a mask"), best[1:], results[1:], strict=True):
        np.testing.assert_array_equal(np.ma.filled(result, np.nan)[:1000], expected)
        row = f"| `{np.dtype(dtype)}` | {frames} | {name} | {1000 * best[0]:.3g} | {1000 * seconds:.3g} |"
        print(row, against(seconds / best[0], TARGET), flush=True)


def main() -> None:
    print("| keys | frames | absent by | plain, ms | absent, ms | ratio | target |\n|---|--:|---|--:|--:|--:|--:|")
    for dtype in ("float32", "float64", "uint8", "int16", "int32"):
        for frames in (3, 5, 9, 12, 25, 64, 200):
            if not sys.argv[1:] or any(part in f"{dtype}/{frames}" for part in sys.argv[1:]):
                run(dtype, frames)


if __name__ == "__main__":
    main()
