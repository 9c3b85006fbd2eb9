"""Other libraries' median and minimum filters: filters.py PEER... < clrs.tsv > peers.tsv

A peer that would take long filters a part of the image, and its time is scaled by the pixels. Where a peer sets a
CPU's target, the verdict goes to standard error.
"""

import argparse
import csv
import ctypes
import importlib
import statistics
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

# By name, so that type checking needs none of them.
numpy: Any = importlib.import_module("numpy")

TYPES = {"u8": "uint8", "u16": "uint16", "f32": "float32", "f64": "float64"}
AXES = {"image": 2, "least": 2, "volume": 3, "signal": 1, "sliding": 1, "running": 1}
ENOUGH_SECONDS = 0.02


@dataclass
class Case:
    family: str
    type_name: str
    window: int
    elements: int


# Makes a call that filters these keys and waits for the result, or gives None if the peer has no such filter.
Peer = Callable[[Case, Any], Callable[[], object] | None]


def opencv(case: Case, keys: Any) -> Callable[[], object] | None:
    if case.family != "image" or case.window % 2 == 0 or (case.window > 5 and case.type_name != "u8"):
        return None
    return partial(importlib.import_module("cv2").medianBlur, keys, case.window, numpy.empty_like(keys))


def filter_in(module: str, case: Case) -> Any:
    return getattr(importlib.import_module(module), "minimum_filter" if case.family == "least" else "median_filter")


def scipy(case: Case, keys: Any) -> Callable[[], object] | None:
    return partial(filter_in("scipy.ndimage", case), keys, case.window, output=numpy.empty_like(keys), mode="nearest")


def bottleneck(case: Case, keys: Any) -> Callable[[], object] | None:
    if keys.ndim > 1:
        return None
    return partial(importlib.import_module("bottleneck").move_median, keys, case.window)


def cupy(case: Case, keys: Any) -> Callable[[], object] | None:
    cuda: Any = importlib.import_module("cupy")
    namesake = filter_in("cupyx.scipy.ndimage", case)
    source, target = cuda.asarray(keys), cuda.empty(keys.shape, keys.dtype)

    def run() -> None:
        namesake(source, case.window, output=target, mode="nearest")
        cuda.cuda.runtime.deviceSynchronize()

    return run


class NppPair(ctypes.Structure):
    """NppiSize and NppiPoint."""

    _fields_ = (("x", ctypes.c_int), ("y", ctypes.c_int))


class NppStreamContext(ctypes.Structure):
    _fields_ = (
        ("stream", ctypes.c_void_p),
        ("device", ctypes.c_int),
        ("multiprocessors", ctypes.c_int),
        ("threads_per_multiprocessor", ctypes.c_int),
        ("threads_per_block", ctypes.c_int),
        ("shared_memory_per_block", ctypes.c_size_t),
        ("major", ctypes.c_int),
        ("minor", ctypes.c_int),
        ("stream_flags", ctypes.c_uint),
        ("reserved", ctypes.c_int),
    )


