"""The generator against its command."""

import re
import subprocess
from pathlib import Path

import pytest

import clrsort
from clrsort import _generator

COMMAND = Path(clrsort.__file__).parents[2] / "gen" / "cli" / "clrs-gen"


@pytest.mark.parametrize(
    ("what", "options"),
    [
        ("sort", {"type": "f32", "length": 5, "network": "odd-even", "descending": True, "name": "five"}),
        (
            "median",
            {"type": "float", "length": 4, "median": "upper", "skip_nan": True, "language": "cuda", "name": "mine"},
        ),
        ("select", {"type": "u8", "length": 9, "rank": 0, "lanes": 4, "name": "mine"}),
        ("topk", {"type": "float", "length": 3, "payload": "uint", "no_nan": True, "name": "mine"}),
        ("sort", {"length": 4, "language": "json"}),
        ("sort", {"type": "float", "length": 3, "in_vector": True, "runtime_count": True, "name": "mine"}),
        ("sort", {"type": "struct hit", "length": 4, "less": "a.t < b.t", "name": "mine"}),
        ("select", {"type": "f32", "length": 5, "language": "wgsl"}),
        ("array", {"type": "char", "length": 8, "align": 4, "name": "ring"}),
        ("bundle", {"type": "u16", "network": "batcher", "language": "c"}),
        ("diagram", {"length": 5, "rank": 2}),
    ],
)
def test_generate_gives_what_the_command_prints(what, options):
    words = [f"--{name.replace('_', '-')}" + ("" if value is True else f"={value}") for name, value in options.items()]
    printed = subprocess.run([COMMAND, what, *words], capture_output=True, text=True, check=True).stdout
    assert clrsort.generate(what, **options) == printed


def test_generate_has_every_option_of_the_command():
    usage = subprocess.run([COMMAND, "--help"], capture_output=True, text=True, check=True).stdout
    options = {name.replace("-", "_") for name in re.findall("--([a-z-]+)", usage)} - {"help", "version", "output"}
    assert options == {*_generator._CHOICES, *_generator._TEXTS, *_generator._NUMBERS, *_generator._FLAGS} - {"what"}


@pytest.mark.parametrize(
    ("options", "error", "cause"),
    [
        ({"length": 1000}, ValueError, "length"),
        ({"length": (1 << 32) + 4}, ValueError, "out of range"),
        ({"length": 4.0}, TypeError, "integer"),
        ({"network": "x"}, ValueError, "odd-even"),
        ({"name": "a\0b"}, ValueError, "null"),
        ({"name": "a; b"}, ValueError, "name"),
        ({"colour": 1}, TypeError, "colour"),
    ],
)
def test_bad_options_are_refused(options, error, cause):
    with pytest.raises(error, match=cause):
        clrsort.generate("sort", **{"type": "f32", "length": 4, **options})
