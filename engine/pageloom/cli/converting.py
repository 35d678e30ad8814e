"""`pageloom convert`, `watch` and `import`."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NoReturn

import click

from pageloom.cli import options
from pageloom.cli.arguments import TypedPath, with_wildcards
from pageloom.errors import UsageError
from pageloom.jobs.files.inputs import Job, check_folders, import_job, plan
from pageloom.jobs.files.watching import SETTLING, Arrivals
from pageloom.jobs.request import Request
from pageloom.messages import Code
from pageloom.sources.files import is_folder

_SMALL_FILE = 150_000  # bytes


@click.command()
@click.argument(
    "inputs", metavar="INPUT...", nargs=-1, required=True, type=options.PATH, callback=with_wildcards
)
@options.output_option()
@options.writing_options
@options.workbook_option
@options.reading_options
@click.option("--again", is_flag=True, help="Read every page afresh, even of files that have not changed.")
@click.option(
    "--report/--no-report", default=None, help="Write pageloom-report.csv; by default, for folders."
)
@options.reader_options
@options.model_options
def convert(inputs: list[Path], output: Path, report: bool | None, **rest: Any) -> None:
    """Convert PDFs, images or folders of them to DIR/<stem>.<format>.

    Exit status: 0 all converted or skipped, 1 some input or page failed, 2 wrong usage.
    """
    request, workbook = options.gathering_request(rest, output)
    check_folders(inputs, output, request.formats)
    reports = any(is_folder(path) for path in inputs) if report is None else report
    _convert_and_exit(plan(inputs, output), request, output if reports else None, workbook)


@click.command()
@click.argument("folder", type=TypedPath(exists=True, file_okay=False))
@click.option(
    "-o", "--output", metavar="DIR", type=options.PATH, help="Where to write; by default, FOLDER/converted."
)
@options.writing_options
@options.reading_options
@click.option(
    "--settle", metavar="SECONDS", type=click.FloatRange(min=0.1), default=SETTLING,
    help="How long a file must stay unchanged to count as arrived.",
)  # fmt: skip
@options.reader_options
@options.model_options
def watch(folder: Path, output: Path | None, settle: float, **rest: Any) -> None:
    """Convert the files in a folder, and each new one once it has arrived, until Ctrl+C."""
    from pageloom.cli.run import watch_folder

    request, output = options.request_from(rest), output or folder / "converted"
    check_folders([folder], output, request.formats)
    watch_folder(Arrivals(folder, output, settle), request, output)


@click.command("import")
@click.argument("result", type=options.PATH)
@click.option(
    "--pdf", "original", metavar="SOURCE", type=options.PATH, help="The PDF or image that it was made from."
)
@options.output_option(required=False)
@options.writing_options
@options.reading_options
@options.model_options
def import_result(result: Path, original: Path | None, output: Path | None, **rest: Any) -> None:
    """Structure a JSON result of MinerU, PaddleOCR-VL, GLM-OCR, Dolphin or MonkeyOCR.

    Without -o, it goes into the library.
    """
    request = options.request_from(rest | {"reader": "builtin"})
    if output is None:
        if options.are_formats_given():
            raise UsageError(Code.FORMATS_NEED_FOLDER())
        request = replace(request, formats=(), keep=True)
    _convert_and_exit([import_job(result, original, output)], request, None)


def _may_be_long(job: Job) -> bool:
    """A worker that is not needed only slows down the start of the other."""
    with suppress(OSError):
        return job.source.stat().st_size > _SMALL_FILE
    return False


def _convert_and_exit(
    jobs: list[Job], request: Request, report_folder: Path | None, workbook: Path | None = None
) -> NoReturn:
    from pageloom.jobs.pool import Pool

    with Pool() as pool:
        # They get ready while we import the rest.
        pool.start(2 if len(jobs) == 1 and _may_be_long(jobs[0]) else max(len(jobs), 1))
        from pageloom.cli.run import convert_all

        raise SystemExit(0 if convert_all(pool, jobs, request, report_folder, workbook) else 1)
