"""Masked arrays and nodata in medians and quantiles, against NumPy on the keys that are left."""

import astropy.units as u
import numpy as np
import pytest
from arrays import BFLOAT16, assert_same, laid_out, random_keys, rows, traced_peak
from astropy.table import MaskedColumn
from astropy.utils.masked import Masked
from hypothesis import given
from hypothesis import strategies as st

import clrsort

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

KEYS = np.array([[1.0, 4, 1000], [7, 8, 9], [np.nan, 2, 3]])
MASK = np.array([[0, 0, 1], [1, 1, 1], [0, 0, 1]], bool)


def row_by_row(statistic, keys, is_absent, axis):
    """NaN where no key is left."""
    rows, masks = np.moveaxis(keys, axis, -1), np.moveaxis(is_absent, axis, -1)
    results = np.full(rows.shape[:-1], np.nan)
    for index in np.ndindex(results.shape):
        if not masks[index].all():
            results[index] = statistic(rows[index][~masks[index]].astype("f8"))
    return results


def assert_near(got, expected):
    assert_same(np.asarray(got), expected.astype(got.dtype), ulps=4)


@given(rows(specials=(np.nan,)), st.sampled_from([0, 0.2, 0.9]), st.booleans(), st.data())
def test_masked_keys_are_left_out(drawn, share, skips_nans, data):
    keys, axis = drawn
    mask = data.draw(laid_out(np.random.default_rng(keys.size).random(keys.shape) < share))
    masked = np.ma.array(keys, mask=mask, copy=False)
    is_absent = mask | (keys != keys) if skips_nans else mask
    got = (clrsort.nanmedian if skips_nans else clrsort.median)(masked, axis, keepdims=True)
    assert type(got) is np.ma.MaskedArray
    np.testing.assert_array_equal(got.mask, is_absent.all(axis, keepdims=True))
    assert_near(got.data.squeeze(axis), row_by_row(np.median, keys, is_absent, axis))


@given(rows(specials=(np.nan, 0.0, -0.0)), st.integers(0, 99))
def test_nodata_is_left_out(drawn, place):
    keys, axis = drawn
    nodata = keys.flat[place % keys.size] if keys.size else 0
    expected = row_by_row(np.median, keys, (keys == nodata) | (keys != keys), axis)
    assert_near(clrsort.nanmedian(keys, axis, nodata=nodata), expected)


@pytest.mark.parametrize("dtype", ["f4", "f8", "u2"])
@pytest.mark.parametrize("frames", [2, 3, 4, 5, 6, 7, 8, 9, 16, 25, 64, 1100])
def test_a_stack_is_as_in_numpy(dtype, frames):
    keys = random_keys((frames, 3, 67), dtype, frames)
    masked = np.ma.masked_equal(keys, keys[0, 0, 0])
    expected = np.ma.median(masked.astype("f8"), 0).filled(np.nan)
    assert_near(clrsort.median(masked, 0).filled(np.nan), expected)
    assert_near(clrsort.nanmedian(keys, 0, nodata=keys[0, 0, 0]), expected)


@pytest.mark.parametrize("dtype", ["f4", "i2"])
def test_a_stack_is_not_copied(dtype):
    keys = random_keys((40, 20_000), dtype)
    masked = np.ma.masked_equal(keys, keys[0, 0])
    for call in (lambda: clrsort.median(masked, 0), lambda: clrsort.nanmedian(keys, 0, nodata=keys[0, 0])):
        assert traced_peak(call)[1] < keys.size // 4


@pytest.mark.parametrize("dtype", [">f4", ">i2"])
@pytest.mark.parametrize("share", [0.3, 1])
def test_rows_that_go_by_blocks(small_blocks, dtype, share):
    keys = random_keys((3, 900), dtype, specials=(np.nan,))
    mask = share > np.random.default_rng(1).random(keys.shape[::-1]).T
    for part in (np.s_[:], np.s_[:, :50]):
        masked, nodata = np.ma.array(keys, mask=mask)[part], keys[0, 1]
        is_absent = (mask | (keys == nodata) | (keys != keys))[part]
        got = clrsort.nanmedian(masked, 1, nodata=nodata)
        np.testing.assert_array_equal(got.mask, is_absent.all(1))
        assert_near(got.data, row_by_row(np.median, keys[part], is_absent, 1))
        assert_near(clrsort.median(masked, 1).data, row_by_row(np.median, keys[part], mask[part], 1))


def test_a_mask_in_another_order_than_its_keys():
    keys = random_keys((5, 6, 7), "f8")
    masked = np.ma.array(keys, mask=np.asfortranarray(keys > 2))
    for axis in (None, 0, (0, 2), (1, 2)):
        np.testing.assert_array_equal(clrsort.median(masked, axis), np.ma.median(masked, axis))


