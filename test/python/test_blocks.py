"""Arrays that the kernels cannot follow are copied a block at a time."""

import numpy as np
import pytest
import scipy.ndimage
from arrays import METHODS, assert_same, awkward, laid_out, random_keys, rows, traced_peak
from hypothesis import given
from hypothesis import strategies as st
from numpy.lib.stride_tricks import sliding_window_view

import clrsort
from clrsort import ndimage


def swapped(keys):
    return keys.astype(keys.dtype.newbyteorder()) if keys.dtype.isnative else keys


@given(rows(), st.data())
def test_rows_in_many_blocks(small_blocks, case, data):
    keys, axis = swapped(case[0]), case[1]
    order = np.argsort(keys, axis, kind="stable")
    assert_same(clrsort.sort(keys, axis, stable=True), np.sort(keys, axis))
    assert_same(clrsort.argsort(keys, axis), order)
    assert_same(clrsort.topk(keys, 1, axis, largest=False).indices, np.take(order, [0], axis))
    assert_same(
        clrsort.quantile(keys, [0, 0.4], axis, method="lower"), np.quantile(keys, [0, 0.4], axis, method="lower")
    )
    out = data.draw(laid_out(keys))
    np.testing.assert_array_equal(clrsort.sort(out, axis, out=out), np.sort(keys, axis))


@given(awkward((9, 14, 12)), st.sampled_from([(3, 3), (2, 5), (9, 9)]))
def test_sliding_windows_in_many_blocks(small_blocks, keys, window):
    windows = sliding_window_view(keys, window, (0, 2))
    assert_same(clrsort.median(windows, (-1, -2)), np.median(windows, (-1, -2)))


@given(st.data(), st.sampled_from(["reflect", "nearest", "mirror", "wrap", "constant"]))
def test_filters_in_many_blocks(small_blocks, data, mode):
    shape = data.draw(st.lists(st.sampled_from([5, 17, 25, 33, 41]), min_size=1, max_size=3))
    size = [data.draw(st.integers(1, 4)) for _ in shape]
    origin = [data.draw(st.integers(-(width // 2), (width - 1) // 2)) for width in size]
    keys = data.draw(laid_out(np.random.default_rng(0).integers(999, size=shape).astype("i2")))
    options = {"mode": mode, "cval": 7, "origin": origin, "output": "f4"}
    expected = scipy.ndimage.median_filter(keys[None], [1, *size], **{**options, "origin": [0, *origin]})[0]
    assert_same(ndimage.median_filter(keys, size, **options), expected)


@given(
    st.sampled_from(["?", "i2", "u8", "f2", "f4", "f8"]),
    st.sampled_from(["ties", "distinct", "some NaNs", "nearly all NaNs"]),
    st.sampled_from(METHODS),
    st.sampled_from([4, 0]),
    st.integers(0, 99),
)
def test_long_rows_in_many_blocks(small_blocks, monkeypatch, dtype, kind, method, margin, seed):
    monkeypatch.setattr(clrsort._long_rows, "_MARGIN", margin)  # With none, the first bounds often miss.
    rng, shape = np.random.default_rng(seed), (40 + seed % 2, 2, 31)
    keys = random_keys(shape, dtype, seed, (np.inf, -np.inf)) if kind == "ties" else rng.uniform(0, 9999, shape)
    keys = keys.astype(dtype)
    if "NaN" in kind and keys.dtype.kind == "f":
        keys[rng.random(shape) < (0.3 if "some" in kind else 0.999)] = np.nan
    rows, q = np.moveaxis(keys, 1, 0).reshape(2, -1).copy(), [0, 0.3, 0.5, 0.625, 0.999, 1]
    for name in ("median", "nanmedian"):
        assert_same(getattr(clrsort, name)(keys, (0, 2)), getattr(clrsort, name)(rows, 1))
    for call in (clrsort.quantile, clrsort.nanquantile):
        assert_same(call(keys, q, (2, 0), method=method), call(rows, q, 1, method=method))
    for got, expected in zip(clrsort.topk(swapped(rows).T, 9, 0, seed % 2), clrsort.topk(rows.T, 9, 0, seed % 2)):
        np.testing.assert_array_equal(got, expected)


def test_a_moving_median_in_many_blocks(small_blocks):
    keys = random_keys((3, 500), "f4", specials=(np.nan,))
    np.testing.assert_array_equal(clrsort.move_median(swapped(keys), 6, 4), clrsort.move_median(keys, 6, 4))


def test_a_batch_of_many_axes_with_large_jobs():
    keys = random_keys((3, 3, 301, 101, 9), "f4")[::2, ::2, :300, :100]
    assert_same(clrsort.sort(keys), np.sort(keys))


def unaligned(cube):
    return np.zeros(cube.nbytes + 1, "u1")[1:].view(cube.dtype).reshape(cube.shape)


@pytest.mark.parametrize(
    ("lay_out", "call"),
    [
        (swapped, lambda a: clrsort.median(a, 0)),
        (swapped, clrsort.median),
        (swapped, lambda a: clrsort.topk(a.ravel(), 5)),
        (lambda a: a[:, :, 1:], lambda a: clrsort.nanpercentile(a, [1, 99])),
        (swapped, clrsort.sort),
        (swapped, lambda a: clrsort.sort(a.T, None)),
        (swapped, lambda a: clrsort.sort(a.ravel())),
        (swapped, lambda a: clrsort.sort(a, 0, out=a)),
        (swapped, lambda a: clrsort.topk(a, 1)),
        (swapped, lambda a: clrsort.move_median(a, 3)),
        (swapped, lambda a: ndimage.median_filter(a, 3, mode="wrap")),
        (swapped, lambda a: clrsort.sort_segments(a.ravel(), np.arange(0, a.size, 512))),
        (unaligned, lambda a: clrsort.quantile(a, [0.1, 0.9], 1)),
        (lambda a: a.astype("i2"), lambda a: ndimage.nanmedian_filter(a, (1, 3, 3), mode="constant", cval=0.5)),
        (lambda a: a, lambda a: ndimage.median_filter(a, (1, 3, 3), output="u1")),
        (lambda a: sliding_window_view(a[0], (5, 5)), lambda a: clrsort.median(a, (-2, -1))),
        (lambda a: a.reshape(16, 16, 16, 16, 16, 8)[:15, :15, :15, :15, :15], lambda a: clrsort.median(a, -1)),
    ],
)
def test_no_whole_copy_is_made(monkeypatch, lay_out, call):
    monkeypatch.setattr(clrsort._memory.HostMemory, "block_bytes", 1 << 20)
    keys = lay_out(np.zeros((32, 512, 512), "f4"))
    assert traced_peak(lambda: call(keys))[1] < 8 << 20
