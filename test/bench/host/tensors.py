"""Times clrsort.torch beside PyTorch on a GPU, and prints each ratio with its target: tensors.py [PART OF A NAME]

A time is that of one call among many that are enqueued in a row, so it is Python's or the GPU's, whichever is longer.
"""

import functools
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any, NamedTuple

import torch

import clrsort
import clrsort.torch

SAMPLES, SECONDS_PER_SAMPLE = 7, 0.02


class Case(NamedTuple):
    name: str
    shape: tuple[int, ...]
    call: Callable[[Any, Any], object]  # of a module and a tensor
    target: float


def top(k: int, rows: int, length: int, target: float) -> Case:
    return Case(f"top {k}", (rows, length), lambda module, x: module.topk(x, k), target)


def median_values(module: Any, x: Any) -> object:
    """Both give the lower median, but PyTorch cannot leave its indices out."""
    return torch.median(x, 1) if module is torch else clrsort.quantile(x, 0.5, 1, method="lower")


CASES = [
    top(8, 16, 256, 1),
    Case("sort", (16, 256), lambda module, x: module.sort(x), 1),
    Case("argsort", (16, 256), lambda module, x: module.argsort(x), 1),
    Case("kthvalue", (16, 256), lambda module, x: module.kthvalue(x, 100), 1),
    Case("median", (16, 256), lambda module, x: module.median(x, 1), 1),
    Case("quantile", (16, 256), lambda module, x: module.quantile(x, 0.3, 1), 1),
    top(50, 1, 131_072, 0.25),
    top(50, 64, 151_936, 0.2),
    top(8, 8192, 256, 0.15),
    top(40, 4096, 50_257, 0.15),
    *[Case("sort", ((1 << 25) // n, n), lambda module, x: module.sort(x), 0.5) for n in (8, 32, 64)],
    *[Case("median", ((1 << 25) // n, n), lambda module, x: module.median(x, 1), 0.15) for n in (25, 256, 4096)],
    *[Case("nanmedian", ((1 << 25) // n, n), lambda module, x: module.nanmedian(x, 1), 0.15) for n in (25, 4096)],
    *[Case("median, no indices", ((1 << 25) // n, n), median_values, 0.15) for n in (25, 256, 4096)],
    Case("sort of columns", (131_072, 256), lambda module, x: module.sort(x, 0), 0.5),
    Case("median of columns", (131_072, 256), lambda module, x: module.median(x, 0), 0.15),
    Case("quantile of frames", (40, 1024, 1024), lambda module, x: module.quantile(x, 0.3, 0), 0.05),
]


def seconds_per_call(call: Callable[[], object], calls: int) -> float:
    torch.cuda.synchronize()
    start = time.perf_counter()
    for _ in range(calls):
        call()
    torch.cuda.synchronize()
    return (time.perf_counter() - start) / calls


def microseconds(call: Callable[[], object]) -> float:
    call()  # which builds the kernels
    calls = max(round(SECONDS_PER_SAMPLE / seconds_per_call(call, 3)), 3)
    return 1e6 * statistics.median([seconds_per_call(call, calls) for _ in range(SAMPLES)])


def main() -> None:
    if not torch.cuda.is_available():
        sys.exit("PyTorch finds no CUDA GPU.")
    print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}, float32")
    print(f"{'job':20}{'shape':>18}{'PyTorch, us':>13}{'clrs, us':>10}{'ratio':>7}{'target':>8}")
    for case in CASES:
        if all(part in case.name for part in sys.argv[1:]):
            x = torch.randn(case.shape, device="cuda")
            theirs, ours = (microseconds(functools.partial(case.call, module, x)) for module in (torch, clrsort.torch))
            shape, verdict = " x ".join(map(str, case.shape)), "" if ours <= case.target * theirs else "  missed"
            print(f"{case.name:20}{shape:>18}{theirs:13.1f}{ours:10.1f}{ours / theirs:7.3f}{case.target:8.2f}{verdict}")


if __name__ == "__main__":
    main()
