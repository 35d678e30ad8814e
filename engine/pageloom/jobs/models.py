"""Chooses the reader and the structurer, and how their models will run."""

import hashlib
import logging
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from pageloom.errors import ModelError, UsageError
from pageloom.inference.files import store
from pageloom.inference.files.catalogue import catalogue
from pageloom.inference.files.folder import inspect_folder
from pageloom.inference.hardware import Hardware
from pageloom.inference.ladder import Ladder, SelfTest
from pageloom.inference.planning import Needs, Plans, is_address, plan_local, plan_server
from pageloom.inference.qwen import ARCHITECTURES
from pageloom.reading.builtin.reader import BuiltinReader
from pageloom.reading.ovis import interface as ovis
from pageloom.reading.ovis.reader import OvisReader
from pageloom.reading.reader import Reader
from pageloom.structure.popo import asking as popo
from pageloom.structure.popo.structurer import PopoStructurer
from pageloom.structure.rules.structurer import RuleStructurer
from pageloom.structure.structurer import Structurer

_ROLES: dict[str, tuple[Needs, Callable[[], SelfTest]]] = {
    "ovis": (ovis.NEEDS, ovis.self_test),
    "popo": (popo.NEEDS, popo.self_test),
}
_CHOICES = {
    "reader": ("auto", "builtin", "ovis"),
    "structure": ("auto", "rules", "popo"),
    "device": ("auto", "cuda", "cpu"),
    "runtime": ("auto", "llama", "transformers"),
}


@dataclass(frozen=True)
class Models:
    """The command line's options of the same names. A model is a folder or a server's `/v1` address."""

    reader: str = "auto"
    structure: str = "auto"
    device: str = "auto"
    runtime: str = "auto"
    ocr_model: str | None = None
    structure_model: str | None = None

    def __post_init__(self) -> None:
        for name, choices in _CHOICES.items():
            if getattr(self, name) not in choices:
                raise UsageError(f"{name} must be one of {', '.join(choices)}")


@dataclass(frozen=True)
class Choice:
    """What was decided for one model, and why."""

    title: str
    model: Ladder | None = None
    required: bool = False
    reasons: list[str] = field(default_factory=list)
    obstacle: str = ""  # why a model that is there will not be used


def consider(name: str, models: Models, hardware: Hardware) -> Choice:
    wish, source = (
        (models.reader, models.ocr_model) if name == "ovis" else (models.structure, models.structure_model)
    )
    entry, (needs, self_test) = catalogue()[name], _ROLES[name]
    required = wish == name or bool(source)
    if wish not in ("auto", name):
        return Choice(entry.title, reasons=[f"{wish} was asked for"])
    if source and is_address(source):
        plans = plan_server(source)
        return Choice(
            entry.title,
            Ladder(entry.title, hashlib.sha256(source.encode()).hexdigest()[:16], plans.usable, True),
            True,
            plans.reasons,
        )
    files = inspect_folder(Path(source).expanduser()) if source else store.installed(name)
    if files is None:
        advice = f"run 'pageloom models download {name}', or 'pageloom models import FOLDER'"
        return Choice(entry.title, None, required, [f"not installed; {advice}"])
    if any(part.architecture in ARCHITECTURES.keys() - {entry.architecture} for part in files.parts):
        raise ModelError(f"{source} holds the other model, not {entry.title}")
    plans = plan_local(files, needs, models.device, models.runtime, hardware)
    if obstacle := _obstacle(plans, models, required):
        return Choice(entry.title, None, required, plans.reasons, obstacle)
    ladder = Ladder(entry.title, files.fingerprint, plans.usable, required, None if source else self_test)
    return Choice(entry.title, ladder, required, plans.reasons)


def _obstacle(plans: Plans, models: Models, required: bool) -> str:
    if not plans.usable:
        return "no runtime can run it"
    if models.device == "cuda" and not plans.usable[0].is_fast:
        return "no GPU can take it"
    return "" if required or any(plan.fits for plan in plans.usable) else "too little memory is free"


def choose(models: Models, hardware: Hardware | None = None) -> tuple[Reader, Structurer]:
    hardware = hardware or Hardware()
    try:
        reading, structuring = (consider(name, models, hardware) for name in _ROLES)
    except ModelError as error:
        raise UsageError(str(error)) from error
    for choice in (reading, structuring):
        why = (
            f"{choice.obstacle} ({'; '.join(choice.reasons)})"
            if choice.obstacle
            else "; ".join(choice.reasons)
        )
        if choice.model is None and choice.required:
            raise UsageError(f"{choice.title}: {why}")
        if choice.obstacle:
            logging.getLogger("pageloom").warning("%s is installed but not used: %s.", choice.title, why)
    return (
        OvisReader(reading.model, models.reader == "ovis") if reading.model else BuiltinReader(),
        PopoStructurer(structuring.model) if structuring.model else RuleStructurer(),
    )
