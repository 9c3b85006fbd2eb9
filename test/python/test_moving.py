import bottleneck
import numpy as np
import pandas as pd
import pytest
from arrays import METHODS, THOROUGH, assert_same, assert_same_error, awkward, random_keys
from astropy import units
from astropy.utils.masked import Masked
from hypothesis import given, settings
from hypothesis import strategies as st

import clrsort

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

few_examples = settings(max_examples=300 if THOROUGH else 50)
quantiles = st.sampled_from([0, 0.1, 0.25, 0.5, 0.8, 1]) | st.floats(0, 1)
windows = st.integers(1, 12) | st.integers(1, 400)


def series(seed, length, dtype="f8"):
    """With ties, and with NaNs that are absent, rare or most of the keys."""
    rng = np.random.default_rng(seed)
    keys = (rng.standard_normal(length) * 30).round(rng.integers(0, 9)).astype(dtype)
    if keys.dtype.kind == "f":
        keys[rng.random(length) < rng.choice([0, 0.02, 0.7])] = np.nan
    return keys


@few_examples
@given(awkward((2, 11), specials=(np.nan,)), st.sampled_from([None, 1, 3]))
def test_move_median_of_any_layout(keys, min_count):
    expected = bottleneck.move_median(keys.astype("f8"), 4, min_count, 1)
    got = clrsort.move_median(keys, 4, min_count, 1)
    assert_same(got, expected.astype(keys.dtype if keys.dtype.kind == "f" else "f8"))


def test_move_median_of_integers_and_a_long_window():
    keys = random_keys(400, "i4")
    assert_same(clrsort.move_median(keys, 301, 5), bottleneck.move_median(keys, 301, 5))


@pytest.mark.parametrize(
    "options",
    [{"window": 0}, {"window": 4}, {"window": 2.0}, {"min_count": 0}, {"min_count": 3}, {"axis": None}, {"axis": 1}],
    ids=str,
)
def test_bad_arguments_raise_as_in_bottleneck(options):
    assert_same_error(clrsort.move_median, bottleneck.move_median, np.ones(3), **{"window": 2, **options})


@few_examples
@given(
    st.integers(0, 1 << 32),
    st.integers(0, 300),
    windows,
    quantiles,
    st.sampled_from(["linear", "lower", "higher", "midpoint", "nearest"]),
    st.booleans(),
    st.data(),
)
def test_move_quantile_agrees_with_pandas(seed, length, window, q, method, center, data):
    keys = series(seed, length, data.draw(st.sampled_from(["f8", "i4"])))
    min_count = data.draw(st.sampled_from([None, 1]) | st.integers(1, window))
    expected = pd.Series(keys).rolling(window, min_count, center).quantile(q, method).to_numpy()
    got = clrsort.move_quantile(keys, window, q, min_count, method=method, center=center)
    assert got.dtype == expected.dtype
    np.testing.assert_allclose(got, expected, rtol=0, atol=4 * np.spacing(200.0))


@few_examples
@given(st.integers(0, 1 << 32), windows, quantiles, st.sampled_from(METHODS), st.sampled_from(["f4", "f8"]))
def test_move_quantile_has_the_bits_of_the_plain_quantile(seed, window, q, method, dtype):
    keys = series(seed, 500, dtype)
    keys[[100, 105, 400]] = np.inf, -np.inf, np.inf
    each = np.lib.stride_tricks.sliding_window_view(np.pad(keys, (window - 1, 0), constant_values=np.nan), window)
    expected = clrsort.nanquantile(each, float(q), axis=1, method=method)
    assert_same(clrsort.move_quantile(keys, window, q, 1, method=method), expected)


def test_a_position_is_rounded_as_a_double():
    got = clrsort.move_quantile([5, 1, 9, 3, 7, 2], 5, 0.8, method="nearest")
    assert_same(got, np.array([np.nan] * 4 + [7, 7]))


@few_examples
@given(awkward((3, 11, 2), specials=(np.nan,)), st.sampled_from([0, 0.5, 1]))
def test_move_quantile_of_any_layout(keys, q):
    table = pd.DataFrame(np.moveaxis(keys.astype("f8"), 1, 0).reshape(11, -1))
    expected = np.moveaxis(table.rolling(4, 2, True).quantile(q, "lower").to_numpy().reshape(11, 3, 2), 0, 1)
    got = clrsort.move_quantile(keys, 4, q, 2, 1, method="lower", center=True)
    assert_same(got, expected.astype(keys.dtype if keys.dtype.kind == "f" else "f8"))


def test_a_window_of_any_length_costs_no_more_than_the_axis():
    assert clrsort.move_quantile([4, 0, 8], 10**30, 0.5, 1).tolist() == [4, 2, 4]
    assert clrsort.move_quantile([4, 0, 8], 10**30, 0.25, 3, center=True).tolist() == [2, 2, 2]
    assert np.isnan(clrsort.move_quantile([4, 0, 8], 10**30, 0.5)).all()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"window": 0}, "window is 0"),
        ({"q": 1.5}, "in the range"),
        ({"q": np.nan}, "in the range"),
        ({"q": [0.1, 0.2]}, "one number"),
        ({"min_count": 3}, "min_count is 3"),
        ({"method": "x"}, "not a valid method"),
        ({"nodata": 300}, "cannot hold"),
        ({"a": np.zeros(1 << 21, "u1"), "window": 1 << 21}, "at most 1048576"),
    ],
    ids=lambda given: given if isinstance(given, str) else "",
)
def test_bad_arguments_are_named(options, words):
    with pytest.raises(ValueError, match=words):
        clrsort.move_quantile(**{"a": np.ones(3, "u1"), "window": 2, "q": 0.5, **options})


# ---- Absent keys ----


@few_examples
@given(st.integers(0, 1 << 32), windows, quantiles, st.sampled_from(["f4", "f8", "i1", ">i4", "i8"]))
def test_masked_keys_and_nodata_count_as_nans_do(seed, window, q, dtype):
    keys = series(seed, 1000, dtype).reshape(500, 2)
    mask = np.isnan(series(seed + 1, 1000)).reshape(2, 500).T
    as_nans = np.where(mask | (keys == 0), np.nan, keys).astype("f4" if dtype == "f4" else "f8")
    for call, arguments in (clrsort.move_median, (window,)), (clrsort.move_quantile, (window, q)):
        got = call(np.ma.array(keys, mask=mask), *arguments, window // 2 + 1, 0, nodata=0)
        expected = call(as_nans, *arguments, window // 2 + 1, 0)
        assert_same(got.data, expected)
        assert_same(got.mask, np.isnan(expected))


def test_a_nan_between_infinities_is_not_masked():
    got = clrsort.move_median(np.ma.array([-np.inf, np.inf, 1], mask=[0, 0, 1]), 2)
    assert got.mask.tolist() == [True, False, True]


def test_a_mask_of_astropy_stays_with_its_unit():
    got = clrsort.move_quantile(Masked([1, 3, 1000] * units.km, mask=[0, 0, 1]), 2, 0.25)
    assert got.mask.tolist() == [True, False, True]
    assert got.unmasked[1] == 1.5 * units.km
