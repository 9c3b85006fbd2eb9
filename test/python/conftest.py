import pytest
from arrays import THOROUGH
from hypothesis import HealthCheck, settings

import clrsort

# They have a runner of their own, since they need PyTorch.
collect_ignore = ["tensors"]

# Seeded, and with no deadline, since the machine may be busy.
settings.register_profile(
    "clrs",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=1000 if THOROUGH else 100,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("clrs")


@pytest.fixture
def small_blocks(monkeypatch):
    monkeypatch.setattr(clrsort._memory.HostMemory, "block_bytes", 256)
