import itertools

import numpy as np
import pytest
import scipy.sparse
from arrays import (
    BFLOAT16,
    DTYPES,
    LENGTH,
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

SPECIALS = (np.nan, np.inf, -np.inf, -0.0, 0.0)


def descending_order(keys, axis):
    """Stable: equal keys keep their order, as in a stable ascending sort of the reversed keys, read backwards."""
    return keys.shape[axis] - 1 - np.flip(np.argsort(np.flip(keys, axis), axis, kind="stable"), axis)


@given(rows(specials=SPECIALS))
def test_sort_of_any_layout(case):
    assert_same(clrsort.sort(*case), np.sort(*case))


@given(rows(specials=SPECIALS))
def test_argsort_of_any_layout(case):
    assert_same(clrsort.argsort(*case), np.argsort(*case, kind="stable"))


@given(rows(specials=SPECIALS), st.data())
def test_sort_into_any_output_or_in_place(case, data):
    keys, axis = case
    expected = np.sort(keys, axis)
    out = data.draw(laid_out(keys))
    source = data.draw(st.sampled_from([keys, out, np.flip(out, axis)]))
    assert clrsort.sort(source, axis, out=out) is out
    np.testing.assert_array_equal(out, expected)


@pytest.mark.parametrize("dtype", DTYPES, ids=str)
def test_other_dtypes_sort(dtype):
    keys = random_keys((40, LENGTH), dtype, specials=SPECIALS)
    expected = np.sort(keys.astype("f4")).astype(dtype) if dtype == BFLOAT16 else np.sort(keys)
    assert_same(clrsort.sort(keys), expected)


@given(awkward((1, 2, 3)))
def test_no_axis_flattens_in_c_order(keys):
    assert_same(clrsort.sort(keys, None), np.sort(keys, None))
    assert_same(clrsort.argsort(keys, None), np.argsort(keys, None, kind="stable"))


def test_descending_is_stable_with_nans_first():
    keys = random_keys((40, LENGTH), "f4", specials=SPECIALS)
    order = descending_order(keys, -1)
    assert_same(clrsort.argsort(keys, descending=True), order)
    assert_same(clrsort.sort(keys, descending=True), np.take_along_axis(keys, order, -1))


@pytest.mark.parametrize("options", [{"stable": True}, {"kind": "stable"}, {"kind": "mergesort"}])
def test_a_stable_sort_keeps_the_order_of_zeros(options):
    keys = np.random.default_rng(0).choice(np.array([-0.0, 0.0, 1], "f4"), (40, LENGTH))
    assert clrsort.sort(keys, **options).tobytes() == np.sort(keys, kind="stable").tobytes()


@pytest.mark.parametrize("shape", [(), (0,), (3, 0), (0, 3)])
def test_empty_and_scalar_arrays(shape):
    keys = np.ones(shape, "f4")
    assert_same(clrsort.sort(keys, None), np.sort(keys, None))
    assert_same(clrsort.argsort(keys), np.argsort(keys))


def test_lists_are_taken():
    assert_same(clrsort.sort([[5, 3, 1, 4, 2, 0]]), np.arange(LENGTH)[None])


@pytest.mark.parametrize("name", ["sort", "argsort"])
@pytest.mark.parametrize(
    "options",
    [
        {"axis": 2},
        {"axis": -3},
        {"axis": 1.0},
        {"axis": (0,)},
        {"kind": "x"},
        {"kind": 1},
        {"order": "x"},
        {"kind": "stable", "stable": True},
    ],
    ids=str,
)
def test_bad_arguments_raise_as_in_numpy(name, options):
    assert_same_error(getattr(clrsort, name), getattr(np, name), np.ones((2, 2)), **options)


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        (np.ones(2, complex), "complex128"),
        (np.array(["a"]), "U1"),
        (np.array([None]), "object"),
        (np.ones(2, "i4,i4"), "f0"),
    ],
)
def test_other_arrays_are_refused_with_the_cause(keys, cause):
    for call in (clrsort.sort, clrsort.median, lambda a: clrsort.ndimage.median_filter(a, 1)):
        with pytest.raises(TypeError, match=cause):
            call(keys)


@pytest.mark.parametrize(
    ("out", "error"),
    [
        (np.zeros(3), ValueError),
        (np.broadcast_to(0.0, 2), ValueError),
        (np.zeros(2, int), TypeError),
        ([0, 0], TypeError),
    ],
)
def test_bad_outputs_are_refused(out, error):
    with pytest.raises(error):
        clrsort.sort([1.5, 0.5], out=out)


# ---- topk ----


