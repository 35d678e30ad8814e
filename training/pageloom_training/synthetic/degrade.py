"""Makes a clean page look scanned or photographed, and says where its boxes went."""

import io
import random
from collections.abc import Callable

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter

from pageloom.document.model.geometry import WHOLE_PAGE, Box

Mover = Callable[[Box], Box]


def scanned(image: Image.Image, rng: random.Random) -> tuple[Image.Image, Mover]:
    turn = cv2.getRotationMatrix2D((image.width / 2, image.height / 2), rng.uniform(-2.5, 2.5), 0.94)
    image, move = _warped(image, np.vstack([turn, (0, 0, 1)]), (255, 255, 255))
    return worn(image, rng), move


def worn(image: Image.Image, rng: random.Random) -> Image.Image:
    grey = _noisy(image.convert("L").filter(ImageFilter.GaussianBlur(rng.uniform(0.2, 0.7))), rng)
    if rng.random() < 0.3:  # as a fax
        grey = grey.point(lambda value: 255 * (value > 175))
    return _compressed(grey, rng)


def photographed(image: Image.Image, rng: random.Random) -> tuple[Image.Image, Mover]:
    corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32)
    inwards = np.array([(rng.uniform(0.01, 0.09), rng.uniform(0.01, 0.07)) for _ in corners], np.float32)
    size = np.array(image.size, np.float32)
    slant = cv2.getPerspectiveTransform(corners * size, (corners + inwards * (1 - 2 * corners)) * size)
    image, move = _warped(image, slant, (rng.randint(50, 160), rng.randint(40, 130), rng.randint(30, 110)))
    light = np.array([[rng.uniform(0.62, 1) for _ in range(3)] for _ in range(3)], np.float32)
    shade = cv2.resize(light, image.size, interpolation=cv2.INTER_LINEAR)[:, :, None] * (
        1,
        rng.uniform(0.94, 1),
        rng.uniform(0.85, 1),
    )
    lit = Image.fromarray((np.asarray(image) * shade).astype(np.uint8))
    return _compressed(_noisy(lit.filter(ImageFilter.GaussianBlur(rng.uniform(0.3, 0.9))), rng), rng), move


def _warped(
    image: Image.Image, matrix: NDArray[np.generic], around: tuple[int, int, int]
) -> tuple[Image.Image, Mover]:
    exact = matrix.astype(np.float64)

    def move(box: Box) -> Box:
        left, top, right, bottom = box.scaled(*image.size)
        corners = cv2.perspectiveTransform(
            np.array([[(left, top), (right, top), (right, bottom), (left, bottom)]]), exact
        )[0]
        sides = (*corners.min(axis=0), *corners.max(axis=0))
        return Box(*map(float, sides)).scaled(1 / image.width, 1 / image.height).clipped(WHOLE_PAGE)

    return Image.fromarray(
        cv2.warpPerspective(np.asarray(image), exact, image.size, borderValue=around)
    ), move


def _noisy(image: Image.Image, rng: random.Random) -> Image.Image:
    pixels = np.asarray(image, np.float32)
    noise = np.random.default_rng(rng.getrandbits(32)).standard_normal(
        pixels.shape, np.float32
    ) * rng.uniform(2, 9)
    return Image.fromarray((pixels + noise).clip(0, 255).astype(np.uint8))


def _compressed(image: Image.Image, rng: random.Random) -> Image.Image:
    image.save(file := io.BytesIO(), "JPEG", quality=rng.randint(40, 90))
    return Image.open(file).convert("RGB")
