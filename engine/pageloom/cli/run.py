"""Runs a batch in a terminal: a progress bar, one line for each file, and the report."""

import math
import signal
import time
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import click

from pageloom.cli.terminal import one_line, progress_bar
from pageloom.errors import NothingToWriteError, OutputError
from pageloom.jobs.batch import Batch, write_report
from pageloom.jobs.files.inputs import Job
from pageloom.jobs.files.watching import Arrivals
from pageloom.jobs.outcomes import REPORT_NAME, Outcome, Status
from pageloom.jobs.pool import Pool
from pageloom.jobs.request import Request

_POLLING = 0.5  # seconds between looks at a watched folder


def convert_all(
    pool: Pool,
    jobs: Sequence[Job],
    request: Request,
    report_folder: Path | None = None,
    workbook: Path | None = None,
) -> bool:
    """Whether nothing failed. The lines come in the order of the jobs, whichever ends first."""
    if workbook:
        from pageloom.jobs import gathering

        gathering.check_workbook(workbook, request.overwrite)
    batch, unshown, outcomes = Batch(pool, request), deque(jobs), dict[Job, Outcome]()
    for job in jobs:
        batch.add(job)
    try:
        for job, outcome in _ending(batch):
            outcomes[job] = outcome
            while unshown and unshown[0] in outcomes:
                _show(outcomes[unshown.popleft()], request)
    finally:
        for job in filter(outcomes.__contains__, unshown):  # after Ctrl+C
            _show(outcomes[job], request)
    counts = Counter(outcome.status for outcome in outcomes.values())
    if report_folder:
        click.echo(", ".join(f"{counts[status]} {status}" for status in Status))
        write_report([outcomes[job] for job in jobs], report_folder / REPORT_NAME)
        click.echo(one_line(f"Report: {report_folder / REPORT_NAME}"))
    if workbook:
        try:
            written = gathering.gather([outcomes[job] for job in jobs], workbook, request.overwrite)
            click.echo(one_line(f"Workbook: {written}"))
        except NothingToWriteError as error:
            click.echo(one_line(f"{workbook}: {error}"))
    return not counts[Status.FAILED]


def watch_folder(arrivals: Arrivals, request: Request, output: Path) -> None:
    outcomes: dict[Path, Outcome] = {}
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # as a service manager stops it
    with suppress(KeyboardInterrupt), Pool(background=True) as pool:
        batch = Batch(pool, request)
        click.echo(one_line(f"Watching; results go to {output}. Ctrl+C stops."))
        while True:
            for job in arrivals.poll():
                batch.add(job)
            deadline = time.monotonic() + _POLLING
            if ended := {outcome.source: outcome for _, outcome in _ending(batch, deadline)}:
                for outcome in ended.values():
                    _show(outcome, request)
                # A file that passed through under another name while it was being copied needs no row.
                outcomes = {
                    path: outcome
                    for path, outcome in outcomes.items()
                    if outcome.status is not Status.SKIPPED or outcome.pages or path in arrivals
                } | ended
                try:
                    write_report(list(outcomes.values()), output / REPORT_NAME)
                except OutputError as error:  # it may be open in a spreadsheet
                    click.echo(one_line(str(error)), err=True)
            time.sleep(max(deadline - time.monotonic(), 0))


def _ending(batch: Batch, deadline: float = math.inf) -> Iterator[tuple[Job, Outcome]]:
    """Each job as it ends, until none is left or the time is up. The bar follows the oldest."""
    while batch.unfinished and time.monotonic() < deadline:
        ended = None
        with progress_bar() as show_progress:
            while not ended and time.monotonic() < deadline:
                for job, progress in list(batch.under_way.items())[:1]:
                    show_progress(
                        f"{batch.unfinished} to go; {job.source.name}", progress.done, progress.total
                    )
                ended = batch.wait(_POLLING)
        if ended:
            yield ended


def _show(outcome: Outcome, request: Request) -> None:
    note = f"; {outcome.note}" if outcome.note else ""
    if outcome.status is Status.SKIPPED:
        click.echo(one_line(f"{outcome.source}: skipped, {outcome.reason}{note}"))
    elif outcome.pages:
        otherwise = "the workbook" if request.gathers else "the library" if request.keep else "no file"
        written = ", ".join(map(str, outcome.outputs)) or otherwise
        pages = f"{outcome.pages} page{'s' * (outcome.pages != 1)}"
        findings = f"; findings: {outcome.findings_in_words}" * bool(outcome.findings)
        click.echo(one_line(f"{outcome.source} -> {written} ({pages}{findings}){note}"))
    if outcome.status is Status.FAILED:
        click.echo(one_line(f"{outcome.source}: {outcome.reason}"), err=True)
