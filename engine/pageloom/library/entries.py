"""Finds and changes the library's entries. No other module knows their table."""

import os
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from sqlite_utils import Database

from pageloom.document.model.provenance import DocumentReading
from pageloom.errors import LibraryError
from pageloom.library import search
from pageloom.library.backups import delete_backups
from pageloom.library.database import empty_log, writing
from pageloom.library.documents import StoredDocument, erase_leftovers, provenance_from
from pageloom.library.entry import AutoExport, Due, Entry, KeptReading, Output, QueueState, State, Writes
from pageloom.library.entry_outputs import move_output, outputs_by_entry
from pageloom.library.records.base import decode, encode
from pageloom.library.records.export_options import ExportOptionsRecord
from pageloom.library.records.findings import MessageRecord
from pageloom.messages import Code, Message
from pageloom.platform_files import reachable

_IS_CORRECTED = "entries.id IN (SELECT entry FROM edits WHERE NOT undone)"


class Entries:
    def __init__(self, db: Database) -> None:
        self.db = db

    def all(self) -> list[Entry]:
        return self._where("1")

    def after(self, entry: int) -> list[Entry]:
        """Those that were added later."""
        return self._where("entries.id > ?", entry)

    def find(self, entry: int | None) -> Entry | None:
        return next(iter(self._where("entries.id = ?", entry)), None)

    def get(self, entry: int) -> Entry:
        if (found := self.find(entry)) is None:
            raise LibraryError(Code.ENTRY_REMOVED())
        return found

    def in_state(self, state: State, most: int = -1) -> list[Entry]:
        return self._where("state = ?", state, most=most)

    def awaiting_models(self, most: int) -> list[Entry]:
        return self._where("state = ? AND due = ?", State.DONE, Due.MODELS, most=most)

    def numbers_in(self, *states: State) -> set[int]:
        query = f"SELECT id FROM entries WHERE state IN ({', '.join('?' * len(states))})"
        return {number for (number,) in self.db.execute(query, states)}

    def is_empty(self) -> bool:
        return not self._where("1", most=1)

    def last_page(self, entry: Entry) -> int:
        """Of its reading, which may not begin at the first."""
        return max(
            StoredDocument(self.db, entry.reading.id).page_numbers() if entry.reading else (), default=0
        )

    def corrected(self) -> list[Entry]:
        return self._where(f"entries.reading NOT NULL AND {_IS_CORRECTED}")

    def for_file(self, path: Path, result: Path | None) -> Entry | None:
        """The latest for the file as it is now, going by its size and time."""
        found = self._where("entries.path = ? AND stamp = ? AND result IS ?", path, _stamp(path), result)
        return found[-1] if found else None

    def for_content(self, sha256: str, path: Path, result: Path | None) -> list[Entry]:
        """Those whose corrections hold for a file, best first: its own, then those of corrected copies."""
        found = self._where("entries.sha256 = ? AND result IS ?", sha256, result)
        corrected = (
            {e.id for e in self._where(f"entries.sha256 = ? AND {_IS_CORRECTED}", sha256)} if found else ()
        )
        return sorted(
            (entry for entry in found if entry.path == path or entry.id in corrected),
            key=lambda entry: (entry.path == path, entry.page_count, entry.id in corrected, entry.id),
            reverse=True,
        )

    def readings(self, entry: int) -> list[KeptReading]:
        """All that it has had, oldest first."""
        rows = self.db.query(
            "SELECT reading, provenance, had_outage, made FROM entry_readings"
            " JOIN documents ON documents.id = reading WHERE entry = ? ORDER BY entry_readings.rowid",
            [entry],
        )
        return list(map(_reading, rows))

    def census(self) -> dict[int, tuple[str, str | None]]:
        """Each one's state and reading: enough to notice what another process has changed."""
        return {row[0]: row[1:] for row in self.db.execute("SELECT id, state, reading FROM entries")}

    def add(
        self,
        path: Path,
        place: Path,
        result: Path | None = None,
        state: State = State.QUEUED,
        added: float | None = None,
    ) -> int:
        """Those that come together are given one time, `added`."""
        values = list(map(_stored, (path, place, result, state, _stamp(path), added or time.time())))
        row = self.db.execute(
            "INSERT INTO entries (path, place, result, state, stamp, added) VALUES (?, ?, ?, ?, ?, ?)", values
        )
        assert row.lastrowid
        return row.lastrowid

    def set_state(self, entry: int, state: State) -> None:
        self._update(entry, state=state)

    def set_error(self, entry: int, error: Message | None) -> None:
        self._update(entry, error=error or "")

    def set_findings(self, entry: int, count: int) -> None:
        self._update(entry, findings=count)

    def set_auto_export(self, entry: int, export: AutoExport) -> None:
        options = encode(ExportOptionsRecord.of(export.options))
        self._update(entry, output=export.base, formats=" ".join(export.formats), export_options=options)

    def set_writes(self, entry: int, writes: Writes) -> None:
        self._update(entry, writes=writes)

    def set_place(self, entry: int, place: Path) -> None:
        self._update(entry, place=place)

    def allow_unprotected(self, entry: int) -> None:
        self._update(entry, allows_unprotected=True)

    def set_due(self, entry: int, due: Due, reader: str | None) -> None:
        """Pages that were under way count only towards filling gaps. The caller erases them."""
        self._update(entry, due=due, reader=reader, **({} if due is Due.GAPS else {"pending": None}))

    def set_pending(
        self, entry: int, pending: StoredDocument, sha256: str, pages: int, protected: bool
    ) -> None:
        self._update(entry, pending=pending.id, sha256=sha256, page_count=pages, protected=protected)

    def set_pages_done(self, entry: int, count: int) -> None:
        self._update(entry, pages_done=count)

    def relink(self, entry: int, path: Path) -> None:
        """What stood or was to be written beside the original follows it, unless it has stayed behind."""
        with writing(self.db):
            old = self.get(entry)
            self._update(entry, path=path, stamp=_stamp(path))
            if old.auto_export and old.auto_export.base.parent == old.path.parent:
                self._update(entry, output=path.with_name(old.auto_export.base.name))
            for output in old.outputs:
                if output.path.parent == old.path.parent and not _stamp(output.path):
                    move_output(self.db, entry, output.format, path.with_name(output.path.name))

    def adopt(
        self, entry: int, reading: DocumentReading, is_same: bool, result: Path | None, protected: bool
    ) -> None:
        """Make it the entry's reading. The one that it had stays, unless the new one `is_same`."""
        with writing(self.db):
            before = self.get(entry)
            if is_same and before.reading:
                (stored := StoredDocument(self.db, before.reading.id)).credit(reading)
            else:
                stored = StoredDocument.add(self.db, reading)
                self.db.execute(
                    "INSERT INTO entry_readings VALUES (?, ?, ?)", [entry, stored.id, time.time()]
                )
            self.use_reading(entry, stored)
            sha256, stamp = reading.origin.sha256, _stamp(before.path)
            self._update(entry, sha256=sha256, stamp=stamp, result=result, protected=protected)
            if before.queue.state not in (
                State.QUEUED,
                State.READING,
                State.PAUSED,
            ):  # else the queue's affair
                self.set_state(entry, State.DONE)

    def use_reading(self, entry: int, stored: StoredDocument) -> None:
        count = len(stored.page_numbers())
        with writing(self.db):
            self._update(
                entry, reading=stored.id, pending=None, due=Due.NOTHING, pages_done=count, page_count=count
            )
            self.db.execute("UPDATE entries SET revision = revision + 1 WHERE id = ?", [entry])

    def remove(self, *entries: int) -> None:
        """With every trace of their text."""
        with writing(self.db):
            for entry in filter(None, map(self.find, entries)):
                for table in ("edits", "summaries", "entry_readings", "entry_outputs"):
                    self.db.execute(f"DELETE FROM {table} WHERE entry = ?", [entry.id])
                search.forget(self.db, entry.id)
                self.db.execute("DELETE FROM entries WHERE id = ?", [entry.id])
                if entry.sha256:
                    erase_leftovers(self.db, entry.sha256)
            search.purge(self.db)
        empty_log(self.db)
        delete_backups()

    def _where(self, condition: str, *values: object, most: int = -1) -> list[Entry]:
        rows = self.db.query(
            "SELECT entries.*, provenance, had_outage, made FROM entries"
            " LEFT JOIN documents ON documents.id = entries.reading"
            " LEFT JOIN entry_readings AS kept ON (kept.entry, kept.reading) = (entries.id, entries.reading)"
            f" WHERE {condition} ORDER BY entries.id LIMIT {most}",
            list(map(_stored, values)),
        )
        found = list(rows)
        if not found:
            return []
        span = [*map(_stored, values), found[0]["id"], found[-1]["id"]]
        outputs = outputs_by_entry(self.db, f"({condition}) AND entries.id BETWEEN ? AND ?", span)
        return [_entry(row, outputs.get(row["id"], ())) for row in found]

    def _update(self, entry: int, **values: object) -> None:
        settings = ", ".join(f"{name} = ?" for name in values)
        self.db.execute(
            f"UPDATE entries SET {settings} WHERE id = ?", [*map(_stored, values.values()), entry]
        )


