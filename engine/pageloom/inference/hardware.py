"""Which runtimes are installed, and how much memory each could use."""

from dataclasses import dataclass
from functools import cached_property
from importlib.util import find_spec

import psutil

from pageloom.inference.files.catalogue import Format
from pageloom.inference.gpu import Gpu

EXTRAS = {"llama": "gguf", "transformers": "cuda"}
_MODULES = {"llama": ("llama_cpp",), "transformers": ("torch", "transformers", "optimum", "accelerate")}


@dataclass(frozen=True)
class Hardware:
    """Measured once, and only if needed: asking about a GPU imports its runtime, which takes seconds."""

    def has(self, runtime: str) -> bool:
        return all(map(find_spec, _MODULES[runtime]))

    def free_memory(self) -> int:
        return self._memory

    def gpu(self, runtime: str) -> Gpu | None:
        return self._llama_gpu if runtime == "llama" else self._torch_gpu

    @cached_property
    def gpu_has_bfloat16(self) -> bool:
        from pageloom.inference.runtimes.hugging_face import gpu_has_bfloat16

        return gpu_has_bfloat16()

    @cached_property
    def _memory(self) -> int:
        return int(psutil.virtual_memory().available)

    @cached_property
    def _llama_gpu(self) -> Gpu | None:
        from pageloom.inference.runtimes.llama.library import find_gpu

        return find_gpu()

    @cached_property
    def _torch_gpu(self) -> Gpu | None:
        from pageloom.inference.runtimes.hugging_face import find_gpu

        return find_gpu()

    def possible_formats(self) -> list[list[Format]]:
        """What `useful_formats` may come to, without looking for a GPU."""
        if not self.has("transformers"):
            return [["gguf"]]
        return [["gguf"], ["gguf", "safetensors"]] if self.has("llama") else [["safetensors"]]

    def useful_formats(self) -> list[Format]:
        """What to install: GGUF unless only transformers is here, and safetensors if that would be used."""
        first, *others = self.possible_formats()
        return others[0] if others and self._only_transformers_has_a_gpu else first

    @property
    def _only_transformers_has_a_gpu(self) -> bool:
        return self.gpu("llama") is None and self.gpu("transformers") is not None
