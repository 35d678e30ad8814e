"""Part of format 3: an entry has a date, and knows the files that were written of it."""

from sqlite_utils import Database

_SUFFIXES = {"chunks": "jsonl", "popo": "popo.json"}  # the other formats of 0.2.0 are named after theirs


def upgrade(db: Database) -> None:
    for statement in (
        "ALTER TABLE entries ADD COLUMN added REAL",
        "ALTER TABLE entries ADD COLUMN writes TEXT NOT NULL DEFAULT 'nothing'",
        "ALTER TABLE entries ADD COLUMN allows_unprotected INTEGER NOT NULL DEFAULT 0",
        "UPDATE entries SET writes = 'export' WHERE output NOT NULL AND state != 'done'",
        """CREATE TABLE entry_outputs (
            entry INTEGER, format TEXT, target BLOB NOT NULL, fate TEXT NOT NULL, options TEXT NOT NULL,
            edition TEXT NOT NULL, PRIMARY KEY (entry, format))""",
        "CREATE INDEX entry_outputs_by_target ON entry_outputs (target)",
    ):
        db.execute(statement)
    written = (
        "SELECT id, output, formats, export_options FROM entries WHERE output NOT NULL AND state = 'done'"
    )
    for entry, base, formats, options in db.execute(written).fetchall():
        for name in formats.split():  # what they were made from is unknown, so they count as stale
            target = base + f".{_SUFFIXES.get(name, name)}".encode()
            db.execute(
                "REPLACE INTO entry_outputs VALUES (?, ?, ?, 'written', ?, '')",
                [entry, name, target, options],
            )
