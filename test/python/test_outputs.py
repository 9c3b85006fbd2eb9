"""What an `out` may be."""

import numpy as np
import pytest
from arrays import BFLOAT16

import clrsort

REDUCTIONS = [
    lambda a, out: clrsort.median(a, out=out),
    lambda a, out: clrsort.nanmedian(a, out=out),
    lambda a, out: clrsort.quantile(a, 0.5, out=out),
    lambda a, out: clrsort.nanquantile(a, 0.5, out=out),
    lambda a, out: clrsort.percentile(a, 50, out=out),
    lambda a, out: clrsort.nanpercentile(a, 50, out=out),
]


@pytest.mark.parametrize("call", REDUCTIONS)
@pytest.mark.parametrize("dtype", ["i4", "u8", "?", "U3", "m8[s]"])
def test_a_float_result_does_not_become_an_integer(call, dtype):
    for keys in ([np.nan], [1, 2]):
        with pytest.raises(TypeError, match="cannot be stored"):
            call(keys, np.zeros((), dtype))


def test_float_keys_do_not_become_integers():
    keys, out = np.array([np.nan, 1]), np.zeros(2, "i4")
    for call in (
        lambda: clrsort.sort(keys, out=out),
        lambda: clrsort.sort(keys.astype(BFLOAT16), out=out),
        lambda: clrsort.topk(keys, 2, out=(out, np.zeros(2, int))),
        lambda: clrsort.nanquantile(keys, [0, 1], out=out, method="lower"),
    ):
        with pytest.raises(TypeError, match="int32"):
            call()
    assert not out.any()


@pytest.mark.parametrize("call", REDUCTIONS)
@pytest.mark.parametrize("dtype", ["f2", ">f4", BFLOAT16, "c8"], ids=str)
def test_floats_may_narrow(call, dtype):
    assert call([1.0, 2.0], np.zeros((), dtype)) == 1.5


@pytest.mark.parametrize(
    ("dtype", "most"), [("i1", 128), ("u1", 256), ("?", 2), ("f2", 2049), (BFLOAT16, 257)], ids=str
)
def test_indices_must_fit_their_output(dtype, most):
    values, indices = np.zeros(1), np.zeros(1, dtype)
    with pytest.raises(TypeError, match=f"up to {most}"):
        clrsort.topk(np.arange(most + 1.0), 1, out=(values, indices))
    assert not values.any()
    assert int(clrsort.topk(np.arange(float(most)), 1, out=(values, indices)).indices[0]) == most - 1


@pytest.mark.parametrize(
    "call",
    [
        lambda a, out: clrsort.sort(a, out=out),
        lambda a, out: clrsort.topk(a, 2, largest=False, out=(out, np.zeros(2, int))).values,
        lambda a, out: clrsort.quantile(a, [0, 1], out=out, method="lower"),
    ],
)
def test_integer_keys_must_fit_their_output(call):
    out = np.zeros(2, "u1")
    for key in (256, -1):
        with pytest.raises(ValueError, match=f"key {key}"):
            call([key, 1], out)
    assert not out.any()
    assert call([255, 1], out).tolist() == [1, 255]


@pytest.mark.parametrize("name", ["percentile", "nanpercentile"])
@pytest.mark.parametrize(("q", "shape"), [(50, (1,)), (50, (2, 3)), ([0, 50], (3, 2)), ([50], (2,))], ids=str)
def test_a_result_is_broadcast_to_its_output_as_in_numpy(name, q, shape):
    ours, theirs = (getattr(module, name)([1.0, 2, 3], q, out=np.zeros(shape)) for module in (clrsort, np))
    np.testing.assert_array_equal(ours, theirs, strict=True)


def test_the_two_outputs_of_topk_are_not_one():
    out = np.zeros(1, int)
    with pytest.raises(ValueError, match="same memory"):
        clrsort.topk([5, 3], 1, out=(out, out))


def test_the_two_outputs_of_topk_may_interleave_but_not_overlap():
    out = np.zeros(4, int)
    with pytest.raises(ValueError, match="same memory"):
        clrsort.topk([5, 3, 7], 2, out=(out[:2], out[1:3]))
    assert not out.any()
    clrsort.topk([5, 3, 7], 2, out=(out[::2], out[1::2]))
    assert out.tolist() == [7, 2, 5, 0]
