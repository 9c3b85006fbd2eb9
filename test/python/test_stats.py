"""clrsort.stats against astropy and SciPy."""

from functools import partial

import astropy.stats
import astropy.units as u
import numpy as np
import pytest
import scipy.stats
from arrays import METHODS, assert_same, random_keys, traced_peak
from astropy.coordinates import Latitude
from astropy.utils.masked import Masked
from hypothesis import given
from hypothesis import strategies as st
from samples import samples

from clrsort import stats

pytestmark = pytest.mark.filterwarnings("ignore:::astropy", "ignore:::scipy", "ignore:::numpy", "ignore:One or more")

POLICIES = st.sampled_from(["omit", "propagate"])


def each_row(sample, found, skip_nan):
    """Each result with its row, but for empty rows, which must give NaN."""
    rows = sample.rows(skip_nan)
    for result, row in zip(sample.results(found, [not row.size for row in rows]), rows, strict=True):
        if row.size:
            yield result, row
        else:
            assert np.isnan(result)


@given(samples(), POLICIES, st.sampled_from([1, "normal", 0.3]))
def test_median_abs_deviation(sample, policy, scale):
    found = stats.median_abs_deviation(sample.data, sample.axis, None, scale, policy, **sample.options)
    for result, row in each_row(sample, found, policy == "omit"):
        sample.assert_spread(result, scipy.stats.median_abs_deviation(row, scale=scale))


@given(samples(has_infinities=False), st.booleans())
def test_mad_std(sample, ignore_nan):
    found = stats.mad_std(sample.data, sample.axis, ignore_nan=ignore_nan, **sample.options)
    for result, row in each_row(sample, found, ignore_nan):
        sample.assert_spread(result, astropy.stats.mad_std(row))


@given(samples(), POLICIES, st.sampled_from([0.1, 0, 0.25, 0.29, 0.5]))
def test_trim_mean(sample, policy, proportion):
    found = stats.trim_mean(sample.data, proportion, sample.axis, nan_policy=policy, **sample.options)
    for result, row in each_row(sample, found, policy == "omit"):
        sample.assert_center(result, scipy.stats.trim_mean(row, proportion), row)


@given(samples(), st.booleans(), st.sampled_from([6, 9, 2.1]), st.sampled_from([None, 1]))
def test_biweight_location(sample, ignore_nan, c, center):
    given_center = center and sample.offset + sample.scale * center
    found = stats.biweight_location(sample.data, c, given_center, sample.axis, ignore_nan=ignore_nan, **sample.options)
    for result, row in each_row(sample, found, ignore_nan):
        expected = astropy.stats.biweight_location(row, c, center, ignore_nan=ignore_nan)
        if not np.isinf(np.median(row)):
            sample.assert_center(result, expected, np.append(row, center or 0))


@given(samples(has_infinities=False), POLICIES, st.sampled_from(METHODS), st.sampled_from([(25, 75), (87.5, 0)]))
def test_iqr(sample, policy, method, rng):
    found = stats.iqr(sample.data, sample.axis, rng, 1, policy, method, **sample.options)
    for result, row in each_row(sample, found, policy == "omit"):
        expected = np.ptp(np.percentile(row, rng, method=method))
        if sample.data.dtype.itemsize == 8 and sample.offset:  # whose percentiles are rounded, as they are in SciPy
            np.testing.assert_allclose(result, expected, atol=2 * np.spacing(abs(float(sample.offset))))
        else:
            sample.assert_spread(result, expected)


@given(samples(), POLICIES)
def test_mode(sample, policy):
    modes, counts = stats.mode(sample.data, sample.axis, policy, **sample.options)
    rows = sample.rows(policy == "omit")
    assert counts.dtype == np.int64
    for result, count, row in zip(
        sample.results(modes, [not row.size for row in rows]), counts.flat, rows, strict=True
    ):
        expected = scipy.stats.mode(row)
        assert count == expected.count
        if row.size:
            np.testing.assert_equal(float(result), sample.offset + sample.scale * expected.mode)


