"""Runs a batch in a terminal: a progress bar, and one line for each file."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import click

from pageloom.cli.terminal import one_line, progress_bar
from pageloom.export.formats import output_paths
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
            with progress_bar() as progress:
                outcome = convert_file(
                    job, options, db, partial(progress, f"{number}/{len(jobs)} {job.source.name}")
                )
            if outcome.pages:
                click.echo(one_line(_summary(job, options, outcome)))
            if outcome.error:
                click.echo(one_line(f"{job.source}: {outcome.error}"), err=True)
                all_converted = False
    return all_converted


def _summary(job: Job, options: Options, outcome: Outcome) -> str:
    written = ", ".join(map(str, output_paths(job.base, options.formats)))
    counts = Counter(finding.kind.replace("_", " ") for finding in outcome.findings)
    findings = (
        "; findings: " + ", ".join(f"{count} {kind}" for kind, count in counts.items()) if counts else ""
    )
    return f"{job.source} -> {written} ({outcome.pages} page{'s' * (outcome.pages != 1)}{findings})"
