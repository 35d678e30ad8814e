"""Converts and quantizes safetensors to GGUF, one tensor at a time, with numpy alone."""

import json
import math
from contextlib import closing
from pathlib import Path

import gguf
import numpy as np
from gguf import GGMLQuantizationType as Type

from pageloom.errors import ModelError
from pageloom.inference.files import gguf_metadata, store
from pageloom.inference.files.folder import Gguf, Safetensors
from pageloom.inference.files.gguf_tensors import Tensor, read_checkpoint
from pageloom.inference.qwen import ARCHITECTURES
from pageloom.messages import Code, Message

_KEPT_EXACT = ("ssm_conv1d", "position_embd", "patch_embd")


def convert(source: Safetensors, folder: Path, quantization: str, progress: store.ByteProgress) -> Gguf:
    if source.architecture not in ARCHITECTURES:
        raise ModelError(Code.UNCONVERTIBLE(architecture=source.architecture))
    result = Gguf(folder / f"model-{quantization}.gguf", projector := folder / "mmproj.gguf")
    try:
        config = json.loads((source.folder / "config.json").read_bytes())
        text, vision = read_checkpoint(source.shards, config)
        text_types = [_type_for(tensor, Type[quantization]) for tensor in text]
        vision_types = [
            _type_for(tensor, Type.F32 if quantization == "F32" else Type.F16) for tensor in vision
        ]
        store.require_space(folder, sum(map(_size, text + vision, text_types + vision_types)))
        with closing(gguf.GGUFWriter(result.weights, ARCHITECTURES[source.architecture])) as writer:
            gguf_metadata.describe_language_model(writer, config)
            gguf_metadata.describe_tokenizer(writer, source.folder, config)
            writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
            _write(writer, text, text_types, Code.CONVERTING(name=result.weights.name), progress)
        with closing(gguf.GGUFWriter(result.projector, "clip")) as writer:
            gguf_metadata.describe_projector(writer, source.folder, config)
            _write(writer, vision, vision_types, Code.CONVERTING(name=projector.name), progress)
    except (OSError, ValueError, LookupError) as error:
        raise ModelError(
            Code.CONVERSION_FAILED(path=source.folder, detail=f"{type(error).__name__}: {error}")
        ) from error
    return result


def _type_for(tensor: Tensor, wanted: Type) -> Type:
    if len(tensor.shape) != 2 or any(part in tensor.name for part in _KEPT_EXACT):
        return Type.F32
    block = gguf.GGML_QUANT_SIZES[wanted][0]
    if tensor.shape[1] % block:
        return Type.F16
    # The vocabulary's matrix also makes the logits, and suffers most from rounding.
    return Type.Q8_0 if block > 1 and tensor.name in ("token_embd.weight", "output.weight") else wanted


def _size(tensor: Tensor, kind: Type) -> int:
    values, size = gguf.GGML_QUANT_SIZES[kind]
    return math.prod(tensor.shape) // values * size


def _write(
    writer: gguf.GGUFWriter,
    tensors: list[Tensor],
    kinds: list[Type],
    task: Message,
    progress: store.ByteProgress,
) -> None:
    sizes = list(map(_size, tensors, kinds))
    for tensor, kind, size in zip(tensors, kinds, sizes, strict=True):
        writer.add_tensor_info(tensor.name, tensor.shape, np.dtype(np.float32), size, raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_ti_data_to_file()
    for index, (tensor, kind) in enumerate(zip(tensors, kinds, strict=True)):
        progress(task, sum(sizes[:index]), sum(sizes))
        data, filled = np.empty(sizes[index], np.uint8), 0
        for values in tensor.slices():
            packed = gguf.quantize(np.ascontiguousarray(values), kind).reshape(-1).view(np.uint8)
            data[filled : (filled := filled + len(packed))] = packed
        writer.write_tensor_data(data)
