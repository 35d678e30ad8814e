"""An open document: its tree, its edits and what is selected in it. Every view follows this."""

import sqlite3
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QAbstractItemView, QApplication
from sqlite_utils import Database

from pageloom.document.assembly.anchors import find_block
from pageloom.document.assembly.assemble import AssembledDocument, Assembler
from pageloom.document.assembly.flow import flow
from pageloom.document.model.edits import Change, Edit, Reshape, anchors_in
from pageloom.document.model.reading import Block, Kind, PageReading
from pageloom.document.model.structure import Structure
from pageloom.document.model.table import Table
from pageloom.document.model.tree import Node
from pageloom.document.values.findings import options_for, with_amount_findings
from pageloom.document.values.numbers import CellNumber, Slot, numbers_in
from pageloom.document.values.reading import PartValues, ValueReader
from pageloom.export_options import DECIMAL_MARKS, ExportOptions
from pageloom.library.database import open_library
from pageloom.library.documents import StoredDocument, StoredPictures
from pageloom.library.entry import Entry
from pageloom.library.history import History
from pageloom.library.loading import note_findings, origin_of
from pageloom_desktop.dialogs.base import Dialog
from pageloom_desktop.services.workspace import Workspace

_CATCHING_UP = 700  # milliseconds between looks at a document that is being read
_LONGEST_DRAG = 5.0  # seconds
_NOTHING = (None, None, -1)


@dataclass
class Edition:
    """One state of the document, with what several views work out from it."""

    assembled: AssembledDocument
    values: list[PartValues] | None = None

    @cached_property
    def nodes(self) -> list[Node]:
        return flow(self.assembled.document.body)

    @cached_property
    def places(self) -> dict[str, int]:
        """Of each node in the reading order."""
        return {node.blocks[0].id: index for index, node in enumerate(self.nodes)}

    def blocks_on(self, page: int) -> list[Block]:
        editable = self.assembled.editable
        blocks = (editable.blocks[name] for name in editable.on_page.get(page, ()))
        return [
            block for block in blocks if block.kind is not Kind.LEFT_OUT or block.all_text or block.picture
        ]


@dataclass(frozen=True)
class _Loaded:
    version: tuple[str | None, str | None, int]
    readings: list[PageReading]
    assembler: Assembler
    values: ValueReader = field(default_factory=ValueReader)

    def assembled(self, edits: Sequence[Edit], options: ExportOptions) -> AssembledDocument:
        made = self.assembler.assembled(edits)
        return replace(made, document=with_amount_findings(made.document, options, edits, self.values))


