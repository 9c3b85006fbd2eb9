"""The package's calls on each framework's arrays, against NumPy and SciPy."""

import itertools

import numpy as np
import pytest
import scipy.ndimage
from frameworks import assert_same, keys

import clrsort


@pytest.mark.parametrize("dtype", ["float32", "float16", "int32", "uint8", "bool"])
def test_sorts(framework, dtype):
    a = keys((5, 20), dtype)
    given = framework.put(a)
    assert_same(framework, clrsort.sort(given), np.sort(a))
    assert_same(framework, clrsort.argsort(given), np.argsort(a, stable=True))
    assert_same(framework, given, a)


@pytest.mark.parametrize("axis", [0, 1, None])
def test_other_axes(framework, axis):
    a = keys((4, 9, 3), nans=0.1)
    assert_same(framework, clrsort.sort(framework.put(a), axis, stable=True), np.sort(a, axis))


@pytest.mark.parametrize("shape", [(6, 256), (2, 50_000)])
def test_top_k(framework, shape):
    a = keys(shape)
    values, indices = clrsort.topk(framework.put(a), 8)
    expected = np.argsort(-a, stable=True)[:, :8]
    assert_same(framework, indices, expected)
    assert_same(framework, values, np.take_along_axis(a, expected, 1))


def test_a_long_sort_gets_its_scratch_memory(framework):
    a = keys(300_000)
    assert_same(framework, clrsort.argsort(framework.put(a)), np.argsort(a, stable=True))


@pytest.mark.parametrize("dtype", ["float32", "int32"])
@pytest.mark.parametrize("axis", [None, 1, (0, 2)])
def test_medians(framework, dtype, axis):
    a = keys((4, 6, 5), dtype)
    for keepdims in (False, True):
        found = clrsort.median(framework.put(a), axis, keepdims=keepdims)
        assert_same(framework, found, np.median(a, axis, keepdims=keepdims))


def test_quantiles(framework):
    a = keys((30, 7), nans=0.1)
    given, q = framework.put(a), np.array([[0.1, 0.5], [0.75, 1]])
    assert_same(framework, clrsort.nanmedian(given, 0), np.nanmedian(a, 0))
    assert_same(framework, clrsort.nanquantile(given, q, 0), np.nanquantile(a, q, 0), 1e-6)
    assert_same(framework, clrsort.percentile(given, 30, 0, method="lower"), np.percentile(a, 30, 0, method="lower"))


@pytest.mark.parametrize("dtype", ["float32", "uint16"])
def test_many_quantiles_of_long_rows(framework, dtype):
    a, q = keys((2, 3, 2000), dtype), np.random.default_rng(0).random(600)
    assert_same(framework, clrsort.quantile(framework.put(a), q, 2), np.quantile(a, q, 2), 1e-6)


def test_weights(framework):
    a, q = keys((700, 3)), np.array([0.1, 0.5, 1])
    weights = np.random.default_rng(0).integers(0, 5, 700, np.int32)
    found = clrsort.quantile(framework.put(a), q, 0, method="inverted_cdf", weights=framework.put(weights))
    assert_same(framework, found, np.quantile(np.repeat(a, weights, 0), q, 0, method="inverted_cdf"))
    for bad, cause in (weights - 1, "non-negative"), (weights * 0, "all zero"):
        with pytest.raises(ValueError, match=cause):
            clrsort.quantile(framework.put(a), q, 0, method="inverted_cdf", weights=framework.put(bad))


def test_quantiles_of_segments(framework):
    a, offsets = keys(3000, nans=0.1), np.array([2, 9, 100, 3000], np.int32)
    found = clrsort.quantile_segments(framework.put(a), framework.put(offsets), [0.2, 0.5], skip_nan=True)
    expected = [np.nanquantile(a[begin:end], [0.2, 0.5]) for begin, end in itertools.pairwise(offsets)]
    assert_same(framework, found, np.transpose(expected).astype(a.dtype), 1e-6)
    with pytest.raises(ValueError, match="offset"):
        clrsort.median_segments(framework.put(a), framework.put(offsets[::-1].copy()))


@pytest.mark.parametrize("axis", [0, 1, 2])
def test_groups(framework, axis):
    a = keys((20, 30, 40), nans=0.01)
    labels = (np.arange(a.shape[axis], dtype=np.int32) * 3) % 4 - 1
    groups = [a.compress(labels == group, axis) for group in range(3)]
    given = framework.put(a), framework.put(labels)
    expected = np.stack([np.nanmedian(group, axis) for group in groups], axis)
    assert_same(framework, clrsort.group_median(*given, axis=axis), expected, 1e-6)
    expected = np.stack([np.nanquantile(group, [0.2, 1], axis, method="lower") for group in groups], axis + 1)
    assert_same(framework, clrsort.group_quantile(*given, [0.2, 1], axis=axis, method="lower"), expected)
    with pytest.raises(ValueError, match="is 2, but there are only 2 groups"):
        clrsort.group_median(*given, groups=2, axis=axis)


