"""A loaded model: its vocabulary, its chat format and its image encoder."""

import ctypes
import itertools
import os
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

import llama_cpp as llama
from jinja2.sandbox import ImmutableSandboxedEnvironment
from llama_cpp import mtmd_cpp as mtmd

from pageloom.cores import usable_cores
from pageloom.errors import ModelError
from pageloom.inference import qwen
from pageloom.inference.protocol import Request
from pageloom.inference.runtimes.llama.library import Handle, failure, own
from pageloom.messages import Code


class Weights:
    def __init__(
        self,
        path: Path,
        projector: Path | None,
        on_gpu: bool,
        is_cancelled: Callable[[], bool],
        owner: ExitStack,
    ) -> None:
        settings = llama.llama_model_default_params()
        settings.n_gpu_layers = -1 if on_gpu else 0
        no_devices = (ctypes.c_void_p * 1)()
        if not on_gpu:  # or it would still use the GPU, which may be why the CPU was chosen
            settings.devices = ctypes.cast(no_devices, ctypes.c_void_p)
        loaded = llama.llama_model_load_from_file(os.fsencode(path), settings)
        self.model = own(owner, loaded, llama.llama_model_free, f"load {path.name}")
        self._vocabulary = llama.llama_model_get_vocab(self.model)
        self.vocabulary_size: int = llama.llama_vocab_n_tokens(self._vocabulary)
        nodes = itertools.count()
        # Asked of each step of the image encoder: stop after every 16th, and go on unless cancelled.
        self._on_vision_step = llama.ggml_backend_sched_eval_callback(
            lambda tensor, asking, data: next(nodes) % 16 == 0 if asking else not is_cancelled()
        )
        self.vision = projector and own(
            owner, self._load_vision(projector, on_gpu), mtmd.mtmd_free, f"load {projector.name}"
        )

    def _load_vision(self, projector: Path, on_gpu: bool) -> Handle:
        vision = mtmd.mtmd_context_params_default()
        vision.use_gpu, vision.n_threads = on_gpu, usable_cores()
        vision.warmup = vision.print_timings = False
        vision.flash_attn_type = llama.LLAMA_FLASH_ATTN_TYPE_ENABLED
        vision.cb_eval = self._on_vision_step
        if self._architecture in qwen.ARCHITECTURES.values():
            vision.image_min_tokens, vision.image_max_tokens = 1, qwen.MOST_IMAGE_TOKENS
        return mtmd.mtmd_init_from_file(os.fsencode(projector), self.model, vision)

    @property
    def _architecture(self) -> str:
        buffer = ctypes.create_string_buffer(64)
        llama.llama_model_meta_val_str(self.model, b"general.architecture", buffer, len(buffer))
        return buffer.value.decode()

    def chunks(self, request: Request, owner: ExitStack) -> Handle:
        """The prompt, in runs of text and image tokens."""
        bitmaps = []
        if image := request.image:
            pixels = (ctypes.c_uint8 * (image.width * image.height * 3)).from_buffer_copy(image.tobytes())
            bitmaps.append(mtmd.mtmd_bitmap_init(image.width, image.height, pixels))
            owner.callback(mtmd.mtmd_bitmap_free, bitmaps[0])
        marker = mtmd.mtmd_default_marker().decode()
        prompt = self.chat(marker if image else "", request.prompt.replace(marker, "")).encode()
        text = mtmd.mtmd_input_text(prompt, len(prompt), True, True)
        chunks = mtmd.mtmd_input_chunks_init()
        owner.callback(mtmd.mtmd_input_chunks_free, chunks)
        array = (mtmd.mtmd_bitmap_p_ctypes * len(bitmaps))(*bitmaps)
        if mtmd.mtmd_tokenize(self.vision, chunks, ctypes.byref(text), array, len(bitmaps)):
            raise failure("prepare the prompt")
        return chunks

    def tokens(self, text: str, is_prompt: bool) -> list[int]:
        data = text.encode("utf-8", "replace")
        tokens = (llama.llama_token * (len(data) + 8))()
        count = llama.llama_tokenize(
            self._vocabulary, data, len(data), tokens, len(tokens), is_prompt, is_prompt
        )
        return list(tokens[:count])

    def chat(self, image: str, prompt: str) -> str:
        if self._architecture in qwen.ARCHITECTURES.values():
            return qwen.chat_prompt(self._architecture, image, prompt)
        template = llama.llama_model_chat_template(self.model, None)
        if not template:
            raise ModelError(Code.NO_CHAT_TEMPLATE())
        message = {
            "role": "user",
            "content": [{"type": "text", "text": image + prompt}] if self.vision else prompt,
        }
        environment = ImmutableSandboxedEnvironment(trim_blocks=True, lstrip_blocks=True)
        return str(
            environment.from_string(template.decode()).render(messages=[message], add_generation_prompt=True)
        )

    def grammar(self, text: str, owner: ExitStack) -> Handle:
        sampler = llama.llama_sampler_init_grammar(self._vocabulary, text.encode(), b"root")
        return own(owner, sampler, llama.llama_sampler_free, "parse the grammar")

    def piece(self, token: int) -> bytes | None:
        """None for a token that ends the reply."""
        buffer = ctypes.create_string_buffer(1024)
        length = llama.llama_token_to_piece(self._vocabulary, token, buffer, len(buffer), 0, True)
        piece = buffer.raw[:length]
        ends = (
            llama.llama_vocab_is_eog(self._vocabulary, token) or piece.decode("latin-1") in qwen.STOP_TOKENS
        )
        return None if ends else piece
