import functools
import gc

import numpy as np
import pyopencl as cl
import pyopencl.array as cl_array
import pyopencl.tools
import pytest
from arrays import LENGTH, assert_same, random_keys

import clrsort

KEYS = random_keys((4, 3, LENGTH), "f4")


@pytest.fixture(scope="module")
def queue():
    return cl.CommandQueue(cl.Context(cl.get_platforms()[0].get_devices()[:1]))


@pytest.mark.parametrize(
    "call",
    [
        clrsort.sort,
        clrsort.argsort,
        lambda a: clrsort.sort(a[1:, ::-1]),
        lambda a: clrsort.sort(a[:2, :, 0].transpose((1, 0)), None),
        lambda a: clrsort.sort(a.reshape(2, 2, 3, LENGTH).transpose((2, 1, 0, 3))),
        lambda a: clrsort.topk(a, 2).indices,
        lambda a: clrsort.nanmedian(a, -1, keepdims=True),
        lambda a: clrsort.nanmedian(a[::2, :, :2], (0, 1)),
        lambda a: clrsort.quantile(a, [0.3], -1),
        lambda a: clrsort.quantile(a, np.linspace(0, 1, 300), -1),
        lambda a: clrsort.quantile(a, [0.3], -1, method="inverted_cdf", weights=a[0, 0] * a[0, 0]),
        lambda a: clrsort.group_quantile(a, (a[0, 0] > 0).astype("i4"), [0.3, 1]),
        lambda a: clrsort.median_segments(a[0, 0], (a[0, 0, :2] * 0 + 2).astype("i4")),
        lambda a: clrsort.ndimage.median_filter(a[1], 3),
        lambda a: clrsort.move_median(a[1], 4),
        lambda a: clrsort.move_quantile(a[1], 4, 0.3, 1, nodata=0),
        lambda a: clrsort.stats.sigma_clipped_stats(a, a > 3, mask_value=1, axis=-1)[1],
        lambda a: clrsort.stats.sigma_clip(a[0, 0], 1, masked=False),
        lambda a: clrsort.stats.biweight_location(a, 1e-9, M=0.25, axis=-1),
        lambda a: clrsort.stats.median_abs_deviation(a, -1),
        lambda a: clrsort.stats.trim_mean(a, 0.4, -1),
        lambda a: clrsort.stats.mode(a, -1).count,
        lambda a: clrsort.stats.iqr(a, -1, scale=2),
        lambda a: clrsort.stats.rankdata(a, axis=-1, nan_policy="raise"),
        lambda a: clrsort.sort(a[:0]),
    ],
)
def test_a_device_array_gives_one_with_the_hosts_result(queue, call):
    result = call(cl_array.to_device(queue, KEYS))
    assert isinstance(result, cl_array.Array)
    assert result.queue is queue
    assert_same(result.get(), call(KEYS))


def test_the_median_of_a_whole_array_stays_on_the_device(queue):
    keys = KEYS[0, 0].reshape(2, -1)
    assert_same(clrsort.nanmedian(cl_array.to_device(queue, keys)).get(), np.array(np.median(keys)))


def test_many_quantiles_on_the_device_read_the_keys_once(queue, monkeypatch):
    rng = np.random.default_rng(0)
    keys, q = rng.random((2, 20_000), np.float32), rng.random(2000)
    keys[1, 7] = np.nan
    expected = clrsort.quantile(keys, q, 1)
    sizes, run = [], clrsort._native.run_rows

    def run_rows(target, job, source, *outputs):
        if job.operation == clrsort._native.QUANTILE:
            sizes.append(np.prod(source[3]))
        return run(target, job, source, *outputs)

    monkeypatch.setattr(clrsort._native, "run_rows", run_rows)
    assert_same(clrsort.quantile(cl_array.to_device(queue, keys), q, 1).get(), expected)
    assert sizes == [keys.size]


def test_outputs_on_the_device(queue):
    keys, out = cl_array.to_device(queue, KEYS), cl_array.empty(queue, (4, 3), "f4")
    assert clrsort.nanmedian(keys, -1, out) is out
    assert_same(out.get(), np.median(KEYS, -1))
    assert clrsort.sort(keys, out=keys) is keys
    assert_same(keys.get(), np.sort(KEYS))


def test_segments_on_the_device(queue):
    arguments = np.array([9, 3, 2, 1, 5, 4], "i4"), np.array([1, 4, 6], "i4"), np.arange(6) * 1j
    results = clrsort.sort_segments(*[cl_array.to_device(queue, array) for array in arguments])
    assert [result.get().tolist() for result in results] == [[9, 1, 2, 3, 4, 5], [0, 3j, 2j, 1j, 5j, 4j]]


@pytest.mark.parametrize(
    "lay_out",
    [
        lambda put, values: put(values).with_queue(None),
        lambda put, values: put(values.repeat(2))[::2],
        lambda put, values: put(np.pad(values.view("f8").reshape(6, 2), ((0, 0), (1, 0))))[:, 1:],
    ],
    ids=["no queue", "stepped", "columns"],
)
def test_segment_values_of_any_layout(queue, lay_out):
    put = functools.partial(cl_array.to_device, queue)
    keys, offsets = put(np.array([9, 3, 2, 1, 5, 4], "i4")), put(np.array([1, 4, 6], "i4"))
    _, values = clrsort.sort_segments(keys, offsets, lay_out(put, np.arange(6) * 1j))
    assert values.get().ravel().view(complex).tolist() == [0, 3j, 2j, 1j, 5j, 4j]


