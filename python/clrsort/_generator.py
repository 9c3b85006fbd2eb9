"""The generator of sorting networks. It needs no device."""

import operator
from typing import Any

from . import _native

# Each with the prefix of its constants, and their names. The extension module takes all options in this order.
_CHOICES = {
    "what": ("GEN_", ("sort", "median", "select", "topk", "array", "bundle", "diagram")),
    "network": ("GEN_NETWORK_", ("best", "bubble", "shell", "odd-even", "batcher")),
    "median": ("GEN_MEDIAN_", ("mean", "lower", "upper")),
    "language": ("GEN_LANGUAGE_", ("opencl", "c", "cuda", "glsl", "hlsl", "wgsl", "metal", "json")),
}
_TEXTS = ("type", "name", "payload", "less")
_NUMBERS = ("length", "lanes", "align", "rank")
_FLAGS = ("descending", "skip_nan", "no_nan", "runtime_count", "in_vector")


def _field(option: str, value: str | int) -> Any:
    if option in _CHOICES:
        prefix, names = _CHOICES[option]
        if value not in names:
            raise ValueError(f"{option} is {value!r}, not one of {', '.join(names)}")
        return getattr(_native, prefix + str(value).upper().replace("-", "_"))
    if option in _TEXTS:
        if not isinstance(value, str):
            raise TypeError(f"{option} must be a str, not {type(value).__name__}")
        if "\0" in value:
            raise ValueError(f"{option} has a null character")
        return value
    if option in _NUMBERS:
        if isinstance(value, str):
            raise TypeError(f"{option} must be an integer, not str")
        # To the library, 0 means that an option is left out.
        if not (option != "rank") <= operator.index(value) < 1 << 32:
            raise ValueError(f"{option} is {value}, which is out of range")
        return operator.index(value)
    if option in _FLAGS:
        return bool(value)
    raise TypeError(f"generate() got an unexpected keyword argument {option!r}")


def generate(what: str, **options: str | int | None) -> str:
    """Return the source code that `clrs-gen WHAT` prints.

    Each option of that command but `--output` is a keyword, with `_` for `-` in its name. Flags are booleans, and None
    leaves an option out:

        generate("median", type="float", length=9, language="cuda", skip_nan=True)
    """
    given = {"what": what, **{option: value for option, value in options.items() if value is not None}}
    fields = {option: _field(option, value) for option, value in given.items()}
    return _native.generate(
        tuple(fields.get(option, 0) for option in _CHOICES),
        tuple(fields.get(option) for option in _TEXTS),
        tuple(fields.get(option, 0) for option in _NUMBERS),
        tuple(fields.get(option, False) for option in _FLAGS),
        "rank" in fields,
    )
