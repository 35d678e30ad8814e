"""A block in the making: still in the view's units, and still holding its words."""

from dataclasses import dataclass, field
from functools import cached_property

from pageloom.document.model.findings import Finding
from pageloom.document.model.geometry import Box
from pageloom.document.model.reading import Kind
from pageloom.document.model.table import Table
from pageloom.document.model.text import Spans
from pageloom.reading.builtin.lines import Line, usual_size, words_of


@dataclass(eq=False)
class PendingBlock:
    kind: Kind
    box: Box
    rows: list[Line] = field(default_factory=list)
    spans: Spans = ()
    marker: str = ""
    table: Table | None = None
    label: str = ""
    doubt: Finding | None = None
    segments: list[int] = field(default_factory=list)  # by their places on the page

    @cached_property
    def size(self) -> float:
        return self.rows[0].size if len(self.rows) == 1 else usual_size(words_of(self.rows))
