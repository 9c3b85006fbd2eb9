"""PyTorch's sort, median, top-k, MAD and clipping, on its GPU: pytorch.py [--compiled] < clrs.tsv > torch.tsv"""

import argparse
import csv
import importlib
import operator
import statistics
import sys
from collections.abc import Callable
from typing import Any

# By name, so that type checking needs no PyTorch.
torch: Any = importlib.import_module("torch")

TYPES = {"f32": "float32", "f64": "float64", "f16": "float16", "bf16": "bfloat16", "i32": "int32", "u8": "uint8"}


def medians(keys: Any, call: Callable[..., Any]) -> Any:
    """Along a dimension, a single row would get only one block of threads."""
    return call(keys).reshape(1, 1) if len(keys) == 1 else call(keys, 1, keepdim=True).values


def mad(keys: Any) -> Any:
    return medians((keys - medians(keys, torch.median)).abs(), torch.median)


def clip(keys: Any) -> Any:
    """Five rounds at three deviations, with NaN for the keys that are clipped."""
    for rounds_left in range(5, -1, -1):
        median, mean = medians(keys, torch.nanmedian), keys.nanmean(1, keepdim=True)
        deviation = (keys - mean).square().nanmean(1, keepdim=True).sqrt()
        if rounds_left:
            keys = keys.where((keys - median).abs() <= 3 * deviation, torch.nan)
    return mean, median, deviation


# PyTorch's median is the lower one. Eagerly, its sort and median write indices whether or not they are wanted.
OPERATIONS: dict[str, Callable[[Any], Any]] = {
    "sort": lambda keys: keys.sort(1).values,
    "interleaved": lambda keys: keys.T.sort(0).values,
    "columnmedian": lambda keys: keys.T.median(0).values,
    "indexedrows1": lambda keys: keys.sort(dim=1, stable=True),
    "argsort": lambda keys: keys.argsort(dim=1, stable=True),
    "median": lambda keys: keys.median(1).values,
    **{f"top{k}": operator.methodcaller("topk", k, 1) for k in (1, 3, 8, 32, 50, 100, 1024, 1025, 4096, 16384)},
    **{f"top50rows{rows}": operator.methodcaller("topk", 50, 1) for rows in (1, 64)},
    **{f"top{k}rows64": operator.methodcaller("topk", k, 1) for k in (1024, 2048, 16384)},
    **{f"{shape}mad": mad for shape in ("", "stack", "image")},
    **{f"{shape}clip": clip for shape in ("", "stack", "image")},
}


def median_ms(operation: Callable[[Any], Any], keys: Any) -> float:
    operation(keys)
    samples: list[float] = []
    for _ in range(3):
        start, end = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
        start.record()
        operation(keys)
        end.record()
        end.synchronize()
        samples.append(start.elapsed_time(end))
    return statistics.median(samples)


def random_keys(type_name: str, count: int, length: int, is_stack: bool) -> Any:
    dtype = getattr(torch, TYPES[type_name])
    keys = torch.empty((length, count) if is_stack else (count, length), dtype=dtype, device="cuda")
    keys = keys.T if is_stack else keys
    return keys.uniform_(-1, 1) if dtype.is_floating_point else keys.random_()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--compiled", action="store_true", help="time torch.compile's code, at some seconds a case")
    compiled: bool = parser.parse_args().compiled

    rows = csv.DictReader(sys.stdin, delimiter="\t")
    out = csv.DictWriter(sys.stdout, rows.fieldnames or [], delimiter="\t", lineterminator="\n")
    out.writeheader()
    for row in rows:
        if row["implementation"] != "clrs":
            continue
        series, length = row["case"].split("/")
        family, type_name = series.split("-")
        if family not in OPERATIONS or type_name not in TYPES:
            continue
        operation = OPERATIONS[family]
        if compiled:
            torch.compiler.reset()
            operation = torch.compile(operation, dynamic=False)
        try:
            is_stack = family.startswith(("stack", "column", "interleaved"))
            keys = random_keys(type_name, int(row["count"]), int(length), is_stack)
            ms = median_ms(operation, keys)
        except RuntimeError as error:
            print(f"{row['case']}: {error}", file=sys.stderr)
            continue
        row.update(
            implementation="PyTorch compiled" if compiled else "PyTorch",
            ms=f"{ms:.4f}",
            ratio=f"{ms / float(row['copy_ms']):.3f}",
            target="0",
            build_ms="0",
            private_bytes="0",
        )
        out.writerow(row)
        sys.stdout.flush()


if __name__ == "__main__":
    main()