@given(samples(one_axis=True), POLICIES, st.sampled_from(["average", "min", "max", "dense", "ordinal"]))
def test_rankdata(sample, policy, method):
    found = stats.rankdata(sample.data, method, axis=sample.axis, nan_policy=policy, **sample.options)
    assert found.shape == (sample.plain.shape if sample.axis is not None else (sample.plain.size,))
    has_nan = np.isnan(sample.plain[~sample.is_absent]).any()
    assert found.dtype == (np.float64 if method == "average" or has_nan or sample.options else np.int64)
    assert np.ma.isMaskedArray(found) == np.ma.isMaskedArray(sample.data)
    assert np.ma.getmaskarray(found).ravel().tolist() == np.ma.getmaskarray(sample.data).ravel().tolist()
    ranks = sample.as_rows(np.asarray(found).reshape(sample.plain.shape))
    for result, is_absent, row in zip(ranks, sample.as_rows(sample.is_absent), sample.rows(False), strict=True):
        np.testing.assert_array_equal(result[~is_absent], scipy.stats.rankdata(row, method, nan_policy=policy))
        np.testing.assert_array_equal(result[is_absent], np.nan if found.dtype == np.float64 else 0)


RULES = st.fixed_dictionaries(
    {"sigma": st.sampled_from([3.03, 1.61])},
    optional={
        "sigma_upper": st.just(2.27),
        "maxiters": st.sampled_from([1, None]),
        "cenfunc": st.just("mean"),
        "stdfunc": st.just("mad_std"),
    },
)


def clip_plain_row(sample, row, rule):
    """Which keys astropy's compiled path clips, and its bounds. None if rounding could move a bound past a key."""
    if not np.isfinite(row).any():
        return np.ones(row.size, bool), np.nan, np.nan
    spacing = float(np.spacing(np.array(sample.offset, "f8" if sample.data.dtype.itemsize == 8 else "f4")))
    earlier = None
    for rounds in range(1, (rule.get("maxiters", 5) or row.size) + 1):
        clipped, *bounds = astropy.stats.sigma_clip(row, **{**rule, "maxiters": rounds}, axis=0, return_bounds=True)
        margin = 1e-3 + 4 * abs(spacing) * bool(sample.offset)
        if clipped.mask.all() or (bounds[0] < bounds[1] and (np.abs(row[:, None] - bounds) < margin).any()):
            return None
        if bounds == earlier:
            break
        earlier = bounds
    return clipped.mask, *bounds


@given(samples(), RULES)
def test_clipping(sample, rule):
    options = {**rule, **sample.options, "axis": sample.axis}
    clipped, low, high = stats.sigma_clip(sample.data, return_bounds=True, **options)
    assert clipped.dtype == sample.data.dtype
    assert np.asarray(clipped).tobytes() == np.asarray(sample.data).tobytes()
    is_clipped = sample.as_rows(clipped.mask)
    is_absent = sample.as_rows(sample.is_absent)
    assert is_clipped[is_absent].all()
    statistics = [sample.results(each, is_clipped.all(1)) for each in stats.sigma_clipped_stats(sample.data, **options)]
    for i, (row, mean, median, std) in enumerate(zip(sample.as_rows(sample.plain), *statistics, strict=True)):
        survivors = row[~is_clipped[i]]
        if survivors.size:
            sample.assert_center(mean, survivors.mean(), survivors)
            sample.assert_center(median, np.median(survivors), survivors)
            sample.assert_spread(std, survivors.std())
        else:
            assert np.isnan([float(mean), float(median), float(std)]).all()
        if expected := clip_plain_row(sample, row[~is_absent[i]], rule):
            np.testing.assert_array_equal(is_clipped[i][~is_absent[i]], expected[0])
            for bound, plain_bound in zip((low, high), expected[1:], strict=True):
                sample.assert_center(np.ravel(bound)[i], plain_bound, np.array([10 * np.ptp(expected[1:]), *survivors]))

    marked = stats.sigma_clip(sample.data, masked=False, **options)
    if sample.axis is None:
        np.testing.assert_array_equal(marked, clipped.compressed(), strict=True)
    else:
        assert type(marked) is np.ndarray
        np.testing.assert_array_equal(np.isnan(marked), clipped.mask)
        np.testing.assert_array_equal(marked[~clipped.mask], clipped.compressed().astype(marked.dtype))


