"""On-policy distillation: the student reads a page, and the teacher judges each of its steps."""

from dataclasses import dataclass

import torch

from pageloom.errors import ModelError
from pageloom_training.config import Distillation
from pageloom_training.models.checkpoint import Checkpoint, on_device
from pageloom_training.models.projection import reply_states, top_k_reverse_kl
from pageloom_training.ovis.prompting import Prompter
from pageloom_training.pages.dataset import Sample


@dataclass(frozen=True)
class Lesson:
    student: Prompter
    teacher: Checkpoint
    settings: Distillation

    def __post_init__(self) -> None:
        ours, theirs = self.student.checkpoint, self.teacher
        same_size = ours.config.text_config.vocab_size == theirs.config.text_config.vocab_size
        if not same_size or ours.tokenizer.get_vocab() != theirs.tokenizer.get_vocab():
            raise ModelError("the student and the teacher must have the same vocabulary")

    def loss(self, model: torch.nn.Module, samples: list[Sample], k: int | None = None) -> torch.Tensor:
        student, rows = self.student.checkpoint, []
        for prompt, truth in map(self.student.encode, samples):
            (reply,) = student.roll_out(
                prompt, 1, 1.0, min(self.student.resolution.reply, 2 * len(truth) + 64)
            )
            rows.append((prompt, reply))
        batch, teacher = (
            on_device(student.batch(rows), student.model.device),
            self.teacher.model.to(student.model.device),
        )
        ours, theirs = student.model.get_output_embeddings(), teacher.get_output_embeddings()
        with torch.no_grad():
            taught = reply_states(teacher, theirs, batch)
        states = reply_states(model, ours, batch)
        return top_k_reverse_kl(
            states, ours.weight, taught, theirs.weight.detach(), k or self.settings.top_k, self.settings.chunk
        ).mean()
