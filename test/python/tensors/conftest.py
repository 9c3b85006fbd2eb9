import os

import pytest
from frameworks import needs_gpu, open_framework

# JAX would take most of the GPU's memory in each of several test processes.
os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")


@pytest.fixture(params=["torch-cpu", "torch-mock", "torch-gpu", "cupy-gpu", "jax-cpu", "jax-mock", "jax-gpu"])
def framework(request, monkeypatch):
    return open_framework(request.param, monkeypatch)


@pytest.fixture(params=["torch-cpu", "torch-mock", "torch-gpu", "cupy-gpu"])
def writable(request, monkeypatch):
    return open_framework(request.param, monkeypatch)


@pytest.fixture(params=["cpu", pytest.param("cuda", marks=needs_gpu, id="gpu")])
def device(request):
    return request.param
