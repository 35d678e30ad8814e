"""OvisOCR2's recipe for a batch of pages."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

from pageloom.document.model.reading import Kind, PageReading
from pageloom.inference.protocol import Model
from pageloom.reading.builtin.blocks.pictures import crop
from pageloom.reading.builtin.reader import BuiltinReader, Survey
from pageloom.reading.ovis.attempt import Attempt
from pageloom.reading.ovis.auditing import blocks_under, grid_findings, with_audit, worse_blocks
from pageloom.reading.ovis.compare.merge import OVIS
from pageloom.reading.ovis.compare.merged_block import MergedBlock
from pageloom.reading.ovis.requests import regions
from pageloom.reading.ovis.requests.framing import printed_area, scale_for
from pageloom.reading.reader import block_id
from pageloom.sources.source import Source


class OvisReader:
    name = "ovis"

    def __init__(
        self, model: Model, every_page: bool, readers: int = 1, builtin: BuiltinReader | None = None
    ) -> None:
        """`readers` is how many of these may feed the model at once."""
        self._model, self._every_page, self._readers = model, every_page, readers
        self._builtin = builtin or BuiltinReader()

    @property
    def settings(self) -> str:
        return f"{self._model.identity}/{'all' if self._every_page else 'auto'}{self._builtin.settings}"

    @property
    def batch_size(self) -> int:
        """Between them the readers hold two batches, so that one can wait while the other is written."""
        size = self._model.batch_size
        return max(-(-2 * size // self._readers), 2) if size > 1 else 1

    def on_every_page(self) -> "OvisReader":
        return OvisReader(self._model, True, self._readers, self._builtin)

    def read(self, source: Source, pages: Iterable[int]) -> Iterator[PageReading]:
        surveys = self._builtin.survey(source, pages)
        while batch := list(islice(surveys, self.batch_size)):
            done = self._carried_out([attempt for each in batch for attempt in self.first_attempts(each)])
            for survey in batch:
                attempts = [attempt for attempt in done if attempt.survey is survey]
                yield _audited(survey.reading, attempts) if attempts else survey.reading

    def _carried_out(self, waiting: list[Attempt]) -> list[Attempt]:
        done: list[Attempt] = []
        while waiting:
            batch, waiting = waiting, []
            replies = self._model.generate([attempt.request for attempt in batch])
            for attempt, reply in zip(batch, replies, strict=True):
                if retries := attempt.take(reply):
                    waiting += retries
                else:
                    done.append(attempt)
        return done

    def first_attempts(self, survey: Survey) -> list[Attempt]:
        reading, view = survey.reading, survey.view
        if view is None or (area := printed_area(view, reading.blocks)) is None:  # or the model invents text
            return []
        whole, is_fast = regions.Region(area, reading.blocks), self._model.is_fast
        is_sparing = not (self._every_page or is_fast)
        shown = regions.regions_in_need(with_audit(reading, view), whole) if is_sparing else [whole]
        return [
            Attempt(survey, view, region, scale_for(region.blocks, is_fast, view.zoom)) for region in shown
        ]


def _audited(builtin: PageReading, attempts: list[Attempt]) -> PageReading:
    """Without the tables and headings of the model's that make the page worse. Each round removes some."""
    view = attempts[0].view
    while True:
        reading, before = _assembled(builtin, attempts), [attempt.pieces for attempt in attempts]
        entries = dict(zip(_entries(builtin, attempts), reading.blocks, strict=True))
        suspects = [block for entry, block in entries.items() if _is_new_structure(entry, builtin)]
        worse = worse_blocks(suspects, reading, builtin, view) if suspects else set()
        for attempt in attempts:
            if own := [entry for entry in attempt.entries if entries[entry].id in worse]:
                attempt.overrule(own)
        if before == [attempt.pieces for attempt in attempts]:
            return replace(reading, findings=(*reading.findings, *grid_findings(suspects, builtin, view)))


def _is_new_structure(entry: MergedBlock, builtin: PageReading) -> bool:
    block = entry.block
    if entry.piece is None or block.kind not in (Kind.TABLE, Kind.HEADING):
        return False
    if block.table:
        return block.reader == OVIS
    return not any(other.kind is Kind.HEADING for other in blocks_under(block, builtin.blocks))


def _entries(reading: PageReading, attempts: list[Attempt]) -> list[MergedBlock]:
    """The built-in reading, with each region's blocks replaced."""
    places = {block.id: index for index, block in enumerate(reading.blocks)}
    runs = {index: [MergedBlock(block)] for index, block in enumerate(reading.blocks)}
    for attempt in attempts:
        first, *rest = [places[block.id] for block in attempt.region.blocks] or [0]
        runs |= {first: attempt.entries} | {index: [] for index in rest}
    return [entry for run in runs.values() for entry in run]


def _assembled(reading: PageReading, attempts: list[Attempt]) -> PageReading:
    """With all blocks numbered afresh."""
    page, view = reading.page.number, attempts[0].view
    blocks = []
    pictures = {name: reading.pictures[name] for mark in reading.page.marks if (name := mark.picture)}
    findings = [finding for finding in reading.findings if finding.block is None]
    findings += [replace(finding, page=page) for attempt in attempts for finding in attempt.page_findings]
    for index, entry in enumerate(_entries(reading, attempts)):
        block = replace(entry.block, id=block_id(page, index))
        if block.picture:
            pictures |= {name: reading.pictures[name] for name in (block.picture, block.bare_picture) if name}
        elif block.kind is Kind.FIGURE:
            name, data = crop(view, block.box.scaled(view.bounds.width, view.bounds.height))
            pictures[name], block = data, replace(block, picture=name)
        blocks.append(block)
        inherited = [finding for finding in reading.findings if finding.block == entry.block.id]
        findings += [replace(finding, page=page, block=block.id) for finding in inherited + entry.findings]
    return PageReading(reading.page, tuple(blocks), tuple(findings), pictures)
