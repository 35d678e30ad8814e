"""The ways in which a model could run here, best first, and why the others are out."""

import logging
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from pageloom.home import models_folder
from pageloom.inference.addresses import host_of
from pageloom.inference.files import store
from pageloom.inference.files.folder import Gguf, ModelFiles, Safetensors, inspect_folder, size_of
from pageloom.inference.files.store import gigabytes
from pageloom.inference.hardware import EXTRAS, Hardware
from pageloom.inference.protocol import Needs, Runtime
from pageloom.inference.qwen import ARCHITECTURES

_SERVER_REQUESTS = 4
_LARGEST_BATCH = 8
_QUANTIZED_SHARE = 0.6  # of 16-bit weights, with the parts that stay unquantized


@dataclass(frozen=True)
class Plan:
    description: str
    load: Callable[[], Runtime]
    is_fast: bool = False
    batch_size: int = 1
    fits: bool = True


@dataclass
class Plans:
    usable: list[Plan] = field(default_factory=list)
    reasons: list[str] = field(default_factory=list)  # one for each way that was considered


def plan_server(address: str) -> Plans:
    def load() -> Runtime:
        from pageloom.inference.runtimes.server import ServerRuntime

        return ServerRuntime(address)

    description = f"the server at {host_of(address)}"
    return Plans([Plan(description, load, True, _SERVER_REQUESTS)], [f"{description}: its address was given"])


def plan_local(files: ModelFiles, needs: Needs, device: str, runtime: str, hardware: Hardware) -> Plans:
    plans = Plans()
    for name, on_gpu in (("transformers", True), ("llama", True), ("llama", False), ("transformers", False)):
        if runtime not in ("auto", name) or (on_gpu and device == "cpu"):
            continue
        description = f"{'llama.cpp' if name == 'llama' else name} on the {'GPU' if on_gpu else 'CPU'}"
        part = files.safetensors if name == "transformers" else files.gguf or files.safetensors
        if not hardware.has(name):
            plans.reasons.append(f"{description}: not installed (the extra '{EXTRAS[name]}')")
        elif part is None:
            plans.reasons.append(f"{description}: needs safetensors weights")
        elif name == "llama" and isinstance(part, Safetensors) and part.architecture not in ARCHITECTURES:
            plans.reasons.append(f"{description}: needs GGUF weights")
        elif (free := hardware.free_gpu_memory(name) if on_gpu else hardware.free_memory()) is None:
            plans.reasons.append(f"{description}: it finds no GPU")
        else:
            in_float32 = name == "transformers" and not on_gpu  # which doubles what stays unquantized
            weights = size_of(part) * (1 if isinstance(part, Gguf) or in_float32 else _QUANTIZED_SHARE)
            room = int((free - weights) // needs.working_memory)
            plans.reasons.append(
                f"{description}: needs {gigabytes(weights + needs.working_memory)}, {gigabytes(free)} free"
            )
            batch = min(max(room, 1), _LARGEST_BATCH) if on_gpu and name == "transformers" else 1
            if room > 0 or not on_gpu:  # a CPU that is short of memory is slow, but can swap
                load = partial(_load, name, part, on_gpu, needs)
                plans.usable.append(Plan(description, load, on_gpu, batch, fits=room > 0))
    return plans


def _load(runtime: str, part: Gguf | Safetensors, on_gpu: bool, needs: Needs) -> Runtime:
    if runtime == "transformers" and isinstance(part, Safetensors):
        from pageloom.inference.runtimes.hugging_face import TransformersRuntime

        return TransformersRuntime(part.folder, on_gpu)
    from pageloom.inference.runtimes.llama import LlamaRuntime

    gguf = part if isinstance(part, Gguf) else _converted(part, needs.quantization)
    return LlamaRuntime(gguf.weights, gguf.projector, on_gpu, needs.context_size)


def _converted(part: Safetensors, quantization: str) -> Gguf:
    from pageloom.inference.files.to_gguf import convert

    folder = models_folder() / store.CONVERTED / ModelFiles(safetensors=part).fingerprint
    if not folder.exists():
        logging.getLogger("pageloom").warning("Converting %s to GGUF; this is done once.", part.folder)
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(suffix=".partial", dir=folder.parent) as scratch:
            (staged := Path(scratch) / "gguf").mkdir()
            convert(part, staged, quantization, lambda task, done, total: None)
            if not folder.exists():
                staged.rename(folder)
    gguf = inspect_folder(folder).gguf
    assert gguf
    return gguf
