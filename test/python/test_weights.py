import numpy as np
import pytest
from arrays import DTYPES, assert_same, assert_same_error, laid_out, rows
from hypothesis import given
from hypothesis import strategies as st

import clrsort

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

WEIGHED = {"method": "inverted_cdf"}
Q = [0.9, 0, 0.25, 0.5, 1]


@given(rows((np.nan,)), st.booleans(), st.sampled_from(DTYPES[:-1]), st.data())
def test_weights_of_any_layout_and_dtype(small_blocks, case, are_shared, dtype, data):
    keys, axis = case
    shape = (keys.shape[axis],) if are_shared else keys.shape
    weights = np.random.default_rng(0).integers(0, 4, shape).astype(dtype)
    np.moveaxis(weights, 0 if are_shared else axis, 0)[0] = 1
    keys = keys.astype("f4") if keys.dtype.kind == "V" else keys
    expected = np.quantile(keys, Q, axis, weights=weights, **WEIGHED)
    assert_same(clrsort.quantile(keys, Q, axis, weights=data.draw(laid_out(weights)), **WEIGHED), expected)


@pytest.mark.parametrize("length", [10, 100, 30_000])
@pytest.mark.parametrize("weight", [0.1, 1 / 3, 5e-324, 1e300, 2**62 + 1])
@pytest.mark.parametrize("q_dtype", ["f8", "f4", "f2"])
def test_shares_are_rounded_as_numpys_are(length, weight, q_dtype):
    """Each quantile falls on the end of a key's share, where the last bit decides."""
    keys, weights = np.random.default_rng(0).permutation(length), np.full(length, weight)
    options = {"q": (np.arange(1001) / 1000).astype(q_dtype)[q_dtype == "f2" :], "weights": weights, **WEIGHED}
    assert_same(clrsort.quantile(keys, **options), np.quantile(keys, **options))


@given(st.permutations(range(3)), st.integers(0, 99))
def test_weights_over_several_axes_with_absent_keys(order, seed):
    rng = np.random.default_rng(seed)
    keys, axes = rng.normal(size=(4, 5, 6)), tuple(order[:2])
    weights = rng.random([keys.shape[axis] for axis in axes])
    keys[rng.random(keys.shape) < 0.2] = np.nan
    spread = np.broadcast_to(np.expand_dims(weights.transpose(np.argsort(axes)), order[2]), keys.shape)
    expected = np.nanquantile(keys, Q, axes, weights=spread, **WEIGHED)
    assert_same(clrsort.nanquantile(keys, Q, axes, weights=weights, **WEIGHED), expected)
    assert_same(
        clrsort.nanquantile(np.nan_to_num(keys, nan=-9), Q, axes, weights=weights, nodata=-9, **WEIGHED), expected
    )
    assert_same(clrsort.quantile(np.ma.masked_invalid(keys), Q, axes, weights=weights, **WEIGHED).data, expected)


def test_a_key_that_weighs_nothing_is_no_quantile():
    assert clrsort.quantile([3, 5, 8, 9], [0, 1], weights=[0, 2, 1, 0], **WEIGHED).tolist() == [5, 8]


@pytest.mark.parametrize(
    ("weights", "cause"),
    [
        ([1, -1, 1], "non-negative"),
        ([0, 0, 0], "all zero"),
        ([1, np.nan, 1], "NaN"),
        ([1, np.inf, 1], "inf"),
        ([1e308, 1e308, 1], "overflows"),
        ([[1, 1, 1], [0, 0, 0]], "in 1 rows"),
        ([1, 1], r"it is \(2,\)"),
    ],
)
def test_bad_weights_raise_as_in_numpy_and_write_nothing(weights, cause):
    keys, out = np.ones((2, 3)), np.zeros(2)
    assert_same_error(clrsort.quantile, np.quantile, keys, 0.5, 1, weights=weights, **WEIGHED)
    with pytest.raises(ValueError, match=cause):
        clrsort.quantile(keys, 0.5, 1, out, weights=weights, check=False, **WEIGHED)
    assert not out.any()


def test_weights_of_another_shape_need_an_axis():
    assert_same_error(clrsort.quantile, np.quantile, np.ones((2, 3)), 0.5, weights=[1, 1, 1], **WEIGHED)
