"""The commands that rebuild the built-in reader's OCR networks."""

import random
from pathlib import Path

import click

from pageloom.scripts import LATIN, SCRIPTS
from pageloom_resources import OCR_NETWORKS
from pageloom_training.cli.shared import EXISTING, output_option
from pageloom_training.ocr.courses import COURSES


@click.command()
@click.argument("published", type=EXISTING)
@output_option
@click.option("--seed", type=click.IntRange(min=0), default=1)
def ocr(published: Path, output: Path, seed: int) -> None:
    """Quantize the OCR networks. PUBLISHED is the folder of PP-OCRv6 small in ONNX form."""
    from pageloom_training.ocr.quantizing import quantized
    from pageloom_training.ocr.samples import line_inputs, page_inputs

    rng = random.Random(seed)
    output.mkdir(parents=True, exist_ok=True)
    for role, samples in (("rec", line_inputs(rng)), ("det", page_inputs(rng))):
        network = quantized(published / f"PP-OCRv6_{role}_small.onnx", samples)
        (output / f"{role}.onnx").write_bytes(network.SerializeToString())
    click.echo(f"To use them, copy them to {OCR_NETWORKS}")


@click.command()
@click.argument("tessdata", type=EXISTING)
@click.argument("names", nargs=-1, type=click.Choice(list(COURSES)))
@output_option
@click.option(
    "--lines", type=click.IntRange(min=64), help="How many to learn from. Default: as for those that ship."
)
@click.option("--seed", type=click.IntRange(min=0), default=1)
def scripts(tessdata: Path, names: tuple[str, ...], output: Path, lines: int | None, seed: int) -> None:
    """Rebuild the networks and word lists of other scripts. TESSDATA has Tesseract's fast language files."""
    from pageloom_training.ocr.converting import converted
    from pageloom_training.ocr.traineddata import read_recogniser
    from pageloom_training.ocr.tuning import tuned
    from pageloom_training.ocr.word_lists import word_filter

    output.mkdir(parents=True, exist_ok=True)
    for first in names or COURSES:
        course, own = COURSES[first], [script for script in (LATIN, *SCRIPTS) if script.networks[0] == first]
        for name in dict.fromkeys(name for script in own for name in script.networks):
            recogniser = read_recogniser(tessdata / f"{name}.traineddata")
            if name == first:  # the others vote as they were published, and so err in other ways
                recogniser = tuned(recogniser, course, tessdata, lines or course.lines, seed)
            (output / f"{name}.onnx").write_bytes(converted(recogniser).SerializeToString())
        if own != [LATIN]:
            (output / f"{first}.words").write_bytes(word_filter(course, tessdata))
    click.echo(f"To use them, copy them to {OCR_NETWORKS}")
