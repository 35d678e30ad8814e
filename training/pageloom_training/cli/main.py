"""The `pageloom-train` command. torch is imported only by the commands that need it."""

from pathlib import Path
from typing import get_args

import click

from pageloom.cli.options import Commands
from pageloom_training.cli.documents import documents
from pageloom_training.cli.evaluate import evaluate
from pageloom_training.cli.layout import layout
from pageloom_training.cli.ocr import ocr, scripts
from pageloom_training.cli.pages import pages
from pageloom_training.cli.shared import EXISTING, output_option, show
from pageloom_training.config import Quantization, load_config
from pageloom_training.files import write_json


@click.group(
    cls=Commands,
    commands=[pages, documents, evaluate, layout, ocr, scripts],
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
)
def main() -> None:
    """Adapt OvisOCR2 and MinerU-Popo to your own documents, or rebuild the built-in reader's networks."""


@main.command()
@click.argument("config")
@click.argument("stages", metavar="[STAGE]...", nargs=-1)
@output_option
def run(config: str, stages: tuple[str, ...], output: Path) -> None:
    """Run both recipes, or some stages with what they need. Run it again to resume.

    CONFIG is a TOML file, or tiny or full.
    """
    settings = load_config(config)
    from pageloom_training.ovis.recipe import OvisRecipe
    from pageloom_training.popo.recipe import PopoRecipe
    from pageloom_training.stages import processes, run_stages
    from pageloom_training.trial import trial_stage

    output.mkdir(mode=0o700, parents=True, exist_ok=True)
    recipes = (
        OvisRecipe(settings.ovis, output, settings.seed),
        PopoRecipe(settings.popo, output, settings.seed),
    )
    every = [*recipes[0].stages(), *recipes[1].stages(), trial_stage(output)]
    figures = run_stages(every, stages, output, lambda name: click.echo(f"== {name}"))
    if processes().is_main_process:
        write_json(output / "figures.json", figures)
        show(figures)
    processes().destroy_process_group()


@main.command()
@click.option(
    "--model",
    "models",
    type=(EXISTING, click.FloatRange(min=0, min_open=True)),
    multiple=True,
    required=True,
    metavar="DIR WEIGHT",
)
@output_option
def average(models: tuple[tuple[Path, float], ...], output: Path) -> None:
    """Average the weights of models that were trained from the same one."""
    from pageloom_training.models import finishing

    if output.exists() and any(output.iterdir()):
        raise click.UsageError(f"{output} is not empty")
    finishing.average(dict(models), output)


@main.command()
@click.argument("model", type=EXISTING)
@output_option
@click.option(
    "--quantization", type=click.Choice(get_args(Quantization)), default="Q8_0", help="Of the language model."
)
def export(model: Path, output: Path, quantization: str) -> None:
    """Quantize a trained model to GGUF, for --ocr-model or --structure-model."""
    from pageloom_training.models import finishing

    finishing.export(model, output, quantization)
