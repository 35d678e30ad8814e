"""What OvisOCR2 (Qwen3.5) and MinerU-Popo (Qwen3-VL) share: the chat format and the image grid."""

import math

from PIL import Image

ARCHITECTURES = {"qwen3_5": "qwen35", "qwen3_vl": "qwen3vl"}  # as transformers and as llama.cpp name them
# OvisOCR2's configuration names only the second, so stopping at that alone runs on to the cap.
STOP_TOKENS = ("<|im_end|>", "<|endoftext|>")
TOKEN_SIDE = 32  # pixels
MOST_IMAGE_TOKENS = 8100


def chat_prompt(architecture: str, image: str, prompt: str) -> str:
    """`image` is the runtime's placeholder for the picture, or empty. Thinking is off."""
    thinking = "<think>\n\n</think>\n\n" if architecture in ("qwen3_5", "qwen35") else ""
    return f"<|im_start|>user\n{image}{prompt}<|im_end|>\n<|im_start|>assistant\n{thinking}"


def image_tokens(image: Image.Image) -> int:
    return image.width * image.height // TOKEN_SIDE**2


def fit_image(image: Image.Image, least_pixels: int, most_pixels: int) -> Image.Image:
    """Resize as the reference processor does, so that no runtime has to in a way of its own."""
    width, height = (max(round(side / TOKEN_SIDE), 1) * TOKEN_SIDE for side in image.size)
    if not least_pixels <= width * height <= most_pixels:
        pixels, rounding = (
            (most_pixels, math.floor) if width * height > most_pixels else (least_pixels, math.ceil)
        )
        scale = math.sqrt(pixels / (image.width * image.height))
        width, height = (max(rounding(side * scale / TOKEN_SIDE), 1) * TOKEN_SIDE for side in image.size)
    return image.convert("RGB").resize((width, height), Image.Resampling.BICUBIC)
