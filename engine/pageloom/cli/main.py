"""The `pageloom` command. The engine is imported only once the arguments have been understood."""

from pathlib import Path
from typing import Any

import click

from pageloom.cli.models import models
from pageloom.cli.options import model_options
from pageloom.errors import PageloomError, UsageError

_PATH = click.Path(path_type=Path, readable=False)  # an unreadable input costs only itself


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except UsageError as error:
            raise click.UsageError(str(error)) from error
        except BrokenPipeError:
            raise
        except (PageloomError, OSError) as error:
            raise click.ClickException(str(error)) from error


@click.group(
    cls=_Commands,
    commands=[models],
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
)
@click.version_option(package_name="pageloom")
def main() -> None:
    """Turn PDFs and scans into structured documents. Nothing leaves this computer."""


@main.command()
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True, type=_PATH)
@click.option("-o", "--output", metavar="DIR", required=True, type=_PATH, help="Where to write.")
@click.option("--to", "formats", metavar="LIST", default="md", help="Formats, with commas between: md, json.")
@click.option("--pages", metavar="RANGES", help="Only these pages, such as 1-5,9.")
@click.option("--password", help="For encrypted PDFs. Empty means none.")
@click.option("--keep", is_flag=True, help="Leave the documents' text in the library.")
@click.option("--overwrite", is_flag=True, help="Also replace files that are not ours, or were changed.")
@model_options
def convert(
    inputs: tuple[Path, ...],
    output: Path,
    formats: str,
    pages: str | None,
    password: str | None,
    keep: bool,
    overwrite: bool,
    **choices: Any,  # noqa: ANN401
) -> None:
    """Convert PDFs, images or folders of them to DIR/<stem>.<format>.

    Exit status: 0 all converted, 1 some input or page failed, 2 wrong usage.
    """
    from pageloom.cli.run import convert_all
    from pageloom.jobs.models import Models, choose
    from pageloom.jobs.options import Options
    from pageloom.jobs.page_ranges import PageRanges

    options = Options(
        *choose(Models(**choices)),
        formats=tuple(dict.fromkeys(formats.lower().replace(",", " ").split())),
        pages=PageRanges() if pages is None else PageRanges.parse(pages),
        password=password,
        keep=keep,
        overwrite=overwrite,
    )
    raise SystemExit(0 if convert_all(inputs, output, options) else 1)


@main.command()
@model_options
def doctor(**choices: Any) -> None:  # noqa: ANN401
    """Say which reader and structurer `convert` would use with these options, and why."""
    from pageloom.home import home_folder
    from pageloom.inference.hardware import EXTRAS, Hardware
    from pageloom.jobs.models import Models, consider

    settings, hardware = Models(**choices), Hardware()
    for role, name, otherwise in (("Reader", "ovis", "the built-in reader"), ("Structure", "popo", "rules")):
        choice = consider(name, settings, hardware)
        if choice.model:
            sparing = name == "ovis" and settings.reader == "auto" and not choice.model.is_fast
            click.echo(
                f"{role}: {choice.title} with {choice.model.description}"
                + ", only where a page needs it" * sparing
            )
        else:
            click.echo(
                f"{role}: {'none' if choice.required else otherwise}"
                + f", since {choice.obstacle}" * bool(choice.obstacle)
            )
        for reason in choice.reasons:
            click.echo(f"  {choice.title}: {reason}")
    for runtime, extra in EXTRAS.items():
        click.echo(
            f"Runtime {runtime}: "
            + ("installed" if hardware.has(runtime) else f"not installed (the extra '{extra}')")
        )
    click.echo(f"Library and models: {home_folder()}")
