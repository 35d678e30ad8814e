"""Group relative policy optimisation: replies that score above the others for their page become likelier."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from statistics import fmean, pstdev

import torch

from pageloom_training.config import Grpo
from pageloom_training.models.checkpoint import IGNORED, Batch, on_device
from pageloom_training.models.projection import log_probabilities, reply_states
from pageloom_training.ovis.prompting import Prompter
from pageloom_training.ovis.reward import Scorers
from pageloom_training.pages.dataset import Sample

USEFUL = "useful"


def verdict_on(rewards: Sequence[float], settings: Grpo) -> str:
    if fmean(rewards) > settings.easiest:
        return "too easy"
    if max(rewards) < settings.hardest:
        return "too hard"
    return "flat" if pstdev(rewards) < settings.least_spread else USEFUL


def token_weights(replies: Sequence[Sequence[int]], rewards: Sequence[float]) -> list[float]:
    """Each token's advantage, reply after reply. What all replies start with cannot explain their rewards."""
    shared = sum(1 for _ in takewhile(lambda tokens: len(set(tokens)) == 1, zip(*replies, strict=False)))
    mean, spread = fmean(rewards), pstdev(rewards)
    counted = sum(len(reply) - shared for reply in replies) or 1
    return [
        (reward - mean) / (spread + 1e-4) / counted * (position >= shared)
        for reply, reward in zip(replies, rewards, strict=True)
        for position in range(len(reply))
    ]


@dataclass(frozen=True)
class Policy:
    prompter: Prompter
    scorers: Scorers
    settings: Grpo

    def try_page(self, sample: Sample) -> tuple[Batch, list[list[int]], list[float]]:
        checkpoint, settings, (prompt, truth) = (
            self.prompter.checkpoint,
            self.settings,
            self.prompter.encode(sample),
        )
        most = min(self.prompter.resolution.reply, 2 * len(truth) + 64)  # beyond which it is looping
        replies = checkpoint.roll_out(prompt, settings.rollouts, settings.temperature, most)
        return prompt, replies, self.scorers.rewards(sample.markdown, list(map(checkpoint.text_of, replies)))

    def loss(self, model: torch.nn.Module, samples: list[Sample]) -> torch.Tensor:
        """Each group is used for one step only, so the probability ratio is 1 and needs no clipping."""
        checkpoint, groups = self.prompter.checkpoint, list(map(self.try_page, samples))
        head = checkpoint.model.get_output_embeddings()
        batch = on_device(
            checkpoint.batch([(prompt, r) for prompt, replies, _ in groups for r in replies]),
            head.weight.device,
        )
        tokens = batch["labels"][batch["labels"] != IGNORED]
        chosen = log_probabilities(
            reply_states(model, head, batch), head.weight, tokens, self.settings.temperature
        )
        weights = chosen.new_tensor(
            [w for _, replies, rewards in groups for w in token_weights(replies, rewards)]
        )
        return -(chosen * weights).sum() / len(groups)
