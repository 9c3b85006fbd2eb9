"""Times filters with large windows on the built-in device, beside their peers and on several kinds of image.

Usage: PYTHONPATH=build/python python test/bench/host/large_windows.py [--side N]

It prints Markdown tables, with the targets for two cores. It needs SciPy, opencv-python-headless, and scikit-image for
its photographs.
"""

import argparse
import importlib
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from namesakes import Array, against, print_row, time_ms

from clrsort import ndimage

cv2, scipy_ndimage, photographs = map(importlib.import_module, ("cv2", "scipy.ndimage", "skimage.data"))

MOST_OF_RANDOM = 2  # times the time of random keys
CHECKED_OUTPUTS = 50


class Filter(NamedTuple):
    name: str
    dtype: str
    footprint: Array
    is_least: bool = False

    def rank(self) -> int:
        return 0 if self.is_least else int(self.footprint.sum()) // 2

    def time_ms(self, keys: Array) -> float:
        """Checks a sample of the outputs too."""
        rank, sides = self.rank(), self.footprint.shape
        window: dict[str, Any] = {"size": sides} if self.footprint.all() else {"footprint": self.footprint}
        ms, result = time_ms(lambda m, a: m.rank_filter(a, rank, mode="nearest", **window), ndimage, keys)
        padded = np.pad(keys, [(side // 2, side // 2) for side in sides], "edge")
        for y, x in np.random.default_rng(3).integers(0, keys.shape, (CHECKED_OUTPUTS, 2)):
            held = padded[y : y + sides[0], x : x + sides[1]][self.footprint]
            np.testing.assert_equal(result[y, x], np.partition(held, rank)[rank])
        return ms


def square(side: int) -> Array:
    return np.ones((side, side), bool)


def disc(radius: int) -> Array:
    squares = np.arange(-radius, radius + 1) ** 2
    return np.asarray(squares[:, None] + squares <= radius**2)


def make_images(side: int) -> dict[str, Array]:
    """Each has numbers in [0, 1). A photograph is mirrored to fill the image."""
    random = np.random.default_rng(1).random((side, side))
    taken = {"camera": photographs.camera(), "astronaut": photographs.astronaut()[..., 1]}
    return {
        "random": random,
        "sorted": np.sort(random, None).reshape(side, side),
        "equal": np.zeros_like(random),
        "two values": np.floor(2 * random) / 2,
        "skewed": random**20,
        **{name: np.pad(image / 256, (0, side), "symmetric")[:side, :side] for name, image in taken.items()},
    }


def as_keys(image: Array, dtype: str) -> Array:
    return np.ascontiguousarray(image * 256, dtype)


def erode(keys: Array) -> object:
    return cv2.erode(keys, disc(22).astype("u1"), borderType=cv2.BORDER_REPLICATE)


SMALL_DISC = Filter("median, disc of radius 20", "f4", disc(20))

# Each has its peer's name and call, and the most of the peer's time that it may take.
FILTERS: list[tuple[Filter, str, Callable[[Array], object], float]] = [
    *[
        (
            Filter(f"median of bytes, {side} by {side}", "u1", square(side)),
            "OpenCV at 255",
            lambda a: cv2.medianBlur(a, 255),
            1.5,
        )
        for side in (257, 501, 1023)
    ],
    *[
        (
            Filter(f"least {np.dtype(dtype)}, 45 by 45", dtype, square(45), True),
            "SciPy",
            lambda a: scipy_ndimage.minimum_filter(a, 45),
            0.5,
        )
        for dtype in ("u1", "f4", "f8")
    ],
    *[
        (Filter(f"least {np.dtype(dtype)}, disc of radius 22", dtype, disc(22), True), "OpenCV", erode, 1)
        for dtype in ("u1", "u2", "f4")
    ],
    (
        Filter("median, disc of radius 80", "f4", disc(80)),
        "our own at 20",
        lambda a: ndimage.median_filter(a, footprint=SMALL_DISC.footprint),
        5,
    ),
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--side", type=int, default=2048, help="of the images")
    images = make_images(parser.parse_args().side)

    print("| filter | keys | clrsort, ms | peer, ms | ratio | target |\n|---|--:|--:|--:|--:|--:|")
    for ours, peer, call, target in FILTERS:
        keys = as_keys(images["random"], ours.dtype)
        theirs_ms, _ = time_ms(lambda peer_call, a: peer_call(a), call, keys)
        print_row(f"{ours.name}, against {peer}", keys.size, ours.time_ms(keys), theirs_ms, target)

    print("\n| filter | slowest image | its time ÷ random keys' | target |\n|---|---|--:|--:|")
    for ours in [*[row[0] for row in FILTERS], SMALL_DISC, Filter("median, 11 by 11", "f8", square(11))]:
        times = {name: ours.time_ms(as_keys(image, ours.dtype)) for name, image in images.items()}
        slowest = max(times, key=times.__getitem__)
        print(f"| {ours.name} | {slowest} | {against(times[slowest] / times['random'], MOST_OF_RANDOM)}", flush=True)


if __name__ == "__main__":
    main()
