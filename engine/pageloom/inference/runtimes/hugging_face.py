"""Safetensors through transformers, with requests batched. optimum-quanto quantizes what would not fit."""

import gc
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch
import transformers
from tokenizers.decoders import DecodeStream

from pageloom.errors import CancelledError, ModelError
from pageloom.inference import progress, qwen
from pageloom.inference.gpu import Gpu
from pageloom.inference.protocol import OutOfMemoryError, Reply, Request, Stop, Token
from pageloom.inference.runtime import BatchRuntime
from pageloom.messages import Code

_LOCAL = {"local_files_only": True, "trust_remote_code": False}
_STARVED = re.compile("allocate memory|out of memory|ALLOC_FAILED")  # torch has a type for its own pool only

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()


def find_gpu() -> Gpu | None:
    return (
        Gpu(torch.cuda.get_device_name(), torch.cuda.mem_get_info()[0]) if torch.cuda.is_available() else None
    )


def gpu_has_bfloat16() -> bool:
    return bool(torch.cuda.is_bf16_supported(including_emulation=False))


class TransformersRuntime(BatchRuntime):
    def __init__(self, folder: Path, on_gpu: bool, is_quantized: bool = False) -> None:
        # Most CPUs and older cards only emulate bfloat16, slowly, and float16 overflows in these models.
        dtype = torch.bfloat16 if on_gpu and gpu_has_bfloat16() else torch.float32
        # The image encoder is small and sensitive. int4 is no option: it compiles C++ on first use.
        quantization = transformers.QuantoConfig(
            "int8", modules_to_not_convert=["model.visual", "model.vision_model", "lm_head"]
        )
        with _translated_errors():
            sees = hasattr(transformers.AutoConfig.from_pretrained(folder, **_LOCAL), "vision_config")
            kind = transformers.AutoModelForImageTextToText if sees else transformers.AutoModelForCausalLM
            self.model = kind.from_pretrained(
                folder,
                dtype=dtype,
                device_map="cuda" if on_gpu else "cpu",
                quantization_config=quantization if is_quantized else None,
                use_safetensors=True,
                **_LOCAL,
            ).eval()
            self._processor: Any
            if not sees:
                self._tokenizer, self._processor = (
                    transformers.AutoTokenizer.from_pretrained(folder, **_LOCAL),
                    None,
                )
            elif self._is_qwen:  # their AutoProcessor needs torchvision, for videos
                self._tokenizer = transformers.AutoTokenizer.from_pretrained(folder, **_LOCAL)
                self._processor = transformers.AutoImageProcessor.from_pretrained(folder, **_LOCAL)
            else:
                self._processor = transformers.AutoProcessor.from_pretrained(folder, **_LOCAL)
                self._tokenizer = self._processor.tokenizer
        self._is_unwanted: Callable[[], bool] = lambda: False
        # On a CPU, minutes can pass before the first token.
        for layers in (each for each in self.model.modules() if isinstance(each, torch.nn.ModuleList)):
            for layer in layers:
                layer.register_forward_pre_hook(self._before_layer)
        self._tokenizer.padding_side = "left"
        vocabulary = self._tokenizer.get_added_vocab()
        self._stops = sorted(
            {
                vocabulary[name]
                for name in (*qwen.STOP_TOKENS, self._tokenizer.eos_token)
                if name in vocabulary
            }
        )
        # The checkpoint's own settings sample, and may penalise repeats.
        self.model.generation_config = transformers.GenerationConfig(
            do_sample=False, eos_token_id=self._stops, pad_token_id=self._stops[0]
        )

    @property
    def _is_qwen(self) -> bool:
        return self.model.config.model_type in qwen.ARCHITECTURES

    def _before_layer(self, layer: torch.nn.Module, inputs: object) -> None:
        progress.advance()
        if self._is_unwanted():
            raise CancelledError

    def close(self) -> None:
        del self.model
        gc.collect()
        torch.cuda.empty_cache()

    def decode(self, requests: Sequence[Request], is_unwanted: Callable[[], bool]) -> list[Reply]:
        stream = _Stream(requests, self._tokenizer.backend_tokenizer, self._stops)
        self._is_unwanted = is_unwanted
        with suppress(CancelledError), _translated_errors(), torch.no_grad():
            self.model.generate(
                **self.inputs(requests),
                max_new_tokens=max(request.max_tokens for request in requests),
                logits_processor=transformers.LogitsProcessorList([stream.note_probabilities]),
                stopping_criteria=transformers.StoppingCriteriaList([stream.take_tokens]),
            )
        return [replace(reply, stop=reply.stop or Stop.CANCELLED) for reply in stream.replies]

    def inputs(self, requests: Sequence[Request]) -> dict[str, torch.Tensor]:
        if self._processor is None:
            inputs = self._text_inputs(requests)
        elif self._is_qwen:
            inputs = qwen_inputs(requests, self._tokenizer, self._processor, self.model.config)
        else:
            inputs = self._templated_inputs(requests)
        return {
            name: value.to(self.model.device, self.model.dtype if value.is_floating_point() else None)
            for name, value in inputs.items()
        }

    def _text_inputs(self, requests: Sequence[Request]) -> dict[str, torch.Tensor]:
        if any(request.image for request in requests):
            raise ModelError(Code.TEXT_ONLY())
        self._tokenizer.pad_token = self._tokenizer.pad_token or self._tokenizer.eos_token
        chats = [[{"role": "user", "content": request.prompt}] for request in requests]
        options = {"padding": True, "return_dict": True, "return_tensors": "pt", "enable_thinking": False}
        return dict(self._tokenizer.apply_chat_template(chats, add_generation_prompt=True, **options))

    def _templated_inputs(self, requests: Sequence[Request]) -> dict[str, torch.Tensor]:
        chats = [
            [
                {
                    "role": "user",
                    "content": [{"type": "image", "image": r.image}] * bool(r.image)
                    + [{"type": "text", "text": r.prompt}],
                }
            ]
            for r in requests
        ]
        return dict(
            self._processor.apply_chat_template(
                chats,
                add_generation_prompt=True,
                tokenize=True,
                return_dict=True,
                return_tensors="pt",
                processor_kwargs={"padding": True},
            )
        )


