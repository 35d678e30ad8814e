"""The command that rebuilds the built-in reader's OCR networks."""

import random
from pathlib import Path

import click

from pageloom.reading.scripts import LATIN, SCRIPTS
from pageloom_resources import OCR_NETWORKS
from pageloom_training.cli.shared import EXISTING, output_option


@click.command()
@click.argument("published", type=EXISTING)
@click.argument("tessdata", type=EXISTING)
@output_option
@click.option("--seed", type=click.IntRange(min=0), default=1)
def ocr(published: Path, tessdata: Path, output: Path, seed: int) -> None:
    """Rebuild the OCR networks.

    PUBLISHED is the folder of PP-OCRv6 small in ONNX form, and TESSDATA that of Tesseract's fast language files.
    """
    from pageloom_training.ocr.converting import converted
    from pageloom_training.ocr.quantizing import quantized
    from pageloom_training.ocr.samples import line_inputs, page_inputs

    rng = random.Random(seed)
    output.mkdir(parents=True, exist_ok=True)
    for role, samples in (("rec", line_inputs(rng)), ("det", page_inputs(rng))):
        network = quantized(published / f"PP-OCRv6_{role}_small.onnx", samples)
        (output / f"{role}.onnx").write_bytes(network.SerializeToString())
    for name in sorted({name for script in (LATIN, *SCRIPTS) for name in script.networks}):
        (output / f"{name}.onnx").write_bytes(converted(tessdata / f"{name}.traineddata").SerializeToString())
    click.echo(f"To use them, copy them to {OCR_NETWORKS}")
