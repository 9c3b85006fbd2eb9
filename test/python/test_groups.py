"""Segments and groups, against NumPy and pandas."""

import itertools

import numpy as np
import pandas as pd
import pytest
from arrays import METHODS, assert_same, awkward, laid_out, rows, traced_peak
from hypothesis import given
from hypothesis import strategies as st

import clrsort

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

QS = st.sampled_from([0.3, 1, [0.9, 0.1, 0.5], [[0.25], [0]], [], np.linspace(0, 1, 260)])
LABEL_DTYPES = st.sampled_from(["i1", "u1", "i2", "i4", "u4", "i8", "u8"])


def float_dtype(keys):
    return np.dtype("f8") if keys.dtype.kind in "biu" else keys.dtype.newbyteorder("=")


def quantiles_of(keys, q, axis, method="linear", skip_nan=True):
    """In float64, and NaN where the axis is empty."""
    wide = np.moveaxis(keys.astype("f8"), axis, -1)
    if wide.size == 0 or np.size(q) == 0:
        return np.full(np.shape(q) + wide.shape[:-1], np.nan)
    return (np.nanquantile if skip_nan else np.quantile)(wide, q, -1, method=method)


def assert_near(got, expected, keys):
    assert_same(got, expected.astype(float_dtype(keys)), ulps=8)


@given(rows((np.nan,)), QS, st.sampled_from(METHODS), LABEL_DTYPES, st.integers(1, 5), st.data())
def test_groups_of_any_layout(small_blocks, case, q, method, dtype, groups, data):
    values, axis = case
    labels = np.random.default_rng(groups).integers(-(dtype[0] == "i"), groups, values.shape[axis]).astype(dtype)
    members, place = [values.compress(labels == group, axis) for group in range(groups)], axis % values.ndim
    labels = data.draw(laid_out(labels))
    expected = np.stack([quantiles_of(each, q, axis, method) for each in members], place + np.ndim(q))
    assert_near(clrsort.group_quantile(values, labels, q, groups=groups, axis=axis, method=method), expected, values)
    expected = np.stack([quantiles_of(each, 0.5, axis) for each in members], place)
    assert_near(clrsort.group_median(values, labels, groups=groups, axis=axis), expected, values)


@pytest.mark.parametrize(("length", "groups", "columns"), [(200_000, 7000, 1), (200_000, 3, 2), (50, 900, 70)])
def test_groups_agree_with_pandas(length, groups, columns):
    rng = np.random.default_rng(0)
    values, labels = rng.normal(size=(length, columns)).round(2), (rng.random(length) ** 3 * groups).astype(int)
    values[rng.random(values.shape) < 0.1] = np.nan
    grouped, every = pd.DataFrame(values).groupby(labels), range(labels.max() + 1)
    assert_same(clrsort.group_median(values, labels, axis=0), grouped.median().reindex(every).to_numpy())
    assert_same(clrsort.group_quantile(values, labels, 0.9, axis=0), grouped.quantile(0.9).reindex(every).to_numpy(), 4)


@given(st.integers(0, 2), st.sampled_from(["i2", "f4", ">f8"]), QS, st.data())
def test_groups_leave_absent_values_out(small_blocks, axis, dtype, q, data):
    rng = np.random.default_rng(axis)
    values = rng.integers(0, 5, (7, 8, 9)).astype(dtype)
    labels, mask = rng.integers(0, 4, values.shape[axis]), rng.random(values.shape) < 0.3
    masked = np.ma.array(data.draw(laid_out(values)), mask=data.draw(laid_out(mask)))
    got = clrsort.group_quantile(masked, labels, q, axis=axis, nodata=2)
    expected = clrsort.group_quantile(np.where(mask | (values == 2), np.nan, values), labels, q, axis=axis)
    assert_same(got.data, expected)
    np.testing.assert_array_equal(got.mask, np.isnan(expected))


def test_no_labels_and_no_groups():
    assert clrsort.group_median([], []).shape == (0,)
    assert clrsort.group_median([[1, 2]], [-1, -5]).shape == (1, 0)
    assert_same(clrsort.group_median([], [], groups=2), np.full(2, np.nan))
    assert_same(clrsort.group_median([4, 8], np.array([-1, 127], "i1"), groups=256)[[127, 255]], np.array([8, np.nan]))


