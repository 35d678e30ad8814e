"""What a worker is asked to do with model files."""

from collections.abc import Sequence
from pathlib import Path

from pageloom.inference import prospects
from pageloom.inference.files import install, store
from pageloom.inference.hardware import Hardware
from pageloom.jobs.questions import Ask, Progress


def plan_downloads(names: Sequence[str], ask: Ask) -> list[install.Download]:
    formats = Hardware().useful_formats()
    return [install.plan_download(name, formats) for name in names]


def download(plans: Sequence[install.Download], ask: Ask) -> None:
    for plan in plans:
        install.download(plan, _reporter(ask))


def bring_in(folder: Path, for_summaries: bool, ask: Ask) -> None:
    if for_summaries:
        install.import_summary_model(folder, _reporter(ask))
    else:
        install.import_folder(folder, Hardware().useful_formats(), _reporter(ask))


def verify(name: str, ask: Ask) -> list[Path]:
    return store.damaged_files(name, _reporter(ask))


def remove(name: str, ask: Ask) -> None:
    store.remove(name)


def prospect(ask: Ask) -> prospects.Prospect:
    return prospects.prospect(Hardware())


def _reporter(ask: Ask) -> store.ByteProgress:
    return lambda activity, done, total: ask(Progress(done, total, activity))
