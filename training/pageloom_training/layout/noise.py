"""What real files and scans do to a page: each time that one is shown to the network, it differs."""

import unicodedata
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from pageloom.reading.builtin.layout_model.facts import Floats, Indices, Trait
from pageloom.reading.builtin.layout_model.network import Role
from pageloom_training.layout.example import Example, Fact

_SCANNED_SHARE = 0.16
_MISSTATED = str.maketrans("=+−()", "ZCKðÞ")


def varied(example: Example, rng: Generator) -> Example:
    example = _with_lines_cut(example, rng) if rng.random() < 0.3 else example
    example = _with_gaps(example, rng) if rng.random() < 0.2 else example
    example = _respaced(example, rng) if rng.random() < 0.5 else example
    example = _stretched(_reworded(example, rng), rng)
    example = _scanned(example, rng) if rng.random() < _SCANNED_SHARE else _by_another_producer(example, rng)
    boxes = example.facts.boxes
    return _chosen(example, np.lexsort((boxes[:, 0], boxes[:, 1] + boxes[:, 3])))


def _chosen(example: Example, rows: Indices) -> Example:
    facts = example.facts
    arrays = {name: getattr(facts, name)[rows] for name in ("boxes", "sizes", "traits", "fonts", "colors")}
    ranks = None if facts.ranks is None else _ranks(facts.ranks[rows])
    texts = [facts.texts[row] for row in rows.tolist()]
    return Example(replace(facts, texts=texts, ranks=ranks, **arrays), example.truth[rows])


def _ranks(*keys: Floats | Indices) -> Indices:
    """The last key leads."""
    return np.argsort(np.lexsort(keys))


def _with_lines_cut(example: Example, rng: Generator) -> Example:
    """As a wide space, an inline formula or a change of font cuts them."""
    texts, share = example.facts.texts, rng.choice((0.02, 0.1, 0.3))
    cut = [row for row, text in enumerate(texts) if " " in text.strip() and rng.random() < share]
    found = _chosen(example, np.array([*range(len(texts)), *cut]))
    facts = found.facts
    for twin, row in enumerate(cut, len(texts)):
        words = texts[row].split()
        place = rng.integers(1, len(words))
        facts.texts[row], facts.texts[twin] = " ".join(words[:place]), " ".join(words[place:])
        left, _, right, _ = facts.boxes[row]
        pitch = (right - left) / len(texts[row])
        gap = min(
            pitch * rng.uniform(0.25, 0.7), 0.3 * pitch * min(map(len, (facts.texts[row], facts.texts[twin])))
        )
        middle = left + pitch * (len(facts.texts[row]) + 0.5)
        facts.boxes[row, 2], facts.boxes[twin, 0] = middle - gap, middle + gap
    return found


def _with_gaps(example: Example, rng: Generator) -> Example:
    """Without the odd block, or all that stands above or below some height."""
    blocks, tops = example.truth[:, Fact.BLOCK], example.facts.boxes[:, 1]
    kept = ~np.isin(blocks, blocks[rng.random(len(blocks)) < 0.015])
    if rng.random() < 0.3:
        kept &= tops < rng.choice(tops) + 1
    return _chosen(example, np.flatnonzero(kept)) if kept.any() else example


def _reworded(example: Example, rng: Generator) -> Example:
    """The odd segment has the text of another of its length, so that no one of them decides."""
    texts = list(example.facts.texts)
    by_length = sorted(range(len(texts)), key=lambda row: (len(texts[row]), rng.random()))
    for place in np.flatnonzero(rng.random(len(texts) - 1) < rng.choice((0, 0.03, 0.1))).tolist():
        texts[by_length[place]] = example.facts.texts[by_length[place + 1]]
    if rng.random() < 0.3:  # many fonts for mathematics state letters for their signs
        for row in np.flatnonzero(example.truth[:, Fact.ROLE] == Role.FORMULA).tolist():
            texts[row] = unicodedata.normalize("NFKC", texts[row]).translate(_MISSTATED).strip() or texts[row]
    return replace(example, facts=replace(example.facts, texts=texts))


