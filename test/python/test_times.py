"""datetime64 and timedelta64, against NumPy, to the last tick."""

import numpy as np
import pandas as pd
import pytest
from arrays import METHODS, laid_out, traced_peak
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

import clrsort

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

NAT = np.iinfo(np.int64).min


@st.composite
def times(draw, kinds=("M8[ns]", "m8[s]")):
    """Rows along an axis, with ties and perhaps NaT, near 0 or further from it than a double tells ticks apart."""
    rng = np.random.default_rng(draw(st.integers(0, 999)))
    shape = draw(st.sampled_from([1, 5, 70])), draw(st.sampled_from([1, 2, 6, 33, 1300]))
    ticks = draw(st.sampled_from([0, 2**61, -(2**61)])) + rng.integers(-40, 40, shape) * draw(st.sampled_from([1, 999]))
    ticks[rng.random(shape) < draw(st.sampled_from([0, 0.01, 0.6]))] = NAT
    axis = draw(st.integers(0, 1))
    return draw(laid_out(np.moveaxis(ticks.view(draw(st.sampled_from(kinds))), 1, axis))), axis


def in_native_order(keys):
    return keys.astype(keys.dtype.newbyteorder("="))


@given(times())
def test_nat_sorts_last(drawn):
    keys, axis = drawn
    order = np.argsort(in_native_order(keys), axis, kind="stable")
    expected = np.take_along_axis(keys, order, axis)
    assert_array_equal(clrsort.sort(keys, axis), expected, strict=True)
    assert_array_equal(clrsort.sort(keys, axis, descending=True), np.flip(expected, axis))
    assert_array_equal(clrsort.argsort(keys, axis), order)
    first = range(min(keys.shape[axis], 3))
    least, greatest = (clrsort.topk(keys, len(first), axis, largest) for largest in (False, True))
    assert_array_equal(least.indices, order.take(first, axis))
    assert_array_equal(greatest.values, np.flip(expected, axis).take(first, axis))


@given(times(["m8[s]"]))
def test_medians(drawn):
    keys, axis = drawn
    plain = in_native_order(keys)
    assert_array_equal(clrsort.median(keys, axis), np.median(plain, axis), strict=True)
    assert_array_equal(clrsort.nanmedian(keys, axis), np.apply_along_axis(np.nanmedian, axis, plain), strict=True)


@given(times(), st.sampled_from(METHODS))
def test_quantiles(drawn, method):
    keys, axis = drawn
    q, plain = [0, 0.1, 0.3, 0.5, 0.7, 1], in_native_order(keys)
    assert_array_equal(clrsort.quantile(keys, q, axis, method=method), np.quantile(plain, q, axis, method=method))
    expected = np.nanquantile(plain, q, axis, method=method)
    assert_array_equal(clrsort.nanquantile(plain, q, axis, method=method), expected, strict=True)


@given(times())
def test_many_weighted_and_grouped_quantiles(drawn):
    keys, axis = drawn
    plain, q, length = in_native_order(keys), np.arange(301) / 512, keys.shape[axis]
    assert_array_equal(clrsort.nanquantile(plain, q, axis), np.nanquantile(plain, q, axis), strict=True)
    options = {"method": "inverted_cdf", "weights": 1 + np.arange(length) % 3}
    assert_array_equal(clrsort.quantile(keys, q, axis, **options), np.quantile(plain, q, axis, **options))
    found = clrsort.group_quantile(keys, np.ones(length, int), 0.3, axis=axis)
    assert np.isnat(found.take(0, axis)).all()
    assert_array_equal(found.take(1, axis), np.nanquantile(plain, 0.3, axis), strict=True)


def test_the_ends_of_time():
    keys = np.array([2**63 - 1, NAT, NAT + 1, 2**63 - 3], "M8[ns]")
    assert clrsort.argsort(keys).tolist() == [2, 3, 0, 1]
    assert clrsort.nanmedian(keys[[0, 3]]).astype("i8") == 2**63 - 2
    assert clrsort.nanquantile(keys[:3], [0, 0.5, 1]).view("i8").tolist() == [NAT + 1, 0, 2**63 - 1]
    assert np.isnat(clrsort.median(keys[:0]))


def test_segments():
    keys = np.array([5, NAT, 1, 9, 2], "m8[D]")
    assert_array_equal(clrsort.sort_segments(keys, [0, 3, 5]), keys[[2, 0, 1, 4, 3]], strict=True)


def test_masks_and_nodata():
    keys = np.array(["2020-01-01", "1900-01-01", "2020-01-05", "NaT"], "M8[D]")
    middle = np.datetime64("2020-01-03")
    assert clrsort.nanmedian(keys, nodata=np.datetime64("1900")) == middle
    assert clrsort.median(np.ma.array(keys, mask=[0, 1, 0, 1])) == middle
    with pytest.raises(ValueError, match="cannot hold"):
        clrsort.nanmedian(keys, nodata=np.datetime64("1900-01-01T12"))
    with pytest.raises(TypeError, match="must be a datetime64"):
        clrsort.nanmedian(keys, nodata=0)


def test_an_output_is_of_the_same_kind():
    keys = np.array([2, 1], "m8[s]")
    assert clrsort.sort(keys, out=np.zeros(2, "m8[ms]")).view("i8").tolist() == [1000, 2000]
    for dtype in ("i8", "f8", "M8[s]"):
        with pytest.raises(TypeError, match="cannot be stored"):
            clrsort.sort(keys, out=np.zeros(2, dtype))


def test_times_are_not_copied():
    keys = np.arange(100_000).view("M8[s]")
    assert traced_peak(lambda: clrsort.nanmedian(keys))[1] < keys.size


def test_filters_refuse_times():
    for call in (lambda a: clrsort.ndimage.median_filter(a, 1), lambda a: clrsort.move_median(a, 1)):
        with pytest.raises(TypeError, match="datetime64"):
            call(np.ones(2, "M8[s]"))


def test_the_unit_of_pandas_times_is_only_their_resolution():
    index = pd.to_datetime(["2020-01-04", "2020-01-01", None, "2020-01-09"])
    for times in index, index.array, index - index[0]:
        assert_array_equal(clrsort.sort(times), np.sort(times.to_numpy()), strict=True)
    assert clrsort.nanmedian(index, nodata=index[3]) == np.datetime64("2020-01-02T12")
    assert clrsort.nanmedian(index - index[0], nodata=pd.Timedelta(0)) == np.timedelta64(1, "D")
    for zoned in index.tz_localize("UTC"), pd.Series(index.tz_localize("UTC")):
        with pytest.raises(TypeError, match="time zone"):
            clrsort.sort(zoned)
