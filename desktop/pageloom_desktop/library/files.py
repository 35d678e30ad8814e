"""What a row says of the files that were written of its document, and what it offers to do with them."""

from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from pageloom.document.model.tree import printable
from pageloom.export.formats import FORMATS
from pageloom.jobs.files.naming import is_there
from pageloom.library.entry import UNFINISHED, Entry, Output, OutputState, Writes
from pageloom_desktop.library.standing import could_not_be_written, is_stale, is_withheld, written
from pageloom_desktop.services.workspace import Workspace
from pageloom_desktop.widgets import theme

_SHORT_NAMES = {"docx": "Word", "xlsx": "Excel", "pdf": "PDF"}


class Command(Enum):
    OPEN = auto()
    SHOW_FOLDER = auto()
    UPDATE = auto()
    UNPROTECT = auto()


class Link(NamedTuple):
    text: str
    color: str
    command: Command
    path: Path | None = None


def short_name(name: str) -> str:
    return _SHORT_NAMES.get(name, FORMATS[name].suffix)


class WrittenFiles(QObject):
    """It looks for them on the disk in another thread, since a shared drive may be slow to answer."""

    changed = Signal()

    def __init__(self, parent: QObject, workspace: Workspace) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self._gone: set[Path] = set()

    def look_for(self, entries: list[Entry]) -> None:
        paths = {output.path for entry in entries for output in written(entry)}

        def found(gone: set[Path]) -> None:
            before, self._gone = self._gone, (self._gone - paths) | gone
            if before != self._gone:
                self.changed.emit()

        if paths:
            self._workspace.disk.run(
                self,
                lambda: {path for path in paths if not is_there(path)},
                found,
                self._workspace.trouble.emit,
            )

    def present(self, entry: Entry) -> list[Output]:
        """Word first."""
        order = [*_SHORT_NAMES, *FORMATS]
        there = (output for output in written(entry) if output.path not in self._gone)
        return sorted(there, key=lambda output: order.index(output.format))

    def _has_lost_one(self, entry: Entry) -> bool:
        return any(output.path in self._gone for output in written(entry))

    def can_update(self, entry: Entry) -> bool:
        return entry.queue.state not in UNFINISHED and (is_stale(entry) or self._has_lost_one(entry))

    def links(self, entry: Entry) -> list[Link]:
        colors, present, links = theme.colors(), self.present(entry), []
        if self.can_update(entry):
            text = self.tr("Update") if is_stale(entry) else self.tr("Write Again")
            links.append(Link(text, colors.warning, Command.UPDATE))
        if is_withheld(entry) and entry.queue.state not in UNFINISHED:
            links.append(Link(self.tr("Write Unprotected…"), colors.warning, Command.UNPROTECT))
        for output in present:
            color = colors.muted if output.is_stale else colors.accent
            links.append(Link(short_name(output.format), color, Command.OPEN, output.path))
        if present:
            links.append(Link(self.tr("Folder"), colors.accent, Command.SHOW_FOLDER, present[0].path.parent))
        return links

    def detail(self, entry: Entry) -> str:
        export = entry.auto_export
        if export and entry.queue.writes is Writes.EXPORT and entry.queue.state in UNFINISHED:
            return self.tr("To be written: {}").format(", ".join(map(short_name, export.formats)))
        if could_not_be_written(entry):
            return self.tr("Export can save it elsewhere")
        if is_withheld(entry):
            return self.tr("A copy would lack the original's protection")
        if any(output.is_stale for output in written(entry)):
            return self.tr("Written before the latest changes")
        if self._has_lost_one(entry):
            return self.tr("Moved or deleted since it was written")
        names = [printable(output.path.name) for output in self.present(entry)]
        is_empty = any(output.state is OutputState.EMPTY for output in entry.outputs)
        return " · ".join(names[:1] + [self.tr("No tables, so no workbook")] * is_empty)

    def places(self, entry: Entry) -> str:
        return "\n".join([self.detail(entry), *(printable(output.path) for output in written(entry))]).strip()
