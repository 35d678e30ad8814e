"""OvisOCR2's recipe for a page: ask, check, ask differently, and fall back on the built-in reading."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean

import numpy as np
from PIL import Image

from pageloom.document.findings import Doubt, Finding
from pageloom.document.geometry import WHOLE_PAGE, Box
from pageloom.document.reading import Kind, PageReading
from pageloom.errors import ModelError
from pageloom.inference.protocol import Model, Reply, Request
from pageloom.reading.builtin.blocks import crop
from pageloom.reading.builtin.reader import BuiltinReader, Survey
from pageloom.reading.ovis import regions
from pageloom.reading.ovis.dialect import parse_page
from pageloom.reading.ovis.interface import padded, request_for
from pageloom.reading.ovis.loops import LoopWatcher
from pageloom.reading.ovis.merge import Entry, merge
from pageloom.reading.ovis.regions import Region
from pageloom.reading.ovis.witness import Witness
from pageloom.reading.reader import block_id
from pageloom.sources.source import Source

_DPI, _CPU_DPI = 200, 150  # the image encoder's cost grows faster than the area
_MORE_PIXELS = 1.42  # for each side


@dataclass(eq=False)
class _Attempt:
    survey: Survey
    region: Region
    scale: float
    tries: int = 0
    entries: list[Entry] = field(default_factory=list)

    @property
    def watcher(self) -> LoopWatcher:
        texts = (
            cell.text
            for block in self.region.blocks
            for cell in (block.table.cells if block.table else [block])
        )
        return LoopWatcher(" ".join(texts))


class OvisReader:
    def __init__(self, model: Model, every_page: bool, required: bool) -> None:
        """Unless `required`, a model that cannot run at all leaves the built-in reading, with a finding."""
        self._model, self._every_page, self._required = model, every_page, required
        self.name = f"ovis/1/{model.identity}/{'all' if every_page else 'auto'}/{BuiltinReader.name}"

    def read(self, source: Source, pages: Sequence[int]) -> Iterator[PageReading]:
        batch: list[Survey] = []
        for survey in BuiltinReader().survey(source, pages):
            batch.append(survey)
            if len(batch) >= self._model.batch_size:
                yield from self._read_batch(batch)
                batch = []
        yield from self._read_batch(batch)

    def _read_batch(self, surveys: list[Survey]) -> Iterator[PageReading]:
        scale = (_DPI if self._model.is_fast else _CPU_DPI) / 72
        waiting = [_Attempt(survey, region, scale) for survey in surveys for region in self._regions(survey)]
        done: list[_Attempt] = []
        while waiting:
            batch, waiting = waiting[: self._model.batch_size], waiting[self._model.batch_size :]
            images = [padded(_picture(attempt)) for attempt in batch]
            replies = self._ask(
                [request_for(image, attempt.watcher) for image, attempt in zip(images, batch, strict=True)]
            )
            for attempt, image, reply in zip(batch, images, replies, strict=True):
                if fault := _take_reply(attempt, image, reply):
                    waiting += (retries := [] if reply.stop is None else _retries(attempt))
                    if retries:
                        continue
                    attempt.entries = _fallback(attempt.region, fault)
                done.append(attempt)
        for survey in surveys:
            yield _assembled(survey, [attempt for attempt in done if attempt.survey is survey])

    def _regions(self, survey: Survey) -> list[Region]:
        # On a blank page the model invents text.
        if survey.view is None or (not survey.reading.blocks and _is_blank(survey.view.image(1))):
            return []
        if self._every_page or self._model.is_fast:
            return [regions.whole_page(survey.reading)]
        return regions.regions_in_need(survey.reading)

    def _ask(self, requests: list[Request]) -> list[Reply]:
        try:
            return self._model.generate(requests)
        except ModelError as error:
            if self._required:
                raise
            return [Reply(error=str(error)) for _ in requests]


def _is_blank(image: Image.Image) -> bool:
    grey = np.asarray(image.convert("L"), np.int16)
    return int(np.count_nonzero(np.abs(grey - np.median(grey)) > 60)) < 0.0003 * grey.size


def _picture(attempt: _Attempt) -> Image.Image:
    view = attempt.survey.view
    assert view
    area = attempt.region.box.scaled(view.bounds.width, view.bounds.height)
    return view.image(attempt.scale, None if attempt.region.box == WHOLE_PAGE else area)


def _take_reply(attempt: _Attempt, image: Image.Image, reply: Reply) -> str | None:
    """Fill in the attempt's entries, or say what is wrong with the reply."""
    if reply.fault:
        return reply.fault
    watcher, view, area = attempt.watcher, attempt.survey.view, attempt.region.box
    text = watcher.without_leading_count(reply.text)
    if watcher.is_looping(text):
        return "the reply went into a loop"
    assert view
    # The image may be wider than the region by its white margin.
    width, height = (
        side / attempt.scale / whole for side, whole in zip(image.size, view.bounds[2:], strict=True)
    )
    x, y = (area.width, area.height) if view.affordable(attempt.scale) < attempt.scale else (width, height)
    pieces = [
        replace(
            p,
            box=Box(
                area.left + p.box.left * x,
                area.top + p.box.top * y,
                area.left + p.box.right * x,
                area.top + p.box.bottom * y,
            ).clipped(area),
        )
        if p.box
        else p
        for p in parse_page(text)
    ]
    witness = Witness(attempt.region.blocks, attempt.survey.rows)
    merged = merge(pieces, witness, attempt.survey.reading.page.number, area)
    legible = [block for block in attempt.region.blocks if not block.picture]
    probabilities = [token.probability for token in reply.tokens if token.probability is not None]
    if not pieces and any(block.kind is not Kind.FIGURE for block in attempt.region.blocks):
        return "the reply was empty"
    if (
        merged.support < 0.2
        and legible
        and not any(b.kind in (Kind.UNREAD, Kind.FORMULA) for b in attempt.region.blocks)
    ):
        return "the reply has nothing to do with the page"
    if merged.support < 0.5 and probabilities and fmean(probabilities) < 0.5:
        return "the model was guessing"
    attempt.entries = merged.entries
    return None


