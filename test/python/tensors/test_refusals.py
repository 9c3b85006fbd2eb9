"""What a framework's array can be beyond numbers in memory."""

import subprocess
import sys

import numpy as np
import pytest
import torch
from frameworks import assert_same, keys, open_framework
from torch.autograd import forward_ad

import clrsort
import clrsort._cuda
import clrsort.torch


def test_importing_imports_no_framework():
    code = "import sys, clrsort; clrsort.median([1, 2]); assert not {'torch', 'cupy', 'jax'} & set(sys.modules)"
    subprocess.run([sys.executable, "-B", "-c", code], check=True)


def test_nvrtc_is_found_where_pip_puts_it(tmp_path, monkeypatch):
    files = [tmp_path / "nvidia/cu13/lib/libnvrtc.so.13", tmp_path / "nvidia/cuda_nvrtc/lib/libnvrtc.so.12"]
    for file in files:
        file.parent.mkdir(parents=True)
        file.touch()
        file.with_name("libnvrtc-builtins.so.13.0").touch()
    monkeypatch.syspath_prepend(tmp_path)
    assert [file for file in clrsort._cuda.nvrtc_files() if file.startswith(str(tmp_path))] == list(map(str, files))


def test_a_gradient_is_refused(device):
    x = torch.nn.Parameter(torch.tensor([3.0, 1, 2], device=device))
    with pytest.raises(TypeError, match=r"clrsort\.torch"):
        clrsort.median(x)
    with pytest.raises(TypeError, match="gradient"):
        clrsort.sort(x.detach(), out=x)
    with forward_ad.dual_level(), pytest.raises(TypeError, match="gradient"):
        clrsort.median(forward_ad.make_dual(x.detach(), x.detach()))
    with torch.no_grad():
        assert clrsort.median(x).item() == 2


def test_autograd_notices_an_output(device):
    x = torch.tensor([3.0, 1, 2], device=device)
    product = (torch.ones(3, device=device, requires_grad=True) * x).sum()
    clrsort.sort(x, out=x)
    with pytest.raises(RuntimeError, match="inplace"):
        product.backward()


def test_tensors_that_are_not_plain(device):
    x = torch.tensor([3.0, 1, 2], device=device)
    assert clrsort.sort(torch.complex(x, x).conj().imag).tolist() == [-3, -2, -1]
    with pytest.raises(TypeError, match="sparse"):
        clrsort.sort(x.to_sparse())
    with pytest.raises(RuntimeError, match="to_dense"):
        clrsort.torch.sort(x.to_sparse())
    with pytest.raises(TypeError, match="a number or a Tensor"):
        clrsort.torch.quantile(x, [0.1, 0.2])
    with pytest.raises(TypeError, match="meta"):
        clrsort.sort(x.to("meta"))
    with pytest.raises(TypeError, match="not supported"):
        clrsort.sort(x.to(torch.complex64))
    with pytest.raises(ValueError):
        clrsort.sort(x, out=x.new_zeros(1).expand(3))
    with pytest.warns(UserWarning, match="prototype"), pytest.raises(TypeError, match="mask"):
        clrsort.median(torch.masked.masked_tensor(x, x > 1))


def test_bfloat16_converts_to_and_from_outputs(device):
    x = torch.tensor([[3.0, 1, 2]], device=device)
    assert clrsort.sort(x, out=x.bfloat16()).tolist() == [[1, 2, 3]]
    assert clrsort.sort(x.bfloat16(), out=x.double()).tolist() == [[1, 2, 3]]
    filtered = clrsort.ndimage.median_filter(x, (1, 3), output=torch.bfloat16)
    assert (filtered.dtype, filtered.tolist()) == (torch.bfloat16, [[3, 2, 2]])


def test_a_cpu_tensor_mixes_with_other_host_arrays():
    found, values = clrsort.sort_segments(torch.tensor([3, 1, 2]), [0, 2, 3], np.array([b"a", b"b", b"c"]))
    assert (found.tolist(), values.tolist()) == ([1, 3, 2], [b"b", b"a", b"c"])
    assert clrsort.sort(torch.tensor([3, 1, 2]), out=np.empty(3)).tolist() == [1, 2, 3]


@pytest.mark.parametrize("name", ["torch-mock", "torch-gpu", "cupy-gpu", "jax-mock", "jax-gpu"])
def test_a_gpu_array_does_not(name, monkeypatch):
    with pytest.raises(TypeError, match=r"offsets is a numpy\.ndarray: convert it"):
        clrsort.sort_segments(open_framework(name, monkeypatch).put(keys(3)), np.array([0, 3]))


@pytest.mark.parametrize("name", ["jax-cpu", "jax-gpu"])
def test_jax(name, monkeypatch):
    framework = open_framework(name, monkeypatch)
    jax, a = framework.jax, keys((5, 20))
    given = framework.put(a)
    for transform in (jax.jit, jax.grad, jax.vmap):
        with pytest.raises(TypeError, match=r"jax\.jit"):
            transform(clrsort.median)(given)
    with pytest.raises(TypeError, match="cannot be written"):
        clrsort.sort(given, out=given)
    with jax.enable_x64(True):
        framework.has_64_bits = True
        assert_same(framework, clrsort.argsort(given), np.argsort(a, stable=True))
        assert_same(framework, clrsort.median(framework.put(a, "int32"), 1), np.median(a.astype(int), 1))