def test_windows_of_integers_shrink_on_the_device(queue):
    keys, options = random_keys((7, 9), "i2"), {"size": 2, "mode": "constant", "cval": np.nan}
    result = clrsort.ndimage.nanmedian_filter(cl_array.to_device(queue, keys), **options)
    assert_same(result.get(), clrsort.ndimage.nanmedian_filter(keys, **options))


@pytest.mark.parametrize("in_place", [False, True])
def test_a_call_waits_for_the_arrays_events_but_the_caller_does_not(queue, in_place):
    keys = cl_array.to_device(queue, np.zeros_like(KEYS))
    gate, other_queue = cl.UserEvent(queue.context), cl.CommandQueue(queue.context)
    keys.add_event(cl.enqueue_copy(other_queue, keys.data, KEYS, is_blocking=False, wait_for=[gate]))
    other_queue.flush()
    try:
        result = clrsort.sort(keys, out=keys if in_place else None)
        assert result.events[0].command_execution_status != cl.command_execution_status.COMPLETE
    finally:
        gate.set_status(cl.command_execution_status.COMPLETE)
    assert_same(result.get(), np.sort(KEYS))


def test_what_would_need_the_host_is_refused(queue):
    keys = cl_array.to_device(queue, KEYS)
    with pytest.raises(TypeError, match="every array must be one"):
        clrsort.sort(keys, out=np.empty_like(KEYS))
    with pytest.raises(TypeError, match="cannot be converted"):
        clrsort.sort(keys, out=cl_array.empty(queue, KEYS.shape, "f8"))
    with pytest.raises(TypeError, match="32 or 64 bits"):
        clrsort.sort_segments(keys[0, 0], cl_array.to_device(queue, np.array([0, 2], "i2")))
    with pytest.raises(ValueError, match="no queue"):
        clrsort.sort(keys.with_queue(None))


@pytest.mark.parametrize("offsets", [[0, 3, 2, 6], [0, 7], [-1, 6], [0, 9, 6], [7]], ids=str)
def test_bad_offsets_on_the_device_raise(queue, offsets):
    pool = pyopencl.tools.MemoryPool(pyopencl.tools.ImmediateAllocator(queue))
    keys = cl_array.to_device(queue, np.arange(9, dtype="i4"), allocator=pool)[:6]
    with pytest.raises(ValueError, match="offsets"):
        clrsort.sort_segments(keys, cl_array.to_device(queue, np.array(offsets, "i4")))


def test_unchecked_segments_do_not_wait(queue):
    keys, offsets = (cl_array.to_device(queue, np.array(each, "i4")) for each in ([9, 3, 2, 1, 5, 4], [1, 4, 6]))
    gate = cl.UserEvent(queue.context)
    offsets.add_event(gate)
    try:
        result = clrsort.sort_segments(keys, offsets, check=False)
    finally:
        gate.set_status(cl.command_execution_status.COMPLETE)
    assert result.get().tolist() == [9, 1, 2, 3, 4, 5]


@pytest.mark.parametrize(
    "call",
    [
        lambda a: clrsort.sort(a, stable=True),
        lambda a: clrsort.sort(a[:2, :, 0].transpose((1, 0)), None),
        lambda a: clrsort.nanmedian(a[::2, :, :2], (0, 1)),
        lambda a: clrsort.ndimage.median_filter(a[1], 3, output=a[1]),
    ],
    ids=["hidden indices", "flattened", "gathered", "filtered in place"],
)
def test_a_pool_gets_nothing_back_while_a_job_may_use_it(queue, call):
    pool = pyopencl.tools.MemoryPool(pyopencl.tools.ImmediateAllocator(cl.CommandQueue(queue.context)))
    keys, gate = cl_array.to_device(queue, KEYS, allocator=pool), cl.UserEvent(queue.context)
    keys.add_event(gate)
    try:
        result = call(keys)
        del keys
        gc.collect()
        assert pool.held_blocks == 0
    finally:
        gate.set_status(cl.command_execution_status.COMPLETE)
    assert_same(result.get(), call(KEYS.copy()))
    del result
    queue.finish()
    gc.collect()
    assert pool.active_blocks == 0


def test_a_result_is_broadcast_to_its_output(queue):
    out = cl_array.empty(queue, (2, 4, 3), "f4")
    clrsort.nanmedian(cl_array.to_device(queue, KEYS), -1, out)
    assert_same(out.get(), np.stack([np.median(KEYS, -1)] * 2))


@pytest.mark.parametrize(
    "call",
    [
        clrsort.sort,
        lambda a: clrsort.sort(a.astype(">f4")),
        lambda a: clrsort.topk(a, 2).indices,
        lambda a: clrsort.quantile(a, [0.3], -1, method="lower"),
        lambda a: clrsort.ndimage.median_filter(a[1], 3),
        lambda a: clrsort.sort_segments(np.array([9, 3, 2, 1, 5, 4], "i4"), np.array([1, 4, 6], "i4")),
    ],
)
def test_host_arrays_give_the_same_on_an_opencl_device(call):
    with clrsort.use(clrsort.devices()[1]):
        result = call(KEYS)
    assert_same(result, call(KEYS))
