"""Remembers the work that was enqueued for pyopencl arrays until it is done, with all that it uses."""

import gc
import os
import threading
import time
from collections import deque
from collections.abc import Sequence
from typing import Any

import pyopencl as cl

from ._device import last_waits

# Work may depend on a user event that nobody will set, so the wait at exit has a limit.
_LONGEST_WAIT_SECONDS = 10
_POLL_SECONDS = 0.002

_pending: deque[tuple[cl.Event, Sequence[object]]] = deque()
_forgetting = threading.Lock()
_process = os.getpid()


def _is_done(event: cl.Event) -> bool:
    return bool(event.command_execution_status <= cl.command_execution_status.COMPLETE)  # Errors are less.


def _forget_done() -> None:
    with _forgetting:
        while _pending and _is_done(_pending[0][0]):
            _pending.popleft()


def remember(event: cl.Event, used: Sequence[object]) -> None:
    _pending.append((event, used))
    if not _forgetting.locked():
        _forget_done()


def _on_collection(phase: str, info: dict[str, Any]) -> None:
    """A MemoryPool collects garbage before it gives up on an allocation."""
    if phase == "start" and info["generation"] == 2 and os.getpid() == _process and not _forgetting.locked():
        _forget_done()


def _finish() -> None:
    """PoCL compiles in its own threads when a kernel first runs, and crashes if the process exits meanwhile."""
    gc.callbacks.remove(_on_collection)
    deadline = time.monotonic() + _LONGEST_WAIT_SECONDS
    for event, _ in list(_pending) if os.getpid() == _process else []:
        if not _is_done(event):
            event.command_queue.flush()
        while not _is_done(event) and time.monotonic() < deadline:
            time.sleep(_POLL_SECONDS)


gc.callbacks.append(_on_collection)
last_waits.append(_finish)
