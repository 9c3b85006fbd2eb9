"""Masks, units and gradients are honoured or refused, in every argument of every call."""

import astropy.units as u
import numpy as np
import pandas as pd
import pint
import pyarrow as pa
import pytest
import xarray as xr
from astropy.coordinates import Longitude
from astropy.nddata import CCDData, NDDataArray
from astropy.table import Column, MaskedColumn
from astropy.utils.masked import Masked

import clrsort
from clrsort import ndimage

NUMBERS, MASK = np.array([1.0, 0.0, 1.0]), [False, False, True]
KEYS = np.array([5.0, 1.0, 3.0])
UNITS = pint.UnitRegistry()


class Lazy:
    """Like a netCDF variable, it shows its mask only when it is converted."""

    def __array__(self, dtype=None, copy=None):
        return np.ma.array(NUMBERS, mask=MASK)


class Differentiable:
    requires_grad = True

    def __array__(self, dtype=None, copy=None):
        return NUMBERS


MEANINGFUL = {
    "mask": [
        np.ma.array(NUMBERS, mask=MASK),
        Masked(NUMBERS, mask=MASK),
        Masked(NUMBERS * u.km, mask=MASK),
        MaskedColumn(NUMBERS, mask=MASK),
        NDDataArray(NUMBERS, mask=MASK),
        pd.array([1, 0, None]),
        pd.Series([1, 0, None], dtype="Float64"),
        pd.DataFrame({"a": [1, 0, None]}, dtype="Int64"),
        xr.DataArray(Masked(NUMBERS, mask=MASK)),
        pa.array([1, 0, None]),
        pa.table({"a": [1, 0, None]}),
        Lazy(),
        [1.0, 0.0, np.ma.masked],
        [np.ma.array(NUMBERS, mask=MASK)],
        ([Masked(NUMBERS, mask=MASK)],),
    ],
    "unit": [
        UNITS.Quantity(NUMBERS, "km"),
        Column(NUMBERS, unit="km"),
        CCDData(NUMBERS, unit="adu"),
        xr.DataArray(UNITS.Quantity(NUMBERS, "km")),
        [NUMBERS * u.km, NUMBERS * u.m],
        [1 * u.percent] * 3,
    ],
    "gradient": [Differentiable(), [Differentiable()]],
}
CASES = [pytest.param(a, cause, id=f"{cause} {i}") for cause, all in MEANINGFUL.items() for i, a in enumerate(all)]

# These have the unit of a difference, which test_stats.py checks.
SPREADS = [lambda a: clrsort.stats.sigma_clipped_stats(a)[2], clrsort.stats.iqr]
# These honour the masked arrays of NumPy and astropy.
CALLS_WITH_MASKS = [
    clrsort.median,
    clrsort.nanmedian,
    lambda a: clrsort.quantile(a, 0.5),
    lambda a: clrsort.nanpercentile(a, [10, 50], method="lower"),
    lambda a: clrsort.quantile(a, 0.5, method="inverted_cdf", weights=[1, 2, 1]),
    lambda a: clrsort.median_segments(a, [0, 3]),
    lambda a: clrsort.group_quantile(a, [0, 1, 0], [0.5]),
    lambda a: clrsort.move_median(a, 2, 1),
    lambda a: clrsort.move_quantile(a, 2, 0.25, 1),
    lambda a: ndimage.nanmedian_filter(a, 2),
    lambda a: clrsort.stats.sigma_clipped_stats(a)[0],
    lambda a: clrsort.stats.trim_mean(a, 0.1),
    *SPREADS,
]
# Each gives keys, or statistics of them.
CALLS = [
    clrsort.sort,
    lambda a: clrsort.topk(a, 2).values,
    lambda a: clrsort.sort_segments(a, [0, 3]),
    lambda a: clrsort.sort_segments(KEYS, [0, 3], a)[1],
    lambda a: ndimage.median_filter(a, 3),
    lambda a: ndimage.rank_filter(a, 0, 3, output="f8"),
    lambda a: ndimage.percentile_filter(a, 20, 3),
    *CALLS_WITH_MASKS,
]
OTHER_ARGUMENTS = [
    lambda q: clrsort.quantile(KEYS, q),
    lambda q: clrsort.nanpercentile(KEYS, q),
    lambda weights: clrsort.quantile(KEYS, 0.5, method="inverted_cdf", weights=weights),
    lambda offsets: clrsort.sort_segments(KEYS, offsets),
    lambda mask: clrsort.stats.sigma_clipped_stats(KEYS, mask),
    lambda labels: clrsort.group_median(KEYS, labels),
    lambda footprint: ndimage.median_filter(KEYS, footprint=footprint),
]
CALLS_WITH_OUT = [
    lambda a, out: clrsort.sort(a, out=out),
    lambda a, out: clrsort.topk(a, 3, out=(out, np.zeros(3, int))).values,
    lambda a, out: clrsort.median(a[None], 0, out),
    lambda a, out: clrsort.nanquantile(a, [0, 0.5, 1], out=out),
    lambda a, out: ndimage.median_filter(a, 3, output=out),
]


