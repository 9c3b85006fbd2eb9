"""Moves NumPy's arrays to each kind of array and back."""

import importlib

import numpy as np
import pytest
import torch

HAS_GPU = torch.cuda.is_available()
needs_gpu = pytest.mark.skipif(not HAS_GPU, reason="needs a CUDA GPU")


def keys(shape, dtype="float32", seed=0, nans=0.0):
    """Small whole numbers, which tie often, and which every dtype holds."""
    rng = np.random.default_rng(seed)
    drawn = np.asarray(rng.integers(0, 100, shape)).astype(dtype)
    if nans:
        drawn[rng.random(shape) < nans] = np.nan
    return drawn


class Torch:
    has_64_bits = True

    def __init__(self, device):
        self.device = device

    def put(self, array, dtype=None):
        return torch.tensor(array, device=self.device, dtype=dtype and getattr(torch, dtype))

    def get(self, tensor):
        assert type(tensor) is torch.Tensor
        assert tensor.device.type == self.device
        return (tensor.float() if tensor.dtype == torch.bfloat16 else tensor).cpu().numpy()


class Cupy:
    has_64_bits = True

    def __init__(self):
        self.cupy = pytest.importorskip("cupy")

    def put(self, array, dtype=None):
        if dtype == "bfloat16":
            dtype = pytest.importorskip("ml_dtypes").bfloat16
        return self.cupy.asarray(np.asarray(array, dtype))

    def get(self, array):
        assert type(array) is self.cupy.ndarray
        return array.get().astype("float32" if array.dtype.name == "bfloat16" else array.dtype)


class Jax:
    has_64_bits = False

    def __init__(self, platform):
        self.jax = pytest.importorskip("jax")
        try:
            self.device = self.jax.devices(platform)[0]
        except RuntimeError:
            pytest.skip(f"JAX has no {platform}")

    def put(self, array, dtype=None):
        return self.jax.device_put(np.asarray(array, dtype and getattr(self.jax.numpy, dtype)), self.device)

    def get(self, array):
        assert isinstance(array, self.jax.Array)
        assert array.devices() == {self.device}
        return np.asarray(array).astype("float32" if array.dtype.name == "bfloat16" else array.dtype)


def _mock_gpu(monkeypatch, module, chooser, memory):
    """Sends arrays in host memory through the code for a GPU's, whose jobs then run on the built-in device."""
    module = importlib.import_module(f"clrsort.{module}")
    memory = getattr(module, memory)
    monkeypatch.setattr(module, chooser, memory)
    monkeypatch.setattr(memory, "_target", lambda _: importlib.import_module("clrsort._device").current_handle())
    monkeypatch.setattr(memory, "_is_capturing", lambda _: False)
    monkeypatch.setattr(memory, "_choose_stream", lambda _: None, raising=False)


def open_framework(name, monkeypatch):
    library, place = name.split("-")
    if place == "gpu" and not HAS_GPU:
        pytest.skip("needs a CUDA GPU")
    if library == "cupy":
        return Cupy()
    if library == "torch":
        if place == "mock":
            _mock_gpu(monkeypatch, "_tensors", "memory_of_tensor", "GpuTensors")
        return Torch("cuda" if place == "gpu" else "cpu")
    framework = Jax("gpu" if place == "gpu" else "cpu")
    if place == "mock":
        _mock_gpu(monkeypatch, "_jax", "memory_of_jax_array", "GpuArrays")
    return framework


def assert_same(framework, found, expected, rtol=0):
    expected = np.asarray(expected)
    if expected.dtype.itemsize == 8 and not framework.has_64_bits:
        expected = expected.astype(f"{expected.dtype.kind}4")
    found = framework.get(found)
    assert (found.shape, found.dtype) == (expected.shape, expected.dtype)
    if rtol:
        np.testing.assert_allclose(found, expected, rtol)
    else:
        np.testing.assert_array_equal(found, expected)
