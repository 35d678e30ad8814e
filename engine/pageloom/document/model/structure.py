"""Decisions about a document, as links between its blocks. Each says who decided."""

from dataclasses import dataclass

from pageloom.document.model.findings import Finding
from pageloom.document.model.reading import Kind


@dataclass(frozen=True, slots=True)
class Relabel:
    """The whole document shows a block to be of another kind than its page suggested."""

    block: str
    kind: Kind
    by: str


@dataclass(frozen=True, slots=True)
class Level:
    """The depth of a heading or a list item; 1 is the top."""

    block: str
    level: int
    by: str


@dataclass(frozen=True, slots=True)
class Link:
    source: str
    target: str
    by: str


@dataclass(frozen=True, slots=True)
class TableJoin:
    upper: str
    lower: str
    by: str
    repeated_rows: int = 0
    cut_columns: tuple[int, ...] = ()  # where the last cell above goes on in the first cell below
    places: tuple[int, ...] = ()  # for each column below, the one above that the user put it under


@dataclass(frozen=True, slots=True)
class Structure:
    structurer: str
    relabels: tuple[Relabel, ...] = ()
    heading_levels: tuple[Level, ...] = ()
    list_levels: tuple[Level, ...] = ()
    text_joins: tuple[Link, ...] = ()  # a block and its continuation
    table_joins: tuple[TableJoin, ...] = ()
    attachments: tuple[Link, ...] = ()  # a caption or note and its figure or table
    sections: tuple[Link, ...] = ()  # a figure or table and its heading
    footnotes: tuple[Link, ...] = ()  # a footnote and the block that carries its mark
    word_breaks: tuple[str, ...] = ()  # "first|second" for each word whose line-end hyphen is not real
    document_starts: tuple[int, ...] = ()  # the pages on which another document begins
    findings: tuple[Finding, ...] = ()