@pytest.mark.parametrize(("argument", "cause"), CASES)
def test_what_would_be_dropped_is_refused(argument, cause):
    for call in [*CALLS, clrsort.argsort, *OTHER_ARGUMENTS]:
        if call in CALLS_WITH_MASKS and isinstance(argument, np.ma.MaskedArray | Masked):
            continue
        with pytest.raises(TypeError, match=cause):
            call(argument)


@pytest.mark.parametrize("call", CALLS_WITH_OUT)
@pytest.mark.parametrize("kind", [np.ma.array, Masked, MaskedColumn])
def test_a_masked_output_is_refused_and_left_alone(call, kind):
    out = kind(KEYS.copy(), mask=MASK)
    for keys in (out, KEYS) if call in CALLS_WITH_OUT[:2] else (KEYS,):
        with pytest.raises(TypeError, match="mask"):
            call(keys, out)
    assert np.asarray(out).tolist() == KEYS.tolist()


@pytest.mark.parametrize("call", [call for call in CALLS if call not in SPREADS])
@pytest.mark.parametrize(
    "keys", [KEYS * u.km, KEYS * u.ABmag, Longitude(KEYS * u.deg, wrap_angle=90 * u.deg)], ids=repr
)
def test_a_quantity_keeps_its_unit(call, keys):
    result = call(keys)
    assert (type(result), result.unit) == (type(keys), keys.unit)
    assert getattr(result, "wrap_angle", None) == getattr(keys, "wrap_angle", None)
    np.testing.assert_array_equal(result.value, call(KEYS), strict=True)


@pytest.mark.parametrize("keys", [[Lazy(), Lazy()], [[KEYS], (Lazy(),)]])
def test_a_mask_that_shows_only_in_a_converted_item_is_refused(keys):
    with pytest.raises(TypeError, match="an item of the array has a mask"):
        clrsort.median(keys, 0)


def test_indices_have_no_unit():
    assert type(clrsort.argsort(KEYS * u.km)) is type(clrsort.topk(KEYS * u.km, 1).indices) is np.ndarray
    with pytest.raises(TypeError, match="plain ndarray"):
        clrsort.topk(KEYS * u.km, 3, out=(KEYS * u.km, KEYS * u.km))


@pytest.mark.parametrize("call", CALLS_WITH_OUT)
def test_an_output_needs_the_results_unit(call):
    out = np.zeros(3) * u.km
    assert call(KEYS * u.km, out) is out
    np.testing.assert_array_equal(out.value, call(KEYS, np.zeros(3)))
    for keys, out in [(KEYS * u.km, np.zeros(3) * u.m), (KEYS * u.km, np.zeros(3)), (KEYS, np.zeros(3) * u.m)]:
        with pytest.raises(TypeError, match="unit"):
            call(keys, out)
        assert not np.asarray(out).any()


@pytest.mark.parametrize("number", [0.5 * u.percent, UNITS.Quantity(0.5, "percent"), np.ma.masked], ids=repr)
def test_other_numbers_must_be_bare(number):
    for call in [
        *OTHER_ARGUMENTS,
        lambda cval: ndimage.median_filter(KEYS * u.km, 3, mode="constant", cval=cval),
        lambda percentile: ndimage.percentile_filter(KEYS, percentile, 3),
    ]:
        with pytest.raises(TypeError, match=r"unit|mask"):
            call(number)


@pytest.mark.parametrize(
    "keys",
    [
        pd.Series(KEYS, index=["mask", "unit", "units"]),
        pd.Series(KEYS, dtype="Float64"),
        pd.DataFrame({"units": KEYS}),
        xr.DataArray(KEYS, dims="x", coords={"mask": ("x", MASK)}, attrs={"units": "km"}),
        Column(KEYS),
        [np.float32(5), 1, np.array(3)],
        range(2, 5),
    ],
    ids=lambda keys: type(keys).__name__,
)
def test_labels_are_dropped_as_in_numpy(keys):
    assert repr(clrsort.median(keys)) == repr(np.float64(3))
