"""clrsort.stats on each framework's arrays, against SciPy, and against its own results for NumPy's."""

import numpy as np
import pytest
import scipy.stats
from frameworks import assert_same, keys

from clrsort import stats

SHAPES = pytest.mark.parametrize(("shape", "axis"), [((25, 4, 5), 0), ((3, 700), 1), ((30, 700), None)])


def measurements(shape, dtype="float32"):
    a = keys(shape, dtype)
    a.flat[::37] *= 50
    return a


@SHAPES
def test_scipys_calls(framework, shape, axis):
    a = keys(shape, nans=0.05)
    for name, arguments in {
        "median_abs_deviation": {"scale": "normal"},
        "trim_mean": {"proportiontocut": 0.2},
        "iqr": {"scale": 2},
    }.items():
        options = {"axis": axis, "nan_policy": "omit", **arguments}
        found = getattr(stats, name)(framework.put(a), **options)
        assert_same(framework, found, np.float32(getattr(scipy.stats, name)(a, **options)), 1e-5)


@SHAPES
def test_ranks_and_modes(framework, shape, axis):
    a = keys(shape, "int32")
    given = framework.put(a)
    for method in "average", "dense", "ordinal":
        expected = scipy.stats.rankdata(a, method, axis=axis).astype(float if method == "average" else np.int64)
        assert_same(framework, stats.rankdata(given, method, axis=axis), expected)
    for found, expected in zip(stats.mode(given, axis), scipy.stats.mode(a, axis), strict=True):
        assert_same(framework, found, expected)


@SHAPES
def test_astropys_calls(framework, shape, axis):
    a = measurements(shape)
    given, mask = framework.put(a), a % 7 == 0
    found = stats.sigma_clipped_stats(given, framework.put(mask), mask_value=3, axis=axis)
    for ours, expected in zip(found, stats.sigma_clipped_stats(a, mask, mask_value=3, axis=axis), strict=True):
        assert_same(framework, ours, expected, 1e-5)
    options = {"axis": axis, "masked": False, "return_bounds": True, "nodata": 5}
    for ours, expected in zip(stats.sigma_clip(given, **options), stats.sigma_clip(a, **options), strict=True):
        assert_same(framework, ours, expected, 1e-4)
    assert_same(framework, stats.mad_std(given, axis), stats.mad_std(a, axis), 1e-5)
    centers = np.float32(a.mean(axis))
    for ours, theirs in (None, None), (50, 50), (framework.put(centers), centers):
        found = stats.biweight_location(given, M=ours, axis=axis)
        assert_same(framework, found, stats.biweight_location(a, M=theirs, axis=axis), 1e-5)


def test_bfloat16(framework):
    a = keys((25, 8))
    given = framework.put(a, "bfloat16")
    for call in stats.mad_std, stats.iqr, lambda x, axis: stats.sigma_clipped_stats(x, mask_value=-1, axis=axis)[0]:
        assert call(given, axis=0).dtype == given.dtype
        assert_same(framework, call(given, axis=0), call(a, axis=0), 2**-8)


def test_nans_among_ranks(framework):
    a = keys((25, 8), nans=0.1)
    options = {"axis": 0, "nan_policy": "omit"}
    assert_same(
        framework,
        stats.rankdata(framework.put(a), "min", **options),
        scipy.stats.rankdata(a, "min", **options).astype(float),
    )
    with pytest.raises(ValueError, match="contains nan"):
        stats.rankdata(framework.put(a), axis=0, nan_policy="raise")


def test_there_are_no_masked_tensors(framework):
    with pytest.raises(TypeError, match="masked=False"):
        stats.sigma_clip(framework.put(keys(9)))


def test_clipping_in_place(writable):
    a = measurements((25, 4, 5))
    given = writable.put(a)
    stats.sigma_clip(given, axis=0, masked=False, copy=False)
    assert_same(writable, given, stats.sigma_clip(a, axis=0, masked=False))
