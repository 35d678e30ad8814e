"""The `pageloom` command. The engine is imported only once the arguments have been understood."""

from pathlib import Path

import click

from pageloom.errors import PageloomError, UsageError


@click.group(context_settings={"help_option_names": ["-h", "--help"], "show_default": True})
@click.version_option(package_name="pageloom")
def main() -> None:
    """Turn PDFs and scans into structured documents. Nothing leaves this computer."""


@main.command()
@click.argument(
    "inputs", metavar="INPUT...", nargs=-1, required=True, type=click.Path(path_type=Path, readable=False)
)
@click.option(
    "-o",
    "--output",
    metavar="DIR",
    required=True,
    type=click.Path(path_type=Path, readable=False),
    help="Where to write.",
)
@click.option("--to", "formats", metavar="LIST", default="md", help="Formats, with commas between: md, json.")
@click.option(
    "--reader", type=click.Choice(["auto", "builtin", "ovis"]), default="auto", help="What reads the pages."
)
@click.option(
    "--structure",
    type=click.Choice(["auto", "rules", "popo"]),
    default="auto",
    help="What decides levels and joins.",
)
@click.option("--pages", metavar="RANGES", help="Only these pages, such as 1-5,9.")
@click.option("--password", help="For encrypted PDFs. Empty means none.")
@click.option("--keep", is_flag=True, help="Leave the documents' text in the library.")
@click.option(
    "--overwrite", is_flag=True, help="Also replace files that Pageloom did not write, or that were changed."
)
def convert(
    inputs: tuple[Path, ...],
    output: Path,
    formats: str,
    reader: str,
    structure: str,
    pages: str | None,
    password: str | None,
    keep: bool,
    overwrite: bool,
) -> None:
    """Convert PDFs, images or folders of them to DIR/<stem>.<format>.

    Exit status: 0 all converted, 1 some input or page failed, 2 wrong usage.
    """
    from pageloom.cli.run import convert_all
    from pageloom.jobs.options import Options, choose_reader, choose_structurer
    from pageloom.jobs.page_ranges import PageRanges

    try:
        options = Options(
            formats=tuple(dict.fromkeys(formats.lower().replace(",", " ").split())),
            reader=choose_reader(reader),
            structurer=choose_structurer(structure),
            pages=PageRanges() if pages is None else PageRanges.parse(pages),
            password=password,
            keep=keep,
            overwrite=overwrite,
        )
        all_converted = convert_all(inputs, output, options)
    except UsageError as error:
        raise click.UsageError(str(error)) from error
    except PageloomError as error:
        raise click.ClickException(str(error)) from error
    raise SystemExit(0 if all_converted else 1)
