"""A block on its way into the merged reading."""

from dataclasses import dataclass, field

from pageloom.document.findings import Finding
from pageloom.document.reading import Block


@dataclass(eq=False)
class Entry:
    """A block with the doubts about it. One that keeps its id is the built-in reader's, doubts and all."""

    block: Block
    findings: list[Finding] = field(default_factory=list)
    source: int | None = None  # the index of the built-in block in whose place it stands