def qwen_inputs(
    requests: Sequence[Request],
    tokenizer: "transformers.PreTrainedTokenizerBase",
    processor: "transformers.BaseImageProcessor",
    config: "transformers.PretrainedConfig",
) -> dict[str, torch.Tensor]:
    images = [request.image for request in requests if request.image]
    pixels = dict(processor(images, do_resize=False, return_tensors="pt")) if images else {}
    prompts = []
    for request in requests:
        count = qwen.image_tokens(request.image) if request.image else 0
        image = f"<|vision_start|>{'<|image_pad|>' * count}<|vision_end|>" if count else ""
        prompts.append(qwen.chat_prompt(config.model_type, image, request.prompt))
    text = tokenizer(
        prompts, padding=True, add_special_tokens=False, return_tensors="pt", return_token_type_ids=False
    )
    return {
        **text,
        **pixels,
        "mm_token_type_ids": (text["input_ids"] == config.image_token_id).long(),
    }


class _Stream:
    """Hooks into generation to hand each row's tokens to its reply as they come."""

    def __init__(self, requests: Sequence[Request], tokenizer: Any, stops: list[int]) -> None:  # noqa: ANN401
        self.replies = [Reply() for _ in requests]
        self._requests, self._tokenizer, self._stops = requests, tokenizer, stops
        self._decoders = [DecodeStream(skip_special_tokens=False) for _ in requests]
        self._probabilities: list[float] = []

    def note_probabilities(self, ids: torch.Tensor, logits: torch.Tensor) -> torch.Tensor:
        best = logits.float().softmax(dim=-1).amax(dim=-1)
        if not best.isfinite().all():
            raise ModelError(Code.NOT_FINITE())
        self._probabilities = best.tolist()
        return logits

    def take_tokens(self, ids: torch.Tensor, scores: object, **unused: object) -> torch.Tensor:
        rows = zip(
            self._requests,
            self.replies,
            self._decoders,
            ids[:, -1].tolist(),
            self._probabilities,
            strict=True,
        )
        for request, reply, decoder, token, probability in rows:
            if reply.stop is None and token in self._stops:
                reply.stop = Stop.END
            elif reply.stop is None:
                reply.add(Token(decoder.step(self._tokenizer, token) or "", probability), request)
                if reply.stop is None and len(reply.tokens) >= request.max_tokens:
                    reply.stop = Stop.LENGTH
        return torch.tensor([reply.stop is not None for reply in self.replies], device=ids.device)


@contextmanager
def _translated_errors() -> Iterator[None]:
    try:
        yield
    except (ModelError, CancelledError):
        raise
    except Exception as error:  # transformers and torch raise nearly every built-in type
        starved = isinstance(error, torch.OutOfMemoryError | MemoryError) or _STARVED.search(str(error))
        detail = str(error).strip().partition("\n")[0][:200]
        raise (
            OutOfMemoryError(Code.OUT_OF_MEMORY())
            if starved
            else ModelError(Code.RUNTIME_FAILED(runtime="transformers", detail=detail))
        ) from error
