"""What a conversion is asked to do."""

from dataclasses import dataclass, field

from pageloom.export.formats import check_formats
from pageloom.jobs.page_ranges import PageRanges
from pageloom.reading.builtin.reader import BuiltinReader
from pageloom.reading.reader import Reader
from pageloom.structure.rules.structurer import RuleStructurer
from pageloom.structure.structurer import Structurer


@dataclass(frozen=True)
class Options:
    reader: Reader = field(default_factory=BuiltinReader)
    structurer: Structurer = field(default_factory=RuleStructurer)
    formats: tuple[str, ...] = ("md",)
    pages: PageRanges = field(default_factory=PageRanges)
    password: str | None = field(default=None, repr=False)
    keep: bool = False
    overwrite: bool = False

    def __post_init__(self) -> None:
        check_formats(self.formats)
