"""Every call on a Dask array is lazy, and gives what it gives on the whole array."""

import astropy.units as u
import dask
import dask.array as da
import numpy as np
import pytest
import xarray as xr
from distributed import Client, LocalCluster
from hypothesis import given, settings
from hypothesis import strategies as st

import clrsort
import clrsort.stats
from clrsort import ndimage, stats

RNG = np.random.default_rng(5)
STACK = RNG.normal(size=(11, 6, 7)).astype("f4").round(1)
STACK[3, 2] = 90
WITH_NANS = np.where(RNG.random(STACK.shape) < 0.1, np.float32("nan"), STACK)
LABELS = RNG.integers(-1, 4, 11)
CHUNKS = (3, (1, 5), 2)

CALLS = {
    "sort": lambda a: clrsort.sort(a, 0, descending=True),
    "sort of all": lambda a: clrsort.sort(a=a, axis=None),
    "argsort": lambda a: clrsort.argsort(a, 1),
    "topk": lambda a: clrsort.topk(a, 4, dim=0),
    "median": lambda a: clrsort.median(a, 0),
    "median of all": lambda a: clrsort.median(a),
    "nanmedian": lambda a: clrsort.nanmedian(a, (2, 0), keepdims=True),
    "quantile": lambda a: clrsort.quantile(a, [[0.1, 0.5, 0.6]], -1, method="hazen"),
    "nanquantile": lambda a: clrsort.nanquantile(a, [0.1, 0.9], keepdims=True),
    "percentile": lambda a: clrsort.percentile(a, 30, 0, method="inverted_cdf", weights=LABELS + 1),
    "nanpercentile": lambda a: clrsort.nanpercentile(a, [30], 1, method="inverted_cdf", weights=abs(STACK) + 1),
    "move_median": lambda a: clrsort.move_median(a, 5, 2, axis=0),
    "move_quantile": lambda a: clrsort.move_quantile(a, 4, 0.3, 1, axis=0, center=True),
    "move_quantile, long": lambda a: clrsort.move_quantile(a, 20, 0.3, 1),
    "group_median": lambda a: clrsort.group_median(a, LABELS, axis=0),
    "group_quantile": lambda a: clrsort.group_quantile(a, LABELS, [0.2, 0.7], groups=6, axis=0),
    "sort_segments": lambda a: clrsort.sort_segments(a[:, 0, 0], [1, 5, 5, 10], LABELS),
    "median_segments": lambda a: clrsort.median_segments(a[:, 0, 0], [0, 0, 3, 8, 11, 11]),
    "quantile_segments": lambda a: clrsort.quantile_segments(a[:, 0, 0], [4, 5, 7], [0.1, 0.6], skip_nan=True),
    "median_filter": lambda a: ndimage.median_filter(a, 3, output="f8"),
    "rank_filter": lambda a: ndimage.rank_filter(a, 0, (2, 3), axes=(2, 0), mode=["wrap", "mirror"]),
    "percentile_filter": lambda a: ndimage.percentile_filter(input=a, percentile=20, size=(4, 1, 2)),
    "nanmedian_filter": lambda a: ndimage.nanmedian_filter(a, 3, mode="shrink"),
    "sigma_clip": lambda a: stats.sigma_clip(a, 2, axis=0, return_bounds=True, copy=False),
    "sigma_clip of all": lambda a: stats.sigma_clip(a, masked=False, return_bounds=True),
    "sigma_clipped_stats": lambda a: stats.sigma_clipped_stats(a, STACK > 1, axis=0),
    "mad_std": lambda a: stats.mad_std(a, 0, ignore_nan=True),
    "biweight_location": lambda a: stats.biweight_location(a, M=STACK[0], axis=0),
    "median_abs_deviation": lambda a: stats.median_abs_deviation(a, scale=np.arange(1, 8)),
    "trim_mean": lambda a: stats.trim_mean(a, 0.2, 2, nan_policy="omit"),
    "iqr": lambda a: stats.iqr(a, 1, keepdims=True),
    "rankdata": lambda a: stats.rankdata(a, axis=0),
    "mode": lambda a: stats.mode(a),
}


def never_compute(*args, **kwargs):
    raise AssertionError("the call computed something")


def assert_same(lazy, expected):
    if isinstance(expected, tuple):
        assert type(lazy) is type(expected)
        for pair in zip(lazy, expected, strict=True):
            assert_same(*pair)
        return
    assert isinstance(lazy, da.Array)
    computed = lazy.compute()
    assert (lazy.dtype, computed.dtype, computed.shape) == (expected.dtype, expected.dtype, expected.shape)
    assert lazy.shape == expected.shape or np.isnan(lazy.size)
    assert not expected.ndim or type(computed) is type(expected)
    np.testing.assert_array_equal(np.ma.getmaskarray(computed), np.ma.getmaskarray(expected))
    np.testing.assert_array_equal(computed, expected)
    if not np.isnan(lazy.size):  # Each chunk has the shape that the array says it has.
        assert lazy.copy().compute_chunk_sizes().chunks == lazy.chunks


