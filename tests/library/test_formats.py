"""What users have stored must open whole, and what is stored must not change by accident."""

import json
import shutil
import sqlite3
import sys
from contextlib import closing
from dataclasses import fields
from pathlib import Path
from string import Formatter
from typing import get_args

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pageloom
from pageloom.document.model.edits import Change, Reshape, SetDecimalMark, SetEmphasis, SetForm
from pageloom.document.model.findings import Answer, Finding, FindingKind, Question
from pageloom.document.model.geometry import Box
from pageloom.document.model.printing import Mark, Phrase
from pageloom.document.model.reading import Block, BlockStyle, Kind, Page, PageReading, Sheet
from pageloom.document.model.structure import Structure, TableJoin
from pageloom.document.model.table import Cell, Table
from pageloom.document.model.text import Face, Span
from pageloom.jobs.outdated import why_outdated
from pageloom.library.conversions import Conversion
from pageloom.library.database import library_path, open_library
from pageloom.library.documents import StoredDocument
from pageloom.library.entries import Entries
from pageloom.library.entry import AutoExport, Due, OutputState, State, Writes
from pageloom.library.history import History
from pageloom.library.loading import load, refresh_index
from pageloom.library.migrations.steps import FORMAT_VERSION
from pageloom.library.records.base import decode, encode
from pageloom.library.records.edits import EditRecord
from pageloom.library.records.export_options import ExportOptionsRecord
from pageloom.library.records.pages import PageRecord
from pageloom.library.records.passages import WhereaboutsRecord
from pageloom.library.records.structure import ProvenanceRecord, StructureRecord
from pageloom.library.search import find
from pageloom.messages import Code

RELEASED = Path(__file__).with_name("released")
FORMATS = range(1, FORMAT_VERSION + 1)


def open_released(name):
    shutil.copyfile(RELEASED / f"{name}.sqlite", library_path())
    return open_library()


@pytest.mark.parametrize("version", FORMATS)
def test_released_library_opens_whole(version):
    with open_released(f"format-{version}") as db:
        (entry,) = Entries(db).all()
        facts = (entry.name, entry.queue.state, entry.page_count, entry.place)
        assert facts == ("sample.pdf", State.DONE, 3, Path("sample"))
        assert Entries(db).readings(entry.id)[-1] == entry.reading
        document = load(db, entry)
        assert pageloom.to_markdown(document) == (RELEASED / f"format-{version}.md").read_text("utf-8")
        assert {data[:4] for data in document.pictures.values()} == {b"\x89PNG"}
        refresh_index(db)
        assert [hit.page for hit in find(db, "east fence")] == [3]


@pytest.mark.parametrize("version", FORMATS[1:])
def test_released_edits_of_every_kind_can_be_undone_and_redone(version):
    with open_released(f"format-{version}") as db:
        (entry,) = Entries(db).all()
        history = History(db, entry.id)
        kinds = {type(change) for edit in history.edits for change in edit.changes}
        assert kinds == set(get_args(Change)) - (
            {SetDecimalMark, Reshape, SetForm, SetEmphasis} if version < 3 else set()
        )
        assert [
            decode(encode(EditRecord.of(edit)), EditRecord).value() for edit in history.edits
        ] == history.edits
        history.go_to(len(history.edits))
        assert load(db, entry).body[0].text == "Undone, and done again"
        history.go_to(0)
        assert "Corrected" not in pageloom.to_markdown(load(db, entry))


def test_stored_sentences_become_codes_and_what_was_settled_stays_settled():
    expected = json.loads((RELEASED / "format-2-findings.json").read_bytes())
    with open_released("format-2-findings") as db:
        lease, empty, paused = Entries(db).all()
        exported = json.loads(pageloom.to_json(load(db, lease)))
        codes = [(finding.pop("code"), finding.pop("parameters"))[0] for finding in exported["findings"]]
        assert [bool(finding.pop("box")) for finding in exported["findings"]] == [False, True, True, True]
        assert exported == expected | {"checks": [], "document_starts": []}
        assert codes == ["file_repaired", "ovis_fell_back", "popo_fell_back", "page_failed"]
        assert (why_outdated(lease).code, lease.queue.error.code) == (Code.MODEL_WAS_DOWN, Code.PAGE_FAILED)
        assert lease.auto_export == AutoExport(Path("/out/lease"), ("md", "docx"))
        assert [hit.box for hit in find(db, "4,815")] == [load(db, lease).body[0].children[0].blocks[0].box]
        assert empty.queue.error.code is Code.FILE_EMPTY
        assert (paused.queue.state, paused.queue.due, paused.queue.reader) == (State.PAUSED, Due.GAPS, "ovis")
        assert len(StoredDocument(db, paused.queue.pending).readings()) == 1


