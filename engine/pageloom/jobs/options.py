"""What a conversion is asked to do, and the reader and structurer that answer to it."""

from dataclasses import dataclass, field

from pageloom.errors import UsageError
from pageloom.export.formats import check_formats
from pageloom.jobs.page_ranges import PageRanges
from pageloom.reading.builtin.reader import BuiltinReader
from pageloom.reading.reader import Reader
from pageloom.structure.rules.structurer import RuleStructurer
from pageloom.structure.structurer import Structurer


@dataclass(frozen=True)
class Options:
    formats: tuple[str, ...] = ("md",)
    reader: Reader = field(default_factory=BuiltinReader)
    structurer: Structurer = field(default_factory=RuleStructurer)
    pages: PageRanges = field(default_factory=PageRanges)
    password: str | None = field(default=None, repr=False)
    keep: bool = False
    overwrite: bool = False

    def __post_init__(self) -> None:
        check_formats(self.formats)


def choose_reader(name: str) -> Reader:
    if name not in ("auto", "builtin"):
        raise UsageError("this version cannot run OvisOCR2; use --reader builtin")
    return BuiltinReader()


def choose_structurer(name: str) -> Structurer:
    if name not in ("auto", "rules"):
        raise UsageError("this version cannot run MinerU-Popo; use --structure rules")
    return RuleStructurer()
