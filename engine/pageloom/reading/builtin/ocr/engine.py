"""The OCR networks, loaded on first use, and the two of PP-OCR among them."""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from statistics import fmean
from threading import Lock
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from pageloom.cores import usable_cores
from pageloom.reading.builtin.sessions import session_options
from pageloom.sources.page import Pixels
from pageloom_resources import OCR_NETWORKS

Quad = NDArray[np.float32]  # four corners, clockwise from the top left

LINE_HEIGHT = 48
_WIDEST_LINE = 6000
_IS_TEXT, _IS_LINE = 0.3, 0.5  # the detector's belief in one pixel, and over a whole line
_SHRINKAGE = 1.6  # the detector marks only the core of a line
_LONG, _CURVED_MARGIN = 6, 0.35  # its heights, and a share of the usual margin
_UNRIVALLED = 0.99  # a confidence
_loading = Lock()


class Character(NamedTuple):
    text: str
    x: float  # its middle, as a share of the picture's width
    confidence: float
    rivals: tuple[tuple[str, float], ...] = ()  # what else it may be, or "" for nothing, and how likely


@cache
def _session(role: str) -> Any:  # noqa: ANN401
    import onnxruntime

    # Lines are recognised side by side, each on one thread.
    options = session_options(usable_cores() if role == "det" else 1)
    model = OCR_NETWORKS / f"{role}.onnx"
    return onnxruntime.InferenceSession(model.read_bytes(), options, ["CPUExecutionProvider"])


def run_network(role: str, batch: NDArray[np.float32]) -> NDArray[np.float32]:
    with _loading:
        session = _session(role)
    return np.asarray(session.run(None, {session.get_inputs()[0].name: batch})[0][0])


def planes(pixels: NDArray[Any]) -> NDArray[np.float32]:
    return np.ascontiguousarray(pixels[:, :, ::-1].transpose(2, 0, 1), np.float32) / 127.5 - 1


def detect(pixels: Pixels) -> list[Quad]:
    """The outline of each line of text, from the top."""
    size = np.array(pixels.shape[1::-1])
    width, height = (max(round(side / 32), 1) * 32 for side in size.tolist())
    belief = run_network("det", planes(cv2.resize(pixels, (width, height)))[None])[0]
    cores = cv2.dilate(np.asarray(belief > _IS_TEXT, np.uint8), np.ones((2, 2)))
    quads = []
    for contour in cv2.findContours(cores, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        centre, (a, b), angle = cv2.minAreaRect(contour)
        if min(a, b) < 3:
            continue
        is_straight = _mean_within(cv2.boxPoints((centre, (a, b), angle)), belief) >= _IS_LINE
        if is_straight or (max(a, b) > _LONG * min(a, b) and _mean_within(contour[:, 0], belief) >= _IS_LINE):
            # A curved line, as in a photograph of a book, has most of its margin within its outline.
            margin = _SHRINKAGE * a * b / (a + b) * (1 if is_straight else _CURVED_MARGIN)
            corners = cv2.boxPoints((centre, (a + margin, b + margin), angle)) * size / (width, height)
            quads.append(_clockwise(corners.round().clip(0, size - 1)))
    return sorted(quads, key=lambda quad: (quad[0, 1] // 10, quad[0, 0]))


def _mean_within(corners: NDArray[Any], values: NDArray[np.float32]) -> float:
    start = np.floor(corners.min(axis=0)).clip(0).astype(int)
    end = np.ceil(corners.max(axis=0)).astype(int) + 1
    part = values[start[1] : end[1], start[0] : end[0]]
    mask = cv2.fillPoly(np.zeros(part.shape, np.uint8), [(corners - start).astype(np.int32)], 1)
    return float(cv2.mean(part, mask)[0])


def _clockwise(corners: NDArray[Any]) -> Quad:
    from_left = sorted(corners.tolist())
    (top_left, bottom_left), (top_right, bottom_right) = (
        sorted(side, key=lambda corner: corner[1]) for side in (from_left[:2], from_left[2:])
    )
    return np.array([top_left, top_right, bottom_right, bottom_left], np.float32)


def recognise(line: Pixels) -> list[Character]:
    """The characters in a picture of one line. Those of unknown scripts are simply missing."""
    width = min(max(round(line.shape[1] * LINE_HEIGHT / line.shape[0]), 8), _WIDEST_LINE)
    shrinking = line.shape[0] > 1.5 * LINE_HEIGHT
    resized = cv2.resize(
        line, (width, LINE_HEIGHT), interpolation=cv2.INTER_AREA if shrinking else cv2.INTER_LINEAR
    )
    batch = np.zeros((1, 3, LINE_HEIGHT, max(-(-width // 32) * 32, 160)), np.float32)
    batch[0, :, :, :width] = planes(resized)
    return decoded(run_network("rec", batch), _classes(), batch.shape[3] / width)


def decoded(scores: NDArray[np.float32], classes: Sequence[str], span: float) -> list[Character]:
    """The likeliest class at each step, without repeats. The steps cover `span` times the picture's width."""
    best, step = scores.argmax(axis=1), span / len(scores)
    found, peaks = list[Character](), scores[np.arange(len(best)), best]
    space = len(classes) - 1 if classes[-1] == " " else 0
    for start, end in pairwise([*np.flatnonzero(np.diff(best, prepend=-1)).tolist(), len(best)]):
        if not classes[best[start]] and found and peaks[start:end].min() < _UNRIVALLED:
            # What was nearly read in a gap casts doubt on the character before it.
            known = {best[start - 1], best[start], best[min(end, len(best) - 1)], space}
            chance = float(scores[start:end, list(known)].sum(axis=1).min())
            found[-1] = found[-1]._replace(confidence=min(found[-1].confidence, chance))
        elif text := classes[best[start]]:
            chances = scores[start + peaks[start:end].argmax()]
            confidence, rivals = float(chances[best[start]]), []
            if confidence < _UNRIVALLED:
                others = np.flatnonzero(chances > (1 - _UNRIVALLED) / 2).tolist()
                rivals = [(classes[n], float(chances[n])) for n in others if classes[n] != text]
            found.append(Character(text, (start + end) / 2 * step, confidence, tuple(rivals)))
    return found


def sureness(characters: Sequence[Character]) -> float:
    return fmean([c.confidence for c in characters if c.text != " "] or [0])


def description(role: str) -> tuple[list[int], dict[str, str]]:
    """The shape of a network's input, and what is noted in its file."""
    with _loading:
        session = _session(role)
    return session.get_inputs()[0].shape, session.get_modelmeta().custom_metadata_map


@cache
def _classes() -> list[str]:
    return ["", *description("rec")[1]["character"].splitlines(), " "]


@cache
def alphabet() -> frozenset[str]:
    return frozenset(_classes())
