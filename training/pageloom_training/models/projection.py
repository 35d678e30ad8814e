"""Losses over the vocabulary, worked out for a few positions at a time.

All logits at once would take positions times vocabulary: 16 GB for one long page.
"""

from collections.abc import Callable

import torch
from torch.utils.checkpoint import checkpoint
from trl.trainer.utils import selective_log_softmax

from pageloom_training.models.checkpoint import IGNORED, Batch


def reply_states(model: torch.nn.Module, head: torch.nn.Module, batch: Batch) -> torch.Tensor:
    """The last hidden state from which each reply token is predicted, row after row.

    The model is called whole, as a distributed wrapper requires, but its `head` is given nothing to project.
    """
    caught: list[torch.Tensor] = []

    def intercept(module: torch.nn.Module, inputs: tuple[torch.Tensor]) -> tuple[torch.Tensor]:
        caught.append(inputs[0])
        return (inputs[0][:, :0],)

    with head.register_forward_pre_hook(intercept):
        model(**{name: value for name, value in batch.items() if name != "labels"}, use_cache=False)
    return caught[0][:, :-1][batch["labels"][:, 1:] != IGNORED]


def _by_chunk(function: Callable[..., torch.Tensor], chunk: int, *tensors: torch.Tensor) -> torch.Tensor:
    """Each chunk's logits are thrown away, and made again for the gradient."""
    parts = zip(*(tensor.split(chunk) for tensor in tensors), strict=True)
    return torch.cat([checkpoint(function, *part, use_reentrant=False) for part in parts])


def log_probabilities(
    states: torch.Tensor, weight: torch.Tensor, tokens: torch.Tensor, temperature: float, chunk: int = 512
) -> torch.Tensor:
    def of_chunk(hidden: torch.Tensor, chosen: torch.Tensor) -> torch.Tensor:
        return selective_log_softmax(
            (hidden.to(weight.dtype) @ weight.T).float()[None] / temperature, chosen[None]
        )[0]

    return _by_chunk(of_chunk, chunk, states, tokens)


def top_k_reverse_kl(
    student: torch.Tensor,
    student_weight: torch.Tensor,
    teacher: torch.Tensor,
    teacher_weight: torch.Tensor,
    k: int,
    chunk: int,
) -> torch.Tensor:
    """For each position, KL(student, teacher) with both renormalised over the student's top k tokens."""

    def of_chunk(ours: torch.Tensor, theirs: torch.Tensor) -> torch.Tensor:
        top = (ours.to(student_weight.dtype) @ student_weight.T).float().topk(min(k, len(student_weight)))
        with torch.no_grad():
            target = (
                (theirs.to(teacher_weight.dtype) @ teacher_weight.T)
                .float()
                .gather(1, top.indices)
                .log_softmax(1)
            )
        own = top.values.log_softmax(1)
        return (own.exp() * (own - target)).sum(1)

    return _by_chunk(of_chunk, chunk, student, teacher)
