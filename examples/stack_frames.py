"""Combines a stack of exposures with cosmic-ray hits into one clean picture, by the median and by sigma clipping.

Usage: python stack_frames.py [OUT.png]. It needs clrsort, NumPy and Pillow.
"""

import sys
import time
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

import clrsort

FRAMES, SIZE = 25, 400
Picture = NDArray[np.float32]


def draw_sky(rng: np.random.Generator) -> Picture:
    """A spiral galaxy among stars, in photons a pixel."""
    y, x = np.mgrid[:SIZE, :SIZE] - SIZE / 2
    radius, angle = np.hypot(x, 1.6 * y) + 1, np.arctan2(1.6 * y, x)
    sky = 20 + 400 * np.exp(-radius / 9) + 45 * np.exp(-radius / 60) * (1.2 + np.cos(2 * angle - 6 * np.log(radius)))
    for star_x, star_y in rng.uniform(-SIZE / 2, SIZE / 2, (70, 2)):
        sky += 30 * (1 + rng.pareto(1.2)) * np.exp(-((x - star_x) ** 2 + (y - star_y) ** 2) / 3)
    return np.asarray(sky, np.float32)


def expose(sky: Picture, rng: np.random.Generator) -> Picture:
    """One noisy frame, with the tracks of cosmic rays, and NaN in a few columns that could not be read."""
    frame: Picture = rng.poisson(sky).astype(np.float32)
    for start, course in zip(rng.uniform(0, SIZE, (60, 2)), rng.normal(0, 6, (60, 2)), strict=True):
        rows, columns = np.linspace(start, start + course, 30).astype(int).T % SIZE
        frame[rows, columns] += rng.uniform(500, 5000)
    frame[:, rng.integers(SIZE, size=3)] = np.nan
    return frame


def save(panels: dict[str, Picture], path: str) -> None:
    """Four panels, in two rows."""
    pictures = list(panels.values())
    photons = np.nan_to_num(np.block([pictures[:2], pictures[2:]]))
    brightness = np.arcsinh(np.clip(photons - 17, 0, 300) / 12) / np.arcsinh(300 / 12)
    image = Image.fromarray((255 * brightness).astype(np.uint8))
    for i, title in enumerate(panels):
        ImageDraw.Draw(image).text(
            (i % 2 * SIZE + 8, i // 2 * SIZE + 8), title, fill=255, stroke_width=3, stroke_fill=0
        )
    image.save(path)


def timed(combine: Callable[[], Picture]) -> tuple[Picture, float]:
    """The result and the milliseconds of a second call. On OpenCL, the first builds a kernel."""
    combine()
    start = time.perf_counter()
    return combine(), 1000 * (time.perf_counter() - start)


def main(path: str = "stacked.png") -> None:
    rng = np.random.default_rng(1)
    sky = draw_sky(rng)
    frames = np.stack([expose(sky, rng) for _ in range(FRAMES)])

    combiners: dict[str, Callable[[], Picture]] = {
        "NumPy's mean": lambda: np.nanmean(frames, axis=0),
        "NumPy's median": lambda: np.nanmedian(frames, axis=0),
        "the median": lambda: clrsort.nanmedian(frames, axis=0),
        "the clipped mean": lambda: clrsort.stats.sigma_clipped_stats(frames, stdfunc="mad_std", axis=0)[0],
    }
    print(
        f"{FRAMES} frames of {SIZE} x {SIZE} pixels. The noise is in units of what a mean would have without cosmic rays."
    )
    print(f"{'':16}{'ms':>8}{'noise':>8}")
    panels = {"one frame": frames[0]}
    for name, combine in combiners.items():
        panels[name], ms = timed(combine)
        print(f"{name:16}{ms:8.1f}{np.std((panels[name] - sky) / np.sqrt(sky / FRAMES)):8.2f}")
    np.testing.assert_array_equal(panels["the median"], panels.pop("NumPy's median"))

    save(panels, path)
    print(f"Wrote {path}")


if __name__ == "__main__":
    main(*sys.argv[1:])
