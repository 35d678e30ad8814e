"""The options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click
from click.core import ParameterSource

from pageloom.cli.arguments import TypedPath
from pageloom.errors import PageloomError, UsageError
from pageloom.export.formats import FORMATS, parse_formats
from pageloom.export_options import DECIMAL_MARKS, USUAL_OPTIONS, WORD_STYLES, ExportOptions
from pageloom.jobs.page_ranges import PageRanges
from pageloom.jobs.request import CHOICES, PATIENCE, Models, Request
from pageloom.messages import Code

Command = TypeVar("Command", bound=Callable[..., None])

PATH = TypedPath(readable=False)  # an unreadable input costs only itself


class Commands(click.Group):
    """Turns expected failures into one line and an exit status."""

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except UsageError as error:
            raise click.UsageError(str(error)) from error
        except BrokenPipeError:
            raise
        except (PageloomError, OSError) as error:
            raise click.ClickException(str(error)) from error


def _together(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def _choice(name: str, purpose: str) -> Callable[[Any], Any]:
    return click.option(f"--{name}", type=click.Choice(CHOICES[name]), default="auto", help=purpose)


def output_option(required: bool = True) -> Callable[[Command], Command]:
    return click.option("-o", "--output", metavar="DIR", required=required, type=PATH, help="Where to write.")


password_option = click.option("--password", help="For encrypted PDFs. Empty means none.")
timeout_option = click.option(
    "--timeout", metavar="SECONDS", type=click.FloatRange(min=1), default=PATIENCE,
    help="Give up on a file, or on a model, that makes no progress for this long.",
)  # fmt: skip
writing_options = _together(
    click.option("--to", "formats", metavar="LIST", default="md", help=f"Any of {','.join(FORMATS)}."),
    password_option,
    click.option("--overwrite", is_flag=True, help="Also replace files that are not ours, or were changed."),
    click.option(
        "--word-styles",
        type=click.Choice(WORD_STYLES),
        default=USUAL_OPTIONS.word_styles,
        help="Whether a Word file looks like its source, or has plain styles.",
    ),
    click.option(
        "--decimal-mark",
        type=click.Choice(tuple(DECIMAL_MARKS)),
        default=USUAL_OPTIONS.decimal_mark,
        help="For Excel, where a document cannot tell 1,234 from 1.234.",
    ),
    click.option("--pdf-a", is_flag=True, help="Write the searchable PDF as PDF/A-2b, for archives."),
)
workbook_option = click.option(
    "--workbook", metavar="NAME",
    help="Gather the tables of all in DIR/NAME.xlsx. Without --to, nothing else is written.",
)  # fmt: skip
reading_options = _together(
    click.option("--pages", metavar="RANGES", help="Only these pages, such as 1-5,9."),
    click.option("--keep", is_flag=True, help="Leave the documents in the library, to search and correct."),
    timeout_option,
)
ocr_model_option = click.option(
    "--ocr-model", metavar="SOURCE",
    help="OvisOCR2's folder, or your own server: http://HOST/v1, or http://HOST/v1#MODEL.",
)  # fmt: skip
structure_model_option = click.option(
    "--structure-model", metavar="SOURCE", help="MinerU-Popo's folder, or your own server."
)
running_options = _together(_choice("device", "Where the models run."), _choice("runtime", "What runs them."))
reader_options = _together(
    _choice("reader", "What reads the pages."),
    ocr_model_option,
    click.option(
        "--languages", metavar="CODES", help="Of scans, such as ru,en. Default: detect the scripts."
    ),
)
model_options = _together(
    _choice("structure", "What decides levels and joins."),
    structure_model_option,
    _choice("summaries", "What writes the summaries."),
    click.option(
        "--summary-model", metavar="SOURCE", help="An instruction model's folder, or your own server."
    ),
    running_options,
)


def are_formats_given() -> bool:
    return click.get_current_context().get_parameter_source("formats") is not ParameterSource.DEFAULT


def gathering_request(options: dict[str, Any], output: Path) -> tuple[Request, Path | None]:
    """With the path of the one workbook, if that is asked for."""
    if (name := options.pop("workbook")) is None:
        return request_from(options), None
    if not Path(name).name:
        raise UsageError(Code.WORKBOOK_UNNAMED())
    if not are_formats_given():
        del options["formats"]
    return request_from(options | {"gathers": True}), output / name


def _taken(options: dict[str, Any], kind: type[Models | ExportOptions]) -> dict[str, Any]:
    return {name: options.pop(name) for name in kind.__dataclass_fields__ if name in options}


def request_from(options: dict[str, Any]) -> Request:
    models, export = Models(**_taken(options, Models)), ExportOptions(**_taken(options, ExportOptions))
    pages = options.pop("pages", None)
    selection = PageRanges() if pages is None else PageRanges.parse(pages)
    formats = parse_formats(options.pop("formats")) if "formats" in options else ()
    return Request(models, formats, selection, options=export, **options)
