"""Averages trained models, and exports one for the application."""

import shutil
from collections.abc import Mapping
from pathlib import Path

import torch

from pageloom.errors import ModelError, UsageError
from pageloom.inference.files.folder import inspect_folder
from pageloom.inference.files.to_gguf import convert
from pageloom_training.models.checkpoint import Checkpoint


def average(weights: Mapping[Path, float], folder: Path) -> None:
    """Two models are in memory at a time."""
    (first, share), *rest = ((path, weight / sum(weights.values())) for path, weight in weights.items())
    mean = Checkpoint(first)
    ours = dict(mean.model.named_parameters())
    with torch.no_grad():
        for parameter in ours.values():
            parameter *= share
        for path, share in rest:
            other = Checkpoint(path)
            theirs = dict(other.model.named_parameters())
            shapes = ({name: each.shape for name, each in side.items()} for side in (ours, theirs))
            if next(shapes) != next(shapes) or other.tokenizer.get_vocab() != mean.tokenizer.get_vocab():
                raise ModelError(f"{path} and {first} differ in shape or vocabulary, and cannot be averaged")
            for name, parameter in ours.items():
                parameter.add_(theirs[name], alpha=share)
    mean.save(folder)


def export(model: Path, folder: Path, quantization: str) -> None:
    """Into a folder that `--ocr-model` or `--structure-model` accepts."""
    if (weights := inspect_folder(model).safetensors) is None:
        raise UsageError(f"{model} holds no safetensors")
    if folder.exists() and any(folder.iterdir()):
        raise UsageError(f"{folder} is not empty")
    staged = folder.with_name(f".{folder.name}.partial")
    shutil.rmtree(staged, ignore_errors=True)
    staged.mkdir(parents=True)
    convert(weights, staged, quantization, lambda task, done, total: None)
    staged.replace(folder)
