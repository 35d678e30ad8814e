"""The options that choose models, which several commands share."""

from collections.abc import Callable
from typing import TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., None])

_MODEL_OPTIONS = (
    click.option(
        "--reader",
        type=click.Choice(["auto", "builtin", "ovis"]),
        default="auto",
        help="What reads the pages.",
    ),
    click.option(
        "--structure",
        type=click.Choice(["auto", "rules", "popo"]),
        default="auto",
        help="What decides levels and joins.",
    ),
    click.option(
        "--device", type=click.Choice(["auto", "cuda", "cpu"]), default="auto", help="Where the models run."
    ),
    click.option(
        "--runtime",
        type=click.Choice(["auto", "llama", "transformers"]),
        default="auto",
        help="What runs them.",
    ),
    click.option(
        "--ocr-model", metavar="SOURCE", help="OvisOCR2's folder, or the /v1 address of your own server."
    ),
    click.option("--structure-model", metavar="SOURCE", help="The same for MinerU-Popo."),
)


def model_options(command: Command) -> Command:
    for option in reversed(_MODEL_OPTIONS):
        command = option(command)
    return command
