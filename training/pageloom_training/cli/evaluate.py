"""`pageloom-train evaluate`."""

from pathlib import Path
from typing import Any

import click

from pageloom.cli.options import model_options, reader_options
from pageloom.cli.terminal import progress_bar
from pageloom.errors import UsageError
from pageloom.inference.hardware import Hardware
from pageloom.jobs.api import local_tools
from pageloom.jobs.models import consider
from pageloom.jobs.request import Models
from pageloom_training.cli.shared import EXISTING, show
from pageloom_training.evaluation import pages as reading
from pageloom_training.evaluation import structure as structuring
from pageloom_training.files import write_json
from pageloom_training.labelled import Shelf
from pageloom_training.metrics.pages import summarise


@click.group()
def evaluate() -> None:
    """Score a model or a reader."""


@evaluate.command()
@click.argument("data", type=EXISTING)
@click.option(
    "--bare/--application",
    default=None,
    help="Score OvisOCR2's own replies, as is done wherever it would be used, or the application's result.",
)
@click.option("--predictions", type=EXISTING, help="Score this folder of <picture>.md files instead.")
@click.option(
    "--report",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write each page's scores, for 'pages mine'.",
)
@reader_options
@model_options
def pages(
    data: Path, bare: bool | None, predictions: Path | None, report: Path | None, **choices: Any
) -> None:
    """Text, formulas, tables and reading order, on OmniDocBench's JSON or a folder of our pages."""
    truths, hardware = reading.load_truths(data), Hardware()
    if missing := [truth.image for truth in truths if not (predictions or truth.image.is_file())]:
        raise UsageError(f"{len(missing)} pictures are missing, such as {missing[0]}")
    if predictions:
        system = reading.saved_predictions(predictions)
    elif bare or (bare is None and consider("ovis", Models(**choices), hardware).model):
        choice = consider("ovis", Models(**choices | {"reader": "ovis"}), hardware)
        if choice.model is None:
            raise UsageError(f"OvisOCR2: {'; '.join(choice.reasons)}")
        system = reading.bare_model(choice.model)
    else:
        system = reading.application(local_tools(Models(**choices | {"structure": "rules"})))
    results = []
    with progress_bar() as progress:
        for result in reading.evaluate_pages(truths, system):
            results.append(result)
            progress("Pages", len(results), len(truths))
    if report:
        write_json(report, results)
    show(summarise([result.score for result in results]))


@evaluate.command()
@click.argument("folder", type=EXISTING)
@model_options
def structure(folder: Path, **choices: Any) -> None:
    """Titles, joins, links, table merges and retrieval, on a folder of labelled documents."""
    show(
        structuring.evaluate_documents(
            Shelf(folder).documents(), local_tools(Models(reader="builtin", **choices)).structurer
        )
    )


@evaluate.command()
@click.argument("truth", type=EXISTING)
@click.argument("originals", type=EXISTING)
@click.option("--results", type=EXISTING, help="A folder of another tool's results, in place of our reader.")
@reader_options
@model_options
def titles(truth: Path, originals: Path, results: Path | None, **choices: Any) -> None:
    """Title TEDS on MinerU-Popo's benchmark: its title.json, and the folder of its PDFs."""
    show(structuring.evaluate_titles(truth, originals, results, local_tools(Models(**choices))))
