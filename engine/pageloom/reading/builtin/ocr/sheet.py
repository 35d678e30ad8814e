"""Finds how a photographed page lies in its picture, from the paper's edges or from its lines of text."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from pageloom.reading.builtin.ocr.engine import Quad
from pageloom.sources.page import Pixels

Points = NDArray[np.float32]

_SIDE = 500  # pixels, of the picture in which the paper is looked for
_TONES = (0.5, 0.35, 0.65, 0.8, 0.9)  # between the picture's rim and the paper: where one may end
_LEAST_FIT = 0.95  # of the paper's outline and its quadrangle, as overlap over union
_LEAST_HELD = 0.8  # of the text's length, on the paper
_LEAST_SLANT = 1.0  # degrees between opposite sides; a scanner makes none
_LEAST_FAN = 1.3  # degrees between the first line and the last
_LONG = 4  # heights, of a line whose slope can be trusted
_LEAST_LINES = 6
_LARGEST = 2.2  # times the size of the paper, or of the text, that the flat page may reach
_UNIT = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32)


def find_sheet(pixels: Pixels, quads: Sequence[Quad], frame: Points) -> Points | None:
    """Corners that hold all of the text, if it is in perspective. `frame` is the picture's outline."""
    if len(quads) < 3:
        return None
    lines = np.array(quads)
    before = _disorder(lines)
    for paper in _papers(pixels, lines, frame):
        flat = _moved(lines, paper)
        if _slant(paper) > _LEAST_SLANT and _disorder(flat) < 1.2 * before + 0.2:
            return _holding(_levelled(paper, lines), lines, _UNIT)
    if (fan := _fan(lines)) is not None and _disorder(_moved(lines, fan)) < 0.7 * before:
        return _holding(fan, lines, _in_shares(frame, fan))
    return None


def _papers(pixels: Pixels, lines: Points, frame: Points) -> Iterator[Points]:
    shrink = _SIDE / max(pixels.shape)
    small = cv2.resize(pixels, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
    middles, lengths = lines.mean(axis=1) * shrink, np.linalg.norm(lines[:, 1] - lines[:, 0], axis=1)
    x, y = middles.astype(int).clip(0, np.array(small.shape[1::-1]) - 1).T
    inside = cv2.fillConvexPoly(np.zeros(small.shape[:2], np.uint8), (frame * shrink).astype(np.int32), 1)
    inside = cv2.erode(inside, np.ones((3, 3)), borderValue=0)
    is_rim = inside > cv2.erode(inside, np.ones((9, 9)), borderValue=0)
    # Paper is brighter than most desks, and paler than the others.
    darkest = small.min(axis=2).astype(np.float32)
    for channel in (darkest, 255 * darkest / (small.max(axis=2) + 1.0)):
        tone = cv2.morphologyEx((channel * inside).astype(np.float32), cv2.MORPH_CLOSE, np.ones((7, 7)))
        paper = np.percentile(tone[y, x], 20)
        rim = np.percentile(tone[is_rim], 30)
        for share in _TONES if paper - rim > 15 else ():
            mask = cv2.morphologyEx(
                np.asarray(tone > rim + share * (paper - rim), np.uint8), cv2.MORPH_OPEN, np.ones((7, 7))
            )
            labels = np.asarray(cv2.connectedComponents(mask)[1])
            held = np.bincount(labels[y, x], lengths)
            if held.argmax() and held.max() > _LEAST_HELD * lengths.sum():
                corners = _quadrangle(np.asarray(labels == held.argmax(), np.uint8))
                yield from [corners / shrink] if corners is not None else ()


def _quadrangle(mask: NDArray[np.uint8]) -> Points | None:
    outline = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0][0]
    if len(hull := cv2.convexHull(outline)) < 4:
        return None
    corners = np.asarray(cv2.approxPolyN(hull.astype(np.float32), 4), np.float32).reshape(-1, 2)
    if cv2.contourArea(outline) < _LEAST_FIT * cv2.contourArea(corners):
        return None
    turns = np.arctan2(*(corners - corners.mean(axis=0)).T[::-1])
    corners = corners[turns.argsort()]
    return np.asarray(np.roll(corners, -int(corners.sum(axis=1).argmin()), axis=0))


