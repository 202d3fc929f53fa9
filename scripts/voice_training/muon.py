"""Muon (Jordan et al. 2024): momentum, with each update's singular values pushed towards one.

torch's own version takes matrices only, and its rate cannot change inside a CUDA graph.
"""

import torch
from torch import Tensor

MOMENTUM = 0.92
DECAY = 0.06


class Muon:
    def __init__(self, weights: list[Tensor], rate: Tensor) -> None:
        self.weights, self.rate = weights, rate
        self.momenta = [torch.zeros_like(weight) for weight in weights]

    @torch.no_grad()
    def step(self) -> None:
        for weight, momentum in zip(self.weights, self.momenta, strict=True):
            momentum.lerp_(weight.grad, 1 - MOMENTUM)
            update = self._orthogonalised(weight.grad.lerp(momentum, MOMENTUM).flatten(1))
            weight.sub_(self.rate * (update.reshape(weight.shape) + DECAY * weight))

    def _orthogonalised(self, matrix: Tensor) -> Tensor:
        rows, columns = matrix.shape
        if rows > columns:
            return self._orthogonalised(matrix.T).T * (rows / columns) ** 0.5
        matrix = (matrix / (matrix.norm() + 1e-9)).to(
            torch.bfloat16 if matrix.is_cuda else matrix.dtype
        )
        for _ in range(5):  # Newton-Schulz iteration, with the published coefficients
            gram = matrix @ matrix.T
            polynomial = torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315)
            matrix = torch.addmm(matrix, polynomial, matrix, beta=3.4445)
        return matrix
