"""`pageloom-train pages`."""

from collections import Counter
from pathlib import Path

import click

from pageloom.cli.terminal import one_line
from pageloom.errors import InputError
from pageloom_training.cli.shared import EXISTING, FOLDER, any_model, files_in, output_option, show
from pageloom_training.config import Positive, Synthetic
from pageloom_training.evaluation.pages import PageResult
from pageloom_training.files import read_json, write_json
from pageloom_training.pages.dataset import Subset, Verdict, subsets
from pageloom_training.pages.quality import Inspector
from pageloom_training.pages.real import add_result
from pageloom_training.pages.spot_check import write_spot_check
from pageloom_training.pairing import result_for
from pageloom_training.synthetic import drafting, mining
from pageloom_training.synthetic.families import Families
from pageloom_training.synthetic.generate import generate

_SHARE = click.FloatRange(0, 1)


@click.group()
def pages() -> None:
    """Make and check pages for OvisOCR2."""


@pages.command()
@click.argument("results", type=EXISTING)
@click.argument("originals", type=EXISTING)
@output_option
@click.option("--subset", "name", required=True, help="A name for these pages, which are judged together.")
def real(results: Path, originals: Path, output: Path, name: str) -> None:
    """Label pages with the results of MinerU or PaddleOCR-VL.

    Give two files, or two folders whose files pair by name.
    """
    output.mkdir(mode=0o700, parents=True, exist_ok=True)
    subset, inspector, counts = Subset.named(output, name), Inspector(subsets(output)), Counter[str]()
    before = len(subset.labels())
    for original in files_in([originals]):
        try:
            counts += add_result(
                result_for(original.stem, results) if results.is_dir() else results,
                original,
                subset,
                inspector,
            )
        except InputError as error:
            click.echo(one_line(f"{original}: {error}"), err=True)
            counts["unusable file"] += 1
    page = write_spot_check(subset, counts)
    if len(subset.labels()) > before:
        subset.judge(Verdict.UNCHECKED)
    show({**counts, "spot check": page})
    raise SystemExit(bool(counts["unusable file"]))


@pages.command()
@output_option
@click.option("--count", type=click.IntRange(min=1), default=1000, help="Of pages.")
@click.option("--seed", type=click.IntRange(min=0), default=0, help="Another gives other pages.")
@click.option("--preview", is_flag=True, help="Stop after the first few pages of each family.")
@click.option("--weights", type=EXISTING, help="A JSON file of families and their weights, as from 'mine'.")
@click.option("--templates", type=EXISTING, help="A folder with further families.")
@click.option("--texts", type=EXISTING, help="A folder of .txt files to draw sentences from.")
@click.option("--chinese", type=_SHARE, default=0.4, help="The share of pages in Chinese.")
@click.option("--degraded", type=_SHARE, default=0.5, help="The share that look scanned or photographed.")
def synthetic(
    output: Path,
    count: int,
    seed: int,
    preview: bool,
    weights: Path | None,
    templates: Path | None,
    texts: Path | None,
    chinese: float,
    degraded: float,
) -> None:
    """Render pages from the template families."""
    settings = Synthetic(
        count=count,
        held_out=1,
        families=read_json(weights, dict[str, Positive]) if weights else {},
        templates=str(templates or ""),
        texts=str(texts or ""),
        chinese=chinese,
        degraded=degraded,
    )
    show(generate(Families(settings), output, count, str(seed), preview))
    click.echo(one_line(f"Each family has a spot-check.html in {output}."))


@pages.command()
@click.argument("folder", type=FOLDER)
@click.argument("name", metavar="SUBSET")
@click.argument("verdict", type=click.Choice(["accept", "drop"]))
def judge(folder: Path, name: str, verdict: str) -> None:
    """Accept a subset for training, or drop it, after looking at its spot-check page."""
    Subset.named(folder, name).judge(Verdict.ACCEPTED if verdict == "accept" else Verdict.DROPPED)


@pages.command()
@click.argument("report", type=EXISTING)
@output_option
@click.option(
    "--model", metavar="SOURCE", help="A language model's folder or /v1 address, to draft new templates."
)
@click.option("--drafts", type=click.IntRange(min=1), default=4, help="For each family that fails.")
def mine(report: Path, output: Path, model: str | None, drafts: int) -> None:
    """From the report of 'evaluate pages', write weights.json and any new templates for 'synthetic'."""
    families = Families(Synthetic(count=1, held_out=1, templates=str(output)))
    groups = mining.failure_families(read_json(report, list[PageResult]), families)
    weights, author = mining.reweighted(families.weights, groups), any_model(model) if model else None
    for family in groups:
        tried = (
            dict(
                drafting.draft(
                    author, family, mining.weakness_of(family), families.templates[family], drafts, output
                )
            )
            if author
            else {}
        )
        kin = [family, *(name for name, fault in tried.items() if fault is None)]
        weights |= dict.fromkeys(kin, weights[family] / len(kin))
        show(
            {
                family: {
                    "failures": len(groups[family]),
                    **{name: fault or "kept" for name, fault in tried.items()},
                }
            }
        )
    write_json(output / "weights.json", weights)
    write_json(output / "failures.json", groups)
