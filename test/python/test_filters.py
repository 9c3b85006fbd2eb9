import numpy as np
import pytest
import scipy.ndimage
from arrays import BFLOAT16, THOROUGH, assert_same, assert_same_error, awkward, laid_out, random_keys
from hypothesis import given, settings
from hypothesis import strategies as st

import clrsort

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

MODES = ["reflect", "nearest", "mirror", "wrap", "constant", "grid-mirror", "grid-wrap", "grid-constant"]
FOOTPRINT = [[1, 0, 0], [1, 1, 1]]
IMAGE = random_keys((7, 9), "f4")

few_examples = settings(max_examples=300 if THOROUGH else 50)


def assert_like_scipy(name, *arguments, **options):
    ours, theirs = (getattr(module, name) for module in (clrsort.ndimage, scipy.ndimage))
    assert_same(ours(*arguments, **options), theirs(*arguments, **options))


@few_examples
@given(awkward((5, 2, 6)), st.sampled_from(MODES))
def test_a_footprint_on_any_layout(keys, mode):
    keys = keys.astype("f4") if keys.dtype.char == "e" else keys  # SciPy takes no float16.
    keys = keys >> 11 if keys.dtype.char in "lLqQ" else keys  # It rounds integers to doubles.
    assert_like_scipy("median_filter", keys, footprint=FOOTPRINT, mode=mode, cval=1, origin=(-1, 1), axes=(0, 2))


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("origin", [0, (1, -1)])
def test_every_mode(mode, origin):
    assert_like_scipy("median_filter", IMAGE, 3, None, None, mode, -2.5, origin)


def test_ranks_and_percentiles():
    assert_like_scipy("rank_filter", IMAGE, -3, 3)
    for percentile in (70, -30, 50, 100):
        assert_like_scipy("percentile_filter", IMAGE, percentile, 3)


@pytest.mark.parametrize("rank", [0, -1])
def test_the_least_and_the_greatest_rank_take_a_mode_for_each_axis(rank):
    assert_like_scipy("rank_filter", IMAGE, rank, 3, mode=["wrap", "constant"], cval=1, origin=(1, -1))
    assert_like_scipy("rank_filter", IMAGE, rank, 3, mode=["wrap", "constant"], cval=1, axes=(1, 0))


def test_axes_in_any_order_mean_what_they_do_in_scipy():
    assert_like_scipy("median_filter", IMAGE, footprint=FOOTPRINT, origin=(-1, 0), axes=(1, 0))
    assert_like_scipy("median_filter", IMAGE[None], footprint=FOOTPRINT, origin=(1, -1), axes=(-1, 1))


def test_more_axes_than_a_job_has():
    keys = random_keys((3,) * 5 + (7, 9), "f4")[::2, ::2, ::2, ::2, ::2]
    assert_like_scipy("median_filter", keys, 3, axes=(-2, -1))


@few_examples
@given(st.sampled_from(["f4", "f4", "f8", "i2"]), st.data())
def test_results_go_to_any_output(dtype, data):
    expected = scipy.ndimage.median_filter(IMAGE, 3, output=dtype)
    out = data.draw(laid_out(np.zeros_like(expected)))
    assert clrsort.ndimage.median_filter(IMAGE, 3, output=out) is out
    np.testing.assert_array_equal(out, expected)
    assert_same(clrsort.ndimage.median_filter(IMAGE, 3, output=dtype), expected)


def test_the_output_may_be_the_input():
    keys = IMAGE.copy()
    assert clrsort.ndimage.median_filter(keys, 3, output=keys) is keys
    assert_same(keys, scipy.ndimage.median_filter(IMAGE, 3))


def test_cval_beside_integers():
    keys = random_keys((7, 9), "u1")
    assert_like_scipy("median_filter", keys, 3, mode="constant", cval=2.5)
    assert_like_scipy("median_filter", keys, 3, mode="constant", cval=-2.5, output=float)
    assert_like_scipy("median_filter", keys > 20, 3, mode="constant", cval=1)
    with pytest.raises(ValueError, match="cval is nan"):
        clrsort.ndimage.median_filter(keys, 3, mode="constant", cval=np.nan)


def test_half_floats_and_nans_which_scipy_has_no_answer_for():
    keys = np.array([5, np.nan, 8, 2, 9], BFLOAT16)
    assert_same(clrsort.ndimage.median_filter(keys, 3), np.array([5, 8, 8, 8, 9], BFLOAT16))


def test_scalar_and_empty_arrays():
    assert_like_scipy("median_filter", np.array(3, "f4"), 3)
    assert_like_scipy("median_filter", np.ones((0, 3), "f4"), 3)


