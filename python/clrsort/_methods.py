"""NumPy's methods of finding a quantile."""

import math
from typing import NamedTuple

from . import _native


class Method(NamedTuple):
    number: int  # the clrs_method
    picks_a_key: bool = False  # so that the result has the keys' dtype
    has_whole_ends: bool = False  # NumPy finds the position of an integer `q` in integers
    alpha: float = 0  # Hyndman and Fan's, for the methods that count ranks from 1
    beta: float = 1


METHODS = {
    "linear": Method(_native.METHOD_LINEAR, has_whole_ends=True),
    "lower": Method(_native.METHOD_LOWER, picks_a_key=True),
    "higher": Method(_native.METHOD_HIGHER, picks_a_key=True),
    "nearest": Method(_native.METHOD_NEAREST, picks_a_key=True),
    "midpoint": Method(_native.METHOD_MIDPOINT),
    "inverted_cdf": Method(_native.METHOD_INVERTED_CDF, picks_a_key=True),
    "averaged_inverted_cdf": Method(_native.METHOD_AVERAGED_INVERTED_CDF, has_whole_ends=True),
    "closest_observation": Method(_native.METHOD_CLOSEST_OBSERVATION, picks_a_key=True),
    "interpolated_inverted_cdf": Method(_native.METHOD_INTERPOLATED_INVERTED_CDF, has_whole_ends=True),
    "hazen": Method(_native.METHOD_HAZEN, alpha=0.5, beta=0.5),
    "weibull": Method(_native.METHOD_WEIBULL, has_whole_ends=True, beta=0),
    "median_unbiased": Method(_native.METHOD_MEDIAN_UNBIASED, alpha=1 / 3, beta=1 / 3),
    "normal_unbiased": Method(_native.METHOD_NORMAL_UNBIASED, alpha=3 / 8, beta=3 / 8),
}


def take_method(name: str) -> Method:
    if not isinstance(name, str) or name not in METHODS:
        raise ValueError(f"{name!r} is not a valid method: use one of {', '.join(METHODS)}")
    return METHODS[name]


def position_among(count: int, q: float, number: int) -> float:
    """The rank, from 0, at which a line through the sorted keys has the quantile of the method with this number."""
    method = next(each for each in METHODS.values() if each.number == number)
    first = int(number >= _native.METHOD_INVERTED_CDF)
    at = (count - 1 + first) * q + (method.alpha + q * (1 - method.alpha - method.beta))
    stepped = {
        _native.METHOD_LOWER: math.floor(at),
        _native.METHOD_HIGHER: math.ceil(at),
        _native.METHOD_NEAREST: round(at),
        _native.METHOD_MIDPOINT: (math.floor(at) + math.ceil(at)) / 2,
        _native.METHOD_INVERTED_CDF: math.ceil(at),
        _native.METHOD_AVERAGED_INVERTED_CDF: (math.floor(at) + 1 + math.ceil(at)) / 2,
        _native.METHOD_CLOSEST_OBSERVATION: round(at),
    }
    return min(max(stepped.get(number, at) - first, 0), count - 1)
