"""Devices, threads, fork and exit."""

import os
import platform
import subprocess
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from arrays import LENGTH, assert_same, random_keys

import clrsort

# What a script puts in `at_exit` runs after clrsort's own handler, since the first to be registered is the last to run.
PRELUDE = f"""
import atexit, os, signal, sys, threading, time, numpy as np
at_exit = []
atexit.register(lambda: [function() for function in at_exit])
import clrsort
keys = np.ones((40, {LENGTH}), 'f4')
"""

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's processes")


def output_of(script, **environment):
    """What a new interpreter prints. It must exit cleanly and soon."""
    command = [sys.executable, "-W", "ignore::DeprecationWarning", "-c", PRELUDE + textwrap.dedent(script)]
    done = subprocess.run(command, env={**os.environ, **environment}, capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_an_instruction_set_that_cannot_run_is_no_cause_to_take_another_device():
    script = """
        try:
            clrsort.sort(keys)
        except RuntimeError as error:
            print(error)
    """
    foreign = "neon" if platform.machine() in ("x86_64", "AMD64") else "avx2"
    assert "CLRS_INSTRUCTION_SET" in output_of(script, CLRS_INSTRUCTION_SET=foreign, CLRS_DEVICE="")


def test_use_switches_devices_for_good_or_for_a_while():
    script = """
        from clrsort._device import current_handle
        first, second = clrsort.devices()[1:3]
        handles = []
        clrsort.use(first.upper())
        handles.append(current_handle())
        with clrsort.use(second):
            handles.append(current_handle())
        handles.append(current_handle())
        print(handles[0] == handles[2] != handles[1])
    """
    assert output_of(script, POCL_DEVICES="basic pthread") == "True\n"


def test_the_built_in_device_is_the_default_and_comes_first():
    script = """
        from clrsort._device import current_handle
        handles = [current_handle()]
        for name in ("host", "CPU", clrsort.devices()[0], None):
            clrsort.use(name)
            handles.append(current_handle())
        print(clrsort.devices()[0], len(set(handles)))
    """
    assert output_of(script, CLRS_DEVICE="") == output_of(script, CLRS_DEVICE="cpu") == "host 1\n"


def test_the_environment_names_the_default_device():
    script = """
        from clrsort._device import current_handle
        default = current_handle()
        with clrsort.use(clrsort.devices()[1]):
            print(current_handle() is default)
    """
    assert output_of(script, CLRS_DEVICE=clrsort.devices()[1]) == "True\n"


def test_an_unknown_device_raises_and_changes_nothing():
    with pytest.raises(RuntimeError, match="an abacus") as raised:
        clrsort.use("an abacus")
    assert all(name in str(raised.value) for name in clrsort.devices()[1:])
    assert_same(clrsort.sort(np.ones(LENGTH, "f4")), np.ones(LENGTH, "f4"))


def test_threads_call_at_once():
    batches = [random_keys((5 ** (seed % 8), LENGTH), "f4", seed) for seed in range(80)]
    with ThreadPoolExecutor(4) as pool:
        for got, keys in zip(pool.map(clrsort.sort, batches), batches, strict=True):
            assert_same(got, np.sort(keys))


@on_linux
def test_without_a_driver_only_opencl_devices_are_missing(tmp_path):
    script = """
        print(clrsort.devices(), clrsort.sort(keys).sum() == keys.size)
        try:
            clrsort.use("gpu")
        except RuntimeError as error:
            print(error)
    """
    listing, message = output_of(script, OCL_ICD_VENDORS=str(tmp_path), OCL_ICD_FILENAMES="").split("\n", 1)
    assert listing == "['host'] True"
    assert "driver" in message


@on_linux
def test_calls_load_no_driver_or_framework_and_change_no_signal_handler():
    script = """
        def signals():
            return [line for line in open("/proc/self/status") if line.startswith(("SigBlk", "SigIgn", "SigCgt"))]
        threading.Thread().start()  # The C library takes a signal of its own with the first thread.
        before = signals()
        clrsort.median(np.ones((100_000, 9)), 1), clrsort.sort([[2, 1]])
        libraries = open("/proc/self/maps").read().lower()
        print(signals() == before, "opencl" in libraries, "libcuda" in libraries)
        print(sorted({"astropy", "numpy.ma", "pyopencl", "scipy", "torch"} & set(sys.modules)))
    """
    assert output_of(script) == "True False False\n[]\n"


FORK = """
def in_child(function):
    if os.fork() == 0:
        signal.alarm(60)
        try:
            print(function(), flush=True)
        except RuntimeError as error:
            print("spawn" if "spawn" in str(error) else error, flush=True)
        raise SystemExit
    assert os.wait()[1] == 0
"""


@on_linux
def test_a_child_that_is_forked_during_calls_works():
    script = """
        many = np.random.default_rng(0).random((30_000, 20), "f4")
        def sort_forever():
            while True:
                clrsort.sort(many)
        threading.Thread(target=sort_forever, daemon=True).start()
        for _ in range(10):
            in_child(lambda: np.array_equal(clrsort.sort(many), np.sort(many)))
    """
    assert output_of(FORK + textwrap.dedent(script)) == "True\n" * 10


@on_linux
def test_a_forked_child_cannot_use_a_driver_that_its_parent_had_used():
    script = """
        def sort_on(device):
            with clrsort.use(device):
                return clrsort.sort(keys).sum() == keys.size

        sort_on("host")
        in_child(lambda: sort_on(clrsort.devices()[1]))
        name = clrsort.devices()[1]
        sort_on(name)
        in_child(lambda: sort_on(name))
        in_child(lambda: sort_on("host"))
    """
    assert output_of(FORK + textwrap.dedent(script)) == "True\nspawn\nTrue\n"


@pytest.mark.parametrize("device", [0, 1], ids=["built-in", "building a kernel"])
def test_the_interpreter_exits_during_a_daemon_threads_call(device, tmp_path):
    script = f"""
        clrsort.use(clrsort.devices()[{device}])
        def sort_forever():
            while True:
                clrsort.sort(np.ones((100_000, {LENGTH}), "f4"))
        threading.Thread(target=sort_forever, daemon=True).start()
        time.sleep(0.1)
    """
    assert output_of(script, POCL_CACHE_DIR=str(tmp_path), CLRS_CACHE_DIR="") == ""


INTERRUPTS = """
def is_interrupted(call, seconds):
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        signal.setitimer(signal.ITIMER_REAL, seconds)
        call()
        signal.setitimer(signal.ITIMER_REAL, 0)
    except KeyboardInterrupt:
        return True
    return False
"""


@on_linux
@pytest.mark.parametrize("where", ["host", "opencl", "pyopencl"])
def test_the_interpreter_exits_after_a_thousand_interrupts(where):
    script = f"""
        if {where == "opencl"}:
            clrsort.use(clrsort.devices()[1])
        if {where == "pyopencl"}:
            import pyopencl as cl, pyopencl.array
            keys = cl.array.to_device(cl.CommandQueue(cl.Context(cl.get_platforms()[0].get_devices()[:1])), keys)
        clrsort.sort(keys)
        def sort_for_a_while():
            for _ in range(10_000):
                clrsort.sort(keys, out=keys)
        sys.unraisablehook = lambda _: None  # An interrupt may land in a finalizer.
        print(sum(is_interrupted(sort_for_a_while, 1e-4 + i * 1e-7) for i in range(1000)) > 900)
    """
    assert output_of(INTERRUPTS + textwrap.dedent(script)) == "True\n"


@on_linux
def test_ctrl_c_ends_a_call_that_would_take_hours():
    script = """
        windows = np.lib.stride_tricks.sliding_window_view(np.random.default_rng(0).random(8_000_000, "f4"), 4_000_000)
        print(is_interrupted(lambda: clrsort.median(windows, 1), 0.1), clrsort.median(keys))
    """
    assert output_of(INTERRUPTS + textwrap.dedent(script)) == "True 1.0\n"


@on_linux
@pytest.mark.parametrize(("shape", "dtype"), [((-1,), "i8"), ((-1, 4000), "i8"), ((-1, 4000), ">i8")], ids=str)
def test_an_interrupted_sort_in_place_loses_no_key(shape, dtype):
    script = f"""
        given = np.random.default_rng(0).integers(1 << 40, size=12_000_000).astype("{dtype}").reshape({shape})
        sums = lambda a: [a.sum(-1).tolist(), (a * a).sum(-1).tolist()]
        for seconds in (0.001, 0.06):
            keys = given.copy()
            was_interrupted = is_interrupted(lambda: clrsort.sort(keys, out=keys), seconds)
            print((was_interrupted or seconds > 0.001) and sums(keys) == sums(given))
    """
    assert output_of(INTERRUPTS + textwrap.dedent(script)) == "True\n" * 2


@on_linux
def test_a_signal_handler_and_other_threads_run_during_a_call():
    script = """
        windows = np.lib.stride_tricks.sliding_window_view(np.random.default_rng(0).random(8_000_000, "f4"), 4_000_000)
        def handle(*_):
            print(clrsort.median(np.ones((100_000, 9)), 1).sum())
            raise SystemExit
        signal.signal(signal.SIGUSR1, handle)
        threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGUSR1]).start()
        clrsort.median(windows, 1)
    """
    assert output_of(script) == "100000.0\n"


@on_linux
def test_a_lack_of_scratch_memory_is_a_memory_error():
    script = """
        import resource
        long_row = np.arange(20_000_000.0)[::-1].copy()
        clrsort.sort(long_row[:1_000_000])
        in_use = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (in_use + long_row.nbytes + (20 << 20), -1))
        try:
            clrsort.argsort(long_row)
        except MemoryError as error:
            print(type(error) is MemoryError, clrsort.median(keys))  # NumPy raises a subclass.
    """
    assert output_of(script) == "True 1.0\n"


def test_the_interpreter_exits_only_after_the_work_on_device_arrays():
    script = """
        import pyopencl as cl, pyopencl.array
        queue = cl.CommandQueue(cl.Context(cl.get_platforms()[0].get_devices()[:1]))
        gate, on_device = cl.UserEvent(queue.context), cl.array.to_device(queue, keys)
        on_device.add_event(gate)
        event = clrsort.sort(on_device).events[0]
        at_exit.append(lambda: print(event.command_execution_status == cl.command_execution_status.COMPLETE))
        opener = threading.Timer(0.1, gate.set_status, [cl.command_execution_status.COMPLETE])
        opener.daemon = True
        opener.start()
    """
    assert output_of(script) == "True\n"
