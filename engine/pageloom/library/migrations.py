"""The library's format. Add a migration for each change; never edit a released one."""

from sqlite_utils import Database, Migrations

from pageloom.errors import LibraryError

FORMAT_VERSION = 1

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


def migrate(db: Database, steps: Migrations = migrations) -> None:
    version = db.execute("PRAGMA user_version").fetchone()[0]
    if version > FORMAT_VERSION:
        raise LibraryError(f"the library has format {version}, from a newer Pageloom; upgrade to open it")
    if steps.pending(db):
        # The write lock comes first, so two processes that start together do not both migrate.
        db.execute("BEGIN IMMEDIATE")
        try:
            steps.apply(db)
        except BaseException:
            db.rollback()
            raise
        db.commit()
