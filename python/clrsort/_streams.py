"""Orders two CUDA streams, for a framework that has no call for that."""

import ctypes
from functools import cache

_WITHOUT_TIMING = 2


@cache
def _driver() -> ctypes.CDLL:
    return ctypes.CDLL("libcuda.so.1")


def _call(name: str, *arguments: object) -> None:
    if status := getattr(_driver(), name)(*arguments):
        raise RuntimeError(f"{name} failed with CUDA's error {status}")


def make_wait(waiting: int, awaited: int) -> None:
    """Work that is enqueued on `waiting` from now on follows all that is on `awaited`. The host does not wait."""
    context, event = ctypes.c_void_p(), ctypes.c_void_p()
    _call("cuStreamGetCtx", ctypes.c_void_p(awaited), ctypes.byref(context))
    _call("cuCtxPushCurrent_v2", context)
    try:
        _call("cuEventCreate", ctypes.byref(event), _WITHOUT_TIMING)
        _call("cuEventRecord", event, ctypes.c_void_p(awaited))
        _call("cuStreamWaitEvent", ctypes.c_void_p(waiting), event, 0)
    finally:
        if event:
            _call("cuEventDestroy_v2", event)
        _call("cuCtxPopCurrent_v2", ctypes.byref(context))