def test_a_migration_backs_up_first_until_a_document_is_removed(home):
    with open_released("format-1") as db:
        backup = home / "backup-of-format-1.sqlite"
        with closing(sqlite3.connect(backup)) as old:
            assert old.execute(
                "SELECT user_version, count(*) FROM pragma_user_version, pages"
            ).fetchone() == (1, 3)
        assert backup.stat().st_mode & 0o077 == 0 or sys.platform == "win32"  # which has no modes
        (entry,) = Entries(db).all()
        assert why_outdated(entry).code is Code.OLDER_READER
        Entries(db).remove(entry.id)
    assert b"east fence" not in b"".join(path.read_bytes() for path in home.iterdir())


def stored_forms():
    """The fields of each record, and the names that records hold."""
    records = (
        PageRecord,
        StructureRecord,
        ProvenanceRecord,
        EditRecord,
        WhereaboutsRecord,
        Conversion,
        ExportOptionsRecord,
    )
    schemas = json.loads(json.dumps(msgspec.json.schema_components(records)[1]))
    return {
        name: {k: v for k, v in schema.items() if k not in ("title", "description")}
        for name, schema in schemas.items()
    }


def stored_names():
    messages = {
        code.name.lower(): sorted({part[1] for part in Formatter().parse(code.value)} - {None})
        for code in Code
    }
    return {f"message {name}({', '.join(parameters)})" for name, parameters in messages.items()} | {
        f"{label} {each.value}"
        for label, kind in (
            ("kind", Kind),
            ("finding", FindingKind),
            ("question", Question),
            ("state", State),
            ("due", Due),
            ("writes", Writes),
            ("output", OutputState),
        )
        for each in kind
    }


def test_records_change_only_with_the_format():
    assert stored_forms() == json.loads((RELEASED / f"format-{FORMAT_VERSION}.records.json").read_bytes())


def test_every_name_that_a_library_may_hold_is_listed_and_still_known():
    """Add new ones to the list. One that goes needs a migration."""
    assert stored_names() == set((RELEASED / "names.txt").read_text("utf-8").splitlines())


def every_field(kind, **given):
    """Hypothesis would leave those with a default at that."""
    return st.builds(kind, **{field.name: ... for field in fields(kind)} | given)


NUMBER = st.floats(0, 1)
BOX = st.builds(Box, NUMBER, NUMBER, NUMBER, NUMBER)
FACE = st.builds(Face, st.text(), NUMBER, st.integers(0, 255), st.integers(0, 255), st.text())
SPANS = st.tuples(every_field(Span, footnote=st.none(), face=FACE))
LINES = st.tuples(st.tuples(st.builds(Phrase, st.text(), BOX, NUMBER, st.integers(-90, 90))))
MESSAGE = st.builds(Code.PAGE_FAILED, page=st.integers(1, 9), cause=st.builds(Code.TEXT, text=st.text()))
FINDINGS = st.tuples(
    every_field(
        Finding, box=BOX, message=MESSAGE, other_answer=every_field(Answer), readings=st.tuples(MESSAGE)
    )
)
BLOCK = every_field(
    Block,
    box=BOX,
    spans=SPANS,
    lines=LINES,
    table=every_field(Table, cells=st.tuples(every_field(Cell, spans=SPANS, box=BOX, lines=LINES))),
    style=every_field(BlockStyle, size=NUMBER, indent=NUMBER, room=NUMBER),
    scanned_lines=st.tuples(st.tuples(BOX, st.text())),
)
SHEET = every_field(Sheet, corners=st.tuples(*[st.tuples(NUMBER, NUMBER)] * 4), width=NUMBER, height=NUMBER)
PAGE = every_field(
    Page,
    width=NUMBER,
    height=NUMBER,
    rotation=NUMBER,
    sheet=SHEET,
    zoom=NUMBER,
    marks=st.tuples(st.builds(Mark, BOX, st.integers(0, 255), st.text())),
)
JOIN = every_field(TableJoin, places=st.just(()))  # only an edit gives places


@settings(max_examples=30)
@given(
    every_field(PageReading, page=PAGE, blocks=st.tuples(BLOCK), findings=FINDINGS, pictures=st.just({})),
    every_field(Structure, findings=FINDINGS, table_joins=st.tuples(JOIN)),
)
def test_every_field_comes_back_from_its_record(page, structure):
    back = decode(encode(PageRecord.of(page)), PageRecord).value()
    assert (back, back.findings[0].readings[0].parameters) == (page, page.findings[0].readings[0].parameters)
    assert decode(encode(StructureRecord.of(structure)), StructureRecord).value() == structure