def check(call, keys, chunks=CHUNKS):
    with dask.config.set(scheduler=never_compute):
        lazy = call(da.from_array(keys, chunks))
    assert_same(lazy, call(keys.copy()))


@pytest.fixture(autouse=True)
def one_thread():
    with dask.config.set(scheduler="synchronous"):
        yield


def test_every_call_is_tried():
    public = {*clrsort.__all__, *ndimage.__all__, *stats.__all__}
    assert public - set(CALLS) == {"ModeResult", "TopK", "devices", "generate", "ndimage", "use"} | (public & {"stats"})


@pytest.mark.parametrize("name", CALLS)
def test_a_call_is_lazy_and_right(name):
    check(CALLS[name], WITH_NANS)
    check(CALLS[name], (STACK * 10).astype("i2"), 4)


@pytest.mark.parametrize("name", ["median", "quantile", "move_median", "group_median", "nanmedian_filter", "mad_std"])
def test_masks_are_kept(name):
    check(CALLS[name], np.ma.masked_array(STACK, (RNG.random(STACK.shape) < 0.3) | (np.arange(7) == 2)))


def test_a_row_with_no_key_is_masked():
    assert clrsort.median(da.from_array(np.ma.masked_all(5, "f4"), 2)).compute().mask


@pytest.mark.parametrize("name", ["median", "sort", "median_filter"])
def test_units_are_kept(name):
    lazy = CALLS[name](da.from_array(STACK * u.km, CHUNKS, asarray=False, meta=np.empty((0, 0, 0), "f4") * u.km))
    np.testing.assert_array_equal(lazy.compute().to_value(u.km), CALLS[name](STACK))


@pytest.mark.parametrize("call", [stats.iqr, stats.median_abs_deviation])
def test_an_array_of_scales_is_taken_as_it_is_in_memory(call):
    scale = np.arange(1.0, 8)
    for given_scale in scale, da.from_array(scale, 3):
        assert_same(call(da.from_array(STACK, CHUNKS), 0, scale=given_scale), call(STACK, 0, scale=scale))
    for meaningful in scale * u.m, np.ma.masked_less(scale, 2):
        with pytest.raises(TypeError, match="scale has a"):
            call(da.from_array(STACK, CHUNKS), 0, scale=meaningful)


def test_each_key_of_a_segment_may_have_several_values():
    check(lambda a: clrsort.sort_segments(a[:, 0, 0], [1, 5, 5, 10], STACK[:, :2, :3]), STACK)
    check(lambda a: clrsort.sort_segments(a[:, 0, 0], [1, 5, 5, 10], a[:, 1]), STACK)


def test_ranks_of_floats_are_floats_in_every_chunk():
    ranks = stats.rankdata(da.from_array(WITH_NANS, (11, 1, 1)), "min", axis=0)
    assert_same(ranks, stats.rankdata(WITH_NANS, "min", axis=0))


