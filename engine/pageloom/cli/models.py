"""`pageloom models`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from pageloom.cli.model_check import check
from pageloom.errors import ModelError
from pageloom.home import models_folder
from pageloom.inference.roles import SUMMARY
from pageloom.messages import Code

if TYPE_CHECKING:
    from pageloom.inference.files.catalogue import Format

_NAME = click.Choice(["ovis", "popo"])
_ANY_NAME = click.Choice(["ovis", "popo", "summary"])
_format_option = click.option(
    "--format", "form", type=click.Choice(["auto", "gguf", "safetensors"]), default="auto",
    help="gguf is for llama.cpp, safetensors for transformers; auto goes by what is installed.",
)  # fmt: skip


@click.group(commands=[check])
def models() -> None:
    """Install, check and remove OvisOCR2 (ovis), MinerU-Popo (popo) and a model for summaries."""


@models.command("list")
def list_models() -> None:
    """Show the models, and which are installed."""
    from pageloom.inference.files import store
    from pageloom.inference.files.catalogue import catalogue

    purposes = {name: f"{e.title} {e.purpose}. Licence: {e.licence}." for name, e in catalogue().items()}
    purposes[SUMMARY] = "any instruction model that you import writes summaries."
    for name, purpose in purposes.items():
        click.echo(f"{name}: {purpose}")
        manifests = store.manifests(name)
        for form, manifest in manifests.items():
            size = store.gigabytes(sum(file.size for file in manifest.files))
            checksums = "published" if manifest.published_checksums else "recorded on this computer"
            click.echo(f"  {form}, {size}, {manifest.origin}; checksums {checksums}")
        if not manifests:
            click.echo("  not installed")
    click.echo(f"Folder: {models_folder()}")


@models.command()
@click.argument("names", nargs=-1, type=_NAME)
@_format_option
def download(names: tuple[str, ...], form: str) -> None:
    """Download models from huggingface.co; both unless one is named. It resumes if interrupted."""
    from pageloom.cli.terminal import progress_bar
    from pageloom.inference.files import install, store

    for name in names or _NAME.choices:
        plan = install.plan_download(name, _formats(form))
        if plan.disk_space:
            size, space = store.gigabytes(plan.size), store.gigabytes(plan.disk_space)
            click.echo(f"{name}: {size} to download; it takes {space} of disk to install.")
        with progress_bar(in_bytes=True) as progress:
            install.download(plan, progress)
        _report_installed(name)


@models.command("import")
@click.argument("folder", type=click.Path(path_type=Path))
@_format_option
@click.option("--summary", is_flag=True, help="The folder holds an instruction model, to write summaries.")
def import_models(folder: Path, form: str, summary: bool) -> None:
    """Copy in a model's folder, or the models folder of another computer."""
    from pageloom.cli.terminal import progress_bar
    from pageloom.inference.files import install

    with progress_bar(in_bytes=True) as progress:
        if summary:
            install.import_summary_model(folder, progress)
        names = ["summary"] if summary else install.import_folder(folder, _formats(form), progress)
    for name in names:
        _report_installed(name)


@models.command()
@click.argument("names", nargs=-1, type=_ANY_NAME)
def verify(names: tuple[str, ...]) -> None:
    """Compare the installed files with their checksums."""
    from pageloom.cli.terminal import progress_bar
    from pageloom.inference.files import store

    damaged = []
    for name in names or [*_NAME.choices, *[SUMMARY] * bool(store.manifests(SUMMARY))]:
        manifests = store.manifests(name)
        with progress_bar(in_bytes=True) as progress:
            faulty = store.damaged_files(name, progress)
        state = "; ".join(f"{path} is missing or changed" for path in faulty) or "intact"
        click.echo(f"{name}: {state if manifests else 'not installed'}")
        damaged += [name] * bool(faulty)
    if damaged:
        raise ModelError(Code.MODELS_DAMAGED(names=" and ".join(damaged)))


@models.command()
@click.argument("names", nargs=-1, required=True, type=_ANY_NAME)
def remove(names: tuple[str, ...]) -> None:
    """Delete installed models, and any unfinished download of them."""
    from pageloom.inference.files import store

    for name in names:
        click.echo(f"{name}: {'removed' if store.remove(name) else 'not installed'}")


def _formats(form: str) -> list["Format"]:
    from pageloom.inference.files.store import FORMATS
    from pageloom.inference.hardware import Hardware

    return [each for each in FORMATS if each == form] or Hardware().useful_formats()


def _report_installed(name: str) -> None:
    from pageloom.inference.files import store

    unpublished = not all(manifest.published_checksums for manifest in store.manifests(name).values())
    note = " No checksums are published for these files, so theirs were recorded now." * unpublished
    click.echo(f"{name} is installed.{note} 'pageloom models check' shows whether it works.")
