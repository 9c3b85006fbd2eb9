"""NumPy's own tests of its quantiles, from the installed package, with clrsort's calls in their place."""

import importlib
import warnings

import numpy as np
import pytest

import clrsort

# Earlier releases give other dtypes, and take some bad weights.
if np.lib.NumpyVersion(np.__version__) < "2.4.0":
    pytest.skip("clrsort follows NumPy 2.4", allow_module_level=True)

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

FRACTIONS = "its keys or its q are Fractions, which NumPy computes with as objects"
WARNINGS = "it wants a warning for a row with no keys, where clrsort gives NaN in silence"
LEFT_OUT = {
    "test_fraction": FRACTIONS,
    "test_weibull_fraction": FRACTIONS,
    "test_quantile_gh_29003_Fraction": FRACTIONS,
    "test_percentile_gh_29003_Fraction": FRACTIONS,
    "test_allnans": WARNINGS,
    "test_empty": WARNINGS,
}
# So are the cases of any test whose keys are long doubles or objects.
OTHER_KEYS = "gO"


@pytest.fixture(autouse=True)
def clrsort_in_numpys_place(request, monkeypatch):
    if request.node.originalname in LEFT_OUT:
        pytest.skip(LEFT_OUT[request.node.originalname])
    parameters = request.node.callspec.params if hasattr(request.node, "callspec") else {}
    if np.dtype(parameters.get("dtype", parameters.get("input_dtype"))).char in OTHER_KEYS:
        pytest.skip("clrsort takes no such keys")
    for call in ("quantile", "nanquantile", "percentile", "nanpercentile"):
        monkeypatch.setattr(np, call, getattr(clrsort, call))


with warnings.catch_warnings():
    warnings.simplefilter("ignore", pytest.PytestUnknownMarkWarning)
    _plain = importlib.import_module("numpy.lib.tests.test_function_base")
    _with_nans = importlib.import_module("numpy.lib.tests.test_nanfunctions")
TestQuantile, TestPercentile = _plain.TestQuantile, _plain.TestPercentile
TestNanQuantile, TestNanPercentile = _with_nans.TestNanFunctions_Quantile, _with_nans.TestNanFunctions_Percentile
