"""A document as the user sees it in the library, queued or finished."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from pageloom.document.model.provenance import Provenance
from pageloom.document.model.tree import printable
from pageloom.export_options import USUAL_OPTIONS, ExportOptions
from pageloom.messages import Message


class State(StrEnum):
    QUEUED = "queued"
    READING = "reading"
    PAUSED = "paused"
    LOCKED = "locked"  # waits for a password
    CANCELLED = "cancelled"
    FAILED = "failed"
    DONE = "done"


UNFINISHED = frozenset({State.QUEUED, State.READING, State.PAUSED, State.LOCKED})


class Due(StrEnum):
    """What is to be read of a document that already has a reading."""

    NOTHING = "nothing"
    GAPS = "gaps"  # what failed, what a model missed, and what another reader made
    EVERYTHING = "everything"
    MODELS = "models"  # their second look at a built-in reading, while the document counts as done


class Writes(StrEnum):
    """Which files are still to be written of a document."""

    NOTHING = "nothing"
    EXPORT = "export"  # those of its AutoExport
    UPDATE = "update"  # those that it has, where they are stale or gone


@dataclass(frozen=True)
class QueueState:
    state: State
    error: Message | None = None
    due: Due = Due.NOTHING
    reader: str | None = None  # asked for in place of the usual one
    pending: str | None = None  # the reading under way
    pages_done: int = 0
    writes: Writes = Writes.NOTHING


@dataclass(frozen=True)
class KeptReading:
    id: str
    provenance: Provenance | None  # unknown before format 3
    had_outage: bool
    made: float | None  # seconds since the epoch


@dataclass(frozen=True)
class AutoExport:
    """Where a document is written once it is read."""

    base: Path  # the folder and the stem
    formats: tuple[str, ...]
    options: ExportOptions = USUAL_OPTIONS


class OutputState(StrEnum):
    WRITTEN = "written"
    EMPTY = "empty"  # the document has nothing of what the format is for
    WITHHELD = "withheld"  # it would lack the original's protection


@dataclass(frozen=True)
class Output:
    """A document's file in one format: the latest that was written, or one that is asked for."""

    format: str
    path: Path
    options: ExportOptions = USUAL_OPTIONS
    state: OutputState = OutputState.WRITTEN
    is_stale: bool = False  # the document has been corrected or read again since


@dataclass(frozen=True)
class Entry:
    """It outlasts its readings, so that corrections do."""

    id: int
    path: Path  # of the file with its pages or, for a result imported without one, of the result
    place: Path  # its output name, below the folder that it came in
    queue: QueueState
    reading: KeptReading | None = None
    auto_export: AutoExport | None = None
    sha256: str | None = None
    result: Path | None = None  # another tool's, from which it is imported
    page_count: int = 0
    findings: int = 0
    protected: bool = False  # by a password
    allows_unprotected: bool = False  # the user has agreed to copies without that
    added: float | None = None  # seconds since the epoch; unknown before format 3
    outputs: tuple[Output, ...] = ()

    def output(self, name: str) -> Output | None:
        return next((each for each in self.outputs if each.format == name), None)

    def withholds(self, name: str) -> bool:
        """Of the formats, only the PDF copy keeps a password."""
        return self.protected and not self.allows_unprotected and name != "pdf"

    @property
    def will_change(self) -> bool:
        """Its next turn in the queue reads pages."""
        return self.reading is None or self.queue.due in (Due.GAPS, Due.EVERYTHING)

    @property
    def awaits_models(self) -> bool:
        return self.queue.state is State.DONE and self.queue.due is Due.MODELS

    @property
    def name(self) -> str:
        return printable(self.path.name)

    @property
    def has_pages(self) -> bool:
        return self.path != self.result