def npp(case: Case, keys: Any) -> Callable[[], object] | None:
    """NPP is given an image that is padded already, so it does nothing about borders."""
    suffix = {"u8": "8u", "u16": "16u", "f32": "32f"}.get(case.type_name)
    if case.family != "image" or not suffix:
        return None
    cuda: Any = importlib.import_module("cupy")
    library = ctypes.CDLL("libnppif.so")
    facts = cuda.cuda.runtime.getDeviceProperties(0)
    names = "multiProcessorCount maxThreadsPerMultiProcessor maxThreadsPerBlock sharedMemPerBlock major minor"
    context = NppStreamContext(None, 0, *(facts[name] for name in names.split()))
    margin = 128  # keeps the rows aligned
    source, target = cuda.asarray(numpy.pad(keys, margin, "edge")), cuda.empty(keys.shape, keys.dtype)
    size, mask = NppPair(*keys.shape[::-1]), NppPair(case.window, case.window)
    needed = ctypes.c_size_t(0)
    library[f"nppiFilterMedianGetBufferSize_{suffix}_C1R_Ctx"](size, mask, ctypes.byref(needed), context)
    scratch = cuda.empty(needed.value + 1, "uint8")

    def run() -> None:
        status = library[f"nppiFilterMedian_{suffix}_C1R_Ctx"](
            ctypes.c_void_p(source[margin:, margin:].data.ptr),
            source.strides[0],
            ctypes.c_void_p(target.data.ptr),
            target.strides[0],
            size,
            mask,
            NppPair(case.window // 2, case.window // 2),
            ctypes.c_void_p(scratch.data.ptr),
            context,
        )
        cuda.cuda.runtime.deviceSynchronize()
        if status != 0:
            raise RuntimeError(f"NPP gave status {status}")

    run()
    reach = case.window // 2
    if case.window % 2 and target[reach, reach].get() != numpy.median(keys[: case.window, : case.window]):
        raise RuntimeError("NPP gave a wrong median")
    return run


PEERS: dict[str, Peer] = {"OpenCV": opencv, "SciPy": scipy, "bottleneck": bottleneck, "CuPy": cupy, "NPP": npp}


def random_keys(case: Case, elements: int) -> Any:
    shape = (round(elements ** (1 / AXES[case.family])),) * AXES[case.family]
    dtype, random = numpy.dtype(TYPES[case.type_name]), numpy.random.default_rng(1)
    if dtype.kind == "f":
        return random.random(shape, dtype)
    return random.integers(0, numpy.iinfo(dtype).max, shape, dtype, endpoint=True)


def seconds_of(run: Callable[[], object]) -> float:
    start = time.perf_counter()
    run()
    return time.perf_counter() - start


def time_ms(peer: Peer, case: Case, least_elements: int) -> float | None:
    """Takes four times as many elements until the time can be trusted, or the image is whole."""
    elements = min(least_elements, case.elements)
    while True:
        keys = random_keys(case, elements)
        run = peer(case, keys)
        if run is None:
            return None
        run()
        seconds = statistics.median(seconds_of(run) for _ in range(3))
        if seconds >= ENOUGH_SECONDS or elements == case.elements:
            return 1000 * seconds * case.elements / int(keys.size)
        elements = min(4 * elements, case.elements)


def allowed_share(name: str, case: Case) -> float | None:
    """How much of a peer's time clrs may take on a CPU."""
    if name == "OpenCV":
        return {5: 1 / 2, 7: 1 / 20}.get(case.window, 1)
    return 1 if name == "bottleneck" else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peers", nargs="+", choices=PEERS)
    names: list[str] = parser.parse_args().peers

    rows = csv.DictReader(sys.stdin, delimiter="\t")
    out = csv.DictWriter(sys.stdout, rows.fieldnames or [], delimiter="\t", lineterminator="\n")
    out.writeheader()
    for row in rows:
        series, window = row["case"].split("/")
        family, type_name = series.split("-")
        if row["implementation"] != "clrs" or family not in AXES or type_name not in TYPES:
            continue
        case = Case(family, type_name, int(window), int(row["count"]))
        for name in names:
            try:
                ms = time_ms(PEERS[name], case, {"SciPy": 1 << 16}.get(name, 1 << 20))
            except RuntimeError as error:
                print(f"{row['case']}: {error}", file=sys.stderr)
                continue
            if ms is None:
                continue
            figures = {"ms": f"{ms:.4f}", "ratio": f"{ms / float(row['copy_ms']):.3f}"}
            out.writerow(row | figures | {"implementation": name, "target": 0, "build_ms": 0, "private_bytes": 0})
            sys.stdout.flush()
            share, allowed = float(row["ms"]) / ms, allowed_share(name, case)
            if allowed:
                verdict = "met" if share <= allowed else "MISSED"
                print(f"{row['case']}: {share:.3f} of {name}'s time; target {allowed:.2f}, {verdict}", file=sys.stderr)


if __name__ == "__main__":
    main()
