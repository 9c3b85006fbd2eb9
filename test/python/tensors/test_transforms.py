"""clrsort.torch under autograd, torch.func and torch.compile."""

import pytest
import torch
from torch.testing import assert_close

import clrsort.torch as ours

CALLS = {
    "topk": lambda m, x: m.topk(x, 3).values,
    "sort": lambda m, x: m.sort(x, 1, True)[0],
    "argsort": lambda m, x: x.gather(1, m.argsort(x)),
    "kthvalue": lambda m, x: m.kthvalue(x, 2).values,
    "median": lambda m, x: m.median(x, 1).values,
    "whole_median": lambda m, x: m.median(x),
    "nanmedian": lambda m, x: m.nanmedian(x, 1, keepdim=True).values,
    "quantile": lambda m, x: m.quantile(x, 0.3, 1),
    "nanquantile": lambda m, x: m.nanquantile(x, x.new_tensor([0.3, 0.9]), 1, interpolation="midpoint"),
}
each_call = pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)


def distinct(device, rows=3, length=7):
    order = torch.randperm(rows * length, generator=torch.Generator().manual_seed(0))
    return order.view(rows, length).to(device, torch.float64)


@each_call
def test_gradients(device, call):
    x = distinct(device).requires_grad_()
    assert torch.autograd.gradcheck(lambda x: call(ours, x), x, check_forward_ad=True, check_batched_grad=True)
    assert torch.autograd.gradgradcheck(lambda x: call(ours, x) ** 2, x)


@pytest.mark.parametrize("name", ["quantile", "nanquantile"])
def test_the_gradient_of_q(device, name):
    x = distinct(device)
    q = x.new_tensor([0.3, 0.9], requires_grad=True)
    assert torch.autograd.gradcheck(lambda q: getattr(ours, name)(x, q, 1), q)


@pytest.mark.parametrize("numbers", [[2, 1, 2, 5, 2], [1, torch.inf, torch.inf], [1, torch.nan, 2, torch.nan]])
@pytest.mark.parametrize("name", ["median", "nanmedian"])
def test_ties_share_the_gradient_of_a_whole_median(device, name, numbers):
    x = torch.tensor(numbers, dtype=torch.float64, device=device, requires_grad=True)
    found, expected = getattr(ours, name)(x), getattr(torch, name)(x)
    assert_close(found, expected, rtol=0, atol=0, equal_nan=True)
    assert_close(torch.autograd.grad(found, x), torch.autograd.grad(expected, x))


def test_the_input_may_be_overwritten_before_the_backward_pass(device):
    x = distinct(device).requires_grad_()
    scores = x * 2
    values, indices = ours.topk(scores, 3)
    scores.zero_()
    values.sum().backward()
    assert_close(x.grad, torch.zeros_like(x).scatter(1, indices, 2))


@each_call
def test_torch_func(device, call):
    x = distinct(device)
    for transform in (torch.func.jacrev, torch.func.jacfwd):
        assert_close(transform(lambda x: call(ours, x))(x), transform(lambda x: call(torch, x))(x))
    batch = torch.stack([x, -x], 1)
    assert_close(torch.vmap(lambda x: call(ours, x), 1)(batch), torch.stack([call(torch, x), call(torch, -x)]))


@each_call
def test_compiled_whole_with_any_shape(device, call):
    torch.compiler.reset()
    compiled = torch.compile(lambda x: call(ours, x), fullgraph=True, backend="aot_eager")
    for x in (distinct(device), distinct(device, 5, 8), distinct(device).requires_grad_()):
        found, expected = compiled(x), call(torch, x)
        assert_close(found, expected)
    assert_close(torch.autograd.grad(found.sum(), x), torch.autograd.grad(expected.sum(), x))


def test_a_k_that_follows_the_shape_is_compiled_once(device):
    torch.compiler.reset()
    compiled = torch.compile(lambda x: ours.topk(x, len(x)), fullgraph=True, dynamic=True, backend="aot_eager")
    compiled(distinct(device))
    with torch.compiler.set_stance("fail_on_recompile"):
        assert_close(compiled(distinct(device, 5, 8)), distinct(device, 5, 8).topk(5))


def test_compiled_by_inductor(device):
    def route(m, scores):
        weights, experts = m.topk((scores / 8).softmax(1), 3)
        return weights / weights.sum(1, keepdim=True), experts

    x = distinct(device).float()
    compiled = torch.compile(route, fullgraph=True, mode="reduce-overhead" if device == "cuda" else None)
    for scale in (1, -1, 2, -2):
        assert_close(compiled(ours, scale * x), route(torch, scale * x))


def test_operators_describe_their_results(device):
    x, operators = distinct(device), torch.ops.clrsort
    for operator, arguments in [
        (operators.select, (x, 1, 1, 3, True)),
        (operators.sort_keys, (x.T, 0)),
        (operators.argsort, (x.T, 0, False)),
        (operators.whole_median, (x.view(-1), True)),
        (operators.quantiles, (x, 1, [0.3, 0.5], "linear")),
    ]:
        torch.library.opcheck(operator, arguments, test_utils=("test_schema", "test_faketensor"))
    assert ours.topk(x.to("meta"), 2).indices.shape == (3, 2)