def _stamp(path: Path) -> str:
    try:
        status = reachable(path).stat()
    except OSError:
        return ""
    return f"{status.st_size}:{status.st_mtime_ns}"


def _stored(value: object) -> object:
    if isinstance(value, Message):
        return encode(MessageRecord.of(value))
    return os.fsencode(value) if isinstance(value, Path) else value


def _path(stored: bytes) -> Path:
    return Path(os.fsdecode(stored))


def _reading(row: dict[str, Any]) -> KeptReading:
    return KeptReading(
        row["reading"], provenance_from(row["provenance"]), bool(row["had_outage"]), row["made"]
    )


def _auto_export(row: dict[str, Any]) -> AutoExport:
    options = decode(row["export_options"], ExportOptionsRecord).value()
    return AutoExport(_path(row["output"]), tuple(row["formats"].split()), options)


def _entry(row: dict[str, Any], outputs: Sequence[Output]) -> Entry:
    error = decode(row["error"], MessageRecord).value() if row["error"] else None
    return Entry(
        id=row["id"],
        path=_path(row["path"]),
        place=_path(row["place"]),
        queue=QueueState(
            State(row["state"]),
            error,
            Due(row["due"]),
            row["reader"],
            row["pending"],
            row["pages_done"],
            Writes(row["writes"]),
        ),
        reading=_reading(row) if row["reading"] else None,
        auto_export=_auto_export(row) if row["output"] else None,
        sha256=row["sha256"],
        result=_path(row["result"]) if row["result"] else None,
        page_count=row["page_count"],
        findings=row["findings"],
        protected=bool(row["protected"]),
        allows_unprotected=bool(row["allows_unprotected"]),
        added=row["added"],
        outputs=tuple(outputs),
    )
