import sqlite3
import sys
from contextlib import closing

import pytest
from sqlite_utils import Database, Migrations

import pageloom
from pageloom.document.assembly.assemble import assemble
from pageloom.document.model.edits import Edit, SetText, anchor_of
from pageloom.library.database import library_path, open_library
from pageloom.library.documents import erase_leftovers
from pageloom.library.entries import Entries
from pageloom.library.history import History
from pageloom.library.loading import load, refresh_index
from pageloom.library.migrations.steps import FORMAT_VERSION, migrate
from pageloom.library.search import find
from readings import ORIGIN, figure, heading, paged, paragraph, shelve, structure_of, table


def test_kept_document_comes_back_whole():
    readings = paged([heading("1 范围", 14), paragraph(), figure()], [table([["a", "b"], ["1", "2"]])])
    with open_library() as db:
        shelve(db, readings)
        erase_leftovers(db)
    with open_library() as db:
        assert [load(db, each) for each in Entries(db).all()] == [
            assemble(ORIGIN, readings, structure_of(readings))
        ]


def retype(block, text):
    return Edit((SetText(anchor_of(block), block.text, text),))


def test_undo_and_redo_outlive_the_connection():
    readings = paged([paragraph("one"), paragraph("two")])
    first, second = readings[0].blocks

    def texts(step):
        with open_library() as db:
            step(History(db, entry.id))
        with open_library() as db:
            return " ".join(node.text for node in load(db, entry).body)

    with open_library() as db:
        entry = shelve(db, readings)
    assert texts(lambda history: history.add(retype(first, "uno"))) == "uno two"
    assert texts(lambda history: history.add(retype(second, "dos"))) == "uno dos"
    assert texts(lambda history: history.go_to(0)) == "one two"
    assert texts(lambda history: history.go_to(1)) == "uno two"
    assert texts(lambda history: history.add(retype(second, "due"))) == "uno due"
    assert texts(lambda history: history.go_to(9)) == "uno due"


def test_removal_leaves_no_text_but_spares_a_copy(home):
    readings = paged([heading("Quince", 14), paragraph("The password is marmalade.")])
    with open_library() as db:
        entry, copy = shelve(db, readings), shelve(db, readings)
        History(db, entry.id).add(retype(readings[0].blocks[1], "The password is gooseberry."))
        refresh_index(db)
        Entries(db).remove(entry.id)
        assert "marmalade" in pageloom.to_markdown(load(db, copy))
        Entries(db).remove(copy.id)
        stored = b"".join(path.read_bytes() for path in home.iterdir()).lower()
    assert [word for word in (b"marmalade", b"gooseberry", b"quince", b"test.pdf") if word in stored] == []


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("预算", ["p2-b2"]),
        ("年度预算 2024", ["p2-b2"]),
        ("算预", []),
        ("CAFE", ["p1-b3"]),
        ("caf", ["p1-b3"]),
        ("catering", ["p1-b1"]),
        ("catering lunch", ["p1-b2"]),
        ('"noon at"', []),
        ("1,250.00", ["p1-b3"]),
        ("1,25", []),
        ('lunch OR NEAR( * " text:', []),
        ("'; DROP TABLE --", []),
        ("***", []),
    ],
)
def test_search(query, found):
    readings = paged(
        [
            heading("1 Catering", 14),
            paragraph("Lunch is at noon."),
            paragraph("The café costs 1,250.00 a month."),
        ],
        [heading("2 财务", 14), paragraph("公司2024年度预算已获批准。")],
    )
    with open_library() as db:
        shelve(db, readings)
        refresh_index(db)
        assert [hit.block for hit in find(db, query)] == found


def test_search_follows_corrections():
    readings = paged([paragraph("Lunch is at noon.")])
    with open_library() as db:
        entry = shelve(db, readings)
        refresh_index(db)
        History(db, entry.id).add(retype(readings[0].blocks[0], "Supper is at noon."))
        refresh_index(db)
        assert (find(db, "lunch"), [hit.excerpt for hit in find(db, "supper")]) == (
            [],
            ["Supper is at noon."],
        )


def test_new_library_has_the_current_format_and_is_private():
    with open_library() as db:
        assert db.execute("PRAGMA user_version").fetchone() == (FORMAT_VERSION,)
    assert library_path().stat().st_mode & 0o077 == 0 or sys.platform == "win32"  # which has no modes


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
