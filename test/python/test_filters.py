import bottleneck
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


# ---- move_median ----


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