@pytest.mark.parametrize(
    ("options", "error", "cause"),
    [
        ({"groups": 2}, ValueError, r"labels\[1\] is 2, but there are only 2 groups"),
        ({"groups": 2, "check": False}, ValueError, "only 2 groups"),
        ({"groups": 0}, ValueError, "a label is 2, but there are only 0 groups"),
        ({"groups": -1}, ValueError, "groups is -1"),
        ({"groups": 2.0}, TypeError, "integer"),
        ({"labels": [0, 2**40, 1]}, ValueError, f"a label is {2**40}"),
        ({"labels": [0, 1]}, ValueError, r"labels has shape \(2,\)"),
        ({"labels": [0.0, 1.0, 1.0]}, TypeError, "labels must be integers"),
        ({"axis": 1}, ValueError, "axis 1"),
        ({"q": 2}, ValueError, "range"),
        ({"method": None}, ValueError, "method"),
    ],
    ids=str,
)
def test_bad_groups_are_named(options, error, cause):
    with pytest.raises(error, match=cause):
        clrsort.group_quantile([1, 2, 3], **{"labels": [0, 2, 1], "q": 0.5, **options})


@given(
    st.lists(st.sampled_from([0, 1, 2, 7, 40, 700]), max_size=9), QS, st.sampled_from(METHODS), st.booleans(), st.data()
)
def test_segments_of_any_layout(lengths, q, method, skip_nan, data):
    start = data.draw(st.integers(0, 2))
    offsets = np.cumsum([start, *lengths]).astype(data.draw(st.sampled_from(["i2", "i4", "u8"])))
    keys = data.draw(awkward((int(offsets[-1]) + start,), (np.nan,)))
    segments, offsets = [keys[begin:end] for begin, end in itertools.pairwise(offsets)], data.draw(laid_out(offsets))

    def expected(q, method):
        each = [quantiles_of(segment, q, 0, method, skip_nan) for segment in segments]
        return np.moveaxis(np.reshape(each, (len(each), *np.shape(q))), 0, -1)

    assert_near(
        clrsort.quantile_segments(keys, offsets, q, method=method, skip_nan=skip_nan), expected(q, method), keys
    )
    assert_near(clrsort.median_segments(keys, offsets, skip_nan=skip_nan), expected(0.5, "linear"), keys)


@pytest.mark.parametrize("dtype", ["u1", "f2", "f4"])
def test_segments_leave_absent_keys_out(dtype):
    keys = np.ma.array(np.array([1, 9, 4, 100, 9, 3], dtype), mask=[0, 0, 0, 1, 0, 1])
    assert clrsort.median_segments(keys, [0, 4, 6, 6], nodata=9).tolist() == [2.5, None, None]


@pytest.mark.parametrize("offsets", [[0, 3, 2, 6], [0, 9, 6], [0, 7], [-1, 6]], ids=str)
def test_bad_offsets_are_refused(offsets):
    with pytest.raises(ValueError, match=r"offset|array"):
        clrsort.median_segments(np.arange(6.0), offsets)


@pytest.mark.parametrize("q", [0.5, [0.1, 0.9]])
def test_segments_that_must_be_copied_go_by_blocks(small_blocks, q):
    keys = np.random.default_rng(0).random(50_000)
    offsets = [2, 2, 9, 20, 20, 300, *range(400, 50_001, 200), 50_000]
    masked = np.ma.masked_greater(keys, 0.8)
    expected = clrsort.quantile_segments(masked, offsets, q)
    for given_keys in masked.astype(">f8"), masked.repeat(2)[::2]:
        found, peak = traced_peak(lambda given_keys=given_keys: clrsort.quantile_segments(given_keys, offsets, q))
        assert found.tolist() == expected.tolist()
        assert peak < keys.nbytes // 8
        with pytest.raises(ValueError, match="must not decrease"):
            clrsort.median_segments(given_keys, [0, 60_000, 9])
