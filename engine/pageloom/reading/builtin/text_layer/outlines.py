"""Text that is drawn as shapes, and so must be read by OCR."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from pageloom.document.model.geometry import Box, union
from pageloom.reading.builtin.lines import Word
from pageloom.reading.builtin.ocr.legibility import is_legible
from pageloom.reading.builtin.ocr.line import OcrLine
from pageloom.reading.builtin.ocr.lines import read_lines
from pageloom.reading.builtin.ocr.page import picture_of
from pageloom.scripts import Scripts
from pageloom.sources.page import PageView, Point

_HEIGHTS = (2.5, 45.0)  # points, of a letter
_LEAST_LETTERS = 4  # in a line
_LOGO_LETTERS = 20  # fewer, all at the head or foot of the page, are a logo
_MOST_SEGMENTS = 150_000  # more are a map or a plan
_MOST_LINES = 300


class _Shape(NamedTuple):
    box: Box
    segments: int


def outlined_lines(view: PageView, known: list[Word], scripts: Scripts) -> list[OcrLine]:
    paths = [path for path in view.drawings if path.get("fill") is not None and len(path["items"]) > 3]
    if not 8 * _LEAST_LETTERS < sum(len(path["items"]) for path in paths) < _MOST_SEGMENTS:
        return []
    rows = [row for row in _rows([shape for path in paths for shape in _shapes(view, path)]) if _is_text(row)]
    boxes = [union(shape.box for shape in row) for row in rows]
    at_edge = all(not 0.18 < box.center_y / view.bounds.height < 0.88 for box in boxes)
    if len(boxes) > _MOST_LINES or (at_edge and sum(map(len, rows)) < _LOGO_LETTERS):
        return []
    pictures = []
    for run, box in enumerate(boxes, max((word.run for word in known), default=0) + 2):
        if not any(box.holds_center_of(word.box) for word in known):
            area = box.grown(0.25 * box.height).clipped(view.bounds)
            pictures += [picture_of(view, area, run)] if area.area else []
    return [line for line in read_lines(pictures, scripts) if is_legible(line) and line.confidence > 0.85]


def _shapes(view: PageView, path: dict[str, Any]) -> Iterator[_Shape]:
    """Its closed parts, since one path may hold a whole paragraph."""
    parts: list[list[Point]] = []
    for kind, *points in path["items"]:
        ends = [points[0][:2], points[0][2:]] if kind == "re" else list(points[0]) if kind == "qu" else points
        if not parts or parts[-1][-1] != ends[0]:
            parts.append([])
        parts[-1] += ends
    for part in parts:
        xs, ys = zip(*part, strict=True)
        box = view.place((min(xs), min(ys), max(xs), max(ys)))
        if box.height < _HEIGHTS[1] and box.width < max(3 * box.height, 8):
            yield _Shape(box, len(part))


def _rows(shapes: list[_Shape]) -> list[list[_Shape]]:
    rows: list[list[_Shape]] = []
    ends: dict[int, list[int]] = defaultdict(list)  # the rows, by the band of the page that they start in
    letters: list[Box] = []  # the last full one of each row
    for shape in sorted(shapes, key=lambda shape: shape.box.left):
        box, band = shape.box, int(shape.box.center_y // _HEIGHTS[1])
        near = (index for step in (-1, 0, 1) for index in ends[band + step][-60:])
        index = next((index for index in near if _follows(letters[index], box)), None)
        if index is not None:
            rows[index].append(shape)
            is_letter = box.height > 0.55 * letters[index].height
            letters[index] = (
                box if is_letter else letters[index]._replace(right=max(letters[index].right, box.right))
            )
        elif box.height > _HEIGHTS[0]:
            ends[band].append(len(rows))
            rows.append([shape])
            letters.append(box)
    return rows


def _follows(last: Box, box: Box) -> bool:
    height = max(last.height, box.height)
    return box.left - last.right < 1.8 * height and last.overlap_y(box) > 0.4 * min(last.height, box.height)


def _is_text(row: list[_Shape]) -> bool:
    """The marks of a chart are all alike, and the bars of a barcode are plain."""
    box = union(shape.box for shape in row)
    drawn = [shape.segments for shape in row if shape.segments > 10]
    is_level = box.height < 2 * max(shape.box.height for shape in row) and box.width > 2 * box.height
    return is_level and len(drawn) >= _LEAST_LETTERS and len(set(drawn)) > 2
