"""The training loop, its optimisers, and the schedule that they follow."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

import torch
from torch import Tensor, nn
from voice_training.losses import activity
from voice_training.muon import Muon
from voice_training.scenes import Batch, Scenes

MUON_RATE, ADAM_RATE = 0.015, 0.005
WARM_UP = 100  # steps
REPORT_SECONDS = 30

# Vectors, their batch and the share of the training that is done -> losses by name.
VoiceLosses = Callable[[Tensor, Batch, Tensor], dict[str, Tensor]]


def learn(
    network: nn.Module,
    scenes: Scenes,
    voice_losses: VoiceLosses,
    seconds: float,
    others: Sequence[Tensor] = (),
) -> Iterator[None]:
    """Train the network and the `others`. It yields after each report, the last at the end."""
    optimiser, done = Optimiser(network, others), torch.zeros((), device=scenes.device)
    recent = defaultdict(lambda: torch.zeros_like(done))

    def step() -> None:
        batch = scenes.draw()
        vectors, logits = outputs(network, batch.inputs)
        losses = activity(logits, batch) | voice_losses(vectors, batch, done)
        optimiser.lower(sum(losses.values()))
        for name, loss in losses.items():
            recent[name].lerp_(loss.detach(), 0.03)

    run = as_graph(step) if done.is_cuda else step
    start, steps, reports = time.monotonic(), 0, 0
    while done < 1:  # reading it waits for the GPU, so the clock is right
        optimiser.schedule(steps, float(done))
        run()
        steps, elapsed = steps + 1, time.monotonic() - start
        done.fill_(elapsed / seconds)
        if elapsed // REPORT_SECONDS > reports or done >= 1:
            reports += 1
            print(steps, *(f"{name} {loss:.3f}" for name, loss in recent.items()), flush=True)
            yield


class Optimiser:
    """Muon for a network's matrices, and Adam for the rest."""

    def __init__(self, network: nn.Module, others: Sequence[Tensor] = ()) -> None:
        self.weights = [*network.parameters(), *others]
        named = dict(network.named_parameters())
        matrices = [w for name, w in named.items() if "weight" in name and w.ndim > 1]
        rest = [w for w in self.weights if all(w is not matrix for matrix in matrices)]
        # Tensors, so that a CUDA graph sees them change.
        self.muon_rate, self.adam_rate = (rest[0].new_full((), 1e-5) for _ in range(2))
        self.muon = Muon(matrices, self.muon_rate)
        self.adam = torch.optim.AdamW(
            rest,
            self.adam_rate,
            (0.9, 0.995),
            weight_decay=0.05,
            fused=True,
            capturable=rest[0].is_cuda,
        )

    def schedule(self, steps: int, done: float) -> None:
        pace = min(1, 1.4 * (1 - done) + 0.005) * min(1, (steps + 1) / WARM_UP)
        self.muon_rate.fill_(MUON_RATE * pace)
        self.adam_rate.fill_(ADAM_RATE * pace)

    def lower(self, loss: Tensor) -> None:
        for weight in self.weights:
            weight.grad = None
        loss.backward()
        for weight in self.weights:
            weight.grad.nan_to_num_(0, 0, 0)
        self.muon.step()
        self.adam.step()


def outputs(network: nn.Module, inputs: Tensor) -> tuple[Tensor, Tensor]:
    with torch.autocast("cuda", torch.bfloat16, inputs.is_cuda, cache_enabled=False):
        return network(inputs)


def as_graph(step: Callable[[], None]) -> Callable[[], None]:
    """A step is thousands of small kernels, which Python launches more slowly than they run."""
    stream = torch.cuda.Stream()
    stream.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(stream):
        for _ in range(3):
            step()
    torch.cuda.synchronize()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        step()
    return graph.replay
