"""A reader whose pages come from another tool's result."""

import hashlib
import io
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import pymupdf
from PIL import Image

from pageloom.document.model.findings import Finding, FindingKind
from pageloom.document.model.geometry import Box
from pageloom.document.model.labels import FOOTNOTE_MARKER, LIST_MARKER
from pageloom.document.model.reading import FURNITURE, Block, Kind, Page, PageReading
from pageloom.document.model.text import plain, squeeze
from pageloom.document.model.tree import Origin
from pageloom.errors import InputError
from pageloom.messages import Code
from pageloom.platform_files import reachable, real_path
from pageloom.reading.builtin.blocks.pictures import crop, picture_file
from pageloom.reading.builtin.reader import BuiltinReader
from pageloom.reading.imports import placing
from pageloom.reading.imports.items import KINDS, ResultItem, ResultPage
from pageloom.reading.imports.recognise import read_result
from pageloom.reading.imports.second_reading import differences
from pageloom.reading.imports.unseen import without_unseen_words
from pageloom.reading.ovis.parse.dialect import Piece
from pageloom.reading.reader import block_id, failed_page
from pageloom.sources.files import file_hash, full_path
from pageloom.sources.images import ImageFile
from pageloom.sources.page import PageView
from pageloom.sources.source import Source


class ImportReader:
    def __init__(self, path: Path) -> None:
        self._path, self.result = path, read_result(path)
        self._pages = {page.number: page for page in self.result.pages}
        self._page_count = max(*self._pages, self.result.page_count)
        self.name = f"import/{self.result.tool}"
        self.settings = hashlib.sha256(repr(self.result).encode()).hexdigest()
        self.batch_size = self._page_count  # there is nothing to gain by sharing them out
        levels = {item.level for page in self.result.pages for item in page.items if item.level}
        self._has_levels = len(levels) > 1

    def blank_source(self) -> Source:
        """Stands in for an original that is not at hand."""
        pdf, usual = pymupdf.open(), placing.page_points(self.result.pages[0], self.result.pages)
        for number in range(1, self._page_count + 1):
            page = self._pages.get(number)
            width, height = placing.page_points(page, []) if page and page.extent else usual
            pdf.new_page(width=width, height=height)
        return Source(Origin(full_path(self._path), file_hash(self._path), has_pages=False), pdf)

    def checked(self, source: Source) -> Source:
        """With a finding if its own text says otherwise. That is no error: the text layer may be garbled."""
        if source.page_count < self._page_count:
            raise InputError(
                Code.RESULT_TOO_LONG(pages=self._page_count, name=source.origin.name, found=source.page_count)
            )
        found = total = 0
        for page in [page for page in self.result.pages if page.items][:20]:
            printed = squeeze(source.page(page.number).page.get_text())
            text = squeeze(
                "".join(plain(part) for item in page.items for piece in item.pieces for part in piece.parts)
            )
            grams = (
                [text[start : start + 6] for start in range(0, len(text), 6)] if len(printed) > 200 else []
            )
            found, total = found + sum(gram in printed for gram in grams), total + len(grams)
        findings = (Finding(FindingKind.OTHER_SOURCE, Code.OTHER_SOURCE()),) * (found < 0.15 * total)
        return replace(source, origin=replace(source.origin, findings=source.origin.findings + findings))

    def read(self, source: Source, pages: Iterable[int]) -> Iterator[PageReading]:
        guessed = placing.guessed_extent(self.result.pages[0], self.result.pages)
        for number in pages:
            view = source.visible_page(number)
            blank = PageReading(Page(number, round(view.bounds.width, 2), round(view.bounds.height, 2)))
            if (page := self._pages.get(number)) is None:
                is_blank = not self.result.lists_blank_pages and number < self._page_count
                yield (
                    blank if is_blank else failed_page(number, self.name, Code.PAGE_NOT_IN_RESULT(), blank)
                )
            elif source.origin.has_pages:
                reading = self._reading(page, blank.page, self.extent_on(page, source, view), view)
                for own in BuiltinReader().read(source, [number] * bool(view.images)):
                    reading = replace(
                        reading, findings=(*reading.findings, *differences(reading.blocks, own))
                    )
                yield reading
            else:
                yield self._reading(page, blank.page, page.extent or guessed, None)

    def extent_on(self, page: ResultPage, source: Source, view: PageView) -> tuple[float, float]:
        """The size of the original's page, in the units of the result's boxes."""
        image = view.page.get_image_info()[0] if isinstance(source.content, ImageFile) else None
        return placing.known_extent(
            page, view.bounds[2:], (image["width"], image["height"]) if image else None
        )

    def _reading(
        self, page: ResultPage, size: Page, extent: tuple[float, float], view: PageView | None
    ) -> PageReading:
        blocks: list[Block] = []
        findings, pictures = [], {}
        for item, box in zip(page.items, placing.item_boxes(page, extent), strict=True):
            pieces = [p for p in item.pieces if p.table or plain(p.spans).strip() or p.kind is Kind.FIGURE]
            for piece, share in zip(
                pieces, placing.shares(box, list(map(placing.weight, pieces))), strict=True
            ):
                estimated = item.box is None or len(pieces) > 1 or not (view or page.extent)
                block = self._block(
                    block_id(page.number, len(blocks)), page.number, item, piece, share, estimated
                )
                if view and view.hidden.words:
                    block = without_unseen_words(block, view)
                    if not (block.all_text.strip() or block.table or block.kind is Kind.FIGURE):
                        continue
                if block.kind is Kind.HEADING and not estimated:
                    block = replace(block, style=placing.heading_style(block, size))
                if block.kind is Kind.FIGURE:
                    if picture := self._picture(item, share, view):
                        pictures[picture[0]], block = picture[1], replace(block, picture=picture[0])
                    else:
                        findings.append(
                            Finding(
                                FindingKind.PICTURE_MISSING, Code.PICTURE_MISSING(), page.number, block.id
                            )
                        )
                blocks.append(block)
        return PageReading(size, tuple(blocks), tuple(findings), pictures)

    def _block(
        self, name: str, page: int, item: ResultItem, piece: Piece, box: Box, estimated: bool
    ) -> Block:
        kind, text = piece.kind, plain(piece.spans)
        if item.label == "discarded" and not 0.12 < box.center_y < 0.88:
            kind = Kind.HEADER if box.center_y < 0.5 else Kind.FOOTER
        elif KINDS.get(item.label) in FURNITURE:
            kind = KINDS[item.label]
        pattern = FOOTNOTE_MARKER if kind is Kind.FOOTNOTE else LIST_MARKER
        marker = pattern.match(text) if kind in (Kind.FOOTNOTE, Kind.LIST_ITEM, Kind.HEADING) else None
        return Block(
            name,
            page,
            kind,
            box,
            self.name,
            piece.spans,
            piece.table and piece.table.spread_over(page, box),
            marker=marker[0] if marker else "",
            tagged_level=item.level if self._has_levels and kind is Kind.HEADING else None,
            box_estimated=estimated,
        )

    def _picture(self, item: ResultItem, box: Box, view: PageView | None) -> tuple[str, bytes] | None:
        """A result may name any path, so only files in its own tool's folder are taken."""
        if view and item.box:
            return crop(view, box.scaled(view.bounds.width, view.bounds.height))
        folder = real_path(self._path).parent
        allowed = folder.parent / "markdown" if self.result.tool == "dolphin" else folder
        try:
            path = (folder / (item.image or "")).resolve()
            if not (path.is_relative_to(allowed) and reachable(path).is_file()):
                return None
            return picture_file(
                Image.open(io.BytesIO(reachable(path).read_bytes()), formats=("JPEG", "PNG")).convert("RGB")
            )
        except (OSError, ValueError, Image.DecompressionBombError):
            return None
