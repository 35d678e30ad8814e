"""The tensors of a Qwen3-VL or Qwen3.5 checkpoint under llama.cpp's names, read a slice at a time."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from gguf.utility import LocalTensor, SafetensorsLocal
from numpy.typing import NDArray

from pageloom.errors import ModelError
from pageloom.messages import Code

Floats = NDArray[np.float32]

_STORED_AS = {"F32": np.float32, "F16": np.float16, "BF16": np.uint16}
_SLICE = 1 << 22  # values
_MERGER = {"norm": "v.post_ln", "linear_fc1": "mm.0", "linear_fc2": "mm.2"}


@dataclass(frozen=True)
class Tensor:
    name: str
    shape: tuple[int, ...]
    stored: LocalTensor
    change: Callable[[Floats], Floats] = lambda values: values

    def slices(self) -> Iterator[Floats]:
        """Whole rows, as float32."""
        rows, *rest = self.stored.shape
        row_size, kind, place = math.prod(rest), _STORED_AS[self.stored.dtype], self.stored.data_range
        step = max(_SLICE // row_size, 1)
        for start in range(0, rows, step):
            count = min(step, rows - start)
            offset = place.offset + start * row_size * np.dtype(kind).itemsize
            raw = np.fromfile(place.filename, kind, count * row_size, offset=offset)
            values = (
                (raw.astype(np.uint32) << 16).view(np.float32)
                if kind is np.uint16
                else raw.astype(np.float32)
            )
            yield self.change(values.reshape(count, *rest))


def read_checkpoint(shards: Sequence[Path], config: dict[str, Any]) -> tuple[list[Tensor], list[Tensor]]:
    """Those of the language model, and those of the projector."""
    stored: dict[str, LocalTensor] = {}
    for path in shards:
        with SafetensorsLocal(path) as tensors:
            stored |= tensors
    is_hybrid = config["model_type"] == "qwen3_5"
    architecture = gguf.MODEL_ARCH.QWEN35 if is_hybrid else gguf.MODEL_ARCH.QWEN3VL
    text_names = gguf.get_tensor_name_map(architecture, config["text_config"]["num_hidden_layers"])
    vision_names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.MMPROJ, config["vision_config"]["depth"])
    tied = config.get("tie_word_embeddings", config["text_config"].get("tie_word_embeddings", False))
    text, vision = [], []
    for name, source in stored.items():
        tensor = Tensor(
            name.replace("language_model.", "").replace("model.visual.", "visual."), source.shape, source
        )
        if source.dtype not in _STORED_AS:
            raise ModelError(Code.UNCONVERTIBLE_TYPE(name=name, type=source.dtype))
        if tensor.name.startswith("visual."):
            vision += _vision_tensors(
                tensor, vision_names, config["vision_config"].get("deepstack_visual_indexes", [])
            )
        elif not name.startswith("mtp.") and not (tied and name == "lm_head.weight"):
            text.append(_renamed(_hybrid_tensor(tensor) if is_hybrid else tensor, text_names))
    return text, vision


def _renamed(tensor: Tensor, names: gguf.TensorNameMap) -> Tensor:
    name = names.get_name(tensor.name, try_suffixes=(".weight", ".bias"))
    if name is None:
        raise ModelError(Code.UNCONVERTIBLE_TENSOR(name=tensor.name))
    return replace(tensor, name=name)


def _hybrid_tensor(tensor: Tensor) -> Tensor:
    """llama.cpp stores some of Qwen3.5's parameters as the values that are finally used."""
    name = tensor.name
    if name.endswith(".A_log"):
        return replace(tensor, change=lambda values: -np.exp(values))
    if name.endswith(".conv1d.weight"):
        return replace(tensor, shape=tensor.shape[::2], change=lambda values: values[:, 0])
    if name.endswith("norm.weight") and ".linear_attn." not in name:
        return replace(tensor, change=lambda values: values + np.float32(1))
    return replace(tensor, name=name.replace(".dt_bias", ".dt_proj.bias"))


def _vision_tensors(tensor: Tensor, names: gguf.TensorNameMap, deepstack: list[int]) -> list[Tensor]:
    if found := re.fullmatch(r"visual\.deepstack_merger_list\.(\d+)\.(?:linear_)?(\w+\.\w+)", tensor.name):
        return [replace(tensor, name=f"v.deepstack.{deepstack[int(found[1])]}.{found[2]}")]
    if found := re.fullmatch(r"visual\.merger\.(\w+)\.(\w+)", tensor.name):
        return [replace(tensor, name=f"{_MERGER[found[1]]}.{found[2]}")]
    if tensor.name == "visual.patch_embed.proj.bias":
        return [replace(tensor, name="v.patch_embd.bias")]
    if tensor.name == "visual.patch_embed.proj.weight":  # one kernel for each of the two video frames
        shape = tensor.shape[:2] + tensor.shape[3:]
        return [
            replace(tensor, name="v.patch_embd.weight", shape=shape, change=lambda values: values[:, :, 0]),
            replace(tensor, name="v.patch_embd.weight.1", shape=shape, change=lambda values: values[:, :, 1]),
        ]
    return [_renamed(tensor, names)]
