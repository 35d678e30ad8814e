"""A block on its way into the merged reading."""

from dataclasses import dataclass, field

from pageloom.document.model.findings import Finding
from pageloom.document.model.reading import Block


@dataclass(eq=False)
class MergedBlock:
    """A block with its findings. One that keeps its id is the built-in reader's, findings and all."""

    block: Block
    findings: list[Finding] = field(default_factory=list)
    source: int | None = None  # the index of the built-in block in whose place it stands
    piece: int | None = None  # the index of the model's piece that it was made from
