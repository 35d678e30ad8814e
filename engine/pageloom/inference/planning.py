"""The ways in which a model could run here, best first, and why the others are out."""

import hashlib
import logging
import math
import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import partial
from uuid import uuid4

from pageloom.errors import ModelError
from pageloom.home import models_folder
from pageloom.inference import progress
from pageloom.inference.addresses import host_of
from pageloom.inference.files import store
from pageloom.inference.files.folder import Gguf, ModelFiles, Safetensors, inspect_folder, size_of
from pageloom.inference.files.store import gigabytes
from pageloom.inference.gpu import Gpu
from pageloom.inference.hardware import EXTRAS, Hardware
from pageloom.inference.protocol import Needs
from pageloom.inference.qwen import ARCHITECTURES
from pageloom.inference.runtime import Runtime
from pageloom.messages import Code, Message

_SERVER_REQUESTS = 4
_LARGEST_BATCH = 8
_LEAST_SHARED_BATCH = 4
_WAYS = (("llama", True), ("transformers", True), ("llama", False), ("transformers", False))  # is it on a GPU
_GGUF_BYTES = 1.2  # for each parameter, at the most
_QUANTIZED_SHARE = 0.75  # of the parameters; the embeddings and the image encoder stay as they are


class Memory(Enum):
    MAIN = auto()
    CARD = auto()


@dataclass(frozen=True)
class Plan:
    """One way to run a model. It crosses to the process that does so."""

    description: str
    load: Callable[[], Runtime]
    is_fast: bool = False
    batch_size: int = 1
    source: str = ""  # a hash of the model's files, or of the server's address
    memory: Memory | None = None  # none for a server
    runtime: str = ""
    gpu: Gpu | None = None
    least: float = 0  # bytes of that memory, for one request
    each: float = 0  # bytes for each further one
    free: float = 0  # bytes of it when the plan was made
    ask_server: Callable[[], str] | None = None  # for what it serves at this moment

    @property
    def key(self) -> str:
        return f"{self.source}/{self.description}"

    @property
    def needed(self) -> float:
        return self.least + self.each * (self.batch_size - 1)

    @property
    def fits(self) -> bool:
        return self.needed <= self.free

    def identity(self, title: str) -> str:
        try:
            served = self.ask_server() if self.ask_server else ""
        except ModelError as error:
            raise ModelError(
                Code.CANNOT_RUN(model=title, plan=self.description, cause=error.message)
            ) from error
        return hashlib.sha256(repr((self.key, served)).encode()).hexdigest()[:16]


def fit_together(plans: Sequence[Plan]) -> bool:
    for memory in Memory:
        rivals = [plan for plan in plans if plan.memory is memory]
        if len(rivals) > 1 and sum(plan.needed for plan in rivals) > min(plan.free for plan in rivals):
            return False
    return True


def batches_that_fit_together(plans: Sequence[Plan]) -> list[int]:
    """Their batch sizes, made smaller if that spares the models taking turns in memory.

    The first plan has the most to do, so it gives way last, and only so far.
    """
    smaller = list(plans)
    for index, plan in reversed(list(enumerate(plans))):
        for size in range(plan.batch_size, 0 if index else min(plan.batch_size, _LEAST_SHARED_BATCH) - 1, -1):
            smaller[index] = replace(plan, batch_size=size)
            if fit_together(smaller):
                return [each.batch_size for each in smaller]
    return [plan.batch_size for plan in plans]


@dataclass
class Plans:
    usable: list[Plan] = field(default_factory=list)
    reasons: list[Message] = field(default_factory=list)  # one for each way that was considered


def plan_server(address: str) -> Plans:
    description, source = Code.ON_SERVER(host=host_of(address)), hashlib.sha256(address.encode()).hexdigest()
    load, ask = partial(_connect, address), partial(_served_at, address)
    plan = Plan(description, load, True, _SERVER_REQUESTS, source, ask_server=ask)
    return Plans([plan], [Code.ABOUT(subject=description, cause=Code.ADDRESS_GIVEN())])


