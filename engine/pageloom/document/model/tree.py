"""The finished document. Every export reads this and nothing else."""

from bisect import bisect
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import PurePath
from typing import NamedTuple

from pageloom.document.model.findings import Finding, FindingKind
from pageloom.document.model.reading import Block, Kind, Page
from pageloom.document.model.table import Table
from pageloom.document.model.text import Spans, flat_text, plain, sliced
from pageloom.messages import Code, Message


class Pair(NamedTuple):
    """A label, without its colon, and its value. That of a blank is empty."""

    label: str
    value: str


@dataclass(slots=True)
class Node:
    """One heading, paragraph, table or the like, made of one block or of several that were joined.

    A heading's children are its section, a list item's are its sub-items, and those of a figure or
    table are its captions and notes.
    """

    kind: Kind
    blocks: tuple[Block, ...]
    spans: Spans = ()
    table: Table | None = None
    level: int | None = None
    marker: str = ""
    decided_by: tuple[str, ...] = ()
    children: list["Node"] = field(default_factory=list)

    @property
    def id(self) -> str:
        return self.blocks[0].id

    @property
    def text(self) -> str:
        return plain(self.spans)

    @property
    def pair(self) -> Pair | None:
        """Of a paragraph that is a label with its value, beside or beneath it."""
        label = self.blocks[0].label
        if not (label and self.kind is Kind.PARAGRAPH and self.text.startswith(label)):
            return None
        value = flat_text(sliced(self.spans, len(label))).strip()
        return Pair(label.rstrip(":： \u00a0"), value if value.strip("_.… ") else "")

    @property
    def picture(self) -> str | None:
        return self.blocks[0].picture

    def walk(self) -> Iterator["Node"]:
        yield self
        for child in self.children:
            if child.children:
                yield from child.walk()
            else:  # a generator for every leaf takes time
                yield child


@dataclass(frozen=True, slots=True)
class Origin:
    """The file that a document was read from."""

    path: PurePath
    sha256: str
    findings: tuple[Finding, ...] = ()
    has_pages: bool = True  # another tool's result has none
    page_count: int = 0  # where it is known

    @property
    def name(self) -> str:
        return printable(self.path.name)


def printable(name: object) -> str:
    """As valid text, which a file name need not be."""
    return str(name).encode("utf-8", "replace").decode()


@dataclass(frozen=True, slots=True)
class Summary:
    text: str
    by: str  # "extractive" or "model"


@dataclass(frozen=True, slots=True)
class Document:
    origin: Origin
    structurer: str
    pages: tuple[Page, ...]
    body: tuple[Node, ...]
    furniture: tuple[Node, ...]
    findings: tuple[Finding, ...]
    pictures: Mapping[str, bytes] = field(repr=False)
    summaries: Mapping[str, Summary] = field(
        default_factory=dict, repr=False
    )  # a model's, by a hash of their subject
    document_starts: tuple[int, ...] = ()  # the pages on which another document of the file begins
    moved: frozenset[str] = frozenset()  # the blocks that the user put elsewhere than they are printed

    def walk(self) -> Iterator[Node]:
        """Every node of the body, in reading order."""
        for node in self.body:
            yield from node.walk()

    @property
    def parts(self) -> list[list[Node]]:
        """The body, cut into the documents that the file holds."""
        parts = groupby(self.body, key=lambda node: bisect(self.document_starts, node.blocks[0].page))
        return [list(nodes) for _, nodes in parts]

    @property
    def failure(self) -> Message | None:
        """Why it is incomplete, if it is."""
        failures = [finding.message for finding in self.findings if finding.kind is FindingKind.PAGE_FAILED]
        if len(failures) > 1:
            return Code.MORE_FAILED(cause=failures[0], count=len(failures) - 1)
        return failures[0] if failures else None

    @property
    def failed_pages(self) -> list[int]:
        return sorted({f.page for f in self.findings if f.kind is FindingKind.PAGE_FAILED and f.page})
