"""Reads a printed page as the built-in reader does, and takes each segment's truth from its colour."""

from collections import Counter

import numpy as np
import pymupdf

from pageloom.reading.builtin.ink.vectors import vector_ink
from pageloom.reading.builtin.layout.segments import segments_of
from pageloom.reading.builtin.layout_model.facts import facts_of
from pageloom.reading.builtin.layout_model.network import Role
from pageloom.reading.builtin.lines import Line, chain_words
from pageloom.reading.builtin.text_layer.words import TextLayer
from pageloom.sources.page import PageView
from pageloom_training.layout.documents.parts import Document, truth_in
from pageloom_training.layout.example import Example

_MOST_SEGMENTS = 900
_MOST_LANES = 4  # columns of a page


def example_of(document: Document, page: pymupdf.Page) -> Example | None:
    view = PageView.of(page)
    words = [
        w for w in TextLayer(view.paint).words(view) if 0 < truth_in(w.style.color) <= len(document.truths)
    ]
    ink = vector_ink(view)
    segments = segments_of(chain_words(words), ink)
    if not 0 < len(segments) <= _MOST_SEGMENTS:
        return None
    truth = np.array([_truth(document, segment) for segment in segments])
    return Example(facts_of(segments, ink, view.images, view.bounds, is_scan=False), truth)


def _truth(document: Document, segment: Line) -> tuple[int, ...]:
    truths = Counter(document.truths[truth_in(word.style.color) - 1] for word in segment.words)
    first = next(iter(truths))
    truth = first if first.role is Role.LABEL else truths.most_common(1)[0][0]
    pitch = document.column_width + document.gutter
    offset = segment.box.left - document.margins[0] + document.gutter / 2
    lane = min(max(int(offset // pitch), 0), document.columns - 1) * truth.in_columns
    block, flow, table = (
        number and number * _MOST_LANES + lane for number in (truth.block, truth.flow, truth.table)
    )
    is_sure = len({each.block for each in truths}) == 1
    return truth.role, block, flow, truth.line, table, *truth.rows, *truth.columns, truth.is_header, is_sure
