"""Runs stages in order, each in its own folder, and skips those that are finished."""

import hashlib
import shutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

import msgspec
import torch
from accelerate import PartialState

from pageloom.errors import UsageError
from pageloom_training.files import read_json, write_json

Figures = Mapping[str, object]


@dataclass(frozen=True)
class Stage:
    name: str
    work: Callable[[Path], Figures]  # given its folder
    settings: object  # all that its result depends on, besides the stages that it needs
    needs: Sequence[str] = ()
    is_shared: bool = False  # among all processes; otherwise the first does it alone


def processes() -> PartialState:
    return PartialState(
        cpu=not torch.cuda.is_available(), timeout=timedelta(days=7)
    )  # the others wait for whole stages


def run_stages(
    stages: Sequence[Stage], wanted: Sequence[str], work: Path, announce: Callable[[str], object]
) -> dict[str, Figures]:
    """The wanted ones, or all, with what they need."""
    by_name, state, figures = {stage.name: stage for stage in stages}, processes(), {}
    if unknown := set(wanted) - by_name.keys():
        raise UsageError(f"there is no stage {min(unknown)}; choose from {', '.join(by_name)}")
    due = set(wanted or by_name)
    for stage in reversed(stages):
        due |= set(stage.needs) if stage.name in due else set()
    recipes: dict[str, str] = {}
    for stage in (stage for stage in stages if stage.name in due):
        folder = work / stage.name
        recipes[stage.name] = hashlib.sha256(
            msgspec.json.encode([stage.settings, *map(recipes.get, stage.needs)])
        ).hexdigest()
        with state.main_process_first():
            _claim(folder, recipes[stage.name])
        is_finished = (folder / "figures.json").exists()
        state.wait_for_everyone()
        if not is_finished and (stage.is_shared or state.is_main_process):
            if state.is_main_process:
                announce(stage.name)
            result = stage.work(folder)
            if state.is_main_process:
                write_json(
                    folder / "figures.json",
                    {**result, **({"processes": state.num_processes} if stage.is_shared else {})},
                )
                shutil.rmtree(folder / "checkpoints", ignore_errors=True)
        state.wait_for_everyone()
        figures[stage.name] = read_json(folder / "figures.json", dict[str, object])
    return dict(figures)


def _claim(folder: Path, recipe: str) -> None:
    """Work done under other settings is neither built on nor thrown away."""
    file = folder / "recipe.json"
    if not file.exists():
        write_json(file, recipe)
    elif read_json(file, str) != recipe:
        raise UsageError(f"{folder} was made with other settings; delete it, or choose another folder")
