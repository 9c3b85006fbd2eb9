"""Looks for cliffs: times every call of clrsort beside its namesake, on cases drawn from a grid.

Usage: PYTHONPATH=build/python python test/bench/sweep/sweep.py [--gpu] [--cases N] [--seed N] [CALL...]

It prints each case that clrsort loses, and then a Markdown table of all the calls. A result that differs from the
namesake's fails the run. On a CPU it needs NumPy, SciPy, astropy, bottleneck, pandas and PyTorch, and on a GPU CuPy and
PyTorch. A call whose namesake is not installed is left out, with a note.
"""

import argparse
import importlib
import itertools
import random
import statistics
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from calls import ON_A_CPU, ON_A_GPU, Case, Run, find
from shapes import make_keys

SECONDS_EACH = 0.004

# A CPU learns every branch of a small input that it sees again, so calls take turns among inputs of so many keys in all.
UNLEARNT_KEYS, MOST_INPUTS = 250_000, 32

# Below this many keys, a call's fixed cost is most of its time.
SMALL_ON_A_CPU, SMALL_ON_A_GPU = 10_000, 1_000_000


def best_seconds(run: Run, inputs: Iterator[Any], wait: Callable[[], None]) -> float:
    """Calls that are enqueued in a row take as long as Python or the device does, whichever is slower."""
    best, calls, end = float("inf"), 1, time.perf_counter() + SECONDS_EACH
    while True:
        start = time.perf_counter()
        for _ in range(calls):
            run(next(inputs))
        wait()
        now = time.perf_counter()
        best = min(best, (now - start) / calls)
        if now > end:
            return best
        calls = max(int(SECONDS_EACH / 8 / best), 1)


def on_host(result: Any) -> Any:
    """The values of a result, or of the first of several, with NaN where they are masked."""
    result = result[0] if isinstance(result, tuple) else result
    result = result.cpu() if hasattr(result, "cpu") else result.get() if hasattr(result, "get") else result
    return np.ma.filled(np.ma.asarray(result, np.float64), np.nan)


def agree(case: Case, keys: Any, ours: Any, theirs: Any) -> bool:
    """This is loose, since namesakes sum in the keys' own type. The tests hold results to their real tolerances."""
    ours, theirs = on_host(ours), on_host(theirs)
    if case.are_indices:
        ours, theirs = (np.take_along_axis(on_host(keys), i.astype(int), case.keys.axis) for i in (ours, theirs))
    scale = np.nanmax(np.abs(theirs), initial=0)
    return ours.size == theirs.size and np.allclose(ours.ravel(), theirs.ravel(), 1e-3, 1e-4 * scale, equal_nan=True)


def keys_for(name: str, case: Case, is_gpu: bool, seed: int) -> Any:
    keys = make_keys(case.keys, importlib.import_module("cupy" if is_gpu else "numpy"), case.nans, seed)
    return find("torch.from_dlpack")(keys) if name.startswith("torch.") else keys


def time_ratio(name: str, case: Case, inputs: Iterator[Any], wait: Callable[[], None], shows_all: bool) -> float:
    """A case that seems lost is timed twice more, in case the machine was busy."""
    ours = theirs = float("inf")
    for _ in range(3):
        wait()
        ours = min(ours, best_seconds(case.ours, inputs, wait))
        theirs = min(theirs, best_seconds(case.theirs, inputs, wait))
        if ours < theirs:
            break
    if shows_all or ours > theirs:
        times = f"{ours / theirs:6.2f}: {1e6 * ours:8.1f} us against {1e6 * theirs:8.1f}"
        print(f"{times}  {name}({case.keys}{case.arguments and '; '}{case.arguments})", flush=True)
    return ours / theirs


def summary(ratios: list[float]) -> str:
    return f"{statistics.median(ratios):.2g} | {max(ratios):.2g}" if ratios else " | "


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--gpu", action="store_true", help="CuPy's arrays and PyTorch's tensors, on a GPU")
    parser.add_argument("--cases", type=int, default=100, help="for each call")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--all", action="store_true", help="also print the cases that clrsort wins")
    parser.add_argument("--check-only", action="store_true", help="compare results, which fills the kernel caches")
    parser.add_argument("--time-only", action="store_true", help="do not compare results")
    parser.add_argument("--shard", default="0/1", metavar="I/N", help="take every Nth case, from number I on")
    parser.add_argument("calls", nargs="*", metavar="CALL", help=f"of {', '.join(ON_A_CPU)}")
    return parser.parse_args()


def main() -> None:
    options = parse_options()
    warnings.simplefilter("ignore")  # of the namesakes, about NaNs
    shard, shards = map(int, options.shard.split("/"))
    makers, most, small = (ON_A_GPU, 1 << 25, SMALL_ON_A_GPU) if options.gpu else (ON_A_CPU, 1 << 20, SMALL_ON_A_CPU)
    wait = find("torch.cuda.synchronize") if options.gpu else lambda: None
    rows, wrong = [], 0
    for turn, name in enumerate(options.calls or makers):
        ratios: dict[bool, list[float]] = {True: [], False: []}
        try:
            for number in range((shard + turn) % shards, options.cases, shards):
                case = makers[name](random.Random(f"{name} {options.seed} {number}"), most)
                keys = keys_for(name, case, options.gpu, 0)
                ours, theirs = case.ours(keys), case.theirs(keys)
                if not options.time_only and not agree(case, keys, ours, theirs):
                    wrong += 1
                    print(f"DIFFERS: {name}({case.keys}; {case.arguments})", flush=True)
                del ours, theirs
                if not options.check_only:
                    count = 1 if options.gpu else min(UNLEARNT_KEYS // case.keys.size, MOST_INPUTS)
                    inputs = itertools.cycle([keys, *[keys_for(name, case, False, seed) for seed in range(1, count)]])
                    ratios[case.keys.size < small].append(time_ratio(name, case, inputs, wait, options.all))
        except ModuleNotFoundError as error:
            print(f"{name} is left out: {error}")
            continue
        rows.append(f"| `{name}` | {summary(ratios[False])} | {summary(ratios[True])} |")
    if not options.check_only:
        print(f"\nOur time / the namesake's. A small case has under {small:,} keys.\n")
        print("| call | median | worst | small: median | small: worst |\n|---|--:|--:|--:|--:|", *rows, sep="\n")
    sys.exit(f"{wrong} results differ" if wrong else 0)


if __name__ == "__main__":
    main()