def _respaced(example: Example, rng: Generator) -> Example:
    """People space their blocks, and the odd row of a table, by hand."""
    facts, truth = example.facts, example.truth.astype(np.intp)
    in_table = truth[:, Fact.TABLE] > 0
    keys = np.where(in_table, -truth[:, Fact.TABLE] * 1000 - truth[:, Fact.ROW], truth[:, Fact.BLOCK])
    _, firsts, units = np.unique(keys, return_index=True, return_inverse=True)
    tops, bottoms = np.full(len(firsts), np.inf), np.zeros(len(firsts))
    np.minimum.at(tops, units, facts.boxes[:, 1])
    np.maximum.at(bottoms, units, facts.boxes[:, 3])
    order = np.argsort(tops)
    reached, starts, tables = (
        np.maximum.accumulate(bottoms[order])[:-1],
        tops[order][1:],
        truth[firsts[order], Fact.TABLE],
    )
    is_gap, is_inner = starts > reached + 0.1, (tables[1:] == tables[:-1]) & (tables[1:] > 0)
    gaps = starts - reached
    grown = np.where(
        is_inner,
        (rng.random(len(gaps)) < 0.06) * rng.uniform(0, 10, len(gaps)),
        gaps * (rng.lognormal(0, 0.4, len(gaps)) - 1),
    )
    before = np.stack([reached[is_gap], starts[is_gap]], axis=1).ravel()
    shifts = np.concatenate([[0], np.repeat(grown[is_gap].clip(-60, 60).cumsum(), 2)])[:-1]
    if not len(before):
        return example
    moved = {name: getattr(facts, name).copy() for name in ("boxes", "across", "down", "pictures")}
    for boxes in moved.values():
        boxes[:, 1::2] += np.interp(boxes[:, 1::2], before, shifts)
    return replace(example, facts=replace(facts, height=facts.height + shifts[-1], **moved))


def _stretched(example: Example, rng: Generator) -> Example:
    """Other fonts are wider or narrower, and other margins are uneven."""
    facts, zoom = example.facts, np.exp(rng.normal(0, 0.08))
    scale = zoom * np.array([rng.uniform(0.9, 1.1), 1] * 2)
    width, height = facts.width * scale[0], facts.height * zoom
    left, top, right, bottom = np.abs(rng.normal(0, (25, 15, 25, 15))) * (rng.random(4) < 0.4)
    moved = {
        name: (getattr(facts, name) * scale + [left, top] * 2).astype(np.float32)
        for name in ("boxes", "across", "down", "pictures")
    }
    sizes = (facts.sizes * zoom * rng.uniform(0.95, 1.05)).astype(np.float32)
    page = replace(facts, width=width + left + right, height=height + top + bottom, sizes=sizes, **moved)
    return replace(example, facts=page)


def _by_another_producer(example: Example, rng: Generator) -> Example:
    facts, truth, count = example.facts, example.truth, len(example.truth)
    assert facts.ranks is not None
    traits, (lefts, tops) = facts.traits.copy(), facts.boxes.T[:2]
    shuffled = rng.permutation(truth[:, Fact.BLOCK].max() + 1)
    is_prose = truth[:, Fact.TABLE] == 0
    orders = (
        *((facts.ranks,),) * 8,
        *((lefts, np.round(tops / 3)),) * 2,  # line by line
        (facts.ranks, shuffled[truth[:, Fact.BLOCK]]),
        (facts.ranks, shuffled[np.minimum(truth[:, Fact.FLOW], len(shuffled) - 1)]),
        (facts.ranks, rng.permutation(32)[truth[:, Fact.ROLE]]),  # labels first, say, and then the values
        (facts.ranks, truth[:, Fact.COLUMN], truth[:, Fact.TABLE]),
        (np.where(is_prose, facts.ranks, lefts), np.round(tops / 3) * ~is_prose, truth[:, Fact.TABLE]),
    )
    if rng.random() < 0.1:  # its fonts' names say nothing of their weight
        traits[:, [Trait.BOLD, Trait.ITALIC, Trait.STARTS_BOLD, Trait.ENDS_BOLD, Trait.MONO]] = 0
    on_picture = (
        (facts.pictures[:, None, :2] < facts.boxes[:, :2])
        & (facts.pictures[:, None, 2:] > facts.boxes[:, 2:])
    ).all(axis=2)
    traits[:, Trait.FROM_OCR] = (rng.random(len(facts.pictures)) < 0.4) @ on_picture
    shake = rng.normal(0, rng.choice((0, 0.05, 0.2, 0.5)), (count, 4)) * [1, 0.5, 1, 0.5]
    page = replace(
        facts,
        boxes=_shaken(facts.boxes, shake[:, [0, 1, 2, 1]]),
        traits=traits,
        fonts=np.where(rng.random(count) < rng.choice((0, 0, 0.1)), facts.fonts.max() + 1, facts.fonts),
        colors=facts.colors * (rng.random() > 0.15),
        ranks=_ranks(*orders[rng.integers(len(orders))]),
        **_with_stray_marks(example, rng),
    )
    return Example(page, truth)


