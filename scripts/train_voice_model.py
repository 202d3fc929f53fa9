"""Train the built-in voice network, and store the outputs that the tests hold numpy to.

    python scripts/train_voice_model.py ../shared/data/train WORK_FOLDER

WORK_FOLDER takes 6 GB of features, a checkpoint from which a stopped run resumes, and the results:
`voice.npz` for `src/diarkit/models/` and `network_outputs.npz` for `tests/models/`.
"""

import argparse
from pathlib import Path

import numpy as np
import torch
from torch.nn import functional
from voice_training.batches import Batches
from voice_training.compensation import compensation
from voice_training.corpus import load_corpus
from voice_training.model import EMBEDDING, Network
from voice_training.muon import Muon

BATCH = 128
FRAMES = 160
MARGIN = 0.2
SCALE = 30
CHECKPOINT_EVERY = 250


def losses(
    network: Network, centres: torch.Tensor, batch: tuple[torch.Tensor, ...], margin: float
) -> tuple[torch.Tensor, torch.Tensor]:
    """Additive-margin softmax over people, and cross-entropy for speech."""
    inputs, speech, persons = batch
    traits, trust, logits = network(inputs)
    speech_loss = functional.binary_cross_entropy_with_logits(
        logits, functional.avg_pool1d(speech, 8)
    )
    voiced = (persons >= 0) & (speech.mean(dim=1) > 0.2)
    weights = trust * (functional.avg_pool1d(speech, 4) + 0.1)
    embeddings = functional.normalize(network.embed(traits[voiced], weights[voiced]))
    cosines = embeddings @ centres.T / centres.norm(dim=1)
    cosines[torch.arange(len(cosines)), persons[voiced]] -= margin
    return functional.cross_entropy(SCALE * cosines, persons[voiced]), speech_loss


@torch.no_grad()
def export(network: Network, damping: torch.Tensor, folder: Path) -> None:
    np.savez_compressed(folder / "voice.npz", **network.arrays(damping))
    inputs = np.random.default_rng(0).normal(0, 0.5, (160, 80)).astype(np.float32)
    traits, trust, speech = network(torch.from_numpy(inputs)[None])
    vectors = network.embedding_norm(network.embedding(traits[0])) * trust[0, :, None] @ damping
    steps = vectors.unflatten(0, (-1, 2)).mean(dim=1)
    np.savez(folder / "network_outputs.npz", voices=steps.numpy(), speech=speech[0].numpy())


def train(data: Path, folder: Path, steps: int, seed: int) -> None:
    torch.manual_seed(seed)
    torch.set_flush_denormal(True)
    corpus = load_corpus(data, folder / "corpus", seed)
    batches = Batches(corpus, seed)
    network = Network().to(memory_format=torch.channels_last)
    centres = torch.nn.Embedding(corpus.clips[:, 2].max() + 1, EMBEDDING)
    torch.nn.init.normal_(centres.weight, std=0.05)
    matrices = [p for p in network.parameters() if p.ndim > 1 and len(p) > 1]
    others = [p for p in network.parameters() if p.ndim == 1 or len(p) == 1]
    optimisers = [
        Muon(matrices, lr=0.02, decay=0.05),
        torch.optim.AdamW([*others, centres.weight], lr=0.005, weight_decay=0.05, fused=True),
    ]
    schedules = [
        torch.optim.lr_scheduler.LambdaLR(
            optimiser, lambda step: min((step + 1) / 50, 1, 1.5 * (1 - step / steps) + 0.01)
        )
        for optimiser in optimisers
    ]
    parts = [network, centres, *optimisers, *schedules]
    checkpoint = folder / "checkpoint.pt"
    if checkpoint.exists():
        batches.rng.bit_generator.state, *states = torch.load(checkpoint)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)

    for step in range(schedules[0].last_epoch + 1, steps + 1):
        margin = MARGIN * min(1, 3 * step / steps)
        voice, speech = losses(network, centres.weight, batches.draw(BATCH, FRAMES), margin)
        (voice + 4 * speech).backward()
        for optimiser, schedule in zip(optimisers, schedules, strict=True):
            optimiser.step()
            optimiser.zero_grad()
            schedule.step()
        if step % CHECKPOINT_EVERY == 0 or step == steps:
            print(f"step {step}: voice {voice.item():.2f}, speech {speech.item():.3f}", flush=True)
            states = [part.state_dict() for part in parts]
            torch.save([batches.rng.bit_generator.state, *states], checkpoint)
    network.eval()
    export(network, torch.from_numpy(compensation(network, corpus, seed)).float(), folder)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--steps", type=int, default=9000)
    parser.add_argument("--seed", type=int, default=0)
    train(**vars(parser.parse_args()))