class Session(QObject):
    loaded = Signal()  # pages have come, or another reading
    changed = Signal()
    selected = Signal(object)  # by which view
    entry_changed = Signal()
    trouble = Signal(object)

    def __init__(self, parent: QObject, workspace: Workspace, entry: int) -> None:
        super().__init__(parent)
        self.workspace, self.entry = workspace, workspace.entries.get(entry)
        self.history = History(workspace.db, entry)
        self.block: Block | None = None
        self._also: list[str] = []  # the other blocks that are selected
        self.cells: Callable[[], Table | None] = lambda: None  # those selected in a grid that is in sight
        empty = Assembler(origin_of(workspace.db, self.entry), [], Structure(""))
        self._loaded = _Loaded(_NOTHING, [], empty)
        self.edition = Edition(empty.assembled([]))
        self.is_loading = False
        self._seen_edits = self.history.position  # how many there were when the latest reading came
        self._seen_at = time.monotonic()
        self._catch_up = QTimer(self, singleShot=True, interval=_CATCHING_UP)
        self._catch_up.timeout.connect(self._load)
        workspace.filing.changed.connect(self._follow_queue)
        workspace.filing.listed.connect(self._follow_own)
        workspace.decimal_mark_changed.connect(self._derive)
        self._load()

    @property
    def assembled(self) -> AssembledDocument:
        return self.edition.assembled

    @property
    def node(self) -> Node | None:
        return self.assembled.node_of[self.block.id] if self.block else None

    @property
    def _options(self) -> ExportOptions:
        return self.workspace.preferences.options

    def select(self, block: str | None, by: object = None) -> None:
        self.select_several([block] if block else [], by)

    def select_several(self, blocks: Sequence[str], by: object = None) -> None:
        """The last is the one for the actions that take only one."""
        self._also = list(blocks[:-1])
        self.block = self.assembled.editable.blocks.get(blocks[-1]) if blocks else None
        self.selected.emit(by)

    @property
    def blocks(self) -> list[Block]:
        known = self.assembled.editable.blocks
        return [*(known[name] for name in self._also if name in known), self.block] if self.block else []

    @property
    def nodes(self) -> list[Node]:
        """Those that are selected, in reading order."""
        node_of, places = self.assembled.node_of, self.edition.places
        nodes = {node_of[block.id].id: node_of[block.id] for block in self.blocks}
        return sorted(nodes.values(), key=lambda node: places.get(node.id, -1))

    def numbers_in(self, node: Node) -> dict[Slot, CellNumber]:
        """As the workbook will have them."""
        if self.edition.values is None:
            answer = DECIMAL_MARKS[options_for(self.history.applied, self._options).decimal_mark]
            self.edition.values = self._loaded.values.read(self.assembled.document, answer)
        typed = next((part.tables[node.id] for part in self.edition.values if node.id in part.tables), None)
        if typed is None and node.table:  # it is the totals of the table above
            return numbers_in(
                node.table, self.edition.values[0].point if self.edition.values else None
            ).numbers
        return typed.numbers if typed else {}

    def apply(self, changes: Sequence[Change]) -> bool:
        """It is on disk before it shows."""
        if not changes:
            return False
        edit = Edit(tuple(changes))
        assembled = self._loaded.assembled([*self.history.applied, edit], self._options)
        if self.history.position in assembled.misfits:
            self.trouble.emit(self.tr("That cannot be done here."))
            return False
        return self._save(partial(self.history.add, edit), assembled)

    def go_to(self, position: int) -> None:
        """Undo or redo until that many edits apply."""
        if 0 <= position <= len(self.history.edits) and position != self.history.position:
            touched = self.history.edits[min(position, self.history.position)]
            assembled = self._loaded.assembled(self.history.edits[:position], self._options)
            if self._save(partial(self.history.go_to, position), assembled):
                self.select(self.block_of(touched.changes[0]) or (self.block and self.block.id) or None)

    def block_of(self, change: Change) -> str | None:
        editable = self.assembled.editable
        if isinstance(change, Reshape):
            on_page = (editable.blocks[name] for name in editable.on_page.get(change.page, ()))
            inside = (b for b in on_page if b.kind is not Kind.LEFT_OUT and change.box.share_in(b.box))
            return max(((change.box.share_in(b.box), b.id) for b in inside), default=(0, None))[1]
        for anchor in anchors_in(change)[:1]:
            found = find_block(
                anchor, (editable.as_read[name] for name in editable.on_page.get(anchor.page, ()))
            )
            return found.id if found else None
        return None

    def _save(self, write: Callable[[], None], assembled: AssembledDocument) -> bool:
        try:
            write()
        except sqlite3.Error as error:
            self.trouble.emit(
                self.tr("The correction could not be saved, and was not made: {}").format(error)
            )
            return False
        self._show(assembled)
        self._count_findings()
        return True

    def _derive(self) -> None:
        self._show(self._loaded.assembled(self.history.applied, self._options))
        self._count_findings()

    def _count_findings(self) -> None:
        document, is_current = self.assembled.document, self._loaded.version == _version(self.entry)
        if self.entry.reading and is_current and len(document.findings) != self.entry.findings:
            note_findings(self.workspace.db, self.entry.id, document)
            self.workspace.filing.changed.emit(self.entry.id)

    def _show(self, assembled: AssembledDocument) -> None:
        self.workspace.collector.drop_later(self.edition)
        self.edition = Edition(assembled)
        self.block = self.block and assembled.editable.blocks.get(self.block.id)
        self.changed.emit()

    def _follow_queue(self, entry: int) -> None:
        if entry == self.entry.id and (found := self.workspace.entries.find(entry)):
            if not self._is_superseded:
                self._seen_edits, self._seen_at = self.history.position, time.monotonic()
            self.entry = found
            self.entry_changed.emit()
            if _version(found) != self._loaded.version and not self._catch_up.isActive():
                self._catch_up.start(0 if found.reading else _CATCHING_UP)

    def _follow_own(self) -> None:
        self._follow_queue(self.entry.id)

    @property
    def _is_superseded(self) -> bool:
        """Another reading has come, and is not yet on show."""
        return self._loaded.version[0] not in (None, _version(self.entry)[0])

    @property
    def _is_user_busy(self) -> bool:
        """Qt can miss the release of a button, so a drag is waited for only so long."""
        is_dragging = QApplication.mouseButtons() != Qt.MouseButton.NoButton
        return _is_typing() or (is_dragging and time.monotonic() < self._seen_at + _LONGEST_DRAG)

    def _load(self) -> None:
        self._catch_up.setInterval(_CATCHING_UP)
        if self.is_loading or (self._is_superseded and self._is_user_busy):
            self._catch_up.start()
            return
        self.is_loading = True
        asked = self.history.applied, self._options
        work = partial(_load, self.workspace.db, self.entry, self._loaded, *asked)
        self.workspace.background.run(self, work, lambda made: self._arrived(*made, asked), self._failed)

    def _arrived(self, loaded: _Loaded, assembled: AssembledDocument, asked: object) -> None:
        self.is_loading = False
        now = self.history.applied, self._options
        assembled = assembled if asked == now else loaded.assembled(*now)
        if self._is_superseded and (self._is_user_busy or self._takes_back(assembled)):
            self._catch_up.start()
            return
        self._seen_edits = self.history.position
        if self.block and assembled.editable.blocks.get(self.block.id, self.block).box != self.block.box:
            self.block = None  # in another reading, the same id is another block
        self.workspace.collector.drop_later(self._loaded)
        self._loaded = loaded
        self._show(assembled)
        self.loaded.emit()
        self._count_findings()

    def _takes_back(self, arrived: AssembledDocument) -> bool:
        """A reading that came while a correction was being typed gives way, if that has no place in it."""
        shown = self._loaded.version[0]
        if not any(index >= self._seen_edits for index in arrived.misfits):
            return False
        for reading in self.workspace.entries.readings(self.entry.id):
            if reading.id == shown:
                self.workspace.filing.bring_back(self.entry, reading)
        return True

    def _failed(self, error: Exception) -> None:
        self.is_loading = False
        self.trouble.emit(error)


