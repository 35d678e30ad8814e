"""OvisOCR2's recipe for a batch of pages."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from pageloom.document.reading import Kind, PageReading
from pageloom.inference.protocol import Model
from pageloom.reading.builtin.blocks import crop
from pageloom.reading.builtin.reader import BuiltinReader, Survey
from pageloom.reading.ovis import regions
from pageloom.reading.ovis.attempt import Attempt
from pageloom.reading.ovis.entry import Entry
from pageloom.reading.reader import block_id
from pageloom.sources.page import PageView
from pageloom.sources.source import Source

_DPI, _CPU_DPI = 200, 150  # the image encoder's cost grows faster than the area


class OvisReader:
    def __init__(self, model: Model, every_page: bool) -> None:
        self._model, self._every_page = model, every_page
        self.name = f"ovis/1/{model.identity}/{'all' if every_page else 'auto'}/{BuiltinReader.name}"

    def on_every_page(self) -> "OvisReader":
        return OvisReader(self._model, every_page=True)

    def read(self, source: Source, pages: Sequence[int]) -> Iterator[PageReading]:
        batch: list[Survey] = []
        for survey in BuiltinReader().survey(source, pages):
            batch.append(survey)
            if len(batch) >= self._model.batch_size:
                yield from self._read_batch(batch)
                batch = []
        yield from self._read_batch(batch)

    def _read_batch(self, surveys: list[Survey]) -> Iterator[PageReading]:
        waiting = [attempt for survey in surveys for attempt in self._first_attempts(survey)]
        done: list[Attempt] = []
        while waiting:
            batch, waiting = waiting[: self._model.batch_size], waiting[self._model.batch_size :]
            replies = self._model.generate([attempt.request() for attempt in batch])
            for attempt, reply in zip(batch, replies, strict=True):
                if retries := attempt.take(reply):
                    waiting += retries
                else:
                    done.append(attempt)
        for survey in surveys:
            attempts = [attempt for attempt in done if attempt.survey is survey]
            yield _assembled(survey.reading, attempts) if attempts else survey.reading

    def _first_attempts(self, survey: Survey) -> list[Attempt]:
        reading, view = survey.reading, survey.view
        if view is None or (not reading.blocks and _is_blank(view)):  # there the model invents text
            return []
        everything = self._every_page or self._model.is_fast
        shown = [regions.whole_page(reading)] if everything else regions.regions_in_need(reading)
        return [
            Attempt(survey, view, region, (_DPI if self._model.is_fast else _CPU_DPI) / 72)
            for region in shown
        ]


def _is_blank(view: PageView) -> bool:
    grey = np.asarray(view.image(1).convert("L"), np.int16)
    return int(np.count_nonzero(np.abs(grey - np.median(grey)) > 60)) < 0.0003 * grey.size


def _assembled(reading: PageReading, attempts: list[Attempt]) -> PageReading:
    """The built-in reading, with each region's blocks replaced, and all numbered afresh."""
    places = {block.id: index for index, block in enumerate(reading.blocks)}
    runs = {index: [Entry(block)] for index, block in enumerate(reading.blocks)}
    for attempt in attempts:
        first, *rest = [places[block.id] for block in attempt.region.blocks] or [0]
        runs |= {first: attempt.entries} | {index: [] for index in rest}
    page, view = reading.page.number, attempts[0].view
    blocks, pictures = [], {}
    findings = [finding for finding in reading.findings if finding.block is None]
    for index, entry in enumerate(entry for run in runs.values() for entry in run):
        block = replace(entry.block, id=block_id(page, index))
        if block.picture:
            pictures[block.picture] = reading.pictures[block.picture]
        elif block.kind is Kind.FIGURE:
            name, data = crop(view, block.box.scaled(view.bounds.width, view.bounds.height))
            pictures[name], block = data, replace(block, picture=name)
        blocks.append(block)
        inherited = [finding for finding in reading.findings if finding.block == entry.block.id]
        findings += [replace(finding, page=page, block=block.id) for finding in inherited + entry.findings]
    return PageReading(reading.page, tuple(blocks), tuple(findings), pictures)
