"""The copy of the library that is made before its format changes."""

import sqlite3
from contextlib import closing
from pathlib import Path

from pageloom.home import home_folder


def back_up(library: Path, version: int) -> None:
    """Whole or not at all, and without the pages of unfinished conversions, which must stay erasable."""
    part = library.with_name(f"backup-of-format-{version}.part")
    part.unlink(missing_ok=True)
    part.touch(mode=0o600)
    try:
        with closing(sqlite3.connect(library)) as source, closing(sqlite3.connect(part)) as copy:
            source.backup(copy)
            copy.executescript(
                """PRAGMA journal_mode = OFF; PRAGMA secure_delete = ON;
                DELETE FROM pages WHERE document NOT IN (SELECT id FROM documents);
                DELETE FROM pictures WHERE document NOT IN (SELECT id FROM documents);"""
            )
        part.replace(part.with_suffix(".sqlite"))
    finally:
        part.unlink(missing_ok=True)


def delete_backups() -> int:
    backups = list(home_folder().glob("backup-of-format-*"))
    for backup in backups:
        backup.unlink(missing_ok=True)
    return len(backups)