def _slant(corners: Points) -> float:
    top, right, bottom, left = (np.roll(corners, -1, axis=0) - corners) @ np.array([1, 1j])
    return float(np.abs(np.angle([-top / bottom, -left / right], deg=True)).max())


def _slopes(lines: Points) -> tuple[Points, Points, Points]:
    """Of the long lines: in degrees, with their middles and their weights."""
    along = (lines[:, 1] - lines[:, 0] + lines[:, 2] - lines[:, 3]) / 2
    lengths, heights = np.linalg.norm(along, axis=1), np.linalg.norm(lines[:, 3] - lines[:, 0], axis=1)
    slopes = np.degrees(np.arctan2(along[:, 1], along[:, 0]))
    is_long = (lengths > _LONG * heights) & (abs(slopes) < 20)
    return slopes[is_long], lines.mean(axis=1)[is_long], lengths[is_long]


def _usual(slopes: Points, weights: Points) -> float:
    return float(np.quantile(slopes, 0.5, weights=weights, method="inverted_cdf")) if len(slopes) else 0.0


def _disorder(lines: Points) -> float:
    """Degrees by which they are not parallel."""
    slopes, _, weights = _slopes(lines)
    return float(np.average(abs(slopes - _usual(slopes, weights)), weights=weights)) if len(slopes) else 0.0


def _fan(lines: Points) -> Points | None:
    """A quadrangle whose top and bottom slope as the first line and the last do."""
    slopes, middles, weights = _slopes(lines)
    if len(slopes) < _LEAST_LINES or not np.ptp(middles[:, 1]):
        return None
    (left, top), (right, bottom) = lines.min(axis=(0, 1)), lines.max(axis=(0, 1))
    first, last = np.polyval(np.polyfit(middles[:, 1], slopes, 1, w=weights), (top, bottom))
    upper, lower = np.tan(np.radians((first, last))) * (right - left) / 2
    if abs(first - last) < _LEAST_FAN or abs(upper - lower) > (bottom - top) / 4:
        return None
    return np.array(
        [(left, top - upper), (right, top + upper), (right, bottom + lower), (left, bottom - lower)],
        np.float32,
    )


def _in_shares(points: Points, corners: Points) -> Points:
    warp = cv2.getPerspectiveTransform(corners.astype(np.float32), _UNIT)
    return np.asarray(
        cv2.perspectiveTransform(points.reshape(1, -1, 2).astype(np.float32), warp), np.float32
    ).reshape(points.shape)


def _in_picture(shares: Points, corners: Points) -> Points:
    warp = cv2.getPerspectiveTransform(_UNIT, corners.astype(np.float32))
    return np.asarray(cv2.perspectiveTransform(shares[None].astype(np.float32), warp)[0], np.float32)


def _size(corners: Points) -> Points:
    return np.asarray(
        np.linalg.norm(corners - np.roll(corners, -1, axis=0), axis=1).reshape(2, 2).mean(axis=0)
    )


def _moved(lines: Points, corners: Points) -> Points:
    return _in_shares(lines, corners) * _size(corners)


def _levelled(corners: Points, lines: Points) -> Points:
    """Print need not be square on its paper, and a torn edge is not."""
    slopes, _, weights = _slopes(_moved(lines, corners))
    width, height = _size(corners)
    rise = np.tan(np.radians(_usual(slopes, weights))) * width / height
    return _in_picture(_UNIT + rise * (_UNIT[:, :1] - 0.5) * (0, 1), corners)


def _holding(corners: Points, lines: Points, least: Points) -> Points | None:
    """Widened to hold `least`, which is in its shares, as far as is sensible, and every line."""
    reach = (_LARGEST - 1) / 2
    placed, sides = _in_shares(lines, corners), np.linalg.norm(lines[:, [1, 3]] - lines[:, :1], axis=2)
    is_near = abs(placed - 0.5).max(axis=(1, 2)) < 0.55  # short ones further off are specks on the desk
    text = placed[is_near | (sides[:, 0] > _LONG / 2 * sides[:, 1])].reshape(-1, 2)
    if abs(text - 0.5).max(initial=0) > 0.5 + reach:
        return None
    points = np.concatenate([text - 0.005, text + 0.005, least.clip(-reach / 2, 1 + reach / 2)])
    wider = _in_picture(points.min(axis=0) + _UNIT * np.ptp(points, axis=0), corners)
    return wider if cv2.isContourConvex(wider) else None
