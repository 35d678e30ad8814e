"""One try at a region of a page: what the model is shown, whether its reply will do, and what to try next."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from statistics import fmean

from pageloom.document.model.findings import Finding, FindingKind
from pageloom.document.model.geometry import WHOLE_PAGE, Box
from pageloom.document.model.reading import Block, Kind
from pageloom.document.model.text import plain
from pageloom.inference.protocol import Reply, Request
from pageloom.messages import Code, Message
from pageloom.reading.builtin.reader import Survey
from pageloom.reading.ovis.auditing import blocks_under
from pageloom.reading.ovis.compare.merge import Merged, merge
from pageloom.reading.ovis.compare.merged_block import MergedBlock
from pageloom.reading.ovis.compare.reference_text import ReferenceText
from pageloom.reading.ovis.parse.dialect import Piece, parse_page
from pageloom.reading.ovis.parse.loops import LoopWatcher
from pageloom.reading.ovis.requests import regions
from pageloom.reading.ovis.requests.interface import padded, request_for
from pageloom.reading.ovis.requests.writing import draft_of
from pageloom.sources.page import PageView

_MORE_PIXELS = 1.42  # for each side


@dataclass(eq=False)
class Attempt:
    survey: Survey
    view: PageView
    region: regions.Region
    scale: float
    tries: int = 0
    entries: list[MergedBlock] = field(default_factory=list)
    page_findings: list[Finding] = field(default_factory=list)
    shown: Box = WHOLE_PAGE  # the region with any white margin that its picture was given
    pieces: list[Piece] = field(default_factory=list, init=False)
    _overruled: list[Block] = field(default_factory=list, init=False)

    @cached_property
    def _watcher(self) -> LoopWatcher:
        return LoopWatcher(" ".join(plain(part) for block in self.region.blocks for part in block.parts))

    @cached_property
    def request(self) -> Request:
        box, bounds = self.region.box, self.view.bounds
        picture = self.view.image(
            self.scale, None if box == WHOLE_PAGE else box.scaled(bounds.width, bounds.height)
        )
        image = padded(picture)
        self.shown = box._replace(
            right=box.left + box.width * image.width / picture.width,
            bottom=box.top + box.height * image.height / picture.height,
        )
        return request_for(image, self._watcher, draft=draft_of(self.region.blocks))

    def take(self, reply: Reply) -> list["Attempt"]:
        """Fill in the entries, or return the attempts to make instead."""
        try:
            fault = reply.fault or self._accept(reply)
        except Exception as error:  # a reply that trips us up must not cost the document
            fault = Code.REPLY_UNPROCESSED(detail=type(error).__name__)
        if fault is None:
            return []
        if reply.stop is not None and (retries := self._retries()):  # without a stop, the model never ran
            return retries
        self._fall_back(fault)
        return []

    def overrule(self, worse: Sequence[MergedBlock]) -> None:
        """Puts the built-in reading back in place of these tables and headings. The rest stands."""
        tables = {entry.piece for entry in worse if entry.block.table}
        headings = {entry.piece for entry in worse} - tables
        self.pieces = [
            replace(piece, kind=Kind.PARAGRAPH) if index in headings else piece
            for index, piece in enumerate(self.pieces)
            if index not in tables
        ]
        self._overruled += [entry.block for entry in worse if entry.block.table]
        self.entries = self._merged(self.pieces).entries
        by_id = {entry.block.id: entry for entry in self.entries}
        for table in self._overruled:
            restored = [by_id.get(block.id) for block in blocks_under(table, self.region.blocks)]
            if not restored or not all(restored):  # other pieces have taken parts of them
                self._fall_back(Code.REPLY_FAILS_AUDIT())
                return
            for index, entry in enumerate(filter(None, restored)):
                entry.findings = [_fallback(Code.REPLY_FAILS_AUDIT())] * (not index)

    def _fall_back(self, fault: Message) -> None:
        self.entries = [MergedBlock(block) for block in self.region.blocks]
        (self.entries[0].findings if self.entries else self.page_findings).append(_fallback(fault))

    def _merged(self, pieces: Sequence[Piece]) -> Merged:
        reference = ReferenceText(self.region.blocks, self.survey.rows)
        return merge(pieces, reference, self.survey.reading.page.number, self.region.box)

    def _accept(self, reply: Reply) -> Message | None:
        """Why the complete reply cannot be used, if it cannot."""
        text = self._watcher.without_leading_count(reply.text)
        if self._watcher.is_looping(text):
            return Code.REPLY_LOOPED()
        blocks, pieces = self.region.blocks, [self._on_page(piece) for piece in parse_page(text)]
        if not pieces and any(block.kind is not Kind.FIGURE for block in blocks):
            return Code.REPLY_EMPTY()
        merged, kinds = self._merged(pieces), {block.kind for block in blocks}
        if merged.support < 0.2 and kinds - {Kind.FIGURE} and not kinds & {Kind.UNREAD, Kind.FORMULA}:
            return Code.REPLY_UNRELATED()
        probabilities = [token.probability for token in reply.tokens if token.probability is not None]
        if merged.support < 0.5 and probabilities and fmean(probabilities) < 0.5:
            return Code.REPLY_GUESSED()
        self.entries, self.pieces = merged.entries, pieces
        return None

    def _on_page(self, piece: Piece) -> Piece:
        if piece.box is None:
            return piece
        box = piece.box.scaled(self.shown.width, self.shown.height).moved(self.shown.left, self.shown.top)
        return replace(piece, box=box.clipped(self.region.box))

    def _retries(self) -> list["Attempt"]:
        """The same request would fail the same way. More pixels come first, then smaller regions."""
        if self.tries == 0:
            return [replace(self, scale=self.scale * _MORE_PIXELS, tries=1)]
        smaller = regions.split(self.region) if self.tries == 1 else []
        return [replace(self, region=region, tries=2) for region in smaller]


def _fallback(cause: Message) -> Finding:
    return Finding(FindingKind.MODEL_FALLBACK, Code.OVIS_FELL_BACK(cause=cause))
