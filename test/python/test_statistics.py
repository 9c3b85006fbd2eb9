import numpy as np
import pytest
from arrays import (
    BFLOAT16,
    DTYPES,
    LENGTH,
    METHODS,
    assert_same,
    assert_same_error,
    awkward,
    laid_out,
    random_keys,
    rows,
)
from hypothesis import given
from hypothesis import strategies as st

import clrsort

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

PICKING = ["lower", "higher", "nearest", "inverted_cdf", "closest_observation"]
Q = [0.9, 0.1, 0.5]


def assert_like_numpy(name, *arguments, **options):
    """Exactly, but for interpolated quantiles."""
    interpolates = "median" not in name and options.get("method", "linear") not in PICKING
    got, expected = (getattr(module, name)(*arguments, **options) for module in (clrsort, np))
    assert_same(got, expected, ulps=4 if interpolates else 0)


@given(rows(specials=(np.nan,)), st.booleans())
def test_nanmedian_of_any_layout(case, keepdims):
    assert_like_numpy("nanmedian", *case, keepdims=keepdims)


@given(rows((np.nan,)), st.booleans(), st.sampled_from(METHODS))
def test_quantile_of_any_layout(case, keepdims, method):
    keys, axis = case
    keys = keys.astype("u1") if keys.dtype.kind == "b" else keys
    assert_like_numpy("quantile", keys, Q, axis, keepdims=keepdims, method=method)


@pytest.mark.parametrize("length", [5, 6, 101, 5000])
def test_bfloat16_gives_the_very_key(length):
    keys = np.random.default_rng(0).uniform(1, 2, (50, length)).astype(BFLOAT16)
    wide = keys.astype("f8")
    assert_same(clrsort.median(keys, 1), np.median(wide, 1).astype(BFLOAT16))
    for method in ("lower", "higher", "nearest"):
        assert_same(
            clrsort.quantile(keys, Q, 1, method=method), np.quantile(wide, Q, 1, method=method).astype(BFLOAT16)
        )


@given(st.permutations(range(4)), st.booleans(), st.data())
def test_several_axes_at_once(order, keepdims, data):
    keys = data.draw(awkward((2, 3, 4, 2), specials=(np.nan,))).transpose(order)
    axes = (order.index(1), order.index(0) - 4)
    assert_like_numpy("nanmedian", keys, axes, keepdims=keepdims)
    assert_like_numpy("nanmedian", keys[tuple([slice(None) if i < 2 else slice(1) for i in order])], keepdims=keepdims)


@given(st.booleans(), st.sampled_from(["f4", "f8", "f2"]), st.data())
def test_results_go_to_any_output(keepdims, dtype, data):
    keys = random_keys((3, 2, LENGTH), "f4")
    expected = np.nanmedian(keys, -1, keepdims=keepdims).astype(dtype)
    out = data.draw(laid_out(np.zeros_like(expected)))
    assert clrsort.nanmedian(keys, -1, out, True, keepdims) is out
    np.testing.assert_array_equal(out, expected)


@pytest.mark.parametrize("dtype", DTYPES[:-1], ids=str)
def test_the_median_has_numpys_dtype(dtype):
    assert_like_numpy("median", random_keys((9, LENGTH), dtype), 1)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("name", ["quantile", "nanquantile", "percentile", "nanpercentile"])
def test_every_method(name, method):
    keys = random_keys((40, LENGTH), "f8", specials=(np.nan,))
    assert_like_numpy(name, keys, np.multiply(Q, 100 if "percentile" in name else 1), 1, method=method)


@pytest.mark.skipif(np.lib.NumpyVersion(np.__version__) < "2.4.0", reason="earlier releases give other dtypes")
@pytest.mark.parametrize("dtype", ["i2", "f4"])
@pytest.mark.parametrize("q", [0.3, 1, np.float32(0.25), np.float64(0.3), [0.3], [[1]], [True], []], ids=repr)
@pytest.mark.parametrize("method", METHODS)
def test_a_quantile_has_numpys_dtype_and_shape(dtype, q, method):
    assert_like_numpy("quantile", random_keys((2, LENGTH), dtype), q, 1, method=method)


@pytest.mark.parametrize("name", ["quantile", "nanquantile"])
@pytest.mark.parametrize("q", [0.3, [0.3]], ids=repr)
def test_a_picked_quantile_has_numpys_byte_order(name, q):
    assert_like_numpy(name, random_keys((2, LENGTH), ">i2"), q, 1, method="lower")


@pytest.mark.parametrize("method", ["higher", "midpoint"])
def test_a_float32_percentile_that_falls_on_a_key_is_that_key(method):
    keys, q = np.arange(6.0), np.array([20, 40, 80], "f4")
    assert_same(clrsort.percentile(keys, q, method=method), np.array([1.0, 2, 4]))


def test_many_quantiles_of_short_rows():
    assert_like_numpy("quantile", random_keys((3, LENGTH), "f8"), np.linspace(0, 1, 259).reshape(7, 37), 1)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("name", ["quantile", "nanquantile"])
@pytest.mark.parametrize("dtype", ["f2", "f4", ">f8", "i8", "u1"])
def test_many_quantiles_of_long_rows(name, method, dtype):
    rng = np.random.default_rng(0)
    keys = rng.uniform(0, 200, (41, 2, 3, 25)).astype(dtype)
    if keys.dtype.kind == "f":
        keys[:, 0, 0], keys[::7, 1, 1] = np.nan, np.nan
    q = np.concatenate([rng.random(300), np.arange(0, 2049, 7) / 2048, [1, 5e-324, 1e-20]])
    got = getattr(clrsort, name)(keys, q, (0, 3), method=method)
    in_parts = np.concatenate(
        [getattr(clrsort, name)(keys, part, (0, 3), method=method) for part in np.array_split(q, 3)]
    )
    assert got.tobytes() == in_parts.astype(got.dtype).tobytes()
    assert_like_numpy("quantile", keys, q[:-2], (0, 3), method=method)


