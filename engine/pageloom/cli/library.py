"""`pageloom library`, `export` and `search`: the documents that were kept."""

from pathlib import Path
from typing import Any

import click

from pageloom.cli import options

_DOCUMENTS = click.argument("documents", metavar="[DOCUMENT]...", nargs=-1)


@click.group()
def library() -> None:
    """List, read again and remove what the library holds."""


@library.command("list")
@click.option("--outdated", is_flag=True, help="Only those worth reading again, each with the reason.")
def list_documents(outdated: bool) -> None:
    """Show each document's number, state, pages, findings and path."""
    from pageloom.cli import kept

    kept.list_documents(outdated)


@library.command()
@_DOCUMENTS
@click.option("--again", is_flag=True, help="Also read the pages that this same reader has read.")
@options.password_option
@options.timeout_option
@options.reader_options
@options.model_options
def reread(documents: tuple[str, ...], **rest: Any) -> None:
    """Read documents with today's reader; without any, all that are outdated.

    Corrections carry over, and the earlier reading stays to be restored.
    """
    from pageloom.cli import kept

    raise SystemExit(0 if kept.reread(documents, options.request_from(rest | {"keep": True})) else 1)


@library.command()
@click.argument("document")
def readings(document: str) -> None:
    """Show a document's readings, oldest first. The one in use has a star."""
    from pageloom.cli import kept

    kept.list_readings(document)


@library.command()
@click.argument("document")
@click.argument("reading", type=click.IntRange(min=1), required=False)
def restore(document: str, reading: int | None) -> None:
    """Bring back the reading before the one in use, or the one with the number READING."""
    from pageloom.cli import kept

    kept.restore(document, reading)


@library.command()
@click.argument("documents", metavar="DOCUMENT...", nargs=-1, required=True)
def remove(documents: tuple[str, ...]) -> None:
    """Erase documents, with their corrections, from the library. The originals stay."""
    from pageloom.cli import kept

    kept.remove(documents)


@library.command()
def clean() -> None:
    """Erase the pages that interrupted conversions left, and any backup from an upgrade."""
    from pageloom.cli import kept

    kept.clean()


@click.command()
@_DOCUMENTS
@options.output_option()
@options.writing_options
@options.workbook_option
def export(documents: tuple[str, ...], output: Path, **rest: Any) -> None:
    """Write documents of the library, with their corrections, without reading them again.

    A document is given by its number, path or file name. Without any, all are written.
    """
    from pageloom.cli import kept

    request, workbook = options.gathering_request(rest | {"reads": False}, output)
    raise SystemExit(0 if kept.export(documents, output, request, workbook) else 1)


@click.command()
@click.argument("query", nargs=-1, required=True)
@click.option("--limit", type=click.IntRange(1, 100_000), default=20, help="The most hits to show.")
@click.option("--json", "as_json", is_flag=True, help="One JSON object for each hit, with its box.")
def search(query: tuple[str, ...], limit: int, as_json: bool) -> None:
    """Find the passages in the library that have every word of QUERY.

    Exit status: 0 something was found, 1 nothing was.
    """
    from pageloom.cli import kept

    raise SystemExit(0 if kept.search(" ".join(query), limit, as_json) else 1)