@given(rows(specials=SPECIALS), st.sampled_from([2, 0]))
def test_topk_of_any_layout(case, k):
    keys, axis = case
    k = min(k, keys.shape[axis])
    expected = np.take(descending_order(keys, axis), np.arange(k), axis)
    values, indices = clrsort.topk(keys, k, axis)
    assert_same(indices, expected)
    assert_same(values, np.take_along_axis(keys, expected, axis))


def test_topk_of_the_least():
    best = clrsort.topk(np.array([3, 1, np.nan, 1, 0, 7], "f4"), 3, largest=False)
    assert (best.values.tolist(), best.indices.tolist()) == ([0, 1, 1], [4, 1, 3])


def test_topk_takes_torchs_arguments():
    keys = random_keys((LENGTH, LENGTH), "f4")
    expected = clrsort.topk(keys, 2)
    out = np.empty((LENGTH, 2), "f4"), np.empty((LENGTH, 2), np.intp)
    filled = clrsort.topk(keys, 2, None, True, False, out=out)
    for given_out, got, along_columns, wanted in zip(out, filled, clrsort.topk(keys.T, 2, dim=0), expected):
        assert got is given_out
        assert_same(got, wanted)
        assert_same(along_columns.T, wanted)
    with pytest.raises(TypeError, match="not both"):
        clrsort.topk(keys, 2, 0, dim=1)
    with pytest.raises(TypeError, match="pair"):
        clrsort.topk(keys, 2, out=out[0])
    with pytest.raises(ValueError, match="shape"):
        clrsort.topk(keys, 3, out=out)


@pytest.mark.parametrize("k", [-1, 3])
def test_topk_refuses_k_beyond_the_axis(k):
    with pytest.raises(RuntimeError, match="out of range"):
        clrsort.topk([1, 2], k)


# ---- sort_segments ----


def test_a_csr_matrix_gets_sorted_rows():
    rng = np.random.default_rng(0)
    indptr = np.cumsum([0, *rng.integers(0, 7, 300)]).astype("i4")
    indices = np.concatenate([rng.permutation(50)[:n] for n in np.diff(indptr)]).astype("i4")
    matrix = scipy.sparse.csr_array((rng.random(indices.size) + 1j, indices, indptr))
    columns, data = clrsort.sort_segments(matrix.indices, matrix.indptr, matrix.data)
    assert_same(columns, matrix.sorted_indices().indices)
    np.testing.assert_array_equal(data, matrix.sorted_indices().data, strict=True)


@given(st.lists(st.integers(0, 5), min_size=1, max_size=9), st.sampled_from(["i4", ">i4", "u1"]), st.data())
def test_segments_of_any_layout(lengths, offset_dtype, data):
    offsets = np.cumsum(lengths)
    size = offsets[-1] + data.draw(st.integers(0, 1))
    keys = data.draw(awkward((size,)))
    values = data.draw(laid_out(np.arange(2.0 * size).reshape(size, 2)))
    order = np.arange(size)
    for begin, end in itertools.pairwise(offsets):
        order[begin:end] = begin + np.argsort(keys[begin:end], kind="stable")
    sorted_keys, sorted_values = clrsort.sort_segments(keys, offsets.astype(offset_dtype), values)
    assert_same(sorted_keys, keys[order])
    assert_same(sorted_values, values[order])


def test_segments_without_values():
    assert clrsort.sort_segments([1, 2, 3, 4, 5], [0, 2, 2, 5], descending=True).tolist() == [2, 1, 5, 4, 3]


@pytest.mark.parametrize(
    ("offsets", "values", "error", "cause"),
    [
        ([0, 3, 2], None, ValueError, "array 1"),
        (np.array([2, 1], "u8"), None, ValueError, "array 0"),
        ([0, 1 << 30, 3], None, ValueError, "array 1"),
        ([0, -5, 3], None, ValueError, "array 0"),
        ([-1, 2], None, ValueError, "from -1"),
        ([0, 4], None, ValueError, "3 keys"),
        ([], None, ValueError, "at least one"),
        ([[0, 1]], None, ValueError, "one axis"),
        ([0.0, 3.0], None, TypeError, "integers"),
        ([0, 3], [1, 2], ValueError, "3 keys"),
        ([0, 3], [None] * 3, TypeError, "object"),
        ([0, 3], np.zeros((3, 3), "u1"), TypeError, "multiple of 4"),
    ],
)
def test_bad_segments_are_refused(offsets, values, error, cause):
    with pytest.raises(error, match=cause):
        clrsort.sort_segments([3, 2, 1], offsets, values)


def test_offsets_without_keys_are_checked_too():
    assert clrsort.sort_segments([], [0, 0, 0]).size == 0
    with pytest.raises(ValueError, match="no keys"):
        clrsort.sort_segments([], [0, 1, 0])
