"""Times two steps of a language model with PyTorch's top-k and with clrsort's: eagerly, and in a CUDA graph.

It needs PyTorch and clrsort. Without a GPU, it times the eager calls on the CPU.
"""

import functools
import time
from collections.abc import Callable
from typing import Any

import torch

import clrsort.torch

HAS_GPU = torch.cuda.is_available()
REPEATS = 200 if HAS_GPU else 5


def sample(topk: Callable[..., Any], logits: torch.Tensor) -> torch.Tensor:
    """Draws each sequence's next token from its 50 likeliest, by the Gumbel-max trick."""
    best, tokens = topk(logits, 50)
    drawn = (best - torch.empty_like(best).exponential_().log_()).argmax(-1, keepdim=True)
    return tokens.gather(-1, drawn)


def route(topk: Callable[..., Any], scores: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """Gives each token its 8 best experts, and their weights."""
    best, experts = topk(scores, 8)
    return best.softmax(-1), experts


def captured(step: Callable[[], object]) -> Callable[[], object]:
    step()  # A job must have run once before it is captured.
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        step()
    replay: Callable[[], object] = graph.replay
    return replay


def microseconds(step: Callable[[], object]) -> float:
    wait = torch.cuda.synchronize if HAS_GPU else torch.cpu.synchronize
    step()
    wait()
    start = time.perf_counter()
    for _ in range(REPEATS):
        step()
    wait()
    return 1e6 * (time.perf_counter() - start) / REPEATS


def main() -> None:
    torch.manual_seed(0)
    print(f"Microseconds for a step on {torch.cuda.get_device_name() if HAS_GPU else 'the CPU'}")
    print(f"{'':50}{'PyTorch':>10}{'clrsort':>10}")
    for name, function, shape in [
        ("sampling, 1 sequence of 131,072 logits", sample, (1, 131_072)),
        ("sampling, 64 of 151,936", sample, (64, 151_936)),
        ("routing, 16 tokens to 256 experts", route, (16, 256)),
        ("routing, 8,192 tokens", route, (8192, 256)),
    ]:
        x = torch.randn(shape, device="cuda" if HAS_GPU else "cpu")
        torch.testing.assert_close(route(clrsort.torch.topk, x)[0], route(torch.topk, x)[0])
        steps = [functools.partial(function, topk, x) for topk in (torch.topk, clrsort.torch.topk)]
        print(f"{name:40}{'eager':>10}" + "".join(f"{microseconds(step):10.1f}" for step in steps))
        if HAS_GPU:
            print(f"{'in a graph':>50}" + "".join(f"{microseconds(captured(step)):10.1f}" for step in steps))


if __name__ == "__main__":
    main()
