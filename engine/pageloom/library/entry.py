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


@dataclass(frozen=True)
class QueueState:
    state: State
    error: Message | None = None
    due: Due = Due.NOTHING
    reader: str | None = None  # asked for in place of the usual one
    pending: str | None = None  # the reading under way
    pages_done: int = 0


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

    @property
    def name(self) -> str:
        return printable(self.path.name)

    @property
    def has_pages(self) -> bool:
        return self.path != self.result
