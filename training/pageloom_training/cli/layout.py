"""The command that rebuilds the built-in reader's layout network."""

from pathlib import Path

import click

from pageloom_resources import LAYOUT_WEIGHTS
from pageloom_training.cli.shared import output_option


@click.command()
@output_option
@click.option("--documents", type=click.IntRange(min=1), default=9_000, help="How many to make up and print.")
@click.option("--steps", type=click.IntRange(min=1), default=9_000, help="Of 24 pages each.")
@click.option("--seed", type=click.IntRange(min=0), default=3)
def layout(output: Path, documents: int, steps: int, seed: int) -> None:
    """Rebuild the layout network of the built-in reader. Run it again to go on with the documents."""
    from pageloom_training.layout.example import load_examples
    from pageloom_training.layout.fitting import fit, save_weights
    from pageloom_training.layout.generating import generate

    examples = []
    for path in generate(output / "pages", documents, seed):
        examples += load_examples(path)
        click.echo(f"{len(examples)} pages")
    save_weights(fit(examples, steps, seed, click.echo), output / LAYOUT_WEIGHTS.name)
    click.echo(f"To use it, copy {output / LAYOUT_WEIGHTS.name} to {LAYOUT_WEIGHTS}")
