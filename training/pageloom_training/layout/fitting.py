"""Fits the network's weights."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch.nn import functional
from torch.utils.data import DataLoader, Dataset

from pageloom.cores import usable_cores
from pageloom.reading.builtin.layout_model.neighbours import Side
from pageloom.reading.builtin.layout_model.network import CellTrait, Operations, Relation, Role, forward
from pageloom_training.layout.example import Example
from pageloom_training.layout.noise import varied
from pageloom_training.layout.targets import UNASKED, Batch, batch_of

PAGES_PER_STEP = 24
_WIDTH, _THOUGHT, _MESSAGE, _WAY, _PAIR, _ROUNDS = 128, 192, 20, 16, 48, 6
_MATRIX_RATE, _OTHER_RATE, _WEIGHT_DECAY = 4e-3, 2e-3, 0.05
_WARM_UP = 0.02  # of the steps
_REPORTS = 20
_TORCH = Operations(
    lambda rows, indices: functional.embedding(indices, rows),
    lambda parts: torch.cat(parts, dim=-1),
    torch.relu,
    lambda rows: functional.rms_norm(rows, rows.shape[1:], eps=1e-6),
)

Weights = dict[str, torch.Tensor]


class _Steps(Dataset):  # type: ignore[misc]
    """Each batch follows from the seed and its number, whichever process makes it."""

    def __init__(self, examples: Sequence[Example], steps: int, seed: int) -> None:
        self._examples, self._steps, self._seed = examples, steps, seed

    def __len__(self) -> int:
        return self._steps

    def __getitem__(self, step: int) -> Batch:
        rng = np.random.default_rng([self._seed, step])
        chosen = rng.integers(len(self._examples), size=PAGES_PER_STEP)
        batch = batch_of([varied(self._examples[index], rng) for index in chosen])
        return batch._replace(
            segments=batch.segments.astype(np.float16), links=batch.links.astype(np.float16)
        )


def _first_weights(batch: Batch) -> Weights:
    own, linked = batch.segments.shape[1], batch.links.shape[2]
    shapes = {"start": (own + len(Side) * linked, _WIDTH), "ways": (linked, _WAY)}
    for step in range(_ROUNDS):
        shapes[f"{step}.say"] = _WIDTH, _MESSAGE
        shapes[f"{step}.think"] = _WIDTH + len(Side) * _MESSAGE, _THOUGHT
        shapes[f"{step}.update"] = _THOUGHT, _WIDTH
    shapes |= {"own": (_WIDTH, _PAIR), "other": (_WIDTH, _PAIR), "way": (_WAY, _PAIR), "pair": (_PAIR, _PAIR)}
    shapes |= {"roles": (_WIDTH, len(Role) + len(CellTrait)), "relations": (_PAIR, len(Relation))}
    weights = {f"{name}.bias": torch.zeros(shape[1]) for name, shape in shapes.items()}
    shapes |= {f"{step}.gate": (_WAY, _MESSAGE) for step in range(_ROUNDS)}
    weights |= {name: torch.randn(shape) / shape[0] ** 0.5 for name, shape in shapes.items()}
    return weights | {"sides": 0.3 * torch.randn(len(Side), _WAY)}


def _losses(weights: Weights, batch: Any) -> torch.Tensor:  # noqa: ANN401
    """Of the roles, the cells' traits and each relation, for a `Batch` of tensors."""
    with torch.autocast(batch.segments.device.type, torch.bfloat16):
        own, related = forward(
            weights, batch.segments.bfloat16(), batch.links.bfloat16(), batch.neighbours, _TORCH
        )
    own, related = own.float(), related.float()

    def surprise(odds: torch.Tensor, truth: torch.Tensor) -> torch.Tensor:
        return functional.binary_cross_entropy_with_logits(odds, truth.float(), reduction="none") * (
            truth != UNASKED
        )

    roles = functional.cross_entropy(own[:, : len(Role)], batch.roles, reduction="none")
    traits = surprise(own[:, len(Role) :], batch.traits).sum(dim=1)
    each = torch.cat(
        [roles[:, None], traits[:, None], surprise(related, batch.relations).sum(dim=1) / 3], dim=1
    )
    return batch.weights @ each / batch.weights.sum()


def fit(examples: Sequence[Example], steps: int, seed: int, report: Callable[[str], None]) -> Weights:
    """On a GPU if there is one."""
    torch.manual_seed(seed)
    device = "cuda" if torch.cuda.is_available() else "cpu"
    batches = _Steps(examples, steps, seed)
    workers = max(usable_cores() - 1, 0)
    torch.set_num_threads(1)
    weights = {name: value.to(device).requires_grad_() for name, value in _first_weights(batches[0]).items()}
    is_matrix = {name: value.ndim == 2 and min(value.shape) >= _MESSAGE for name, value in weights.items()}
    matrices, others = (
        [weights[name] for name in weights if is_matrix[name] is wanted] for wanted in (True, False)
    )
    optimizers = (
        torch.optim.Muon(matrices, _MATRIX_RATE, weight_decay=_WEIGHT_DECAY, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(others, _OTHER_RATE, weight_decay=0, fused=True),
    )

    def pace(step: int) -> float:
        return min((step + 1) / (_WARM_UP * steps), 1 - step / steps)

    schedules = [torch.optim.lr_scheduler.LambdaLR(optimizer, pace) for optimizer in optimizers]
    loader = DataLoader(batches, batch_size=None, num_workers=workers, pin_memory=device == "cuda")
    recent = []
    for step, batch in enumerate(loader, 1):
        losses = _losses(weights, Batch(*(part.to(device, non_blocking=True) for part in batch)))
        losses.sum().backward()
        torch.nn.utils.clip_grad_norm_(weights.values(), 1)
        for optimizer, schedule in zip(optimizers, schedules, strict=True):
            optimizer.step()
            optimizer.zero_grad()
            schedule.step()
        recent.append(losses.detach())
        if step % max(steps // _REPORTS, 1) == 0:
            names = ("role", "cell", *(relation.name.lower() for relation in Relation))
            means = zip(names, torch.stack(recent).mean(dim=0).tolist(), strict=True)
            report(
                f"step {step} of {steps}, losses: " + ", ".join(f"{name} {mean:.4f}" for name, mean in means)
            )
            recent = []
    return weights


def save_weights(weights: Weights, path: Path) -> None:
    np.savez(
        path, **{name: value.detach().cpu().numpy().astype(np.float16) for name, value in weights.items()}
    )