def _retries(attempt: _Attempt) -> list[_Attempt]:
    """The same request would fail the same way. More pixels come first, then smaller regions."""
    if attempt.tries == 0:
        return [replace(attempt, scale=attempt.scale * _MORE_PIXELS, tries=1)]
    smaller = regions.split(attempt.region) if attempt.tries == 1 else []
    return [replace(attempt, region=region, tries=2) for region in smaller]


def _fallback(region: Region, fault: str) -> list[Entry]:
    entries = [Entry(block) for block in region.blocks]
    finding = Finding(
        Doubt.MODEL_FALLBACK, f"OvisOCR2 could not read this ({fault}); the built-in reading is used."
    )
    for entry in entries[:1]:
        entry.findings.append(finding)
    return entries


def _assembled(survey: Survey, attempts: list[_Attempt]) -> PageReading:
    """The built-in reading, with each region's blocks replaced, and all numbered afresh."""
    reading, view = survey.reading, survey.view
    if not attempts or view is None:
        return reading
    by_first = {attempt.region.blocks[0].id if attempt.region.blocks else "": attempt for attempt in attempts}
    covered = {block.id for attempt in attempts for block in attempt.region.blocks}
    entries = list(by_first[""].entries) if "" in by_first else []
    for block in reading.blocks:
        entries += (
            by_first[block.id].entries
            if block.id in by_first
            else []
            if block.id in covered
            else [Entry(block)]
        )
    page = reading.page.number
    blocks, pictures = [], {}
    findings = [finding for finding in reading.findings if finding.block is None]
    for index, entry in enumerate(entries):
        block = replace(entry.block, id=block_id(page, index))
        if block.picture:
            pictures[block.picture] = reading.pictures[block.picture]
        elif block.kind is Kind.FIGURE:
            name, pictures[name] = crop(view, block.box.scaled(view.bounds.width, view.bounds.height))
            block = replace(block, picture=name)
        blocks.append(block)
        inherited = [finding for finding in reading.findings if finding.block == entry.block.id]
        findings += [replace(finding, page=page, block=block.id) for finding in inherited + entry.findings]
    return PageReading(reading.page, tuple(blocks), tuple(findings), pictures)
