"""Every call of clrsort with its namesake, and how to draw its arguments."""

import importlib
import math
import random
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from shapes import FLOATS, NUMBERS, Keys, draw_image, draw_rows

import clrsort

Run = Callable[[Any], Any]  # is given the keys


class Case(NamedTuple):
    keys: Keys
    arguments: str
    ours: Run
    theirs: Run
    nans: float = 0  # their share of the keys
    are_indices: bool = False  # results, among which the namesake orders ties in its own way


# Draws a case that has at most so many keys.
Maker = Callable[[random.Random, int], Case]

# Draws keyword arguments for some keys.
Options = Callable[[random.Random, Keys], dict[str, Any]]


def find(path: str) -> Any:
    module, name = path.rsplit(".", 1)
    return getattr(importlib.import_module(module), name)


def describe(options: dict[str, Any]) -> str:
    return ", ".join(f"{name} of {np.shape(v)}" if np.size(v) > 3 else f"{name}={v}" for name, v in options.items())


def no_options(draw: random.Random, keys: Keys) -> dict[str, Any]:
    return {}


def on_rows(
    ours: str,
    theirs: str,
    options: Options = no_options,
    dtypes: Sequence[str] = NUMBERS,
    nans: float = 0,
    slowness: int = 1,
) -> Maker:
    """A namesake that is so many times as slow as a sort gets fewer keys."""

    def make(draw: random.Random, most: int) -> Case:
        keys = draw_rows(draw, most // slowness, dtypes)
        chosen = options(draw, keys)
        given = {"dim" if theirs.startswith("torch") else "axis": keys.axis, **chosen}
        own, other = find(ours), find(theirs)

        def run(function: Callable[..., Any], a: Any) -> Any:
            if "torch" in ours and isinstance(given.get("q"), np.ndarray):
                given["q"] = a.new_tensor(given["q"])
            return function(a, **given)

        return Case(keys, describe(chosen), partial(run, own), partial(run, other), nans, "arg" in ours)

    return make


def some_k(draw: random.Random, keys: Keys) -> dict[str, Any]:
    return {"k": min(draw.choice((1, 8, 50, 300, 2048, keys.length // 10 + 1, keys.length // 2)), keys.length)}


def some_quantiles(draw: random.Random, keys: Keys, whole: int = 1) -> dict[str, Any]:
    count = min(draw.choice((1, 1, 3, 20, 300)), 2 * keys.length)
    return {"q": 0.9 * whole if count == 1 else np.linspace(0.02, 0.98, count) * whole}


def quantiles_for_cupy(draw: random.Random, keys: Keys, whole: int = 1) -> dict[str, Any]:
    """CuPy 14.2 gets several quantiles of just one row wrong."""
    q = draw.choice((0.3, np.array([0.1, 0.5, 0.9])))
    return {"q": np.multiply(q if keys.size > keys.length else 0.3, whole).tolist()}


def quantiles_by_any_method(draw: random.Random, keys: Keys) -> dict[str, Any]:
    chosen = {**some_quantiles(draw, keys), "method": draw.choice(("linear", "nearest", "hazen", "inverted_cdf"))}
    if chosen["method"] == "inverted_cdf":
        chosen["weights"] = np.random.default_rng(1).integers(1, 9, keys.length).astype(float)
    return chosen


def one_of(**choices: Sequence[Any]) -> Options:
    return lambda draw, keys: {name: draw.choice(values) for name, values in choices.items()}


def some_window(draw: random.Random, keys: Keys) -> dict[str, Any]:
    return {"window": min(draw.choice((2, 3, 5, 16, 65, 300, 5001, 50_000)), keys.length)}


def top_k(draw: random.Random, most: int) -> Case:
    """NumPy has no top-k, so it partitions and sorts."""
    keys = draw_rows(draw, most, NUMBERS)
    k, axis = some_k(draw, keys)["k"], keys.axis

    def theirs(a: Any) -> Any:
        indices = np.argpartition(a, -k, axis).take(range(keys.length - k, keys.length), axis)
        return np.flip(np.sort(np.take_along_axis(a, indices, axis), axis), axis)

    return Case(keys, f"k={k}", lambda a: clrsort.topk(a, k, axis).values, theirs)


def as_columns(a: Any, axis: int) -> Any:
    rows = np.moveaxis(a, axis, 0)
    return find("pandas.DataFrame")(rows.reshape(len(rows), -1), copy=False)


def move_quantile(draw: random.Random, most: int) -> Case:
    keys = draw_rows(draw, most // 32, NUMBERS)
    window, axis = some_window(draw, keys)["window"], keys.axis
    return Case(
        keys,
        f"window={window}",
        lambda a: np.moveaxis(find("clrsort.move_quantile")(a, window, 0.3, axis=axis), axis, 0),
        lambda a: as_columns(a, axis).rolling(window).quantile(0.3).to_numpy(),
    )


def by_group(name: str, **given: float) -> Maker:
    def make(draw: random.Random, most: int) -> Case:
        keys = draw_rows(draw, most // 4, NUMBERS)
        groups = max(keys.length // draw.choice((2, 30, 1000, keys.length)), 1)
        labels, axis = np.random.default_rng(1).permutation(keys.length) % groups, keys.axis
        return Case(
            keys,
            f"{groups} groups",
            lambda a: np.moveaxis(find(f"clrsort.group_{name}")(a, labels, **given, axis=axis), axis, 0),
            lambda a: getattr(as_columns(a, axis).groupby(labels), name)(**given).to_numpy(),
            nans=0.01,
        )

    return make


def by_segment(name: str, **given: float) -> Maker:
    """The peer of a sort is SciPy's of a CSR matrix's indices, and that of a statistic is pandas' groupby."""

    def make(draw: random.Random, most: int) -> Case:
        size, usual = draw.choice((1000, most // 64, most // 4)), draw.choice((2, 9, 30, 300, 20_000))
        keys = Keys((size,), 0, "i4" if name == "sort" else draw.choice(NUMBERS), "rows", "random")
        offsets = np.unique([0, size, *np.random.default_rng(1).integers(size, size=size // usual)]).astype("i4")
        labels, values = np.repeat(np.arange(len(offsets) - 1), np.diff(offsets)), np.ones(size)

        def theirs(a: Any) -> Any:
            if name != "sort":
                return getattr(as_columns(a, 0).groupby(labels), name)(**given).to_numpy()
            matrix = find("scipy.sparse.csr_array")((values, a, offsets), (len(offsets) - 1, (1 << 31) - 1))
            return matrix.sorted_indices().indices

        def ours(a: Any) -> Any:
            if name == "sort":
                return clrsort.sort_segments(a, offsets, values)[0]
            return find(f"clrsort.{name}_segments")(a, offsets, **given)

        return Case(keys, f"{len(offsets) - 1} segments", ours, theirs)

    return make


def on_images(name: str, home: str) -> Maker:
    """The namesake's time grows with the window, so the image shrinks with it."""

    def make(draw: random.Random, most: int) -> Case:
        area = draw.choice((2, 9, 25, 49, 130, 500, 2000))
        keys = draw_image(draw, most // area, NUMBERS)
        axes = len(keys.shape)
        size = tuple(min(max(round(area ** (1 / axes)), 2), side) for side in keys.shape)
        given: dict[str, Any] = {"mode": draw.choice(("reflect", "nearest", "constant", "wrap")), "size": size}
        if axes > 1 and min(size) > 2 and draw.random() < 0.3:
            squares = sum((index - (side - 1) / 2) ** 2 / side**2 for index, side in zip(np.indices(size), size))
            given["footprint"] = np.asarray(squares) <= 1 / 4
            del given["size"]
        if name == "rank_filter":
            given["rank"] = draw.choice((0, -1, 1))
        elif name == "percentile_filter":
            given["percentile"] = draw.choice((10, 75))
        own, other = find(f"clrsort.ndimage.{name}"), find(f"{home}.{name}")
        theirs = dict(given)
        if "footprint" in given and home.startswith("cupy"):
            theirs["footprint"] = find("cupy.asarray")(given["footprint"])
        return Case(keys, describe(given), lambda a: own(a, **given), lambda a: other(a, **theirs))

    return make


def nanmedian_filter(draw: random.Random, most: int) -> Case:
    """SciPy has none, so NumPy takes the medians of a view of all the windows."""
    width = draw.choice((2, 3, 5, 9))
    keys = draw_image(draw, most // 64, FLOATS)
    axes = len(keys.shape)

    def theirs(a: Any) -> Any:
        padded = np.pad(a, (width // 2, (width - 1) // 2), "edge")
        return np.nanmedian(np.lib.stride_tricks.sliding_window_view(padded, (width,) * axes), range(axes, 2 * axes))

    if math.prod(keys.shape) * width**axes > most:
        return nanmedian_filter(draw, most)
    return Case(
        keys, f"size={width}", lambda a: clrsort.ndimage.nanmedian_filter(a, width, mode="nearest"), theirs, 0.05
    )


def percentiles(draw: random.Random, keys: Keys) -> dict[str, Any]:
    return some_quantiles(draw, keys, 100)


def torch_calls() -> dict[str, Maker]:
    def beside_torch(name: str, options: Options = no_options, dtypes: Sequence[str] = (*NUMBERS, "f2")) -> Maker:
        nans, slowness = 0.01 if "nan" in name else 0, 4 if "quantile" in name else 1
        return on_rows(f"clrsort.torch.{name}", f"torch.{name}", options, dtypes, nans, slowness)

    return {
        "torch.sort": beside_torch("sort"),
        "torch.argsort": beside_torch("argsort"),
        "torch.topk": beside_torch("topk", some_k),
        "torch.kthvalue": beside_torch("kthvalue", some_k),
        "torch.median": beside_torch("median"),
        "torch.nanmedian": beside_torch("nanmedian"),
        "torch.quantile": beside_torch("quantile", some_quantiles, FLOATS),
        "torch.nanquantile": beside_torch("nanquantile", some_quantiles, FLOATS),
    }


FILTERS = ("median_filter", "rank_filter", "percentile_filter")

ON_A_CPU: dict[str, Maker] = {
    "sort": on_rows("clrsort.sort", "numpy.sort", one_of(stable=(None, None, True)), (*NUMBERS, "f2", ">f4")),
    "argsort": on_rows("clrsort.argsort", "numpy.argsort", one_of(stable=(None, True)), (*NUMBERS, "f2", ">f4")),
    "topk": top_k,
    "median": on_rows("clrsort.median", "numpy.median", dtypes=(*NUMBERS, ">f4")),
    "nanmedian": on_rows("clrsort.nanmedian", "numpy.nanmedian", nans=0.05, slowness=4),
    "quantile": on_rows("clrsort.quantile", "numpy.quantile", quantiles_by_any_method, slowness=4),
    "percentile": on_rows("clrsort.percentile", "numpy.percentile", percentiles, slowness=2),
    "nanquantile": on_rows("clrsort.nanquantile", "numpy.nanquantile", some_quantiles, FLOATS, 0.05, 32),
    "nanpercentile": on_rows("clrsort.nanpercentile", "numpy.nanpercentile", percentiles, FLOATS, 0.05, 32),
    "move_median": on_rows(
        "clrsort.move_median", "bottleneck.move_median", some_window, ("i4", "i8", *FLOATS), 0.01, 2
    ),
    "move_quantile": move_quantile,
    "sort_segments": by_segment("sort"),
    "median_segments": by_segment("median"),
    "quantile_segments": by_segment("quantile", q=0.3),
    "group_median": by_group("median"),
    "group_quantile": by_group("quantile", q=0.3),
    **{name: on_images(name, "scipy.ndimage") for name in FILTERS},
    "nanmedian_filter": nanmedian_filter,
    **{
        name: on_rows(f"clrsort.stats.{name}", f"astropy.stats.{name}", dtypes=FLOATS, slowness=4)
        for name in ("sigma_clip", "sigma_clipped_stats", "mad_std", "biweight_location")
    },
    **{
        name: on_rows(f"clrsort.stats.{name}", f"scipy.stats.{name}", slowness=4)
        for name in ("median_abs_deviation", "iqr", "rankdata", "mode")
    },
    "trim_mean": on_rows("clrsort.stats.trim_mean", "scipy.stats.trim_mean", one_of(proportiontocut=(0.1, 0.3))),
    **torch_calls(),
}

# The other calls have no namesake there.
ON_A_GPU: dict[str, Maker] = {
    **{name: on_rows(f"clrsort.{name}", f"cupy.{name}", slowness=4) for name in ("sort", "argsort", "median")},
    "nanmedian": on_rows("clrsort.nanmedian", "cupy.nanmedian", dtypes=FLOATS, nans=0.05, slowness=64),
    "quantile": on_rows("clrsort.quantile", "cupy.quantile", quantiles_for_cupy, slowness=4),
    "percentile": on_rows("clrsort.percentile", "cupy.percentile", partial(quantiles_for_cupy, whole=100), slowness=4),
    "trim_mean": on_rows(
        "clrsort.stats.trim_mean", "cupyx.scipy.stats.trim_mean", one_of(proportiontocut=(0.1,)), slowness=4
    ),
    **{name: on_images(name, "cupyx.scipy.ndimage") for name in FILTERS},
    **torch_calls(),
}
