"""Streams, graphs, memory and devices, which only a GPU has."""

import pytest
import torch
from frameworks import Cupy, Jax, assert_same, keys, needs_gpu

import clrsort
import clrsort.torch

pytestmark = needs_gpu

LONG = 300_000  # A sort of so many keys needs scratch memory.
HALF_A_SECOND = 1_000_000_000  # in clock cycles

CALLS = {
    "topk": lambda x: clrsort.topk(x, 8).indices,
    "argsort": lambda x: clrsort.argsort(x),
    "quantile": lambda x: clrsort.quantile(x, [0.1, 0.5], method="lower"),
    "many quantiles": lambda x: clrsort.quantile(x, [i / 999 for i in range(1000)], method="lower"),
    "weights": lambda x: clrsort.quantile(x, 0.3, method="inverted_cdf", weights=x, check=False),
    "clipping": lambda x: clrsort.stats.sigma_clip(x // 1000, 1.5, maxiters=1, axis=-1, masked=False).nan_to_num(),
    "biweight": lambda x: clrsort.stats.biweight_location(x, M=50, axis=-1).round(decimals=-2),
    "iqr": lambda x: clrsort.stats.iqr(x, -1),
    "ranks": lambda x: clrsort.stats.rankdata(x, "dense", axis=-1),
    "groups": lambda x: clrsort.group_median(x, x.int() % 50, groups=50, check=False),
    "filter": lambda x: clrsort.ndimage.median_filter(x, footprint=[1, 0, 1, 1]),
    "torch.topk": lambda x: clrsort.torch.topk(x, 8).indices,
    "torch.sort": lambda x: clrsort.torch.sort(x).indices,
    "torch.median": lambda x: clrsort.torch.median(x, 0).indices,
    "torch.quantile": lambda x: clrsort.torch.quantile(x, 0.25),
    "torch.nanquantile": lambda x: clrsort.torch.nanquantile(x, 0.25),
}


def shuffled(seed):
    return torch.randperm(LONG, generator=torch.Generator().manual_seed(seed)).float()


@pytest.mark.parametrize("name", CALLS)
def test_a_call_follows_the_current_stream_and_does_not_wait(name):
    call, later = CALLS[name], shuffled(1).cuda()
    stream = torch.cuda.Stream()
    torch.cuda.synchronize()
    with torch.cuda.stream(stream):
        x = torch.zeros_like(later)
        call(x)
        torch.cuda._sleep(HALF_A_SECOND)
        found = call(x.copy_(later))
        assert not stream.query()
    stream.synchronize()
    assert torch.equal(found.cpu(), call(shuffled(1)))


@pytest.mark.parametrize("name", CALLS)
def test_a_graph_replays_whatever_runs_in_between(name):
    call, x = CALLS[name], shuffled(0).cuda()
    call(x)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        found = call(x)
    for seed in (1, 2):
        x.copy_(shuffled(seed))
        call(x.flip(0))
        graph.replay()
        assert torch.equal(found.cpu(), call(shuffled(seed)))


def test_the_top_one_of_a_replayed_graph():
    x = torch.tensor([2.0, 9, 4], device="cuda")
    clrsort.torch.topk(x, 1)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        values, indices = clrsort.torch.topk(x, 1)
    x.copy_(torch.tensor([8.0, 1, 3]))
    graph.replay()
    assert (values.item(), indices.item()) == (8, 0)


def test_calls_that_wait_under_capture():
    x, offsets = torch.tensor([3.0, 1, 2], device="cuda"), torch.tensor([0, 2, 3], device="cuda")
    q = torch.tensor([0.5], device="cuda")
    clrsort.sort_segments(x, offsets, check=False)
    clrsort.torch.nanquantile(x, q)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        with pytest.raises(RuntimeError, match="check=False"):
            clrsort.sort_segments(x, offsets)
        found = clrsort.sort_segments(x, offsets, check=False)
        quantile = clrsort.torch.quantile(x, q)
    q.fill_(1)
    graph.replay()
    assert (found.tolist(), quantile.tolist()) == ([1, 3, 2], [3])


def test_scratch_memory_is_pytorchs_and_goes_back():
    x = shuffled(0).cuda()
    before = torch.cuda.memory_allocated()
    torch.cuda.reset_peak_memory_stats()
    found = clrsort.argsort(x)
    assert torch.cuda.max_memory_allocated() > torch.cuda.memory_allocated()
    del found
    assert torch.cuda.memory_allocated() == before


def test_a_lack_of_scratch_memory_leaves_cupy_usable():
    framework = Cupy()
    a, pool = keys(LONG), framework.cupy.cuda.MemoryPool()
    given = framework.put(a)
    pool.set_limit(8 * LONG + 4096)  # for the result alone
    with framework.cupy.cuda.using_allocator(pool.malloc), pytest.raises(MemoryError):
        clrsort.argsort(given)
    assert_same(framework, clrsort.argsort(given), a.argsort(stable=True))


def test_cupy_streams_and_graphs():
    framework = Cupy()
    cupy, a = framework.cupy, keys(LONG, seed=1)
    with cupy.cuda.Stream(non_blocking=True) as stream:
        x, later = cupy.zeros(LONG, "float32"), cupy.asarray(a)
        out = clrsort.sort(x)
        with torch.cuda.stream(torch.cuda.ExternalStream(stream.ptr)):
            torch.cuda._sleep(HALF_A_SECOND)
        x[:] = later
        found = clrsort.sort(x)
        assert not stream.done
        a.sort()
        assert_same(framework, found, a)

        stream.begin_capture()
        clrsort.sort(x, out=out)
        graph = stream.end_capture()
        x += 1
        graph.launch(stream)
        assert_same(framework, out, a + 1)


def test_cupy_negative_strides():
    framework, a = Cupy(), keys((6, 20))
    given = framework.put(a)[::-1, ::-2]
    assert_same(framework, clrsort.argsort(given), a[::-1, ::-2].argsort(stable=True))
    assert_same(framework, clrsort.ndimage.median_filter(given, 3), clrsort.ndimage.median_filter(a[::-1, ::-2], 3))


def test_jax_orders_its_own_work_around_a_call():
    """The inputs are still being computed at each call, and are then freed or donated at once."""
    framework = Jax("gpu")
    jax, a = framework.jax, keys(8 * LONG)
    given = framework.put(a)
    slowly_add = jax.jit(lambda x, n: jax.lax.fori_loop(0, 500, lambda _, y: jax.numpy.roll(y, 1), x) + n)
    overwrite = jax.jit(lambda x: x * 0 - 1, donate_argnums=0)
    results = []
    for n in range(10):
        x = slowly_add(given, n)
        found = clrsort.sort(x)
        overwrite(x)
        results.append(found - n if n % 2 else found)
    a.sort()
    for n, found in enumerate(results):
        assert_same(framework, found, a if n % 2 else a + n)


def test_arrays_on_two_devices():
    x, offsets = torch.tensor([3.0, 1, 2]), torch.tensor([0, 3])
    for given in [(x.cuda(), offsets), (x, offsets.cuda())]:
        with pytest.raises(ValueError, match="move"):
            clrsort.sort_segments(*given)


@pytest.mark.skipif(torch.cuda.device_count() < 2, reason="needs two GPUs")
@pytest.mark.parametrize("name", CALLS)
def test_a_gpu_that_is_not_the_current_one(name):
    found = CALLS[name](shuffled(0).to("cuda:1"))
    assert (found.device.index, torch.cuda.current_device()) == (1, 0)
    assert torch.equal(found.cpu(), CALLS[name](shuffled(0)))