def _is_typing() -> bool:
    """In a cell, a heading or a dialog."""
    focus = QApplication.focusWidget()
    viewport = focus.parentWidget() if focus else None
    is_in_item = viewport is not None and isinstance(viewport.parentWidget(), QAbstractItemView)
    return is_in_item or isinstance(QApplication.activeModalWidget(), Dialog)


def _version(entry: Entry) -> tuple[str | None, str | None, int]:
    """While it is read again, the reading that it had stays on show."""
    return (
        (entry.reading.id, None, 0) if entry.reading else (None, entry.queue.pending, entry.queue.pages_done)
    )


def _load(
    window_db: Database, entry: Entry, last: _Loaded, edits: list[Edit], options: ExportOptions
) -> tuple[_Loaded, AssembledDocument]:
    """Runs in another thread, with a connection of its own. Pictures are fetched later, in the window's."""
    version = _version(entry)
    name = version[0] or version[1] or ""
    known = last.readings if version[:2] == last.version[:2] else []
    with open_library() as db:
        stored = StoredDocument(db, name)
        fresh = stored.readings(with_pictures=False, besides={reading.page.number for reading in known})
        readings = sorted(known + fresh, key=lambda reading: reading.page.number)
        structure = stored.structure() if entry.reading else Structure("")
        assembler = Assembler(
            origin_of(db, entry), readings, structure, StoredPictures(window_db, entry.sha256 or "")
        )
    loaded = _Loaded(version, readings, assembler)
    return loaded, loaded.assembled(edits, options)
