"""clrsort.torch against PyTorch's own calls on the CPU."""

import numpy as np
import pytest
import torch
from frameworks import keys
from torch.testing import assert_close

import clrsort.torch as ours

INTERPOLATIONS = ["linear", "lower", "higher", "midpoint", "nearest"]


def tensor(shape, dtype=torch.float32, nans=0.0):
    return torch.tensor(keys(shape, nans=nans)).to(dtype)


def assert_equal(found, expected):
    assert_close(found, expected, rtol=0, atol=0, equal_nan=True, check_device=False)


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16, torch.int64], ids=str)
@pytest.mark.parametrize("dim", [-1, 0])
def test_ranks_are_those_of_a_stable_sort(device, dtype, dim):
    x = tensor((12, 3, 30), dtype, nans=0.05 if dtype.is_floating_point else 0)
    given = x.to(device)
    for descending in (True, False):
        expected = torch.sort(x, dim=dim, descending=descending, stable=True)
        found = ours.sort(given, dim, descending)
        assert type(found) is type(expected)
        assert_equal(found, expected)
        assert_equal(ours.topk(given, 5, dim, descending), [each.narrow(dim, 0, 5) for each in expected])
    assert_equal(ours.argsort(given, dim), expected.indices)
    assert_equal(ours.kthvalue(given, 4, dim), [each.select(dim, 3) for each in expected])


def test_long_columns_which_a_gpu_sorts_as_rows(device):
    x = tensor((3, 70_000, 5))
    given, expected = x.to(device), torch.sort(x, dim=1, descending=True, stable=True)
    found = (*ours.sort(given, 1, True), ours.argsort(given, 1, True))
    assert_equal(found, (*expected, expected.indices))
    assert all(each.is_contiguous() for each in found)
    assert_equal(ours.nanquantile(given, 0.5, 1, interpolation="lower"), expected.values[:, 35_000])


@pytest.mark.parametrize("shape", [(2, 0, 3), (0, 4, 3), (1, 4, 1)], ids=str)
def test_results_have_the_strides_of_a_new_tensor(device, shape):
    x = torch.zeros(shape, device=device)
    with torch.inference_mode():
        found = [*ours.sort(x), *ours.kthvalue(x, 1), *ours.topk(x, 0)]
    for each in found:
        assert (each.stride(), each.device, each.is_inference()) == (torch.empty(each.shape).stride(), x.device, True)


@pytest.mark.parametrize("name", ["median", "nanmedian"])
@pytest.mark.parametrize(("dtype", "nans"), [(torch.float32, 0.05), (torch.float32, 0.9), (torch.int32, 0)], ids=str)
def test_medians(device, name, dtype, nans):
    x = tensor((40, 10), dtype, nans) // 20
    call, theirs = getattr(ours, name), getattr(torch, name)
    assert_equal(call(x.to(device)), theirs(x))
    found, expected = call(x.to(device), 1), theirs(x, 1)
    assert type(found) is type(expected)
    assert_equal(found.values, expected.values)
    for row, order, index in zip(x, x.argsort(dim=1, stable=True), found.indices):
        numbers = int((~row.isnan()).sum())
        rank = numbers if name == "median" and numbers < len(row) else max(numbers - 1, 0) // 2
        assert index == order[rank]


def plain_quantile(column, q, interpolation, skips_nans):
    """With its position in the tensor's dtype. PyTorch 2.14 finds it in float64, so that is no reference here."""
    numbers = column[~column.isnan()].sort().values
    q = torch.as_tensor(q, dtype=column.dtype)
    if len(numbers) == 0 or (len(numbers) < len(column) and not skips_nans):
        return torch.full_like(q, torch.nan)
    at = q * (len(numbers) - 1)
    below, above, nearest = (numbers[rank.long()] for rank in (at.floor(), at.ceil(), at.round()))
    between = below.lerp(above, 0.5 if interpolation == "midpoint" else at - at.floor())
    return {"lower": below, "higher": above, "nearest": nearest}.get(interpolation, between)


@pytest.mark.parametrize("name", ["quantile", "nanquantile"])
@pytest.mark.parametrize("interpolation", INTERPOLATIONS)
@pytest.mark.parametrize("dtype", [torch.float32, torch.float64], ids=str)
def test_quantiles(device, name, interpolation, dtype):
    x = tensor((11, 30), dtype, nans=0.03)
    x[:, 0] = torch.nan
    cases = [
        (q, getattr(torch, name)(x, q, 0, interpolation=interpolation)) for q in (0.25, x.new_tensor([0, 0.625, 1]))
    ]
    # In float32, 0.7 of 10 is 7, though that q is less than 0.7.
    for q in (0.7, x.new_tensor([0.1, 0.33, 0.7])):
        cases.append((q, torch.stack([plain_quantile(each, q, interpolation, name != "quantile") for each in x.T], -1)))
    for q, expected in cases:
        given_q = q.to(device) if torch.is_tensor(q) else q
        for given in (x.to(device), x.to(device, copy=True).requires_grad_()):
            found = getattr(ours, name)(given, given_q, 0, interpolation=interpolation)
            assert_close(found, expected, rtol=2 * torch.finfo(dtype).eps, atol=0, equal_nan=True, check_device=False)