def _shaken(boxes: Floats, shake: NDArray[Any]) -> Floats:
    moved: Floats = (boxes + shake).astype(np.float32)
    moved[:, 2:] = np.maximum(moved[:, 2:], moved[:, :2] + 1)
    return moved


def _with_stray_marks(example: Example, rng: Generator) -> dict[str, Any]:
    """A frame round the page, or a rule down its margin."""
    facts = example.facts
    across, down = facts.across, facts.down
    if rng.random() < 0.08:
        left, top = facts.boxes[:, :2].min(axis=0) - rng.uniform(3, 20)
        right, bottom = facts.boxes[:, 2:].max(axis=0) + rng.uniform(3, 20)
        sides = [(x, top, x + 1, bottom) for x in (left, right)[: rng.integers(1, 3)]]
        down = np.vstack([down, sides], dtype=np.float32)
        ends = [(left, y, right, y + 1) for y in (top, bottom)]
        across = np.vstack([across, ends], dtype=np.float32) if len(sides) > 1 else across
    return {"across": across, "down": down}


def _scanned(example: Example, rng: Generator) -> Example:
    """OCR knows no fonts, guesses at size and weight, and loses faint rules."""
    facts, count = example.facts, len(example.truth)
    grain = rng.uniform(0.02, 0.12)
    sizes = (facts.sizes * np.exp(rng.normal(0, grain, count))).astype(np.float32)
    shake = rng.normal(0, grain, (count, 4)) * facts.sizes[:, None]
    shake[:, 3] = 0.5 * shake[:, 1]
    shake[:, 1] = shake[:, 3] - 0.78 * (sizes - facts.sizes)
    shake[:, 1::2] += rng.normal(0, 0.002) * (facts.boxes[:, :1] - facts.width / 2)
    traits = np.zeros_like(facts.traits)
    is_bold = (facts.traits[:, Trait.BOLD] > 0.5) & (rng.random(count) < rng.uniform(0.2, 1)) | (
        rng.random(count) < 0.02
    )
    traits[:, [Trait.BOLD, Trait.STARTS_BOLD, Trait.ENDS_BOLD]] = is_bold[:, None]
    traits[:, Trait.STARTS_SMALL] = facts.traits[:, Trait.STARTS_SMALL] * (rng.random(count) < 0.5)
    traits[:, Trait.FROM_OCR] = 1
    lost, blank = rng.choice((0, 0, 0.05, 0.3)), np.zeros(count, int)
    rules: dict[str, Any] = {
        name: _shaken(kept := marks[rng.random(len(marks)) >= lost], rng.normal(0, 0.6, kept.shape))
        for name, marks in _with_stray_marks(example, rng).items()
    }
    is_picture = (facts.pictures[:, 2:] - facts.pictures[:, :2]).prod(
        axis=1
    ) < 0.7 * facts.width * facts.height
    specks = rng.random((rng.integers(3), 2)) * (facts.width, facts.height)
    pictures = np.vstack(
        [facts.pictures[is_picture], np.hstack([specks, specks + rng.uniform(8, 50, specks.shape)])]
    )
    page = replace(
        facts, boxes=_shaken(facts.boxes, shake), sizes=sizes, traits=traits, fonts=blank, colors=blank
    )
    return Example(replace(page, ranks=None, pictures=pictures.astype(np.float32), **rules), example.truth)
