import sqlite3
from contextlib import closing

import pytest
from sqlite_utils import Database, Migrations

import pageloom
from pageloom.document.assemble import assemble
from pageloom.library.database import library_path, open_library
from pageloom.library.documents import StoredDocument, kept_documents
from pageloom.library.migrations import FORMAT_VERSION, migrate
from readings import ORIGIN, figure, heading, paged, paragraph, structure_of, table


def test_kept_document_comes_back_whole():
    readings = paged([heading("1 范围", 14), paragraph(), figure()], [table([["a", "b"], ["1", "2"]])])
    structure = structure_of(readings)
    with open_library() as db:
        stored = StoredDocument(db, "one")
        stored.commit_page(readings[1])
        stored.keep(ORIGIN, readings, structure)
        stored.discard_unless_kept()
    with open_library() as db:
        assert [each.load() for each in kept_documents(db)] == [assemble(ORIGIN, readings, structure)]


def test_new_library_has_the_current_format_and_is_private():
    with open_library() as db:
        assert db.execute("PRAGMA user_version").fetchone() == (FORMAT_VERSION,)
    assert library_path().stat().st_mode & 0o077 == 0


def test_newer_library_is_refused_untouched():
    with closing(sqlite3.connect(library_path())) as connection:
        connection.execute(f"PRAGMA user_version = {FORMAT_VERSION + 1}")
    before = library_path().read_bytes()
    with pytest.raises(pageloom.LibraryError, match="newer Pageloom"), open_library():
        pass
    assert library_path().read_bytes() == before


def test_damaged_library_is_named():
    library_path().write_bytes(b"not a database" * 100)
    with pytest.raises(pageloom.LibraryError, match=r"library\.sqlite cannot be used"), open_library():
        pass


def test_failed_migration_changes_nothing_and_can_be_run_again():
    db, steps, faults = Database(memory=True), Migrations("test"), [OSError("disk full")]

    @steps()
    def add_notes(db):
        db.table("notes").create({"text": str})
        db.execute("PRAGMA user_version = 1")
        if faults:
            raise faults.pop()

    with pytest.raises(OSError, match="disk full"):
        migrate(db, steps)
    assert (db.table_names(), db.execute("PRAGMA user_version").fetchone()) == ([], (0,))
    migrate(db, steps)
    assert "notes" in db.table_names()
    db.close()