@given(st.data())
def test_filters_overlap_for_every_border_origin_and_window(data):
    shape = data.draw(st.tuples(st.integers(1, 24), st.integers(1, 9)))
    size = data.draw(st.tuples(st.integers(1, 8), st.integers(1, 12)))
    options = {
        "origin": [data.draw(st.integers(-(width // 2), (width - 1) // 2)) for width in size],
        "mode": data.draw(st.sampled_from(["reflect", "mirror", "nearest", "wrap", "grid-wrap", "constant"])),
        "cval": 0.5,
    }
    rank, keys = data.draw(st.integers(0, size[0] * size[1] - 1)), np.random.default_rng(1).random(shape)
    lazy = ndimage.rank_filter(da.from_array(keys, (data.draw(st.integers(1, 9)), 3)), rank, size, **options)
    np.testing.assert_array_equal(lazy.compute(), ndimage.rank_filter(keys, rank, size, **options))


@settings(max_examples=40)
@given(st.lists(st.integers(0, 20), min_size=1, max_size=9).map(sorted), st.integers(1, 9))
def test_segments_may_cross_chunks(offsets, chunk):
    keys = np.random.default_rng(1).random(20)
    for call in clrsort.sort_segments, clrsort.median_segments:
        np.testing.assert_array_equal(call(da.from_array(keys, chunk), offsets).compute(), call(keys, offsets))


def test_chunks_stay_within_dasks_size():
    frames = da.zeros((50, 4000, 4000), dtype="f4", chunks=(1, -1, -1))
    assert np.prod(clrsort.sort(frames, 0).chunksize) * 4 <= 1.3 * dask.utils.parse_bytes("128MiB")
    with pytest.raises(ValueError, match=r"a row has .* array.chunk-size"):
        clrsort.median(frames)
    with pytest.raises(ValueError, match="a row has"):
        clrsort.sort_segments(da.zeros(10**9, chunks=10**7), [0, 10**9])
    assert clrsort.median(frames.rechunk(-1)).shape == ()


def test_xarray_stays_lazy():
    cube = xr.DataArray(da.from_array(WITH_NANS, CHUNKS), dims=("time", "y", "x"))
    with dask.config.set(scheduler=never_compute):
        bare, labelled = clrsort.nanmedian(cube, 0), cube.reduce(clrsort.nanmedian, "time")
    assert labelled.dims == ("y", "x")
    assert_same(bare, np.nanmedian(WITH_NANS, 0))
    assert_same(labelled.data, np.nanmedian(WITH_NANS, 0))


def test_nothing_is_computed_in_silence():
    lazy = da.from_array(STACK, CHUNKS)
    with dask.config.set(scheduler=never_compute):
        for call in [
            lambda: clrsort.median([lazy, lazy]),
            lambda: clrsort.median([xr.DataArray(lazy)]),
            lambda: clrsort.quantile(lazy, da.zeros(2)),
            lambda: clrsort.quantile(STACK, 0.5, method="inverted_cdf", weights=lazy),
            lambda: clrsort.group_median(STACK, da.zeros(7, dtype=int)),
            lambda: clrsort.median_segments(lazy[0, 0], da.arange(2)),
            lambda: ndimage.median_filter(lazy, footprint=da.ones((3, 3, 3))),
        ]:
            with pytest.raises(TypeError, match="is lazy"):
                call()


def test_bad_arguments_fail_before_anything_runs():
    lazy = da.from_array(STACK, CHUNKS)
    for error, text, call in [
        (TypeError, "no output to fill", lambda: clrsort.median(lazy, 0, out=np.empty((6, 7)))),
        (TypeError, "no output to fill", lambda: ndimage.median_filter(lazy, 3, output=np.empty_like(STACK))),
        (ValueError, "compute_chunk_sizes", lambda: clrsort.median(lazy[lazy > 0])),
        (ValueError, "range", lambda: clrsort.quantile(lazy, 2)),
        (ValueError, "repeated axis", lambda: clrsort.median(lazy, (0, 0))),
        (RuntimeError, "k is 8", lambda: clrsort.topk(lazy, 8)),
        (ValueError, "window is 8", lambda: clrsort.move_median(lazy, 8)),
        (ValueError, "mask has shape", lambda: stats.sigma_clipped_stats(lazy, np.zeros(3, bool))),
        (ValueError, "pass groups", lambda: clrsort.group_median(lazy, da.zeros(7, dtype=int))),
        (ValueError, "must not decrease", lambda: clrsort.sort_segments(lazy[0, 0], [3, 1])),
        (TypeError, "complex", lambda: clrsort.sort(lazy.astype(complex))),
    ]:
        with pytest.raises(error, match=text):
            call()


def test_a_cluster_of_processes_runs_every_call(tmp_path):
    options = {"n_workers": 2, "threads_per_worker": 2, "dashboard_address": None, "local_directory": tmp_path}
    with LocalCluster(host="127.0.0.1", **options) as cluster, Client(cluster, set_as_default=False) as client:
        with dask.config.set({"scheduler": client, "array.rechunk.method": "tasks"}):
            lazy = {name: call(da.from_array(WITH_NANS, (6, 3, 7))) for name, call in CALLS.items()}
        with dask.config.set({"scheduler": client, "array.rechunk.method": "p2p"}):
            lazy["median"] = CALLS["median"](da.from_array(WITH_NANS, (1, 6, 7)))
            (computed,) = dask.compute(lazy)
    for name, call in CALLS.items():
        np.testing.assert_equal(computed[name], call(WITH_NANS.copy()), name)


@pytest.mark.parametrize(
    ("dtype", "call"),
    [
        ("i8", lambda a: clrsort.nanquantile(a, 0.5, method="lower", nodata=0)),
        ("m8[s]", lambda a: clrsort.nanmedian(a, nodata=np.timedelta64(0, "s"))),
        ("i8", lambda a: stats.mode(a, nodata=0).mode),
        ("f4", lambda a: stats.sigma_clipped_stats(a, mask_value=0, nodata=1)[1]),
    ],
)
def test_a_masked_scalar_keeps_its_dtype_whatever_is_absent(dtype, call):
    keys = np.ma.array((np.arange(1, 7) + 2**60).astype(dtype), mask=[0, 0, 0, 0, 0, 1])
    found, expected = call(da.from_array(keys, 3)).compute(), call(keys)
    assert (found.dtype, found) == (expected.dtype, expected)


def test_an_array_without_axes():
    lazy = da.from_array(np.array(5))
    assert clrsort.argsort(lazy).compute().tolist() == [0]
    assert dask.compute(*stats.mode(lazy)) == (5, 1)
