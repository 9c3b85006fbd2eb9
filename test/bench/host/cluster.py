"""Combines a stack of frames that is several times as large as a local Dask cluster's memory.

Usage: PYTHONPATH=build/python python test/bench/host/cluster.py [--workers N] [--worker-mib N] [--times N]

The frames are files in a temporary folder. It prints a Markdown table: the time of each job, and the most memory that
any worker had. Each result is checked at some pixels. It needs dask[array,distributed] and astropy.
"""

import argparse
import functools
import importlib
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import astropy.stats
import dask
import dask.array as da
import numpy as np

import clrsort.stats

distributed = importlib.import_module("distributed")

SIDE, ROWS_IN_CHUNK, MIB = 4096, 256, 1 << 20
FRAME_BYTES = 4 * SIDE * SIDE


def write_frames(folder: Path, count: int) -> None:
    for number in range(count):
        np.save(folder / f"{number}.npy", np.random.default_rng(number).standard_normal((SIDE, SIDE), np.float32))


def read_rows(folder: Path, block_id: tuple[int, ...]) -> Any:
    frame, first = block_id[0], block_id[1] * ROWS_IN_CHUNK
    return np.array(np.load(folder / f"{frame}.npy", mmap_mode="r")[None, first : first + ROWS_IN_CHUNK])


def open_stack(folder: Path, count: int) -> Any:
    """A chunk is a strip of one frame, as a reader of image files gives it."""
    chunks = (1,) * count, (ROWS_IN_CHUNK,) * (SIDE // ROWS_IN_CHUNK), (SIDE,)
    return da.map_blocks(functools.partial(read_rows, folder), chunks=chunks, meta=np.empty((0, 0, 0), np.float32))


def clipped_by_astropy(stack: Any) -> Any:
    return astropy.stats.sigma_clipped_stats(stack, axis=0)[0]


def by_hand(function: Callable[[Any], Any], stack: Any) -> Any:
    return stack.rechunk((-1, "auto", "auto")).map_blocks(function, drop_axis=0, dtype=float)


def peak_mib(dask_worker: Any) -> float:
    return float(max(dask_worker.monitor.quantities["memory"]) / MIB)


# Each job, and what must give the same for a few pixels.
JOBS: dict[str, tuple[Callable[[Any], Any], Callable[[Any], Any]]] = {
    "only reading the frames": (lambda a: a.max(0), lambda a: a.max(0)),
    "`clrsort.median`": (lambda a: clrsort.median(a, 0), lambda a: np.median(a, 0)),
    "`dask.array.median`": (lambda a: da.median(a, 0), lambda a: np.median(a, 0)),
    "`clrsort.stats.sigma_clipped_stats`": (
        lambda a: clrsort.stats.sigma_clipped_stats(a, axis=0)[0],
        clipped_by_astropy,
    ),
    "astropy's, on each chunk": (functools.partial(by_hand, clipped_by_astropy), clipped_by_astropy),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--worker-mib", type=int, default=512, help="the memory of each")
    parser.add_argument("--times", type=int, default=4, help="the stack's size, over the memory of all the workers")
    parser.add_argument("names", nargs="*", help="parts of the jobs' names")
    options = parser.parse_args()
    count = options.times * options.workers * options.worker_mib * MIB // FRAME_BYTES
    dask.config.set({"array.chunk-size": options.worker_mib * MIB // 32})
    print(
        f"{count} frames, {count * FRAME_BYTES // MIB:,} MiB; {options.workers} workers of {options.worker_mib} MiB\n"
    )
    print("| job | seconds | a worker's most MiB |\n|---|--:|--:|")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_frames(folder, count)
        corner = np.stack([np.load(folder / f"{number}.npy", mmap_mode="r")[-2:, -50:] for number in range(count)])
        for title, (job, reference) in JOBS.items():
            if options.names and not any(part in title for part in options.names):
                continue
            cluster = distributed.LocalCluster(
                n_workers=options.workers,
                threads_per_worker=1,
                memory_limit=options.worker_mib * MIB,
                host="127.0.0.1",
                dashboard_address=None,
                local_directory=name,
            )
            with cluster, distributed.Client(cluster) as client:
                start = time.perf_counter()
                result = job(open_stack(folder, count)).compute()
                seconds, peak = time.perf_counter() - start, max(client.run(peak_mib).values())
            np.testing.assert_allclose(result[-2:, -50:], reference(corner), atol=1e-5)
            print(f"| {title} | {seconds:.1f} | {peak:.0f} |", flush=True)


if __name__ == "__main__":
    main()