@given(st.sampled_from(METHODS), st.sampled_from([3, 300]), st.sampled_from(["f4", "i2", ">f8"]), st.integers(0, 99))
def test_quantiles_leave_absent_keys_out(small_blocks, method, quantiles, dtype, seed):
    rng = np.random.default_rng(seed)
    keys, q = rng.integers(0, 30, (70, 9)).astype(dtype), rng.random(quantiles)
    mask = rng.random(keys.shape) < np.linspace(0, 1, 9)
    got = clrsort.nanquantile(np.ma.array(keys, mask=mask), q, 0, method=method, nodata=7)
    expected = np.nanquantile(np.where(mask | (keys == 7), np.nan, keys.astype("f8")), q, 0, method=method)
    np.testing.assert_array_equal(got.mask, np.isnan(expected))
    np.testing.assert_allclose(got.astype("f8").filled(np.nan), expected, rtol=1e-13)


def test_a_quantile_honours_a_mask():
    assert clrsort.quantile(np.ma.array([1, 3, 50, 60], mask=[0, 0, 1, 1]), 0.5) == 2


def test_methods_that_step():
    assert clrsort.quantile([10, 20, 30, 40, 50], 0.5, method="closest_observation") == 20
    assert clrsort.quantile([10, 20, 30], 0, method="averaged_inverted_cdf") == 10


def test_many_quantiles_beside_extremes():
    greatest = np.finfo("f8").max
    keys = np.array([-np.inf] * 512 + [-greatest, greatest] + [np.inf] * 511)
    got = clrsort.quantile(keys, np.tile([0, 511.5, 512.5, 513, 513.5, 1000.5], 50) / 1024)
    assert got.tolist() == [-np.inf, -np.inf, 0, greatest, np.inf, np.inf] * 50


def test_many_quantiles_of_floats_at_the_ends_of_their_range():
    limits, q = np.finfo("f4"), np.linspace(0, 1, 300)
    ends = np.array([limits.smallest_subnormal, limits.smallest_normal, limits.max, 0, np.inf, 1], "f4")
    keys = np.stack([np.concatenate([ends[i:], -ends[i:], np.ones(2 * i, "f4")]) for i in range(6)]).repeat(8, 0)
    assert clrsort.quantile(keys, q, 1).tobytes() == clrsort.quantile(keys.astype("f8"), q, 1).tobytes()


def test_a_hundred_thousand_quantiles_read_the_keys_once(monkeypatch):
    rng = np.random.default_rng(0)
    keys, q = rng.random(1_000_000), rng.random(100_000)
    sizes, run_rows = [], clrsort._native.run_rows
    monkeypatch.setattr(clrsort._native, "run_rows", lambda *given: sizes.append(given[2].size) or run_rows(*given))
    assert_same(clrsort.quantile(keys, q, method="lower"), np.sort(keys)[(q * 999_999).astype(int)])
    assert sizes == [keys.size]


def test_any_byte_but_zero_is_one_true():
    keys = np.array([255, 0, 2, 255], "u1").view(bool)
    assert clrsort.median(keys) == 1
    assert clrsort.quantile(keys, [1 / 6, 0.9]).tolist() == [0.5, 1]
    assert clrsort.move_median(keys, 2, 1).tolist() == [1, 0.5, 0.5, 1]
    assert clrsort.ndimage.nanmedian_filter(keys, 3).tolist() == [1, 1, 1, 1]
    assert clrsort.argsort(keys).tolist() == [1, 0, 2, 3]


def test_scalars_and_empty_axes():
    assert_like_numpy("median", np.array(3.0))
    assert_like_numpy("median", np.array(3.0), keepdims=True)
    assert_like_numpy("median", np.ones((2, 3)), ())
    assert_like_numpy("nanquantile", np.ones((0, 2), "i2"), 0.5, 1, method="lower")
    assert_like_numpy("nanquantile", np.ones((0, 2), "f4"), np.float64(0.5), 1)
    assert_like_numpy("median", np.ones((2, 0), "i1"), 1)
    assert_like_numpy("nanquantile", np.ones((2, 0)), 0.5, 1)
    assert_same_error(clrsort.quantile, np.quantile, [], 0.5)


def test_results_that_other_libraries_get_wrong():
    assert clrsort.median(np.array([256, 1, 2], ">i2")) == 2
    assert_same(clrsort.median([True] * LENGTH), np.float64(1))
    assert clrsort.quantile([2, 6, np.inf], [0.5, 0.75, 1]).tolist() == [6, np.inf, np.inf]
    assert clrsort.quantile(np.array([-100, 120], "i1"), 0.5) == 10


@pytest.mark.parametrize(
    "options",
    [
        {"q": 1.5},
        {"q": -0.1},
        {"q": np.nan},
        {"q": np.zeros((1, 1, 1))},
        {"method": "x"},
        {"weights": [1, 1]},
        {"axis": 1},
        {"axis": (0, 0)},
        {"axis": 0.0},
        {"out": np.zeros(3)},
        {"out": [0.0, 0.0]},
    ],
    ids=str,
)
def test_bad_arguments_raise_as_in_numpy(options):
    assert_same_error(clrsort.quantile, np.quantile, np.ones(2), **{"q": [0.5, 0.6], **options})


def test_errors_name_their_cause():
    with pytest.raises(ValueError, match=r"'hasen' is not a valid method.*hazen"):
        clrsort.percentile([1], 50, method="hasen")
    with pytest.raises(ValueError, match=r"\[0, 100\]"):
        clrsort.percentile([1], 101)