CALLS = {
    "sigma_clip": lambda m, a, axis: m.sigma_clip(a, 1.1, axis=axis, return_bounds=True),
    "sigma_clip, unmasked": lambda m, a, axis: m.sigma_clip(a, 1.1, axis=axis, masked=False),
    "sigma_clipped_stats": lambda m, a, axis: m.sigma_clipped_stats(a, sigma=1.7, std_ddof=1, axis=axis, maxiters=1),
    "mad_std": lambda m, a, axis: m.mad_std(a, axis),
    "biweight_location": lambda m, a, axis: m.biweight_location(a, axis=axis),
    "median_abs_deviation": lambda m, a, axis: m.median_abs_deviation(a, axis, scale="normal", keepdims=axis == 1),
    "trim_mean": lambda m, a, axis: m.trim_mean(a, 0.2, axis, keepdims=axis is None),
    "iqr": lambda m, a, axis: m.iqr(a, axis, scale="normal", keepdims=axis == 1),
    "rankdata": lambda m, a, axis: m.rankdata(a, "min", axis=axis if np.ndim(axis) == 0 else -1),
    "mode": lambda m, a, axis: m.mode(a, axis, keepdims=axis is None),
}


def as_tuple(result):
    return result if isinstance(result, tuple) else (result,)


def distinct_keys(dtype):
    return (np.random.default_rng(4).permutation(90).reshape(3, 6, 5) ** 2 // 70).astype(dtype)


@pytest.mark.parametrize("name", CALLS)
@pytest.mark.parametrize("dtype", ["f4", "f8", "u2", "i8"])
@pytest.mark.parametrize("axis", [None, 1, (2, 0), (0, 1, 2)])
def test_types_shapes_and_dtypes_are_the_namesakes(name, dtype, axis):
    a = distinct_keys(dtype)
    namesake = astropy.stats if hasattr(astropy.stats, name.split(",")[0]) else scipy.stats
    found, expected = (as_tuple(CALLS[name](module, a, axis)) for module in (stats, namesake))
    if name == "rankdata":  # From 1.18 on, SciPy gives floats.
        expected = (expected[0].astype(np.int64),)
    assert getattr(found, "_fields", None) == getattr(expected, "_fields", None)
    for ours, theirs in zip(found, expected, strict=True):
        assert (type(ours), ours.shape, ours.dtype) == (type(theirs), theirs.shape, theirs.dtype)
        np.testing.assert_array_equal(np.ma.getmaskarray(ours), np.ma.getmaskarray(theirs))
        np.testing.assert_allclose(np.asarray(ours), np.asarray(theirs), 1e-5)


@pytest.mark.parametrize("name", CALLS)
@pytest.mark.parametrize("axis", [None, 1])
def test_units_are_kept(name, axis):
    a = distinct_keys("f8")
    plain, found = (as_tuple(CALLS[name](stats, each, axis)) for each in (a, a * u.km))
    for i, (numbers, result) in enumerate(zip(plain, found, strict=True)):
        has_unit = name != "rankdata" and (name, i) != ("mode", 1)
        assert getattr(result.data if np.ma.isMaskedArray(result) else result, "unit", None) == (
            u.km if has_unit else None
        )
        np.testing.assert_array_equal(np.asarray(result), np.asarray(numbers))
        np.testing.assert_array_equal(np.ma.getmaskarray(result), np.ma.getmaskarray(numbers))


@pytest.mark.parametrize("kind", [lambda a: a, Masked, np.ma.MaskedArray])
@pytest.mark.parametrize(("make", "unit"), [(lambda a: a * u.ABmag, u.mag), (lambda a: Latitude(a * u.deg), u.deg)])
def test_a_spread_is_of_the_kind_of_a_difference(kind, make, unit):
    a = np.array([[-88.0, -80, 3, 85, 89]])
    for call in stats.mad_std, partial(stats.iqr, scale=0.5), lambda a, axis: stats.sigma_clipped_stats(a, axis=1)[2]:
        found = call(kind(make(a)), axis=1)
        spread = found.data if np.ma.isMaskedArray(found) else getattr(found, "unmasked", found)
        assert (spread.unit, isinstance(spread, Latitude)) == (unit, False)
        assert (spread is found) == (kind not in (Masked, np.ma.MaskedArray))
        np.testing.assert_array_equal(spread.value, call(a, axis=1))


@pytest.mark.parametrize("name", CALLS)
def test_astropy_masks_are_honoured(name):
    a = distinct_keys("f8")
    mask = a % 3 == 0
    mask[0, :, 0] = True
    expected, found = (as_tuple(CALLS[name](stats, kind(a, mask), 1)) for kind in (np.ma.MaskedArray, Masked))
    for ours, theirs in zip(found, expected, strict=True):
        assert isinstance(ours, Masked) == np.ma.isMaskedArray(theirs)
        np.testing.assert_array_equal(getattr(ours, "mask", None), getattr(theirs, "mask", None))
        np.testing.assert_array_equal(getattr(ours, "unmasked", ours), np.asarray(theirs))


@pytest.mark.parametrize("name", CALLS)
def test_blocks_give_the_same_results(name, small_blocks):
    a = distinct_keys("f4")
    mask = a % 3 == 0
    for axis in 1, (0, 2):
        expected, found = (CALLS[name](stats, np.ma.MaskedArray(each, mask), axis) for each in (a, a.astype(">f4")))
        for ours, theirs in zip(as_tuple(found), as_tuple(expected), strict=True):
            np.testing.assert_allclose(np.ma.filled(ours, -1), np.ma.filled(theirs, -1), 1e-6)


def test_a_mask_and_a_mask_value():
    a = np.random.default_rng(0).normal(5, 1, (30, 4)).astype("f4")
    a[3], a[4], mask = -99, -99.0001, a > 6
    for data in a, a.astype("i2"), np.ma.masked_less(a, 4):
        for options in {"mask": mask}, {"mask_value": -99}, {"mask": mask.astype(int), "mask_value": -99}:
            found, expected = (m.sigma_clipped_stats(data, **options, sigma=9, axis=0) for m in (stats, astropy.stats))
            np.testing.assert_allclose(found, expected, 1e-5)
    counts = np.array([3, 157, 5, 4], np.uint8)
    assert stats.sigma_clipped_stats(counts, mask_value=157 - 256)[0] == counts.mean()
    assert stats.sigma_clipped_stats(counts, mask_value=157, nodata=3)[0] == 4.5


def test_clipping_in_place():
    a = np.array([[1, 2, 3, 2, 90], [4, 5, np.inf, 6, 5]])
    expected = astropy.stats.sigma_clip(a, 2, axis=1)
    assert np.shares_memory(stats.sigma_clip(a, 2, axis=1, copy=False), a)
    assert not np.shares_memory(stats.sigma_clip(a, 2, axis=1), a)
    for each in a.astype(">f8"), a:
        assert np.shares_memory(stats.sigma_clip(each, 2, axis=1, masked=False, copy=False), each)
        np.testing.assert_array_equal(each, expected.filled(np.nan))


def test_a_center_for_each_row():
    a = distinct_keys("f4")
    centers = a.mean(1)
    for data in a, a.astype(">f4"), np.asfortranarray(a):
        found, expected = (m.biweight_location(data, M=centers, axis=1) for m in (stats, astropy.stats))
        np.testing.assert_allclose(found, expected, 1e-6)
    in_metres = stats.biweight_location(a * u.km, M=(centers * u.km).to(u.m), axis=1)
    np.testing.assert_allclose(in_metres.to_value(u.km), expected, 1e-6)


def test_scales_of_any_kind():
    a = distinct_keys("f4")
    for scale in 2, 1e-25, np.float64(3):
        assert_same(
            stats.median_abs_deviation(a, 1, scale=scale), scipy.stats.median_abs_deviation(a, 1, scale=scale), 2
        )
        assert_same(stats.iqr(a, 1, scale=scale), scipy.stats.iqr(a, 1, scale=scale), 2)


def test_a_scale_for_each_row():
    a, scale = distinct_keys("f8"), [1, 2, 3, 4, 5]
    for call in stats.median_abs_deviation, stats.iqr:
        assert_same(call(a, 1, scale=scale), call(a, 1) / scale)


def test_single_numbers_and_lists():
    for name in "median_abs_deviation", "iqr", "rankdata", "mode":
        for a in 3, [2.5, 1, 2.5], []:
            np.testing.assert_equal(getattr(stats, name)(a), getattr(scipy.stats, name)(a))
    assert stats.sigma_clipped_stats(3.0) == (3, 3, 0)
    assert stats.sigma_clip(3.0, masked=False).tolist() == [3]


def test_counts_beyond_any_row():
    np.testing.assert_equal(stats.sigma_clipped_stats([1, 3], maxiters=10**10, std_ddof=10**10), (2, 2, np.nan))


@pytest.mark.parametrize("row", [[1.0, 2], [9.0, 1, 5, 2], [-90.0, 1, 2, 90]])
@pytest.mark.parametrize("stdfunc", ["std", "mad_std"])
def test_a_round_that_clips_every_key_is_the_last(row, stdfunc):
    found, expected = (
        m.sigma_clip(row, 0.1, stdfunc=stdfunc, axis=0, return_bounds=True) for m in (stats, astropy.stats)
    )
    assert found[0].mask.all()
    np.testing.assert_allclose(found[1:], expected[1:], 1e-12)


def test_a_trimmed_mean_does_not_trim_nans_as_if_they_were_large():
    assert stats.trim_mean([1, 2, 4, 6, 96, np.nan], 0.2, nan_policy="omit") == 4
    assert stats.trim_mean([1, 2, 4, 6, 96, np.nan], 0.2, nodata=np.nan) == 4
    assert np.isnan(stats.trim_mean([1, 2, 4, 6, 96, np.nan], 0.2))


@pytest.mark.parametrize(("dtype", "outlier"), [("f4", 3e38), ("f2", 900), ("f8", 1e308)])
@pytest.mark.parametrize("length", [25, 1000])
def test_a_variance_that_overflows_clips_only_the_outlier(dtype, outlier, length):
    a = np.linspace(0.9, 1.1, length).astype(dtype)
    a[7] = outlier
    assert np.flatnonzero(stats.sigma_clip(a).mask).tolist() == [7]
    rest = np.delete(a, 7).astype("f8")
    np.testing.assert_allclose(stats.sigma_clipped_stats(a), [rest.mean(), np.median(rest), rest.std()], 1e-3)


@pytest.mark.parametrize("cenfunc", ["median", "mean"])
def test_equal_keys_are_never_clipped(cenfunc):
    for length in 7, 49, 1001:
        assert not stats.sigma_clip(np.full(length, 0.1), 0.5, cenfunc=cenfunc).mask.any()


@pytest.mark.parametrize(("dtype", "values"), [("f4", 3), ("f8", 900_000), ("i1", 256), ("i2", 40_000), ("?", 2)])
def test_the_ranks_of_one_long_row(dtype, values):
    a = np.random.default_rng(0).integers(values, size=300_000).astype(dtype)
    for method in "average", "dense", "ordinal":
        np.testing.assert_array_equal(stats.rankdata(a, method), scipy.stats.rankdata(a, method))


def test_a_stack_with_nodata_is_not_copied():
    stack = random_keys((20, 200, 200), "u2")
    assert traced_peak(lambda: stats.sigma_clipped_stats(stack, axis=0, nodata=0))[1] < stack.nbytes // 100


@pytest.mark.parametrize("dtype", ["f2", "f4"])
def test_nans_may_raise(dtype):
    a = np.array([[1, 2], [3, np.nan]], dtype)
    for call in stats.median_abs_deviation, stats.iqr, stats.rankdata, stats.mode:
        with pytest.raises(ValueError, match="contains nan"):
            call(a, nan_policy="raise")
        call(np.ma.masked_invalid(a), nan_policy="raise", axis=1)
        call(np.ma.MaskedArray(a, [[0, 0], [1, 1]]), nan_policy="raise", axis=1)


A = np.arange(12.0).reshape(3, 4)


@pytest.mark.parametrize(
    ("error", "cause", "call"),
    [
        (ValueError, "sigma is -1", lambda: stats.sigma_clip(A, -1)),
        (ValueError, "sigma is 0", lambda: stats.sigma_clip(A, 0)),
        (ValueError, "sigma_upper is nan", lambda: stats.sigma_clipped_stats(A, sigma_upper=np.nan)),
        (TypeError, "sigma must be one real number", lambda: stats.sigma_clip(A, [1, 2])),
        (TypeError, "sigma has a unit", lambda: stats.sigma_clip(A, 3 * u.m)),
        (TypeError, "sigma_lower has a unit", lambda: stats.sigma_clip(A, sigma_lower=3 * u.m)),
        (ValueError, "maxiters", lambda: stats.sigma_clip(A, maxiters=-1)),
        (ValueError, "std_ddof", lambda: stats.sigma_clipped_stats(A, std_ddof=0.5)),
        (TypeError, "cenfunc cannot be a function", lambda: stats.sigma_clip(A, cenfunc=np.mean)),
        (ValueError, "invalid stdfunc", lambda: stats.sigma_clip(A, stdfunc="var")),
        (ValueError, "grow", lambda: stats.sigma_clipped_stats(A, grow=1)),
        (ValueError, r"mask has shape \(4, 3\)", lambda: stats.sigma_clipped_stats(A, A.T > 1)),
        (TypeError, "cannot hold NaN", lambda: stats.sigma_clip(A.astype(int), axis=0, masked=False, copy=False)),
        (
            ValueError,
            "read-only",
            lambda: stats.sigma_clip(np.broadcast_to(A, A.shape), axis=0, masked=False, copy=False),
        ),
        (TypeError, "func cannot be a function", lambda: stats.mad_std(A, func=np.nanmedian)),
        (TypeError, "center cannot be a function", lambda: stats.median_abs_deviation(A, center=np.mean)),
        (ValueError, "not a valid scale", lambda: stats.iqr(A, scale="raw")),
        (TypeError, "scale has a unit", lambda: stats.iqr(A, scale=2 * u.m)),
        (ValueError, "proportiontocut is 0.6", lambda: stats.trim_mean(A, 0.6)),
        (ValueError, "proportiontocut is -0.1", lambda: stats.trim_mean(A, -0.1)),
        (ValueError, "c is 0", lambda: stats.biweight_location(A, 0)),
        (ValueError, r"shape \(4,\)", lambda: stats.biweight_location(A, M=[1, 2, 3], axis=0)),
        (TypeError, "M must be a Quantity", lambda: stats.biweight_location(A * u.m, M=1)),
        (TypeError, "two percentiles", lambda: stats.iqr(A, rng=(1, 2, 3))),
        (ValueError, "range", lambda: stats.iqr(A, rng=(25, 101))),
        (ValueError, "not a valid method", lambda: stats.iqr(A, interpolation="cubic")),
        (ValueError, "unknown method", lambda: stats.rankdata(A, "first")),
        (ValueError, "nan_policy", lambda: stats.mode(A, nan_policy="skip")),
        (ValueError, "out of bounds", lambda: stats.rankdata(A, axis=2)),
        (ValueError, "repeated axis", lambda: stats.mad_std(A, (0, 0))),
        (ValueError, "nodata is -1", lambda: stats.mode(A.astype("u1"), nodata=-1)),
        (TypeError, "complex", lambda: stats.trim_mean(A + 1j, 0.1)),
        (TypeError, "datetime64", lambda: stats.rankdata(A.astype("M8[s]"))),
    ],
)
def test_bad_arguments_are_named(error, cause, call):
    with pytest.raises(error, match=cause):
        call()
