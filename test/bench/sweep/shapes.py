"""The grid that the sweep draws its cases from: shapes, types, layouts and patterns of keys."""

import math
import random
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

# Kernels change just past powers of two, so those lengths are the likeliest to be slow.
LENGTHS = (2, 3, 9, 17, 33, 64, 65, 129, 300, 1025, 4097, 20_000, 70_000, 300_000)
FLOATS = ("f4", "f8")
NUMBERS = ("u1", "i2", "i4", "i8", "f4", "f4", "f8")
ROW_LAYOUTS = ("rows", "rows", "columns", "middle", "stepped")
IMAGE_LAYOUTS = ("rows", "rows", "transposed", "stepped")
PATTERNS = ("random", "random", "random", "sorted", "equal", "few", "skewed")


class Keys(NamedTuple):
    """A description of a call's first argument."""

    shape: tuple[int, ...]
    axis: int  # of its rows
    dtype: str
    layout: str
    pattern: str

    @property
    def length(self) -> int:
        return self.shape[self.axis]

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    def __str__(self) -> str:
        return f"{' x '.join(map(str, self.shape))} {self.pattern} {self.dtype}, {self.layout}"


def draw_rows(draw: random.Random, most: int, dtypes: Sequence[str]) -> Keys:
    """One row, a few, or as many as `most` keys allow."""
    length = draw.choice([n for n in (*LENGTHS, most) if n <= most])
    count = max(min(draw.choice((1, 6, 100, most, most)), most // length), 1)
    layout = draw.choice(ROW_LAYOUTS)
    shapes = {"columns": ((length, count), 0), "middle": ((-(-count // 3), length, 3), 1)}
    shape, axis = shapes.get(layout, ((count, length), 1))
    return Keys(shape, axis, draw.choice(dtypes), layout, draw.choice(PATTERNS))


def draw_image(draw: random.Random, most: int, dtypes: Sequence[str]) -> Keys:
    """A signal, an image that may be thin or have channels, or a volume."""
    size = draw.choice((min(1000, most), most // 16, most, most))
    side, edge = round(size ** (1 / 2)), round(size ** (1 / 3))
    shapes = [(size,), (side, side), (side, side + 1), (size // 8, 8), (8, size // 8), (edge, edge, edge)]
    return Keys(draw.choice(shapes), -1, draw.choice(dtypes), draw.choice(IMAGE_LAYOUTS), draw.choice(PATTERNS))


def make_keys(keys: Keys, xp: Any, nans: float, seed: int) -> NDArray[Any]:
    """An array of `xp`, which is NumPy or CuPy. Floats get that share of NaNs."""
    dtype, rng = np.dtype(keys.dtype), xp.random.default_rng(seed)
    shape = keys.shape[::-1] if keys.layout == "transposed" else keys.shape
    if keys.layout == "stepped":
        shape = (*shape[:-1], 2 * shape[-1])
    fractions = rng.random(shape, dtype=np.float64 if dtype.itemsize == 8 else np.float32)
    if keys.pattern == "sorted":
        fractions = xp.linspace(0, 0.999, fractions.size).reshape(shape)
    elif keys.pattern in ("equal", "few"):
        fractions = xp.floor(fractions * (8 if keys.pattern == "few" else 1)) / 8
    elif keys.pattern == "skewed":
        fractions **= 16
    array: NDArray[Any] = (fractions * (100 if dtype.kind == "f" else min(np.iinfo(dtype).max, 1 << 30))).astype(dtype)
    if nans and dtype.kind == "f":
        array[rng.random(shape, dtype=np.float32) < nans] = np.nan
    return array.T if keys.layout == "transposed" else array[..., ::2] if keys.layout == "stepped" else array
