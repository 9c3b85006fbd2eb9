"""Samples that are hard on a statistic, with the same rows in a form that is easy for astropy and SciPy."""

from dataclasses import dataclass

import ml_dtypes
import numpy as np
from arrays import BFLOAT16, DTYPES, laid_out
from hypothesis import strategies as st

NODATA = 77


@dataclass
class Sample:
    """The keys are `offset + scale * plain`, exactly."""

    data: np.ndarray  # which may be a masked array
    axis: object
    options: dict  # `nodata`, if there is one
    plain: np.ndarray  # float64
    is_absent: np.ndarray
    offset: float
    scale: float

    @property
    def axes(self):
        return tuple(range(self.plain.ndim)) if self.axis is None else tuple(np.atleast_1d(self.axis))

    def as_rows(self, array):
        """An array of the data's shape, with one row for each result."""
        moved = np.moveaxis(np.asarray(array), self.axes, range(-len(self.axes), 0))
        outer, inner = moved.shape[: -len(self.axes)], moved.shape[-len(self.axes) :]
        return moved.reshape(int(np.prod(outer)), int(np.prod(inner)))

    def rows(self, skip_nan):
        """The plain keys that count."""
        counts = ~self.is_absent & ~(np.isnan(self.plain) & skip_nan)
        return [row[kept] for row, kept in zip(self.as_rows(self.plain), self.as_rows(counts), strict=True)]

    def results(self, found, is_empty):
        """One for each row, once their shape and their mask are checked."""
        axes = [axis % self.plain.ndim for axis in self.axes]
        assert np.shape(found) == tuple(size for axis, size in enumerate(self.plain.shape) if axis not in axes)
        if np.ma.isMaskedArray(self.data):
            assert np.ma.isMaskedArray(found) or not np.ndim(found)
            assert np.ma.getmaskarray(found).ravel().tolist() == list(is_empty)
        else:
            assert not np.ma.isMaskedArray(found)
        return [np.float64("nan")] if found is np.ma.masked else np.asarray(found).ravel()

    def _assert_near(self, found, expected, error):
        info = ml_dtypes.finfo(found.dtype)
        with np.errstate(over="ignore"):
            if np.isfinite(found.dtype.type(expected)):
                rounding = max(float(info.eps) * abs(expected), float(info.smallest_subnormal))
                assert abs(float(found) - expected) <= error + rounding, (found, expected)
            else:
                np.testing.assert_equal(float(found), float(found.dtype.type(expected)))

    def assert_center(self, found, plain_center, row):
        magnitude = abs(self.offset) + self.scale * np.abs(row[np.isfinite(row)]).max(initial=0)
        precision = 1e-13 if self.data.dtype.itemsize == 8 else 1e-6
        self._assert_near(found, self.offset + self.scale * plain_center, precision * magnitude)

    def assert_spread(self, found, plain_spread):
        precision = 1e-12 if self.data.dtype.itemsize == 8 else 1e-5
        # The plain keys are at least 1/4 apart, so a far smaller spread is the namesake's own rounding.
        expected = 0 if plain_spread < 1e-12 else self.scale * plain_spread
        self._assert_near(found, expected, precision * expected)


def _draw_frame(draw, dtype):
    """An offset, a scale, and the step between plain keys."""
    if dtype.kind in "iu":
        far = {1: 128, 2: 30_000, 4: 2_000_000_000, 8: 2**52}[dtype.itemsize]
        return draw(st.sampled_from([128, far] if dtype.kind == "u" else [0, far - 128, 128 - far])), 1, 1
    info = ml_dtypes.finfo(dtype)
    step = 1 if dtype.itemsize == 2 else draw(st.sampled_from([1, 0.25]))
    frames = [(0, 1), (0, 2.0 ** (info.minexp + 3)), (0, 2.0 ** (info.maxexp - 10)), (step * 2.0**info.nmant, 1)]
    return *draw(st.sampled_from(frames)), step


@st.composite
def samples(draw, one_axis=False, has_infinities=True):
    shape = draw(st.lists(st.sampled_from([2, 3, 1, 9, 0]), max_size=2))
    axis = draw(st.integers(0, len(shape)))
    shape.insert(axis, draw(st.sampled_from([25, 1, 2, 6, 64, 65, 300, 0, 5000 if len(shape) < 2 else 11])))
    others = [None] if one_axis else [None, tuple(range(len(shape)))[::-2]]
    axis = draw(st.sampled_from([axis, axis - len(shape), axis, *others]))
    dtype = draw(st.sampled_from([np.dtype("f4"), np.dtype("f8")] * 3 + DTYPES[1:]))
    offset, scale, step = _draw_frame(draw, dtype)

    rng = np.random.default_rng(draw(st.integers(0, 999)))
    plain = rng.normal(0, draw(st.sampled_from([8, 0.7])), shape) + 60 * rng.normal(size=shape) * (
        rng.random(shape) < 0.05
    )
    plain = np.round(np.clip(plain, -120, 120) / step) * step
    options = {"nodata": offset + NODATA * scale} if draw(st.integers(0, 3)) == 3 else {}
    specials = [NODATA] * len(options)
    if dtype.kind not in "iu" and draw(st.booleans()):
        specials += draw(st.sampled_from([[np.nan], [np.nan, np.inf, -np.inf], [np.inf]][: 3 if has_infinities else 1]))
    if specials:
        plain = np.where(
            rng.random(shape) < draw(st.sampled_from([0.02, 0.2, 0.9])), rng.choice(specials, shape), plain
        )

    data = draw(laid_out((offset + scale * plain).astype(dtype)))
    is_absent = (plain == NODATA) & bool(options)
    if dtype != BFLOAT16 and draw(st.integers(0, 2)) == 2:
        data = np.ma.MaskedArray(data, draw(laid_out(rng.random(shape) < draw(st.sampled_from([0.2, 0.9])))))
        is_absent |= data.mask
    return Sample(data, axis, options, plain, is_absent, offset, scale)
