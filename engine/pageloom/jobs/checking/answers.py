"""The known answers, and how much of them a reader or a structurer gets right."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

import msgspec
from rapidfuzz.distance import Levenshtein

from pageloom.document.model.findings import FindingKind
from pageloom.document.model.reading import Block, Kind
from pageloom.document.model.structure import Structure
from pageloom.document.model.text import DIGITS, plain, squeeze
from pageloom.messages import Code, Message
from pageloom.reading.ovis.parse.dialect import parse_page
from pageloom.structure.popo.titles import parents_of
from pageloom_resources import MODEL_CHECK

Scores = dict[str, float]  # from 0 to 1, by what was measured

_LATEX_PADDING = re.compile(r"\\(?:left|right|cdot|times|[,;! ])|(?<=\\)d(?=frac)|[\s{}]")


@dataclass(frozen=True)
class Answers:
    """Blocks are named by some of their words."""

    pages: list[str]  # as OvisOCR2 should write them
    parents: dict[str, str]  # of headings
    texts: dict[str, bool]  # whether each goes on in the next
    tables: dict[str, bool]  # whether each continues the one before
    captions: dict[str, Kind]  # of what each belongs to


def known_answers() -> Answers:
    return msgspec.json.decode((MODEL_CHECK / "answers.json").read_bytes(), type=Answers)


@dataclass(frozen=True)
class _Contents:
    text: str
    numbers: Counter[tuple[int, str]]
    cells: set[tuple[int, int, int, str]]
    formulas: str

    @classmethod
    def of(cls, pages: Sequence[str]) -> "_Contents":
        pieces = [(number, piece) for number, page in enumerate(pages) for piece in parse_page(page)]
        formulas = "".join(plain(piece.spans) for _, piece in pieces if piece.kind is Kind.FORMULA)
        texts = [(n, plain(part)) for n, p in pieces if p.kind is not Kind.FORMULA for part in p.parts]
        cells = ((n, cell) for n, piece in pieces if piece.table for cell in piece.table.cells if cell.text)
        return cls(
            squeeze("".join(text for _, text in texts)),
            Counter((n, number) for n, text in texts for number in DIGITS.findall(text)),
            {(n, cell.row, cell.column, squeeze(cell.text)) for n, cell in cells},
            _LATEX_PADDING.sub("", formulas),
        )


def reading_scores(pages: Sequence[str], answers: Answers) -> Scores:
    found, true = _Contents.of(pages), _Contents.of(answers.pages)
    return {
        "Letters and digits": Levenshtein.normalized_similarity(found.text, true.text),
        "Whole numbers": (found.numbers & true.numbers).total() / true.numbers.total(),
        "Table cells": len(found.cells & true.cells) / len(true.cells),
        "Formula": Levenshtein.normalized_similarity(found.formulas, true.formulas),
    }


def structure_scores(blocks: Sequence[Block], found: Structure, answers: Answers) -> Scores:
    """A reply that could not be used is wrong, even where doing nothing would have been right."""

    def named(words: str) -> str:
        holding = (block for block in blocks if words in block.all_text)
        return min(holding, key=lambda block: len(block.all_text)).id

    failures = [f for f in found.findings if f.kind is FindingKind.MODEL_FALLBACK]
    questions = {each.code for f in failures if isinstance(each := f.message.parameters["question"], Message)}
    kinds, owners = {b.id: b.kind for b in blocks}, {link.source: link.target for link in found.attachments}
    going_on, continuing = {j.source for j in found.text_joins}, {j.lower for j in found.table_joins}
    parents, failed = parents_of(found.heading_levels, set(kinds)), {finding.block for finding in failures}
    return {
        "Headings": fmean(parents.get(named(h)) == named(parent) for h, parent in answers.parents.items()),
        "Paragraph breaks": fmean(
            (named(words) in going_on) == truth and Code.TRUNCATION_UP_TO not in questions
            for words, truth in answers.texts.items()
        ),
        "Table breaks": fmean(
            (named(words) in continuing) == truth and named(words) not in failed
            for words, truth in answers.tables.items()
        ),
        "Captions": fmean(
            kinds.get(owners.get(named(words), "")) is kind for words, kind in answers.captions.items()
        ),
    }
