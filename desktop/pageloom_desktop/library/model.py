"""The library's entries as a table, under their folders."""

from collections import Counter, defaultdict
from enum import IntEnum
from pathlib import Path
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractTableModel, QDateTime, QLocale, QModelIndex, QObject, Qt, Signal

from pageloom.document.model.tree import printable
from pageloom.jobs.outdated import why_outdated
from pageloom.library.entry import Entry, State
from pageloom_desktop.library.files import WrittenFiles
from pageloom_desktop.library.standing import (
    Standing,
    could_not_be_written,
    is_stale,
    is_withheld,
    standing_of,
)
from pageloom_desktop.services.workspace import Workspace
from pageloom_desktop.widgets import theme
from pageloom_desktop.widgets.plain import tooltip
from pageloom_desktop.widgets.two_lines import NO_PARENT, Index
from pageloom_desktop.words import sentence

_SELECTABLE = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemNeverHasChildren


class Column(IntEnum):
    NAME = 0
    STATUS = 1
    FILES = 2
    ADDED = 3
    PAGES = 4
    FINDINGS = 5


class Folder(NamedTuple):
    """The row above the documents whose originals it holds."""

    path: Path
    entries: list[int]


def _sort_key(entry: Entry, column: int) -> Any:  # noqa: ANN401
    state, formats = entry.queue.state, [output.format for output in entry.outputs]
    status = standing_of(entry).value, state, entry.queue.error or ""
    files = is_stale(entry), formats
    return (entry.name.casefold(), status, files, entry.added or 0, entry.page_count, entry.findings)[column]


def _under_folders(entries: list[Entry]) -> list[Entry | Folder]:
    """The folder that was last added to comes first."""
    members: dict[Path, list[Entry]] = defaultdict(list)
    for entry in entries:
        members[entry.path.parent].append(entry)
    rows: list[Entry | Folder] = []
    for path in sorted(members, key=lambda path: (-max(e.added or 0 for e in members[path]), path)):
        rows += [Folder(path, [entry.id for entry in members[path]]), *members[path]]
    return rows