def test_a_quantile_beyond_pytorchs_limit(device):
    x = torch.arange(-(1 << 23), (1 << 23) + 4, device=device).float()
    assert ours.quantile(x, 0.5).item() == 1.5


@pytest.mark.parametrize("shape", [(), (1,), (0, 3), (2, 1, 3)], ids=str)
def test_shapes(device, shape):
    x = tensor(shape)
    calls = [("sort",), ("argsort",), ("topk", 0), ("topk", 1), ("median",), ("nanmedian",)]
    for keepdim in (False, True):
        calls += [("kthvalue", 1, -1, keepdim), ("median", -1, keepdim), ("nanmedian", -1, keepdim)]
        for q in (0.5, torch.tensor(0.5), torch.tensor([0.0, 1]), torch.tensor([])) if x.numel() else ():
            calls += [(name, q, dim, keepdim) for name in ("quantile", "nanquantile") for dim in (None, -1)]
    for name, *rest in calls:
        if (shape, name, *rest[:1]) != ((), "topk", 0):
            found = getattr(ours, name)(x.to(device), *[a.to(device) if torch.is_tensor(a) else a for a in rest])
            assert_equal(found, getattr(torch, name)(x, *rest))


def test_views(device):
    for view in (
        lambda x: x.permute(3, 1, 0, 2)[::2, :3, 1:],
        lambda x: x[0, :, :1].expand(4, 3, 6),
        lambda x: torch.complex(x, x).conj().imag,
    ):
        x = tensor((3, 4, 5, 6))
        assert_equal(ours.sort(view(x.to(device))), torch.sort(view(x), stable=True))


def test_other_kinds_of_integer(device):
    x = tensor((4, 30)).to(device)
    assert_equal(ours.topk(x, torch.tensor(5), np.int64(1)), ours.topk(x, 5))
    assert_equal(ours.kthvalue(x, np.int32(5)), ours.kthvalue(x, 5))


def test_outputs(device):
    x = tensor((4, 30)).to(device)
    out = x.new_empty(0), x.new_empty(0, dtype=torch.int64)
    found = ours.topk(x, 5, out=out)
    assert found.values is out[0]
    assert found.indices is out[1]
    assert_equal(out, ours.topk(x, 5))
    assert_equal(ours.quantile(x, 0.5, 1, out=out[0]), x.quantile(0.5, 1))
    expected = x.sort().values
    ours.sort(x, out=(x, out[1]))
    assert_equal(x, expected)


@pytest.mark.parametrize(
    "call",
    [
        lambda m, x: m.topk(x, 4),
        lambda m, x: m.topk(x, -1),
        lambda m, x: m.topk(x, 1.5),
        lambda m, x: m.topk(x, None),
        lambda m, x: m.topk(x, 1, 2),
        lambda m, x: m.topk([1, 2], 1),
        lambda m, x: m.topk(x, 1, out=(x.double(), x.long())),
        lambda m, x: m.topk(x.requires_grad_(), 1, out=(torch.empty(0), torch.empty(0).long())),
        lambda m, x: m.sort(x, -3),
        lambda m, x: m.kthvalue(x, 0),
        lambda m, x: m.kthvalue(x[:0], 1, 0),
        lambda m, x: m.median(x[:0], 0),
        lambda m, x: m.median(x, keepdim=True),
        lambda m, x: m.median(x.to(torch.complex64)),
        lambda m, x: m.quantile(x, 1.5),
        lambda m, x: m.quantile(x, torch.tensor([0.5, -1])),
        lambda m, x: m.quantile(x, torch.zeros(1, 1)),
        lambda m, x: m.quantile(x, torch.zeros(1).double()),
        lambda m, x: m.quantile(x.long(), 0.5),
        lambda m, x: m.quantile(x[:0], 0.5),
        lambda m, x: m.nanquantile(x, 0.5, interpolation="cubic"),
    ],
)
def test_errors_are_of_pytorchs_kinds(call):
    kinds = (IndexError, TypeError, RuntimeError)
    with pytest.raises(kinds) as expected:
        call(torch, torch.zeros(2, 3))
    with pytest.raises(next(kind for kind in kinds if issubclass(expected.type, kind))):
        call(ours, torch.zeros(2, 3))
