"""Models of the two real architectures, small enough to learn a few exchanges by heart in seconds."""

import json
import shutil

import torch
import transformers
from safetensors.torch import load_file, save_file

from pageloom.inference import qwen
from pageloom_training.config import Blank
from pageloom_training.models import blank
from pageloom_training.models.blank import save_tokenizer

_SIZES = {"qwen3_5": Blank(width=128, layers=2), "qwen3_vl": Blank(width=128, layers=3)}


def configuration(architecture, tokenizer, *overrides):
    return blank.configuration(architecture, tokenizer, _SIZES[architecture], *overrides, spread=0.02)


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


def save_as_transformers_4(source, folder):
    """As 4.57 saves Qwen3-VL after training in full precision: in four shards, with the output matrix again."""
    shutil.copytree(source, folder, ignore=shutil.ignore_patterns("*.safetensors"))
    tensors = {name: tensor.float() for name, tensor in load_file(source / "model.safetensors").items()}
    tensors.setdefault("lm_head.weight", tensors["model.language_model.embed_tokens.weight"].clone())
    shards = {
        name: f"model-0000{1 + 4 * n // len(tensors)}-of-00004.safetensors" for n, name in enumerate(tensors)
    }
    for shard in set(shards.values()):
        save_file(
            {name: tensors[name] for name in shards if shards[name] == shard},
            folder / shard,
            {"format": "pt"},
        )
    (folder / "model.safetensors.index.json").write_text(json.dumps({"metadata": {}, "weight_map": shards}))
    config = json.loads((folder / "config.json").read_bytes())
    text, rope = config["text_config"], config["text_config"].pop("rope_parameters")
    text |= {"rope_theta": rope.pop("rope_theta"), "rope_scaling": rope}
    for part in (config, text, config["vision_config"]):
        part["dtype"] = "float32"
    (folder / "config.json").write_text(json.dumps(config | {"transformers_version": "4.57.1"}))
