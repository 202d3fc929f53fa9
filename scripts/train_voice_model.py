"""Train the built-in network for a set time, on a GPU if there is one. It takes two runs:

    python scripts/train_voice_model.py MANIFEST teacher.pt --seconds N
    python scripts/train_voice_model.py MANIFEST voice.npz --seconds N --teacher teacher.pt

Each run saves as it goes.
"""

import argparse
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from voice_training import losses, network
from voice_training.corpus import load_corpus
from voice_training.learning import learn, outputs
from voice_training.scenes import Batch, Scenes
from voice_training.voices import FORMANTS

MARGIN = 0.2  # reached a quarter of the way through


def train_teacher(scenes: Scenes, target: Path, seconds: float) -> None:
    teacher = network.teacher().to(scenes.device)
    people = scenes.corpus.speakers * len(FORMANTS)
    centres = nn.Parameter(0.1 * torch.randn(people, network.EMBEDDING, device=scenes.device))

    def voice_losses(vectors: Tensor, batch: Batch, done: Tensor) -> dict[str, Tensor]:
        return losses.identification(vectors, centres, MARGIN * (4 * done).clamp(max=1), batch)

    for _ in learn(teacher, scenes, voice_losses, seconds, [centres]):
        torch.save(teacher.state_dict(), target)


def train_student(scenes: Scenes, target: Path, seconds: float, weights: Path) -> None:
    student, teacher = network.student().to(scenes.device), network.teacher().to(scenes.device)
    teacher.load_state_dict(torch.load(weights, scenes.device))
    teacher.eval().requires_grad_(False)

    def voice_losses(vectors: Tensor, batch: Batch, _: Tensor) -> dict[str, Tensor]:
        return losses.imitation(vectors, outputs(teacher, batch.inputs)[0], batch)

    for _ in learn(student, scenes, voice_losses, seconds):
        np.savez(target, **student.arrays())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("manifest", type=Path)
    parser.add_argument("target", type=Path)
    parser.add_argument("--seconds", type=float, required=True)
    parser.add_argument("--teacher", type=Path, help="what the first run wrote")
    given = parser.parse_args()

    torch.manual_seed(0)
    torch.backends.cudnn.benchmark = torch.backends.cuda.matmul.allow_tf32 = True
    device, size, rooms = ("cuda", 384, 1024) if torch.cuda.is_available() else ("cpu", 24, 64)
    scenes = Scenes(load_corpus(given.manifest, device), size, rooms)
    if given.teacher:
        train_student(scenes, given.target, given.seconds, given.teacher)
    else:
        train_teacher(scenes, given.target, given.seconds)
