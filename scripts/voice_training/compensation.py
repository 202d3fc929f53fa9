"""Damp the directions in which an embedding moves when only the microphone changes.

Training with colouring this strong blurs short pieces of speech. Damping it afterwards keeps them
sharp, and still brings one person's recordings closer together.
"""

import numpy as np
import torch
from torch.nn import functional
from voice_training.batches import ripples
from voice_training.corpus import Corpus
from voice_training.model import EMBEDDING, Network

from diarkit.models.network import levelled

CLIPS = 500
FRAMES = 600
COLOUR_DB = 4
STRENGTH = 64


@torch.no_grad()
def compensation(network: Network, corpus: Corpus, seed: int) -> np.ndarray:
    """[EMBEDDING, EMBEDDING], to multiply embeddings by."""
    rng, curves = np.random.default_rng(seed), ripples(30, 0.6)
    moves = []
    for first, _, _ in rng.choice(corpus.clips[corpus.clips[:, 1] > FRAMES], CLIPS, replace=False):
        clean = corpus.voices[first : first + FRAMES, 0].astype(np.float32) ** 2
        colour = 10 ** (rng.normal(0, COLOUR_DB, len(curves)) @ curves / 10)
        inputs = levelled(np.stack([clean, clean * colour], dtype=np.float32))
        traits, trust, _ = network(torch.from_numpy(inputs))
        moves.append(functional.normalize(network.embed(traits, trust)).diff(dim=0)[0].numpy())
    scatter = np.transpose(moves) @ moves
    values, vectors = np.linalg.eigh(np.eye(EMBEDDING) + STRENGTH * scatter / np.trace(scatter))
    return vectors / np.sqrt(values) @ vectors.T
