"""The record of the files that we wrote. It holds hashes only, since names can be confidential too."""

import hashlib
import os
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

from pageloom.document.model.tree import Origin
from pageloom.messages import Code, Message
from pageloom.platform_files import reachable, real_path

if TYPE_CHECKING:  # the command line need not wait for it
    from sqlite_utils import Database


@dataclass(frozen=True)
class OutputRecord:
    """As seen by the conversion of one source."""

    db: "Database"
    origin: Origin
    pages: Sequence[int] = ()  # those that are converted

    @property
    def excerpt(self) -> str | None:
        """The pages, as in "1-3,7", unless they are the whole document."""
        if not self.pages or len(self.pages) >= (self.origin.page_count or self.pages[-1]):
            return None
        runs = (
            [page for _, page in run] for _, run in groupby(enumerate(self.pages), lambda at: at[1] - at[0])
        )
        return ",".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)

    def belongs_to_another(self, path: Path) -> bool:
        """Whether we wrote the file from another document, or from pages that this conversion lacks."""
        rows = self._rows(path) if os.path.lexists(reachable(path)) else []
        return bool(rows) and not any(
            row["source_hash"] == self.origin.sha256 and self.excerpt in (None, row["pages"]) for row in rows
        )

    def _rows(self, path: Path) -> list[dict[str, str | None]]:
        return list(self.db.table("outputs").rows_where("path_hash = ?", [path_hash(path)]))

    def objection(self, path: Path) -> Message | None:
        """Why the existing file is not ours to replace, if it is not."""
        rows, shown, path = self._rows(path), path, reachable(path)
        if not rows or path.is_symlink() or not path.is_file():
            return Code.NOT_OURS(path=shown)
        content = content_hash(path.read_bytes())
        if all(row["content_hash"] != content for row in rows):
            return Code.CHANGED_SINCE(path=shown)
        return Code.OF_OTHER_DOCUMENT(path=shown) if self.belongs_to_another(shown) else None

    def announce(self, path: Path, data: bytes) -> None:
        """Before the file is replaced, so that after a crash both old and new content count as ours."""
        row = {"path_hash": path_hash(path), "content_hash": content_hash(data)}
        origin = {"source_hash": self.origin.sha256, "pages": self.excerpt}
        self.db.table("outputs").insert(row | origin, replace=True)

    def confirm(self, path: Path, data: bytes) -> None:
        with self.db.atomic():
            self.db.execute(
                "DELETE FROM outputs WHERE path_hash = ? AND content_hash != ?",
                [path_hash(path), content_hash(data)],
            )


def was_written_at(db: "Database", path: Path) -> bool:
    return bool(db.execute("SELECT 1 FROM outputs WHERE path_hash = ?", [path_hash(path)]).fetchone())


def was_written_with(db: "Database", sha256: str) -> bool:
    return bool(db.execute("SELECT 1 FROM outputs WHERE content_hash = ?", [sha256]).fetchone())


def claim_folder(db: "Database", mirror: Path, folder: Path) -> bool:
    """Whether `mirror` is for the outputs of that folder. One that is new becomes so."""
    claim = {"path_hash": path_hash(mirror), "content_hash": path_hash(folder)}
    if not (was_written_at(db, mirror) or os.path.lexists(reachable(mirror))):
        db.table("outputs").insert(claim)
    return bool(
        db.table("outputs").count_where("path_hash = :path_hash AND content_hash = :content_hash", claim)
    )


def content_hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def path_hash(path: Path) -> str:
    return content_hash(os.fsencode(os.path.normcase(real_path(path.parent) / path.name)))