class LibraryModel(QAbstractTableModel):
    entry_changed = Signal(int)  # also if it is not shown

    def __init__(self, parent: QObject, workspace: Workspace) -> None:
        super().__init__(parent)
        self._workspace, self._queue = workspace, workspace.queue
        self.files = WrittenFiles(self, workspace)
        self.rows: list[Entry | Folder] = []
        self.row_of: dict[int, int] = {}  # by entry
        self._all: dict[int, Entry] = {}
        self._counts: Counter[Standing | State] = Counter()
        self._outdated: set[int] = set()
        self._words: list[str] = []
        self._standing: Standing | None = None
        self._order = -1, Qt.SortOrder.AscendingOrder
        workspace.setup_changed.connect(self.reload)
        workspace.filing.many_changed.connect(self.reload)
        workspace.filing.listed.connect(self._catch_up)
        workspace.filing.changed.connect(self._update)
        self.reload()

    @property
    def everything(self) -> list[Entry]:
        return list(self._all.values())

    @property
    def entries(self) -> list[Entry]:
        """Those that are shown."""
        return [row for row in self.rows if isinstance(row, Entry)]

    @property
    def outdated(self) -> list[Entry]:
        return [self._all[number] for number in sorted(self._outdated)]

    def find(self, number: int) -> Entry | None:
        return self._all.get(number)

    def count(self, kind: Standing | State | None = None) -> int:
        return len(self._all) if kind is None else self._counts[kind]

    def at(self, index: Index) -> Entry | Folder | None:
        return self.rows[index.row()] if index.isValid() else None

    def index_of(self, entry: int | None, column: int = 0) -> QModelIndex:
        return self.index(self.row_of.get(entry or 0, -1), column)

    def reload(self) -> None:
        self._all, self._counts, self._outdated = {}, Counter(), set()
        for entry in self._queue.entries.all():
            self._put(entry)
        self._arrange()
        self.files.look_for(self.everything)

    def _catch_up(self) -> None:
        """A drop on a large library loads only what is new."""
        entries = self._queue.entries
        if not self._all.keys() <= entries.numbers_in(*State):
            self.reload()
        elif added := entries.after(max(self._all, default=0)):
            for entry in added:
                self._put(entry)
            self._arrange()

    def _put(self, entry: Entry) -> None:
        if old := self._all.get(entry.id):
            self._counts.subtract((standing_of(old), old.queue.state))
        self._all[entry.id] = entry
        self._counts.update((standing_of(entry), entry.queue.state))
        if entry.queue.state is State.DONE and why_outdated(entry, self._workspace.setup):
            self._outdated.add(entry.id)
        else:
            self._outdated.discard(entry.id)

    def keep_named(self, query: str) -> None:
        if (words := query.casefold().split()) != self._words:
            self._words = words
            self._arrange()

    def keep_standing(self, standing: Standing | None) -> None:
        self._standing = standing
        self._arrange()

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        """By any column, the whole library is one list."""
        if (column, order) != self._order:
            self._order = column, order
            self._arrange()

    def _is_shown(self, entry: Entry) -> bool:
        is_named = all(word in entry.name.casefold() for word in self._words)
        return is_named and (self._standing is None or standing_of(entry) is self._standing)

    def _arrange(self) -> None:
        (column, order), shown = self._order, list(filter(self._is_shown, self._all.values()))
        if column >= 0:
            shown.sort(key=lambda e: _sort_key(e, column), reverse=order == Qt.SortOrder.DescendingOrder)
        self.beginResetModel()
        self.rows = [*shown] if column >= 0 else _under_folders(shown)
        self.row_of = {row.id: number for number, row in enumerate(self.rows) if isinstance(row, Entry)}
        self.endResetModel()

    def _update(self, number: int) -> None:
        old, entry = self._all.get(number), self._queue.entries.find(number)
        if old is None or entry is None:
            return
        self._put(entry)
        if entry.queue.state in (State.DONE, State.FAILED):
            self.files.look_for([entry])
        if self._is_shown(entry) != (number in self.row_of) or old.path != entry.path:
            self._arrange()
            return
        if number in self.row_of:
            self.rows[self.row_of[number]] = entry
            self.dataChanged.emit(self.index_of(number), self.index_of(number, len(Column) - 1))
        self.entry_changed.emit(number)

    def rowCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = NO_PARENT) -> int:
        return len(Column)

    def flags(self, index: Index) -> Qt.ItemFlag:
        """The keys pass over a folder."""
        return _SELECTABLE if isinstance(self.at(index), Entry) else Qt.ItemFlag.ItemNeverHasChildren

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> object:
        if role != Qt.ItemDataRole.DisplayRole or orientation != Qt.Orientation.Horizontal:
            return None
        titles = self.tr("Document"), self.tr("Status"), self.tr("Files"), self.tr("Added")
        return (*titles, self.tr("Pages"), self.tr("Findings"))[section]

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        entry, column = self.rows[index.row()], index.column()
        if isinstance(entry, Folder):
            return printable(entry.path) if role == Qt.ItemDataRole.DisplayRole and not column else None
        if role == Qt.ItemDataRole.DisplayRole:
            return self._text(entry, column)
        if role in (Qt.ItemDataRole.ToolTipRole, Qt.ItemDataRole.AccessibleDescriptionRole):
            longer = {Column.NAME: printable(entry.path), Column.FILES: self.files.places(entry)}
            text = longer.get(Column(column)) or self.detail(entry, column)
            return tooltip(text) if role == Qt.ItemDataRole.ToolTipRole else text
        return None

    def _text(self, entry: Entry, column: int) -> str:
        if column == Column.STATUS:
            return self.status(entry)[0]
        if column == Column.FILES:
            return ", ".join(link.text for link in self.files.links(entry))
        if column == Column.ADDED and entry.added:
            added = QDateTime.fromSecsSinceEpoch(int(entry.added))
            return QLocale().toString(added, QLocale.FormatType.ShortFormat)
        if column == Column.PAGES:
            return str(entry.page_count or "")
        if column == Column.FINDINGS and entry.reading:
            return str(entry.findings)
        return entry.name if column == Column.NAME else ""

    def status(self, entry: Entry) -> tuple[str, str]:
        """With its colour."""
        colors = theme.colors()
        if entry.queue.state is State.DONE and (entry.queue.error or entry.findings):
            return (
                (self.tr("Incomplete"), colors.bad)
                if entry.queue.error
                else (self.tr("To review"), colors.warning)
            )
        if entry.queue.state is State.DONE and is_withheld(entry):
            return self.tr("Needs your yes"), colors.warning
        if entry.queue.state is State.DONE and is_stale(entry):
            return self.tr("Files out of date"), colors.warning
        if could_not_be_written(entry):
            return self.tr("Read, but not written"), colors.bad
        if entry.queue.state is State.READING and not entry.will_change:
            return self.tr("Writing"), colors.accent
        return {
            State.QUEUED: (self.tr("Waiting"), colors.muted),
            State.READING: (self.tr("Reading"), colors.accent),
            State.PAUSED: (self.tr("Paused"), colors.muted),
            State.LOCKED: (self.tr("Needs a password"), colors.warning),
            State.CANCELLED: (self.tr("Cancelled"), colors.muted),
            State.FAILED: (self.tr("Failed"), colors.bad),
            State.DONE: (self.tr("Done"), colors.good),
        }[entry.queue.state]

    def detail(self, entry: Entry, column: int) -> str:
        if column == Column.FILES:
            return self.files.detail(entry)
        if column != Column.STATUS:
            return printable(entry.path.parent) if column == Column.NAME and self._order[0] >= 0 else ""
        if entry.queue.state in (State.FAILED, State.DONE) and entry.queue.error:
            return sentence(entry.queue.error)
        if entry.awaits_models:
            return self._second_look(entry)
        if entry.queue.state is State.DONE:
            protected = self.tr("Password-protected; its text is kept in the library") * entry.protected
            return " · ".join(filter(None, (sentence(why_outdated(entry, self._workspace.setup)), protected)))
        if not (entry.queue.pending and entry.page_count):
            return ""
        if entry.queue.state is State.READING and entry.queue.pages_done == entry.page_count:
            return self.tr("Building the structure")
        pages = self.tr("{} of {} pages").format(entry.queue.pages_done, entry.page_count)
        seconds = self._queue.seconds_left(entry.id) if entry.queue.state is State.READING else None
        return pages if seconds is None else f"{pages} · {self._time_left(seconds)}"

    def _second_look(self, entry: Entry) -> str:
        if not self._queue.is_under_way(entry.id):
            return self.tr("The models will take a second look")
        seconds, text = self._queue.seconds_left(entry.id), self.tr("The models are taking a second look")
        return f"{text} · {self._time_left(seconds)}" if seconds else text

    def _time_left(self, seconds: float) -> str:
        if seconds < 60:
            return self.tr("{} s left").format(5 * (int(seconds) // 5 + 1))
        if seconds < 5400:
            return self.tr("about {} min left").format(round(seconds / 60))
        return self.tr("about {} h left").format(round(seconds / 3600, 1))
