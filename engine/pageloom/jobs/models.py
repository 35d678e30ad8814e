"""Chooses which models are used, and how each will run."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from pageloom.enrichment import writer
from pageloom.errors import ModelError, UsageError
from pageloom.inference.addresses import is_address
from pageloom.inference.fallback import FallbackModel
from pageloom.inference.files import store
from pageloom.inference.files.catalogue import catalogue
from pageloom.inference.files.folder import inspect_folder
from pageloom.inference.hardware import Hardware
from pageloom.inference.planning import (
    Memory,
    Plans,
    batches_that_fit_together,
    fit_together,
    plan_local,
    plan_server,
)
from pageloom.inference.protocol import Needs, SelfTest
from pageloom.inference.qwen import ARCHITECTURES
from pageloom.inference.roles import OVIS, POPO, SUMMARY
from pageloom.jobs.request import Models, Setup
from pageloom.messages import Code, Message
from pageloom.reading.ovis.requests import interface as ovis
from pageloom.structure.popo import interface as popo

_ROLES: dict[str, tuple[Needs, Callable[[], SelfTest] | None]] = {
    OVIS: (ovis.NEEDS, ovis.self_test),
    POPO: (popo.NEEDS, popo.self_test),
    SUMMARY: (writer.NEEDS, None),
}


@dataclass(frozen=True)
class Choice:
    """What was decided for one model, and why."""

    title: str
    model: FallbackModel | None = None
    reasons: list[Message] = field(default_factory=list)
    obstacle: Message | None = None  # why a model that is there will not be used


@dataclass(frozen=True)
class Selection:
    models: dict[str, FallbackModel]  # by role

    @property
    def setup(self) -> Setup:
        reader, structurer = (
            self.models[role].title if role in self.models else None for role in (OVIS, POPO)
        )
        return Setup(reader, structurer, any(model.plan.gpu for model in self.models.values()))

    @property
    def fit_together(self) -> bool:
        return fit_together([model.plan for model in self.models.values()])

    @property
    def memory(self) -> float:
        """The bytes of main memory that they take."""
        needs = [model.plan.needed for model in self.models.values() if model.plan.memory is Memory.MAIN]
        return sum(needs) if self.fit_together else max(needs, default=0)


def self_test_of(role: str) -> SelfTest:
    make = _ROLES[role][1]
    assert make
    return make()


def consider(role: str, models: Models, hardware: Hardware) -> Choice:
    (wish, source), required = models.for_role(role), models.requires(role)
    entry, (needs, self_test) = catalogue().get(role), _ROLES[role]
    title = entry.title if entry else Code.SUMMARY_MODEL()
    if not models.allows(role):
        return Choice(title, reasons=[Code.WAS_ASKED_FOR(choice=wish)])
    if source and is_address(source):
        plans = plan_server(source)
        return Choice(
            title, FallbackModel(title, plans.usable, required, None, wish == "auto"), plans.reasons
        )
    files = inspect_folder(Path(source).expanduser(), entry is not None) if source else store.installed(role)
    if files is None:
        return Choice(title, None, [Code.NOT_INSTALLED(name=role) if entry else Code.SUMMARY_NOT_INSTALLED()])
    if entry and any(
        part.architecture in ARCHITECTURES.keys() - {entry.architecture} for part in files.parts
    ):
        raise ModelError(Code.OTHER_MODEL(path=source, model=title))
    plans = plan_local(files, needs, models.device, models.runtime, hardware)
    if obstacle := _obstacle(plans, models, required):
        return Choice(title, None, plans.reasons, obstacle)
    return Choice(
        title, FallbackModel(title, plans.usable, required, None if source else self_test), plans.reasons
    )


def _obstacle(plans: Plans, models: Models, required: bool) -> Message | None:
    if not plans.usable:
        return Code.NO_RUNTIME()
    if models.device == "cuda" and not plans.usable[0].gpu:
        return Code.NO_GPU_ROOM()
    return None if required or any(plan.fits for plan in plans.usable) else Code.NO_MEMORY()


def select(models: Models, hardware: Hardware | None = None) -> Selection:
    """Raises UsageError if a model that was asked for cannot be used."""
    hardware = hardware or Hardware()
    try:
        choices = {role: consider(role, models, hardware) for role in _ROLES}
    except ModelError as error:
        raise UsageError(error.message) from error
    for role, choice in choices.items():
        reasons = tuple(choice.reasons)
        why = Code.BECAUSE(subject=choice.obstacle, causes=reasons) if choice.obstacle else reasons
        if choice.model is None and models.requires(role):
            raise UsageError(Code.ABOUT(subject=choice.title, cause=why))
        if choice.obstacle:
            logging.getLogger("pageloom").warning(Code.NOT_USED(model=choice.title, cause=why))
    chosen = {role: choice.model for role, choice in choices.items() if choice.model}
    sizes = batches_that_fit_together([model.plan for model in chosen.values()])
    for model, size in zip(chosen.values(), sizes, strict=True):
        model.limit_batch(size)
    return Selection(chosen)
