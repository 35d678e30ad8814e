"""The files that were last written of each entry, and whether they still say what it says."""

import hashlib
import os
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from sqlite_utils import Database

from pageloom.export_options import USUAL_OPTIONS
from pageloom.library.database import writing
from pageloom.library.entry import Output, OutputState
from pageloom.library.records.base import decode, encode
from pageloom.library.records.export_options import ExportOptionsRecord


def edition_of(db: Database, entry: int, reading: str | None) -> str:
    """Names the reading with the corrections that apply. Undoing one brings the earlier name back."""
    edits = db.execute("SELECT edit FROM edits WHERE entry = ? AND NOT undone ORDER BY number", [entry])
    return _edition(reading, [edit for (edit,) in edits])


def _edition(reading: str | None, edits: Sequence[str]) -> str:
    return hashlib.sha256(repr((reading, *edits)).encode()).hexdigest()


def outputs_by_entry(db: Database, condition: str, values: Sequence[object]) -> dict[int, list[Output]]:
    """Of the entries that meet the condition."""
    rows = db.execute(
        "SELECT entry, reading, id IN (SELECT entry FROM edits), format, target, fate, options, edition"
        f" FROM entries JOIN entry_outputs ON entry = id WHERE {condition} ORDER BY format",
        values,
    ).fetchall()
    outputs: dict[int, list[Output]] = defaultdict(list)
    editions: dict[int, str] = {}
    for entry, reading, has_edits, name, target, fate, options, edition in rows:
        if entry not in editions:
            editions[entry] = edition_of(db, entry, reading) if has_edits else _edition(reading, ())
        output = Output(name, Path(os.fsdecode(target)), decode(options, ExportOptionsRecord).value())
        outputs[entry].append(replace(output, state=OutputState(fate), is_stale=edition != editions[entry]))
    return outputs


def record_output(db: Database, entry: int, output: Output, edition: str) -> None:
    """A file is one entry's alone. Nothing is recorded for a document that has been removed meanwhile."""
    target, options = os.fsencode(output.path), encode(ExportOptionsRecord.of(output.options))
    with writing(db):
        if output.state is OutputState.WRITTEN:
            db.execute("DELETE FROM entry_outputs WHERE target = ? AND fate = ?", [target, output.state])
        db.execute(
            "REPLACE INTO entry_outputs SELECT id, ?, ?, ?, ?, ? FROM entries WHERE id = ?",
            [output.format, target, output.state, options, edition, entry],
        )


def move_output(db: Database, entry: int, name: str, path: Path) -> None:
    query = "UPDATE entry_outputs SET target = ? WHERE entry = ? AND format = ?"
    db.execute(query, [os.fsencode(path), entry, name])


def outdate_workbooks(db: Database, decimal_mark: str) -> list[int]:
    """Those that have another answer for 1,234, or may lack one. Returns their entries."""
    rows = db.execute(
        "SELECT entry, options, findings FROM entry_outputs JOIN entries ON entry = id WHERE format = 'xlsx'"
    )
    entries = [
        entry
        for entry, options, findings in rows.fetchall()
        if (mark := decode(options, ExportOptionsRecord).decimal_mark) != decimal_mark
        and (findings or mark != USUAL_OPTIONS.decimal_mark)
    ]
    with writing(db):
        for entry in entries:
            db.execute("UPDATE entry_outputs SET edition = '' WHERE entry = ? AND format = 'xlsx'", [entry])
    return entries
