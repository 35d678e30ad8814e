"""A block in the making: still in the view's units, and still holding its words."""

from dataclasses import dataclass, field

from pageloom.document.geometry import Box
from pageloom.document.reading import Kind
from pageloom.document.table import Table
from pageloom.document.text import Spans
from pageloom.reading.builtin.lines import Line


@dataclass(eq=False)
class Draft:
    kind: Kind
    box: Box
    rows: list[Line] = field(default_factory=list)
    spans: Spans = ()
    marker: str = ""
    table: Table | None = None