def plan_local(files: ModelFiles, needs: Needs, device: str, runtime: str, hardware: Hardware) -> Plans:
    plans = Plans()
    for name, on_gpu in _WAYS:
        if runtime not in ("auto", name) or (on_gpu and device == "cpu"):
            continue
        part = files.safetensors if name == "transformers" else files.gguf or files.safetensors
        gpu = None
        if not hardware.has(name):
            reason = Code.EXTRA_MISSING(extra=EXTRAS[name])
        elif part is None:
            reason = Code.NEEDS_WEIGHTS(form="safetensors")
        elif name == "llama" and isinstance(part, Safetensors) and part.architecture not in ARCHITECTURES:
            reason = Code.NEEDS_WEIGHTS(form="GGUF")
        elif on_gpu and (gpu := hardware.gpu(name)) is None:
            reason = Code.NO_GPU()
        else:
            plan = replace(_plan(name, part, needs, gpu, hardware), source=files.fingerprint)
            reason = Code.NEEDS_MEMORY(needed=gigabytes(plan.least), free=gigabytes(plan.free))
            if plan.fits or not on_gpu:  # a CPU that is short of memory is slow, but can swap
                plans.usable.append(plan)
        plans.reasons.append(Code.ABOUT(subject=_description(name, on_gpu, gpu), cause=reason))
    # A card that only torch sees beats integrated graphics.
    plans.usable.sort(key=lambda plan: not plan.is_fast)
    return plans


def _plan(runtime: str, part: Gguf | Safetensors, needs: Needs, gpu: Gpu | None, hardware: Hardware) -> Plan:
    """Integrated graphics are spared work as a CPU is, and count against its memory."""
    on_gpu, on_card = gpu is not None, gpu is not None and not gpu.is_integrated
    free = min(gpu.free if gpu else math.inf, math.inf if on_card else hardware.free_memory())
    weights, is_quantized = _weights(runtime, part, on_gpu, hardware, free - needs.working_memory)
    least = weights + needs.working_memory
    further = max(int((free - least) // needs.request_memory), 0) if on_card else 0
    return Plan(
        _description(runtime, on_gpu, gpu),
        partial(_load, runtime, part, on_gpu, is_quantized, needs),
        is_fast=on_card,
        batch_size=min(1 + further, _LARGEST_BATCH),
        memory=Memory.CARD if on_card else Memory.MAIN,
        runtime=runtime,
        gpu=gpu,
        least=least,
        each=needs.request_memory,
        free=free,
    )


def _description(runtime: str, on_gpu: bool, gpu: Gpu | None) -> Message:
    device = Code.INTEGRATED_GPU() if gpu and gpu.is_integrated else "GPU" if on_gpu else "CPU"
    return Code.ON_DEVICE(runtime="llama.cpp" if runtime == "llama" else runtime, device=device)


def _weights(
    runtime: str, part: Gguf | Safetensors, on_gpu: bool, hardware: Hardware, room: float
) -> tuple[float, bool]:
    """Their bytes in memory, and whether quantized. transformers is slower so, and does it only to fit."""
    if isinstance(part, Gguf):
        return size_of(part), True
    count = part.parameters
    if runtime == "llama":
        return count * _GGUF_BYTES, True
    width = 2 if on_gpu and hardware.gpu_has_bfloat16 else 4
    if count * width <= room:
        return count * width, False
    return count * (_QUANTIZED_SHARE + (1 - _QUANTIZED_SHARE) * width), True


# Each runtime is imported only where it is used: two are optional, and all are slow to load.
def _connect(address: str) -> Runtime:
    from pageloom.inference.runtimes.server import ServerRuntime

    return ServerRuntime(address)


def _served_at(address: str) -> str:
    from pageloom.inference.runtimes.server import ServerRuntime

    return ServerRuntime(address).served


def _load(runtime: str, part: Gguf | Safetensors, on_gpu: bool, is_quantized: bool, needs: Needs) -> Runtime:
    if runtime == "transformers" and isinstance(part, Safetensors):
        from pageloom.inference.runtimes.hugging_face import TransformersRuntime

        return TransformersRuntime(part.folder, on_gpu, is_quantized)
    from pageloom.inference.runtimes.llama.runtime import LlamaRuntime

    gguf = part if isinstance(part, Gguf) else _converted(part, needs.quantization)
    return LlamaRuntime(gguf.weights, gguf.projector, on_gpu, needs.context_size)


def _converted(part: Safetensors, quantization: str) -> Gguf:
    from pageloom.inference.files.to_gguf import convert

    folder = models_folder() / store.CONVERTED / ModelFiles(safetensors=part).fingerprint
    if not folder.exists():
        logging.getLogger("pageloom").warning(Code.CONVERTING_ONCE(path=part.folder))
        # Not with tempfile, which on Windows tries a forbidden folder without end.
        (staged := folder.with_suffix(f".{uuid4().hex}.partial")).mkdir(parents=True)
        try:
            convert(part, staged, quantization, lambda task, done, total: progress.advance())
            if not folder.exists():
                staged.rename(folder)
        finally:
            shutil.rmtree(staged, ignore_errors=True)
    gguf = inspect_folder(folder).gguf
    assert gguf
    return gguf
