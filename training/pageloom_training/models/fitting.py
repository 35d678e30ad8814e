"""What every training stage shares, and supervised fine-tuning."""

import shutil
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import datasets
import peft
import torch
import transformers
import trl
from transformers.trainer_utils import get_last_checkpoint

from pageloom_training.config import Training
from pageloom_training.models.checkpoint import Batch, Checkpoint, uses_bfloat16

Example = TypeVar("Example")


def arguments(settings: Training, folder: Path, seed: int) -> dict[str, Any]:
    return {
        "output_dir": str(folder / "checkpoints"),
        "max_steps": settings.steps,
        "learning_rate": settings.learning_rate,
        "adam_beta2": 0.95,
        "lr_scheduler_type": "cosine_with_min_lr",
        "lr_scheduler_kwargs": {"min_lr_rate": 0.2},
        "warmup_steps": settings.steps // 20,
        "per_device_train_batch_size": settings.batch,
        "gradient_accumulation_steps": settings.accumulation,
        "gradient_checkpointing": settings.recompute,
        "save_steps": settings.save_every,
        "save_total_limit": 2,
        "logging_steps": max(settings.steps // 10, 1) if settings.steps < 500 else 10,
        "seed": seed,
        "bf16": uses_bfloat16(),
        "use_cpu": not torch.cuda.is_available(),
        "remove_unused_columns": False,
        "ddp_find_unused_parameters": True,  # a batch without a picture leaves the image encoder idle
        "dataloader_pin_memory": False,
        "disable_tqdm": True,
        "report_to": "none",
    }


def trainable(checkpoint: Checkpoint, settings: Training, seed: int) -> torch.nn.Module:
    transformers.set_seed(seed)
    if not settings.lora_rank:
        return checkpoint.model
    adapters = peft.LoraConfig(
        r=settings.lora_rank, lora_alpha=2 * settings.lora_rank, target_modules="all-linear"
    )
    return peft.get_peft_model(checkpoint.model, adapters)


def run(trainer: transformers.Trainer, checkpoint: Checkpoint, folder: Path) -> None:
    """From the last checkpoint if there is one. The result is a whole model, with any adapters merged in."""
    saved = Path(trainer.args.output_dir)
    for cut_short in (
        each for each in saved.glob("checkpoint-*") if not (each / "trainer_state.json").exists()
    ):
        shutil.rmtree(cut_short, ignore_errors=True)
    trainer.accelerator.wait_for_everyone()
    trainer.train(resume_from_checkpoint=get_last_checkpoint(saved) if saved.exists() else None)
    if isinstance(trainer.model, peft.PeftModel):
        checkpoint.model = trainer.model.merge_and_unload()
    if trainer.is_world_process_zero():
        checkpoint.save(folder / "model")
    trainer.accelerator.wait_for_everyone()


def fine_tune(
    checkpoint: Checkpoint,
    examples: Sequence[Example],
    encode: Callable[[Example], tuple[Batch, list[int]]],
    settings: Training,
    folder: Path,
    seed: int,
) -> None:
    trainer = trl.SFTTrainer(
        trainable(checkpoint, settings, seed),
        trl.SFTConfig(
            **arguments(settings, folder, seed),
            max_length=None,
            dataset_kwargs={"skip_prepare_dataset": True},
        ),
        train_dataset=datasets.Dataset.from_dict({"index": range(len(examples))}),
        data_collator=lambda rows: checkpoint.batch([encode(examples[row["index"]]) for row in rows]),
        processing_class=checkpoint.tokenizer,
    )
    run(trainer, checkpoint, folder)


class OnPolicyTrainer(transformers.Trainer):  # type: ignore[misc]
    """For losses on what the model itself writes for each example. `loss_on` is given the wrapped model."""

    def __init__(
        self,
        checkpoint: Checkpoint,
        examples: Sequence[Example],
        loss_on: Callable[[torch.nn.Module, list[Example]], torch.Tensor],
        settings: Training,
        folder: Path,
        seed: int,
    ) -> None:
        options = transformers.TrainingArguments(**arguments(settings, folder, seed))
        super().__init__(
            trainable(checkpoint, settings, seed),
            options,
            lambda rows: {"rows": torch.tensor(rows)},
            range(len(examples)),
        )
        self._loss_on, self._examples = loss_on, examples
        self.model_accepts_loss_kwargs = False  # so that the trainer averages over the accumulated steps

    def compute_loss(
        self, model: torch.nn.Module, inputs: Batch, *unused: Any, **also_unused: Any
    ) -> torch.Tensor:
        return self._loss_on(model, [self._examples[row] for row in inputs["rows"].tolist()])