@pytest.mark.parametrize(
    ("dtype", "mode", "cval"),
    [("f4", "reflect", 0), ("f4", "constant", np.nan), ("i2", "constant", np.nan), ("i2", "constant", 2.5)],
)
def test_nanmedian_filter(dtype, mode, cval):
    options = {"mode": mode, "cval": cval}
    keys = random_keys((7, 9), dtype, specials=(np.nan,))
    expected = scipy.ndimage.generic_filter(keys.astype("f8"), np.nanmedian, 2, **options)
    assert_same(clrsort.ndimage.nanmedian_filter(keys, 2, **options), expected.astype("f4" if dtype == "f4" else "f8"))


@pytest.mark.parametrize(
    "options",
    [
        {"size": None},
        {"size": 0},
        {"size": -1},
        {"size": 2.5},
        {"size": (3,)},
        {"origin": 2},
        {"origin": (0, 0, 0)},
        {"size": None, "footprint": [1, 1]},
        {"size": None, "footprint": [[0]]},
        {"rank": 9},
        {"rank": -10},
        {"rank": 1.0},
        {"mode": "x"},
        {"mode": ["wrap", "wrap"]},
        {"mode": ["wrap"], "rank": 0},
        {"mode": ["wrap", "wrap"], "rank": 0, "size": None, "footprint": FOOTPRINT},
        {"output": complex},
        {"output": np.zeros(IMAGE.shape, "U3")},
        {"axes": (2,)},
        {"axes": (0, -2)},
        {"output": np.zeros(3)},
        {"output": np.broadcast_to(0.0, IMAGE.shape)},
    ],
    ids=lambda options: str(options)[:40],
)
def test_bad_arguments_raise_as_in_scipy(options):
    assert_same_error(
        clrsort.ndimage.rank_filter, scipy.ndimage.rank_filter, IMAGE, **{"rank": 1, "size": 3, **options}
    )


def test_bad_percentiles_and_huge_windows_are_refused():
    assert_same_error(clrsort.ndimage.percentile_filter, scipy.ndimage.percentile_filter, IMAGE, 101, 3)
    with pytest.raises(ValueError, match="at most 1048576"):
        clrsort.ndimage.median_filter(IMAGE, 10**10)


# ---- Absent keys ----


def nanmedians(keys, footprint, mode, cval=0):
    mode, cval = ("constant", np.nan) if mode == "shrink" else (mode, cval)
    return scipy.ndimage.generic_filter(keys, np.nanmedian, footprint=footprint, mode=mode, cval=cval)


@pytest.mark.parametrize("dtype", ["f4", "f8", "u1", ">i2", "i8"])
@pytest.mark.parametrize("footprint", [FOOTPRINT, np.ones((9, 10))], ids=["small", "large"])
@pytest.mark.parametrize("mode", ["shrink", "reflect", "wrap", "constant"])
def test_nanmedian_filter_leaves_out_masked_keys_and_nodata(dtype, footprint, mode):
    rng = np.random.default_rng(1)
    keys, mask = rng.integers(0, 9, (19, 23)).astype(dtype), np.asfortranarray(rng.random((19, 23)) < 0.3)
    mask[:11, :12] = True
    expected = nanmedians(np.where(mask | (keys == 7), np.nan, keys), footprint, mode, 1)
    got = clrsort.ndimage.nanmedian_filter(np.ma.array(keys, mask=mask), None, footprint, None, mode, 1, nodata=7)
    assert_same(got.data, expected.astype("f4" if dtype == "f4" else "f8"))
    assert_same(got.mask, np.isnan(expected))


@pytest.mark.parametrize("cval", [7, 2.5])
def test_nodata_beside_a_constant_border(cval):
    keys = np.random.default_rng(2).integers(5, 9, (6, 7), "i2")
    expected = nanmedians(np.where(keys == 7, np.nan, keys), FOOTPRINT, "constant", np.nan if cval == 7 else cval)
    assert_same(clrsort.ndimage.nanmedian_filter(keys, None, FOOTPRINT, None, "constant", cval, nodata=7), expected)


def test_a_masked_input_fills_only_a_masked_output():
    keys = np.ma.array([1.0, 5, 9, 3, 4], mask=[0, 1, 1, 1, 0])
    with pytest.raises(TypeError, match="the output must have one too"):
        clrsort.ndimage.nanmedian_filter(keys, 3, output=np.zeros(5))
    assert clrsort.ndimage.nanmedian_filter(keys, 3, output=keys) is keys
    assert keys.tolist() == [1, 1, None, 4, 4]


def test_a_rank_leaves_no_key_out():
    with pytest.raises(TypeError, match="has a mask"):
        clrsort.ndimage.median_filter(np.ma.array([1, 2], mask=[0, 1]), 3)
    with pytest.raises(RuntimeError, match="'shrink' is not supported"):
        clrsort.ndimage.median_filter(IMAGE, 3, mode="shrink")
