"""One document's readings and structure in the library."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec
from sqlite_utils import Database

from pageloom.document.assemble import assemble
from pageloom.document.findings import Finding
from pageloom.document.reading import PageReading
from pageloom.document.structure import Structure
from pageloom.document.tree import Document, Origin


@dataclass(frozen=True)
class StoredDocument:
    """Pages alone are a conversion under way; with a row in `documents`, it is one that was kept."""

    db: Database
    id: str

    def readings(self) -> list[PageReading]:
        readings = {
            row["number"]: msgspec.json.decode(row["reading"], type=PageReading)
            for row in self.db.table("pages").rows_where("document = ?", [self.id], order_by="number")
        }
        for row in self.db.table("pictures").rows_where("document = ?", [self.id]):
            if row["page"] in readings:
                readings[row["page"]].pictures[row["name"]] = row["data"]
        return list(readings.values())

    def commit_page(self, reading: PageReading) -> None:
        number = reading.page.number
        row = {"document": self.id, "number": number, "reading": _json(replace(reading, pictures={}))}
        pictures = [
            {"document": self.id, "page": number, "name": n, "data": d} for n, d in reading.pictures.items()
        ]
        with self.db.atomic():
            self.db.execute("DELETE FROM pictures WHERE document = ? AND page = ?", [self.id, number])
            self.db.table("pages").insert(row, replace=True)
            self.db.table("pictures").insert_all(pictures)

    def keep(self, origin: Origin, readings: Sequence[PageReading], structure: Structure) -> None:
        row = {
            "id": self.id,
            "path": os.fsencode(origin.path),
            "sha256": origin.sha256,
            "findings": _json(origin.findings),
            "structure": _json(structure),
        }
        with self.db.atomic():
            self.db.table("documents").insert(row, replace=True)
            # Another conversion of the same file may have discarded pages meanwhile.
            if self.db.table("pages").count_where("document = ?", [self.id]) < len(readings):
                for reading in readings:
                    self.commit_page(reading)

    def load(self) -> Document:
        row = self.db.table("documents").get(self.id)
        findings = msgspec.json.decode(row["findings"], type=tuple[Finding, ...])
        origin = Origin(Path(os.fsdecode(row["path"])), row["sha256"], findings)
        return assemble(origin, self.readings(), msgspec.json.decode(row["structure"], type=Structure))

    def discard_unless_kept(self) -> None:
        with self.db.atomic():
            for table in ("pages", "pictures"):
                self.db.execute(
                    f"DELETE FROM {table} WHERE document = ? AND document NOT IN (SELECT id FROM documents)",
                    [self.id],
                )
        self.db.execute("PRAGMA wal_checkpoint(TRUNCATE)")  # the log still holds the deleted text


def kept_documents(db: Database) -> list[StoredDocument]:
    return [
        StoredDocument(db, row["id"])
        for row in db.table("documents").rows_where(select="id", order_by="rowid")
    ]


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()
