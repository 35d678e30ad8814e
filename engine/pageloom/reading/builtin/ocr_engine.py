"""RapidOCR's two networks, loaded from its package on first use. Nothing here can start a download."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from pageloom.sources.page import Pixels

Quad = NDArray[np.float32]  # four corners, clockwise from the top left

_LINE_HEIGHT = 48
_WIDEST_LINE = 6000


@dataclass(frozen=True, slots=True)
class Character:
    text: str
    x: float  # its middle, as a share of the picture's width
    confidence: float


@cache
def _engine() -> Any:  # noqa: ANN401
    from rapidocr import RapidOCR

    models = files("rapidocr") / "models"
    return RapidOCR(
        params={
            "Global.log_level": "critical",
            "Det.model_path": str(models / "PP-OCRv6_det_small.onnx"),
            "Det.limit_side_len": 32,
            "Det.max_candidates": 10_000,
            "Rec.model_path": str(models / "PP-OCRv6_rec_small.onnx"),
            "EngineConfig.onnxruntime.enable_cpu_mem_arena": True,
        }
    )


def detect(pixels: Pixels) -> list[Quad]:
    """The outline of each line of text."""
    found = _engine()._load_det_model()(np.ascontiguousarray(pixels[:, :, ::-1]))
    return [] if found.boxes is None else list(np.asarray(found.boxes, np.float32))


def recognise(line: Pixels) -> list[Character]:
    """The characters in a picture of one line. Those of unknown scripts are simply missing."""
    recogniser = _engine()._load_rec_model()
    width = min(max(round(line.shape[1] * _LINE_HEIGHT / line.shape[0]), 8), _WIDEST_LINE)
    shrinking = line.shape[0] > 1.5 * _LINE_HEIGHT
    resized = cv2.resize(
        line, (width, _LINE_HEIGHT), interpolation=cv2.INTER_AREA if shrinking else cv2.INTER_LINEAR
    )
    batch = np.zeros((1, 3, _LINE_HEIGHT, max(-(-width // 32) * 32, 160)), np.float32)
    batch[0, :, :, :width] = resized[:, :, ::-1].transpose(2, 0, 1) / 127.5 - 1
    scores = recogniser.session(batch)[0]
    best, step = scores.argmax(axis=1), batch.shape[3] / len(scores) / width
    starts = np.flatnonzero(np.diff(best, prepend=-1))
    alphabet = recogniser.postprocess_op.character
    return [
        Character(
            alphabet[best[start]], (start + end) / 2 * step, float(scores[start:end, best[start]].max())
        )
        for start, end in zip(starts.tolist(), [*starts[1:].tolist(), len(best)], strict=True)
        if best[start]
    ]


@cache
def alphabet() -> frozenset[str]:
    return frozenset(_engine()._load_rec_model().postprocess_op.character)
