"""Reads a part of a page again, from its print alone."""

import io
from dataclasses import replace

from PIL import Image

from pageloom.document.edits.blocks import new_block_id
from pageloom.document.model.edits import Reread
from pageloom.document.model.geometry import Box
from pageloom.document.model.reading import FURNITURE, Block, Kind, Page
from pageloom.document.model.tree import Origin
from pageloom.errors import InputError
from pageloom.jobs.originals import Original
from pageloom.jobs.questions import Ask
from pageloom.jobs.rendering import view_of
from pageloom.jobs.request import Models
from pageloom.jobs.tools import hosted_tools
from pageloom.messages import Code
from pageloom.reading.builtin.blocks.pictures import crop
from pageloom.reading.builtin.lines import LAYOUT
from pageloom.reading.ovis.reader import OvisReader
from pageloom.sources.images import ImageFile
from pageloom.sources.page import PageView
from pageloom.sources.source import Source

_DPI = 300


def reread(original: Original, page: Page, area: Box, as_picture: bool, models: Models, ask: Ask) -> Reread:
    view, name = view_of(original, page), new_block_id(page.number)
    if as_picture:
        picture, data = crop(view, area.scaled(view.bounds.width, view.bounds.height))
        block = Block(name, page.number, Kind.FIGURE, area, LAYOUT, picture=picture)
        return Reread(page.number, area, (block,), (), {picture: data})
    reader = hosted_tools(models, ask).reader
    reader = reader.on_every_page() if isinstance(reader, OvisReader) else reader
    (reading,) = reader.read(Source(Origin(original.path, ""), _alone_on_the_page(view, area)), [1])
    if not reading.blocks:
        raise InputError(Code.NOTHING_IN_BOX())
    names = {block.id: f"{name}-{index}" for index, block in enumerate(reading.blocks, 1)}
    is_upright = abs(reading.page.rotation) < 3 and not reading.page.sheet
    blocks = tuple(_placed(block, names[block.id], page.number, area, is_upright) for block in reading.blocks)
    findings = tuple(replace(f, page=page.number, block=names.get(f.block or "")) for f in reading.findings)
    return Reread(page.number, area, blocks, findings, reading.pictures)


def _alone_on_the_page(view: PageView, area: Box) -> ImageFile:
    """In its place on an empty page, so that boxes and sizes of type come out as for the whole one."""
    scale = view.affordable(_DPI / 72)
    part = area.scaled(view.bounds.width, view.bounds.height).grown(1.5).clipped(view.bounds)
    sheet = Image.new("RGB", (round(view.bounds.width * scale), round(view.bounds.height * scale)), "white")
    sheet.paste(view.image(scale, part), (round(part.left * scale), round(part.top * scale)))
    sheet.save(file := io.BytesIO(), "TIFF", dpi=(72 * scale, 72 * scale))
    return ImageFile(file)


def _placed(block: Block, name: str, page: int, area: Box, is_upright: bool) -> Block:
    box = block.box.clipped(area) if is_upright and block.box.share_in(area) else area
    table = block.table
    if table and is_upright:
        table = replace(table, cells=tuple(replace(cell, page=page) for cell in table.cells))
    elif table:
        table = table.spread_over(page, box)
    kind = Kind.PARAGRAPH if block.kind in FURNITURE else block.kind  # the user would not have asked for it
    lines = block.scanned_lines if is_upright else ()
    return replace(block, id=name, page=page, kind=kind, box=box, table=table, scanned_lines=lines)
