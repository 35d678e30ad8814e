"""Models of the two real architectures, small enough to learn a few exchanges by heart in seconds."""

import json

import tokenizers
import torch
import transformers
from tokenizers import pre_tokenizers

from pageloom.inference import qwen

SPECIAL = [
    "<|endoftext|>",
    "<|im_start|>",
    "<|im_end|>",
    "<|vision_start|>",
    "<|vision_end|>",
    "<|image_pad|>",
    "<|video_pad|>",
]
_WORDS = r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
_PIXELS = {
    "image_processor_type": "Qwen2VLImageProcessorFast", "processor_class": "Qwen3VLProcessor", "patch_size": 16,
    "merge_size": 2, "temporal_patch_size": 2, "image_mean": [0.5] * 3, "image_std": [0.5] * 3,
    "size": {"shortest_edge": 65536, "longest_edge": 16777216},
}  # fmt: skip
_TEXT = {
    "hidden_size": 128,
    "intermediate_size": 256,
    "num_attention_heads": 2,
    "num_key_value_heads": 1,
    "head_dim": 64,
}
_VISION = {
    "depth": 2,
    "hidden_size": 64,
    "intermediate_size": 128,
    "num_heads": 2,
    "out_hidden_size": 128,
    "num_position_embeddings": 64,
}
_LAYOUTS = {
    "qwen3_5": (
        {
            "num_hidden_layers": 2, "layer_types": ["linear_attention", "full_attention"], "mtp_num_hidden_layers": 1,
            "linear_num_key_heads": 2, "linear_num_value_heads": 2, "linear_key_head_dim": 32, "linear_value_head_dim": 32,
        },
        {"mrope_section": [3, 3, 2], "partial_rotary_factor": 0.25},
        [],
    ),
    "qwen3_vl": ({"num_hidden_layers": 3}, {"mrope_section": [12, 10, 10]}, [0, 1]),
}  # fmt: skip


def save_tokenizer(folder, texts):
    """And the image processor's settings."""
    tokenizer = tokenizers.Tokenizer(tokenizers.models.BPE())
    words = pre_tokenizers.Split(tokenizers.Regex(_WORDS), "isolated")
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
        [words, pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False)]
    )
    tokenizer.decoder = tokenizers.decoders.ByteLevel()
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    tokenizer.train_from_iterator(
        texts, tokenizers.trainers.BpeTrainer(vocab_size=600, initial_alphabet=alphabet, show_progress=False)
    )
    tokenizer.add_special_tokens(SPECIAL)
    tokenizer.add_tokens(["<think>", "</think>"])
    wrapped = transformers.PreTrainedTokenizerFast(
        tokenizer_object=tokenizer, eos_token="<|endoftext|>", pad_token="<|endoftext|>"
    )
    wrapped.save_pretrained(folder)
    (folder / "preprocessor_config.json").write_text(json.dumps(_PIXELS))
    return wrapped


def configuration(architecture, tokenizer, text=None, vision=None, rope=None):
    layers, sections, deepstack = _LAYOUTS[architecture]
    ids = dict(zip(SPECIAL, tokenizer.convert_tokens_to_ids(SPECIAL), strict=True))
    rope = {"rope_type": "default", "rope_theta": 1e4, "mrope_interleaved": True} | sections | (rope or {})
    return transformers.AutoConfig.for_model(
        architecture,
        text_config=_TEXT
        | layers
        | {
            "vocab_size": 640,
            "rope_parameters": rope,
            "eos_token_id": ids["<|endoftext|>"],
            "tie_word_embeddings": True,
        }
        | (text or {}),
        vision_config=_VISION | {"deepstack_visual_indexes": deepstack} | (vision or {}),
        image_token_id=ids["<|image_pad|>"],
        video_token_id=ids["<|video_pad|>"],
        vision_start_token_id=ids["<|vision_start|>"],
        vision_end_token_id=ids["<|vision_end|>"],
        tie_word_embeddings=True,
    )


def encode(folder, request, reply=""):
    """Written out here from the published formats, so that a runtime that strays from them fails."""
    config = transformers.AutoConfig.from_pretrained(folder)
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    pixels = (
        transformers.AutoImageProcessor.from_pretrained(folder)([request.image], return_tensors="pt")
        if request.image
        else {}
    )
    pads = "<|image_pad|>" * (int(pixels["image_grid_thw"].prod()) // 4) if request.image else ""
    prompt = f"<|im_start|>user\n{pads and f'<|vision_start|>{pads}<|vision_end|>'}{request.prompt}<|im_end|>\n<|im_start|>assistant\n"
    prompt += "<think>\n\n</think>\n\n" * (config.model_type == "qwen3_5")
    answer = tokenizer.encode(reply)
    ids = torch.tensor([tokenizer.encode(prompt) + answer])
    return {"input_ids": ids, "mm_token_type_ids": (ids == config.image_token_id).long(), **pixels}, len(
        answer
    )


def train(architecture, exchanges, folder):
    torch.manual_seed(0)
    folder.mkdir()
    tokenizer = save_tokenizer(
        folder, [text for request, reply in exchanges for text in (request.prompt, reply, "user assistant")]
    )
    model = transformers.AutoModelForImageTextToText.from_config(configuration(architecture, tokenizer))
    model.config.save_pretrained(folder)
    # Replies end in either stop token, though the configuration names only one.
    examples = [
        encode(folder, request, reply + qwen.STOP_TOKENS[n % 2])
        for n, (request, reply) in enumerate(exchanges)
    ]
    optimizer = torch.optim.AdamW(model.parameters(), lr=2e-3, betas=(0.9, 0.95))
    for _ in range(400):
        worst = 0.0
        for inputs, length in examples:
            logits = model(**inputs, logits_to_keep=length + 1, use_cache=False).logits[0, :-1]
            losses = torch.nn.functional.cross_entropy(
                logits, inputs["input_ids"][0, -length:], reduction="none"
            )
            (losses.mean() + 0.2 * losses.max()).backward()
            worst = max(worst, losses.max().item())
        if worst < 0.08:
            model.to(torch.bfloat16).save_pretrained(folder)
            return folder
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
    raise AssertionError(f"the tiny {architecture} model did not learn its exchanges")
