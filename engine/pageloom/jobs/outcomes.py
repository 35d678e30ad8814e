"""What became of each input, and the report that lists it."""

import csv
import io
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import reduce
from pathlib import Path
from typing import TYPE_CHECKING

from pageloom.document.model.tree import Document, printable
from pageloom.library.entry import Output
from pageloom.messages import Code, Message

if TYPE_CHECKING:  # the command line need not wait for it
    from pageloom.export.xlsx.contents import Contents

REPORT_NAME = "pageloom-report.csv"


class Status(StrEnum):
    CONVERTED = "converted"
    WITH_FINDINGS = "converted with findings"
    SKIPPED = "skipped"
    FAILED = "failed"


@dataclass(frozen=True)
class Outcome:
    """One that failed may still have outputs, in which the failed pages are marked."""

    source: Path
    status: Status
    reason: Message | None = None
    pages: int = 0
    findings: dict[str, int] = field(default_factory=dict)
    outputs: tuple[Path, ...] = ()
    note: Message | None = None  # what else the user should know of it
    format_notes: tuple[Message, ...] = ()  # the part of that which says how the outputs turned out
    lacks_format: bool = False  # since it could not be written, as `reason` says
    blocked: tuple[tuple[Output, Message], ...] = ()  # not written, since a file is in the way
    contents: "Contents | None" = field(default=None, repr=False, compare=False)  # if they were asked for

    @classmethod
    def of(cls, source: Path, document: Document, outputs: Iterable[Path]) -> "Outcome":
        findings = dict(Counter(str(finding.kind) for finding in document.findings))
        failure = document.failure
        status = Status.FAILED if failure else Status.WITH_FINDINGS if findings else Status.CONVERTED
        return cls(source, status, failure, len(document.pages), findings, tuple(outputs))

    def noting(self, note: Message) -> "Outcome":
        return replace(self, note=_joined(self.note, note))

    def noting_formats(self, *notes: Message) -> "Outcome":
        return replace(reduce(Outcome.noting, notes, self), format_notes=self.format_notes + notes)

    def without_format(self, reason: Message) -> "Outcome":
        return replace(self, status=Status.FAILED, reason=_joined(self.reason, reason), lacks_format=True)

    def followed_by(self, later: "Outcome") -> "Outcome":
        """Both as one, where a file's formats were written in two turns."""
        notes = (note for note in self.format_notes if note not in later.format_notes)
        both = replace(later, outputs=self.outputs + later.outputs, contents=later.contents or self.contents)
        both = both.noting_formats(*notes)
        return both.without_format(self.reason) if self.lacks_format and self.reason else both

    @property
    def findings_in_words(self) -> str:
        return ", ".join(f"{count} {kind.replace('_', ' ')}" for kind, count in self.findings.items())


def _joined(first: Message | None, second: Message) -> Message:
    return Code.BOTH(first=first, second=second) if first else second


def report_csv(outcomes: Iterable[Outcome]) -> bytes:
    """With a byte order mark, without which Excel misreads what is not ASCII."""
    writer = csv.writer(text := io.StringIO())
    writer.writerow(["input", "outcome", "reason", "pages", "findings", "outputs"])
    for each in outcomes:
        outputs = "; ".join(str(path.absolute()) for path in each.outputs)
        reason = "; ".join(filter(None, (each.reason or each.findings_in_words, each.note)))
        row = (each.source.absolute(), each.status, reason)
        writer.writerow([*map(_inert, row), each.pages, sum(each.findings.values()), _inert(outputs)])
    return text.getvalue().encode("utf-8-sig")


def _inert(value: object) -> str:
    """A spreadsheet would run what starts like a formula. Paths are absolute, and so never do."""
    text = printable(value)
    return "'" * text.lstrip().startswith(tuple("=+-@")) + text
