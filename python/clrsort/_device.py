"""Chooses the device that works on host arrays, and keeps it safe across fork and exit."""

import atexit
import os
import sys
import time
from collections.abc import Callable
from typing import Any

from . import _native

_BUILT_IN = "host"
_POLL_SECONDS = 0.002

# Handles live as long as the process, since they hold its built kernels.
_handles: dict[str | None, Any] = {}
_chosen: str | None = None

# What to call at exit, after the last call of the library has returned.
last_waits: list[Callable[[], None]] = []


def _handle_of(name: str) -> Any:
    # Where threads race, one handle wins and the others are dropped. A lock could be inherited by a forked child.
    return _handles.get(name) or _handles.setdefault(name, _native.open_device(name))


def _has_built_in() -> bool:
    """The library may have been built without it."""
    try:
        _handle_of(_BUILT_IN)
    except RuntimeError:
        return False
    return True


def _open(device: str | None) -> Any:
    name = device or os.environ.get("CLRS_DEVICE", "")
    is_configured = bool(os.environ.get("CLRS_INSTRUCTION_SET"))  # Then its failure must not pass in silence.
    if name.lower() == _BUILT_IN or (name.lower() in ("", "cpu") and (is_configured or _has_built_in())):
        name = _BUILT_IN
    return _handles.setdefault(device, _handle_of(name))


def current_handle() -> Any:
    return _handles.get(_chosen) or _open(_chosen)


def devices() -> list[str]:
    """Return the names of the devices: "host", which is the built-in one, and then OpenCL's. `use` takes any of them."""
    return [_BUILT_IN] * _has_built_in() + _native.list_opencl()


class Choice:
    """What `use` returns. At the end of a `with`, it brings back the device that was in use before."""

    def __init__(self, earlier: str | None) -> None:
        self._earlier = earlier

    def __enter__(self) -> None:
        pass

    def __exit__(self, *_: object) -> None:
        global _chosen
        _chosen = self._earlier


def use(device: str | None) -> Choice:
    """Open a device, and run later calls of all threads on it: from now on, or until the end of a `with`.

    `device` is "host" or "cpu" for the built-in device, "gpu", or part of an OpenCL device's or platform's name, in any
    letter case. None is the default: `$CLRS_DEVICE`, else the built-in device. A name that fits no device raises
    RuntimeError, which lists OpenCL's.
    """
    global _chosen
    if not isinstance(device, str | None):
        raise TypeError(f"device must be a name or None, not {type(device).__name__}")
    if device and "\0" in device:
        raise ValueError("device has a null character")
    _open(device)
    earlier, _chosen = _chosen, device
    return Choice(earlier)


@atexit.register
def _before_exit() -> None:
    """Lets daemon threads leave the library, since a driver crashes if the process exits while it compiles."""
    while _native.begin_exit():
        time.sleep(_POLL_SECONDS)
    for wait in last_waits:
        wait()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_native.after_fork)