@pytest.mark.parametrize("kind", [np.ma.array, Masked])
def test_the_result_is_masked_where_no_key_is_left(kind):
    keys = kind(KEYS, mask=MASK)
    for got, expected in [(clrsort.median(keys, 1), [2.5, -1, np.nan]), (clrsort.nanmedian(keys, 1), [2.5, -1, 2])]:
        assert type(got) is type(keys)
        np.testing.assert_array_equal(got.filled(-1), expected)


def test_scalars_and_fill_values_are_as_in_numpy():
    keys = np.ma.array(KEYS, mask=MASK, fill_value=-9)
    assert_same(clrsort.median(keys[0]), np.float64(2.5))
    assert clrsort.median(keys[1]) is clrsort.median(keys[1, :0]) is np.ma.masked
    assert clrsort.median(keys, 1).fill_value == -9
    assert clrsort.nanmedian(np.ma.array([[np.nan], [1]]), 1).tolist() == [None, 1]
    assert clrsort.median(MaskedColumn(KEYS[0], mask=MASK[0])) == 2.5


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("dtype", ["f2", ">f4", BFLOAT16])
def test_numpys_own_fill_value_need_not_fit_the_keys(dtype):
    masked = np.ma.array(KEYS.astype(dtype), mask=MASK)
    assert clrsort.nanmedian(masked, 1).mask.tolist() == [False, True, False]


def test_a_fill_value_outlasts_a_change_of_byte_order():
    assert clrsort.median(np.ma.array(KEYS.astype(">f4"), mask=MASK, fill_value=-1), 1).fill_value == -1


def test_the_masked_constant_is_an_array():
    assert clrsort.quantile(np.ma.masked, [0.5]).mask.tolist() == [True]


def test_a_masked_quantity_keeps_its_unit():
    keys = Masked(KEYS * u.km, mask=MASK)
    got = clrsort.nanmedian(keys, 1)
    assert (type(got), got.unit, got.mask.tolist()) == (type(keys), u.km, [False, True, False])
    assert clrsort.median(keys[0]) == 2.5 * u.km
    assert clrsort.median(keys[1]).mask
    assert clrsort.median(np.ma.array(KEYS[0] * u.km, mask=MASK[0])) == 2.5 * u.km
    with pytest.raises(TypeError, match="unit"):
        clrsort.median(MaskedColumn(KEYS[0], mask=MASK[0], unit="km"))


@pytest.mark.parametrize("kind", [np.ma.array, Masked])
def test_an_output_gets_the_mask(kind):
    out = kind(np.zeros(3), mask=[True, False, False])
    assert clrsort.nanmedian(kind(KEYS, mask=MASK), 1, out) is out
    assert out.filled(-1).tolist() == [2.5, -1, 2]


@pytest.mark.parametrize("out", [np.zeros(3), Masked(np.zeros(3)), np.ma.array(np.zeros(3), mask=True, hard_mask=True)])
def test_an_output_that_cannot_take_the_mask_is_refused(out):
    with pytest.raises(TypeError, match="mask"):
        clrsort.median(np.ma.array(KEYS, mask=MASK), 1, out)
    assert not np.asarray(out).any()


def test_a_mask_of_the_wrong_shape_is_refused():
    keys = np.ma.array(KEYS, mask=MASK)
    keys._mask = MASK[:2]
    with pytest.raises(ValueError, match=r"mask is bool of shape \(2, 3\)"):
        clrsort.median(keys)


@pytest.mark.parametrize(
    ("dtype", "nodata"),
    [("f4", -9999.9), ("f4", -3.4028235e38), ("f2", np.inf), (BFLOAT16, -9999), ("u8", 2**64 - 1), ("i2", -9999.0)],
)
def test_nodata_is_taken_as_the_keys_hold_it(dtype, nodata):
    assert clrsort.nanmedian(np.array([1, nodata, 3, nodata, nodata], dtype), nodata=nodata) == 2


@pytest.mark.parametrize(
    ("dtype", "nodata"), [("u1", -1), ("i2", 0.5), ("i8", 2**63), ("i4", np.inf), ("f2", 1e6), ("f4", 1e-60), ("?", 2)]
)
def test_nodata_that_the_keys_cannot_hold_is_refused(dtype, nodata):
    with pytest.raises(ValueError, match="cannot hold"):
        clrsort.nanmedian(np.ones(3, dtype), nodata=nodata)


@pytest.mark.parametrize(("nodata", "error"), [([1, 2], ValueError), ("1", TypeError), (1 * u.km, TypeError)])
def test_nodata_that_is_no_number_is_refused(nodata, error):
    with pytest.raises(error, match="nodata"):
        clrsort.nanmedian(KEYS, nodata=nodata)
