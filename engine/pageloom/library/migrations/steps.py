"""The library's format. Add a migration for each change; never edit a released one."""

import os
from collections.abc import Callable
from pathlib import Path

from sqlite_utils import Database, Migrations

from pageloom.errors import LibraryError
from pageloom.library.migrations import entry_outputs, to_format_3
from pageloom.messages import Code

FORMAT_VERSION = 3

migrations = Migrations("pageloom")


@migrations()
def format_1(db: Database) -> None:
    db.table("documents").create(
        {"id": str, "path": bytes, "sha256": str, "findings": str, "structure": str}, pk="id"
    )
    db.table("pages").create(
        {"document": str, "number": int, "reading": str}, pk=("document", "number"), not_null={"reading"}
    )
    db.table("pictures").create(
        {"document": str, "page": int, "name": str, "data": bytes},
        pk=("document", "page", "name"),
        not_null={"data"},
    )
    db.table("outputs").create(
        {"path_hash": str, "content_hash": str, "source_path_hash": str, "source_hash": str},
        pk=("path_hash", "content_hash"),
    )
    db.execute("PRAGMA user_version = 1")


@migrations()
def format_2(db: Database) -> None:
    for statement in (
        """CREATE TABLE entries (
            id INTEGER PRIMARY KEY AUTOINCREMENT, path BLOB NOT NULL, place BLOB NOT NULL,
            state TEXT NOT NULL,
            stamp TEXT NOT NULL DEFAULT '', sha256 TEXT, result BLOB, reader TEXT, reading TEXT, pending TEXT,
            pages_done INTEGER NOT NULL DEFAULT 0, page_count INTEGER NOT NULL DEFAULT 0,
            findings INTEGER NOT NULL DEFAULT 0, error TEXT NOT NULL DEFAULT '',
            protected INTEGER NOT NULL DEFAULT 0, output BLOB, formats TEXT NOT NULL DEFAULT '',
            revision INTEGER NOT NULL DEFAULT 1, indexed INTEGER NOT NULL DEFAULT 0)""",
        "CREATE INDEX entries_by_content ON entries (sha256)",
        "CREATE INDEX entries_by_path ON entries (path)",
        """CREATE TABLE edits (
            entry INTEGER, number INTEGER, edit TEXT NOT NULL, undone INTEGER NOT NULL DEFAULT 0,
            PRIMARY KEY (entry, number))""",
        """CREATE TABLE summaries (
            entry INTEGER, subject TEXT, text TEXT, writer TEXT, PRIMARY KEY (entry, subject))""",
        "CREATE TABLE passages (id INTEGER PRIMARY KEY, entry INTEGER NOT NULL, whereabouts BLOB NOT NULL)",
        "CREATE INDEX passages_by_entry ON passages (entry)",
        "CREATE VIRTUAL TABLE passage_words USING fts5 (headings, summary, text)",
        "CREATE TABLE conversions (slot TEXT PRIMARY KEY, recipe TEXT NOT NULL, conversion BLOB NOT NULL)",
        "PRAGMA user_version = 2",
    ):
        db.execute(statement)
    kept = """SELECT id, path, sha256, count(number), json_array_length(findings)
        + json_array_length(structure, '$.findings') + total(json_array_length(reading, '$.findings'))
        FROM documents LEFT JOIN pages ON document = id GROUP BY id ORDER BY documents.rowid"""
    for reading, path, sha256, pages, findings in db.execute(kept).fetchall():
        db.execute(
            "INSERT INTO entries (path, place, state, sha256, reading, pages_done, page_count, findings)"
            " VALUES (?, ?, 'done', ?, ?, ?, ?, ?)",
            [path, os.fsencode(Path(os.fsdecode(path)).stem), sha256, reading, pages, pages, int(findings)],
        )


@migrations()
def format_3(db: Database) -> None:
    to_format_3.upgrade(db)


@migrations()
def format_3_export_options(db: Database) -> None:
    db.execute("ALTER TABLE entries ADD COLUMN export_options TEXT NOT NULL DEFAULT '{}'")


@migrations()
def format_3_entry_outputs(db: Database) -> None:
    entry_outputs.upgrade(db)


def _version(db: Database) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def migrate(
    db: Database, steps: Migrations = migrations, before: Callable[[int], None] = lambda version: None
) -> None:
    """`before` is given the old format, if there is one that is about to change."""
    version = _version(db)
    if version > FORMAT_VERSION:
        raise LibraryError(Code.LIBRARY_NEWER(version=version))
    if steps.pending(db):
        # The write lock comes first, so two processes that start together do not both migrate.
        db.execute("BEGIN IMMEDIATE")
        try:
            if 0 < (version := _version(db)) < FORMAT_VERSION:
                before(version)
            steps.apply(db)
        except BaseException:
            db.rollback()
            raise
        db.commit()
