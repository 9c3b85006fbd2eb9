"""Runs the programs of docs/recipes.md and docs/stats.md, and compares each recipe with the library that it replaces."""

import re
from pathlib import Path

import ccdproc
import numpy as np
import pandas as pd
import pytest
import scipy.stats
import xarray as xr

DOCS = Path(__file__).parents[2] / "docs"


def programs_of(page):
    return re.findall(r"^```python\n(.*?)^```", (DOCS / page).read_text("utf-8"), re.DOTALL | re.MULTILINE)


def recipe(name):
    """Each must run by itself."""
    (program,) = [each for each in programs_of("recipes.md") if f"\ndef {name}(" in each]
    names = {}
    exec(program, names)
    return names[name]


def spiky(shape):
    rng = np.random.default_rng(0)
    return rng.normal(1000, 30, shape) + (rng.random(shape) < 0.03) * rng.uniform(500, 5000, shape)


def test_the_manuals_first_program_prints_what_it_says(capsys):
    program = programs_of("stats.md")[0]
    exec(program, {})
    assert f"# {capsys.readouterr().out}" == program.splitlines(keepends=True)[-1]


@pytest.mark.parametrize("dtype", ["f8", ">f4", "u2"])
def test_combine(dtype):
    frames = spiky((15, 20, 30)).astype(dtype)
    combiner = ccdproc.Combiner([ccdproc.CCDData(frame, unit="adu") for frame in frames])
    combiner.sigma_clipping(4, 2.5, func="median", dev_func="mad_std")
    expected = combiner.average_combine()
    mean, error = recipe("combine")(frames, 4, 2.5)
    assert mean.max() < 1100
    np.testing.assert_allclose(mean, expected.data, 1e-6)
    np.testing.assert_allclose(error, expected.uncertainty.array, 1e-5)


def test_composite():
    rng = np.random.default_rng(0)
    values = rng.integers(0, 9, (12, 3, 20, 30), np.uint16)
    scenes = xr.DataArray(values, dims=["time", "band", "y", "x"], coords={"band": ["red", "green", "blue"]})
    clouds = xr.DataArray(rng.random((12, 20, 30)) < 0.7, dims=["time", "y", "x"])
    expected = scenes.where(~clouds & (scenes != 0)).median("time")
    assert expected.isnull().any()
    xr.testing.assert_equal(recipe("composite")(scenes, clouds), expected)


def test_hampel():
    signal = pd.Series(spiky(500))
    windows = signal.rolling(11, center=True)
    medians = windows.median()
    deviations = windows.apply(
        lambda window: np.median(abs(window - np.median(window))), raw=True
    ) / scipy.stats.norm.ppf(0.75)
    expected = signal.mask(abs(signal - medians) > 3 * deviations, medians)
    assert (expected != signal).sum() > 10
    np.testing.assert_array_equal(recipe("hampel")(signal.to_numpy()), expected)


def test_spearman():
    table = np.round(spiky((300, 4)).cumsum(1), -1)
    found = recipe("spearman")(table)
    np.testing.assert_allclose(found, scipy.stats.spearmanr(table).statistic, 1e-12)
    np.testing.assert_allclose(found, pd.DataFrame(table).corr(method="spearman"), 1e-12)