def test_filters(framework):
    a = keys((20, 30), "uint8")
    given = framework.put(a)
    assert_same(framework, clrsort.ndimage.median_filter(given, 3), scipy.ndimage.median_filter(a, 3))
    options = {"footprint": np.eye(3), "mode": "constant", "cval": 7, "output": np.float32}
    assert_same(framework, clrsort.ndimage.rank_filter(given, 1, **options), scipy.ndimage.rank_filter(a, 1, **options))
    found = clrsort.ndimage.nanmedian_filter(given, 2, mode="constant", cval=0.5)
    assert_same(
        framework, found, scipy.ndimage.generic_filter(a.astype(float), np.median, 2, mode="constant", cval=0.5)
    )


def test_moving_median(framework):
    a = keys((3, 40))
    expected = np.full_like(a, np.nan)
    expected[:, 4:] = np.median(np.lib.stride_tricks.sliding_window_view(a, 5, 1), 2)
    assert_same(framework, clrsort.move_median(framework.put(a), 5), expected)


def test_segments(framework):
    a, offsets, values = keys(50), np.array([2, 9, 9, 30, 48], np.int32), keys((50, 2), "int32", seed=1)
    order = np.arange(50)
    for start, stop in itertools.pairwise(offsets):
        order[start:stop] = start + np.argsort(a[start:stop], stable=True)
    for check in (True, False):
        found = clrsort.sort_segments(*map(framework.put, (a, offsets, values)), check=check)
        assert_same(framework, found[0], a[order])
        assert_same(framework, found[1], values[order])
    for bad in ([0, 30, 9, 40, 50], [0, 9, 9, 30, 51]):
        with pytest.raises(ValueError, match="offset"):
            clrsort.sort_segments(framework.put(a), framework.put(bad, "int32"), framework.put(values))


def test_bfloat16(framework):
    a = keys((5, 21))
    given = framework.put(a, "bfloat16")
    for found, expected in [
        (clrsort.sort(given), np.sort(a)),
        (clrsort.topk(given, 1).values, a.max(1, keepdims=True)),
        (clrsort.median(given, 1), np.median(a, 1)),
        (clrsort.quantile(given, 0.25, 1), np.quantile(a, 0.25, 1)),
        (
            clrsort.ndimage.median_filter(given, 3, mode="constant", cval=50.49),
            scipy.ndimage.median_filter(a, 3, mode="constant", cval=50.5),
        ),
    ]:
        assert found.dtype == given.dtype
        assert_same(framework, found, expected)
    assert_same(framework, clrsort.quantile(given, [0.3], 1), np.quantile(a, [0.3], 1), 1e-6)


def test_empty_arrays_and_scalars(framework):
    assert_same(framework, clrsort.sort(framework.put(keys((0, 4)))), keys((0, 4)))
    assert_same(framework, clrsort.topk(framework.put(keys((3, 4))), 0).values, keys((3, 0)))
    assert_same(framework, clrsort.median(framework.put(keys((3, 0))), 1), np.full(3, np.nan, np.float32))
    assert_same(framework, clrsort.median(framework.put(keys(()))), keys(()))


@pytest.mark.parametrize(
    "view",
    [
        lambda a: a[1:, ::2, 1:8],
        lambda a: a.swapaxes(0, 2),
        lambda a: a[2, :, 3],
        lambda a: a.reshape(2, 3, 5, 2, 10)[:, :2, :3, :, ::3],
    ],
    ids=["slice", "transpose", "column", "five_axes"],
)
def test_strided_views(writable, view):
    a = keys((6, 10, 10))
    given = view(writable.put(a))
    assert_same(writable, clrsort.sort(given), np.sort(view(a)))
    assert_same(writable, clrsort.median(given), np.median(view(a)))


def test_outputs(writable):
    a = keys((5, 20))
    given = writable.put(a)
    narrow = writable.put(np.zeros(5, np.float16))
    assert clrsort.median(given, 1, out=narrow) is narrow
    assert_same(writable, narrow, np.median(a, 1).astype(np.float16))
    with pytest.raises(TypeError, match="cannot be stored"):
        clrsort.median(given, 1, out=writable.put(np.zeros(5, np.int32)))

    clrsort.sort(given[:4], out=given[1:])
    a[1:] = np.sort(a[:4])
    assert_same(writable, given, a)
    assert clrsort.sort(given, out=given) is given
    assert_same(writable, given, np.sort(a))
    clrsort.ndimage.median_filter(given, 3, output=given)
    assert_same(writable, given, scipy.ndimage.median_filter(np.sort(a), 3))


def test_an_output_too_narrow_for_the_keys(writable):
    out = writable.put(np.zeros(3, np.uint8))
    with pytest.raises(ValueError, match="300"):
        clrsort.sort(writable.put([2, 300, 1], "int32"), out=out)
    assert_same(writable, out, np.zeros(3, np.uint8))
