"""Awkward arrays, and comparing results.

Most tests run on the built-in device, which builds nothing. On PoCL each new kernel takes about a second.
"""

import os
import tracemalloc

import ml_dtypes
import numpy as np
from hypothesis import strategies as st

THOROUGH = bool(os.environ.get("CLRS_TEST_THOROUGH"))
BFLOAT16 = np.dtype(ml_dtypes.bfloat16)
DTYPES = [*map(np.dtype, ["?", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f2", "f4", "f8"]), BFLOAT16]
METHODS = [
    *["linear", "lower", "higher", "nearest", "midpoint", "inverted_cdf", "averaged_inverted_cdf"],
    *["closest_observation", "interpolated_inverted_cdf", "hazen", "weibull", "median_unbiased", "normal_unbiased"],
]
LENGTH = 6


def random_keys(shape, dtype, seed=0, specials=()):
    """Keys with many ties. One in five is from `specials`, if the dtype is a float's."""
    rng = np.random.default_rng(seed)
    dtype = np.dtype(dtype)
    if dtype.kind in "biu":
        least, greatest = (0, 1) if dtype.kind == "b" else (np.iinfo(dtype).min // 4, np.iinfo(dtype).max // 4)
        pool = rng.integers(least, greatest, 9, endpoint=True)
        return np.asarray(pool[rng.integers(9, size=shape)]).astype(dtype)
    keys = rng.integers(-20, 20, shape) / 4
    if specials:
        keys = np.where(rng.random(shape) < 0.2, rng.choice(specials, shape), keys)
    return np.asarray(keys).astype(dtype)


@st.composite
def laid_out(draw, keys):
    """An array equal to `keys`, with its axes in any order, stepped, reversed, unaligned, byte-swapped or read-only."""
    order = draw(st.permutations(range(keys.ndim)))
    steps = [draw(st.sampled_from([1, 1, 1, -1, 2, -3])) for _ in order]
    flaw = draw(st.sampled_from([None, None, None, "unaligned", "swapped"]))
    dtype = keys.dtype.newbyteorder() if flaw == "swapped" and keys.dtype != BFLOAT16 else keys.dtype
    room = [keys.shape[axis] * abs(step) for axis, step in zip(order, steps, strict=True)]
    memory = np.zeros(int(np.prod(room)) * dtype.itemsize + 1, np.uint8)
    block = (memory[1:] if flaw == "unaligned" else memory[:-1]).view(dtype).reshape(room)
    array = block[(*[slice(None, None, step) for step in steps], ...)].transpose(np.argsort(order))
    array[...] = keys
    return array


@st.composite
def awkward(draw, shape, specials=()):
    """Read-only keys of any of NumPy's dtypes, in any layout, some of them broadcast."""
    dtype = draw(st.sampled_from(DTYPES[:-1]))
    stored = [min(size, 1) if draw(st.integers(0, 9)) == 9 else size for size in shape]
    keys = draw(laid_out(random_keys(stored, dtype, draw(st.integers(0, 999)), specials)))
    return np.broadcast_to(keys, shape)


@st.composite
def rows(draw, specials=()):
    """An awkward array of up to five axes, and the axis of its rows."""
    shape = draw(st.lists(st.sampled_from([2, 3, 1, 4, 2, 3, 5, 0]), max_size=4))
    axis = draw(st.integers(0, len(shape)))
    shape.insert(axis, draw(st.sampled_from([1, LENGTH, 33, 300])))
    return draw(awkward(shape, specials)), axis - draw(st.booleans()) * len(shape)


def assert_same(got, expected, ulps=0):
    """The same type, shape, dtype and values. `ulps` are for interpolated results, and of the greatest of them."""
    assert type(got) is type(expected)
    assert (got.shape, got.dtype) == (expected.shape, expected.dtype)
    if got.dtype.kind in "biu":
        np.testing.assert_array_equal(got, expected)
        return
    wide = np.asarray(expected, np.float64)
    scale = np.abs(wide[np.isfinite(wide)]).max(initial=5)
    epsilon = float(ml_dtypes.finfo(got.dtype.newbyteorder("=")).eps)
    np.testing.assert_allclose(np.asarray(got, np.float64), wide, rtol=0, atol=ulps * epsilon * scale)


def traced_peak(call):
    """The call's result, and the most bytes that NumPy held for it at once, beyond that result."""
    tracemalloc.start()
    try:
        result = call()
        held, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    return result, peak - held


def assert_same_error(ours, theirs, *arguments, **options):
    """Both calls raise, ours an exception of the built-in kind that the other does."""
    kinds = []
    for function in (ours, theirs):
        try:
            function(*arguments, **options)
        except Exception as error:
            kinds.append(type(error))
        else:
            raise AssertionError(f"{function.__module__}.{function.__name__} did not raise")
    assert issubclass(kinds[0], kinds[1]), kinds
