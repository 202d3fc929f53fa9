"""Muon (Jordan et al. 2024): momentum, with each update's singular values pushed towards one.

torch's own version takes matrices only and works in bfloat16, which most CPUs emulate slowly.
"""

import torch


class Muon(torch.optim.Optimizer):
    def __init__(self, weights: list[torch.Tensor], lr: float, decay: float) -> None:
        super().__init__(weights, {"lr": lr, "decay": decay})

    @torch.no_grad()
    def step(self) -> None:
        (group,) = self.param_groups
        for weight in group["params"]:
            momentum = self.state[weight].setdefault("momentum", torch.zeros_like(weight))
            momentum.lerp_(weight.grad, 0.1)
            update = _orthogonalised(weight.grad.lerp(momentum, 0.9).flatten(1))
            weight.mul_(1 - group["lr"] * group["decay"])
            weight.sub_(update.reshape(weight.shape), alpha=group["lr"])


def _orthogonalised(matrix: torch.Tensor) -> torch.Tensor:
    rows, columns = matrix.shape
    if rows > columns:
        return _orthogonalised(matrix.T).T * (rows / columns) ** 0.5
    matrix = matrix / (matrix.norm() + 1e-9)
    for _ in range(4):  # Newton-Schulz iteration, with the published coefficients
        gram = matrix @ matrix.T
        matrix = 3.4445 * matrix + (2.0315 * gram @ gram - 4.775 * gram) @ matrix
    return matrix
