"""Runs a batch in a terminal: a progress bar, and one line for each file."""

import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import click
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

from pageloom.export.formats import output_paths
from pageloom.jobs import pipeline
from pageloom.jobs.batch import Outcome, convert_file
from pageloom.jobs.inputs import Job, plan
from pageloom.jobs.options import Options
from pageloom.library.database import open_library


def convert_all(inputs: Sequence[Path], output: Path, options: Options) -> bool:
    """Whether every page of every input was converted."""
    jobs = plan(inputs, output)
    all_converted = True
    with open_library() as db:
        for number, job in enumerate(jobs, start=1):
            with _progress_bar(f"{number}/{len(jobs)} {job.source.name}") as progress:
                outcome = convert_file(job, options, db, progress)
            if outcome.pages:
                click.echo(_one_line(_summary(job, options, outcome)))
            if outcome.error:
                click.echo(_one_line(f"{job.source}: {outcome.error}"), err=True)
                all_converted = False
    return all_converted


@contextmanager
def _progress_bar(title: str) -> Iterator[pipeline.Progress]:
    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        TimeRemainingColumn(),
    )
    with Progress(
        *columns, console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()
    ) as bar:
        task = bar.add_task(_one_line(title), total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def _summary(job: Job, options: Options, outcome: Outcome) -> str:
    written = ", ".join(map(str, output_paths(job.base, options.formats)))
    counts = Counter(finding.kind.replace("_", " ") for finding in outcome.findings)
    findings = (
        "; findings: " + ", ".join(f"{count} {kind}" for kind, count in counts.items()) if counts else ""
    )
    return f"{job.source} -> {written} ({outcome.pages} page{'s' * (outcome.pages != 1)}{findings})"


def _one_line(text: str) -> str:
    """File names can hold line breaks and terminal codes, or letters that the terminal lacks."""
    printable = "".join(
        character if character.isprintable() else ascii(character)[1:-1] for character in text
    )
    encoding = sys.stdout.encoding or "utf-8"
    return printable.encode(encoding, "backslashreplace").decode(encoding)
