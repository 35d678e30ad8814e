"""`pageloom models check`. Its report names no person, folder or server, so that it can be passed on."""

import platform
from collections.abc import Iterator
from functools import partial
from importlib.metadata import distributions
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from pageloom.cli import options
from pageloom.errors import ModelError, WorkerError
from pageloom.inference.addresses import host_of, is_address
from pageloom.inference.roles import OVIS, POPO
from pageloom.jobs.request import Models

if TYPE_CHECKING:
    from pageloom.jobs.checking.trial import Trial

_PACKAGES = ("pageloom", "llama-cpp-python", "torch", "transformers")
_BUILT_IN = {OVIS: "Built-in reader", POPO: "Rules"}


@click.command()
@click.argument("names", nargs=-1, type=click.Choice([OVIS, POPO]))
@click.option("--replies", is_flag=True, help="Also print what the models wrote.")
@options.ocr_model_option
@options.structure_model_option
@options.running_options
def check(names: tuple[str, ...], replies: bool, **choices: Any) -> None:
    """Try the installed models on bundled pages, and print their accuracy, speed and memory."""
    from pageloom.jobs.workers import Deferred, Worker

    for name, source in choices.items():  # so that a message quotes them in one known form
        if name.endswith("_model") and source and not is_address(source):
            choices[name] = str(Path(source).expanduser().absolute())
    models, verdicts = Models(**choices), []
    say = partial(_say, models)
    say(_computer())
    for role in names or (OVIS, POPO):
        with Worker() as worker:
            try:
                choice = worker.run(partial(Deferred("pageloom.jobs.checking.trial.choose"), role, models))
                if choice.model is None:
                    say(f"\n{choice.title} was not tried: {'; '.join(choice.reasons)}")
                    verdicts += [False] * bool(names or choice.obstacle)
                    continue
                click.echo(f"Trying {choice.title}; on a CPU this takes minutes.", err=True)
                trial = worker.run(partial(Deferred("pageloom.jobs.checking.trial.run"), role, choice.model))
            except (ModelError, WorkerError) as error:
                say(f"\n{role} does not work: {error}")
                verdicts.append(False)
                continue
        say("\n".join(["", *_report(choice.title, _BUILT_IN[role], trial)]))
        for reply in trial.replies * replies:
            say(f"--- {reply.fault or 'complete'}\n{reply.text}")
        verdicts.append(trial.works)
    raise SystemExit(0 if verdicts and all(verdicts) else 1)


def _computer() -> str:
    import psutil

    from pageloom.cores import usable_cores

    versions = (
        f"{name} {found.version}" for name in _PACKAGES for found in list(distributions(name=name))[:1]
    )
    memory = psutil.virtual_memory().total / 1e9
    system = f"{platform.system()} on {platform.machine()}, {usable_cores()} cores, {memory:.0f} GB"
    return f"{', '.join(versions)}\n{system}"


def _report(title: str, built_in: str, trial: "Trial") -> Iterator[str]:
    assert trial.plan
    plan, row = trial.plan, "  {:<22}{:>14}{:>18}".format
    yield f"{title} with {plan.description}" + (f" ({plan.gpu.name})" if plan.gpu else "")
    yield row("", title, built_in)
    for name, score in trial.scores.items():
        yield row(name, f"{score:.0%}", f"{trial.built_in_scores[name]:.0%}")
    yield row(
        "Seconds a page", *(f"{each / trial.pages:.1f}" for each in (trial.seconds, trial.built_in_seconds))
    )
    yield f"  Loading and the self-test took {trial.starting_seconds:.0f} s."
    if plan.memory:
        on_gpu = f", and {trial.gpu_memory / 1e9:.1f} GB on the GPU" * bool(plan.gpu)
        yield f"  Peak memory: {trial.memory / 1e9:.1f} GB{on_gpu}."
    for fault in dict.fromkeys(reply.fault for reply in trial.replies if reply.fault):
        yield f"  A reply failed: {fault}."
    if not trial.passes_self_test:
        yield "  It gave a wrong answer to its self-test."
    yield f"{title} {'works' if trial.works else 'does not work well here'}."


def _say(models: Models, text: str) -> None:
    from pageloom.home import home_folder

    given = [source for source in (models.ocr_model, models.structure_model) if source]
    private = [host_of(source) if is_address(source) else source for source in given]
    for name in sorted([*private, str(home_folder()), str(Path.home())], key=len, reverse=True):
        text = text.replace(name, "…") if len(name) > 1 else text
    click.echo(text)
