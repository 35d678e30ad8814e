"""The `pageloom` command. The engine is imported only once the arguments have been understood."""

import io
import sys
from pathlib import Path
from typing import Any

import click

from pageloom.cli import options
from pageloom.cli.arguments import with_wildcards
from pageloom.cli.converting import convert, import_result, watch
from pageloom.cli.library import export, library, search
from pageloom.cli.models import models
from pageloom.messages import Code
from pageloom.platform_files import IS_WINDOWS


class _Program(options.Commands):
    def main(self, *arguments: Any, **settings: Any) -> Any:  # noqa: ANN401
        """No letter may fail to print. On Windows a pipe would get the code page, which lacks most."""
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):  # the program without a console has none
                stream.reconfigure(encoding="utf-8" if IS_WINDOWS else None, errors="backslashreplace")
        settings["windows_expand_args"] = False  # see arguments.py
        return super().main(*arguments, **settings)


@click.group(
    cls=_Program,
    commands=[convert, watch, import_result, export, search, library, models],
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
)
@click.version_option(package_name="pageloom")
@click.pass_context
def main(context: click.Context) -> None:
    """Turn PDFs and scans into structured documents. Nothing leaves this computer.

    Without a command, the window opens.
    """
    if context.invoked_subcommand is None:
        context.invoke(open_window, files=[])


@main.command("open")
@click.argument("files", nargs=-1, type=options.PATH, callback=with_wildcards)
@click.option("--convert", "converts", is_flag=True, help="Also write their files, as a drop on it does.")
def open_window(files: list[Path], converts: bool) -> None:
    """Open the window, and add any files or folders to its queue."""
    try:
        from pageloom_desktop.start import start

        raise SystemExit(start(files, converts))
    except ImportError as error:  # Qt needs libraries that a server may lack
        raise click.ClickException(f"the window cannot open ({error}); see docs/install.md") from error


@main.command()
@options.reader_options
@options.model_options
def doctor(**choices: Any) -> None:
    """Say which reader, structurer and summaries `convert` would use with these options, and why."""
    from pageloom.home import home_folder
    from pageloom.inference.hardware import EXTRAS, Hardware
    from pageloom.jobs.models import consider
    from pageloom.jobs.request import Models

    settings, hardware = Models(**choices), Hardware()
    for role, name, otherwise in (
        ("Reader", "ovis", "the built-in reader"),
        ("Structure", "popo", "rules"),
        ("Summaries", "summary", "extracts"),
    ):
        choice = consider(name, settings, hardware)
        if choice.model:
            is_sparing = settings.for_role(name)[0] == "auto" and not choice.model.is_fast
            only = {"ovis": ", only where a page needs it", "popo": ", only where the rules are in doubt"}
            click.echo(
                f"{role}: {choice.title} with {choice.model.plan.description}"
                + only.get(name, "") * is_sparing
            )
        else:
            click.echo(
                f"{role}: {'none' if settings.requires(name) else otherwise}"
                + f", since {choice.obstacle}" * bool(choice.obstacle)
            )
        for reason in choice.reasons:
            click.echo(f"  {choice.title}: {reason}")
    for runtime, extra in EXTRAS.items():
        click.echo(
            f"Runtime {runtime}: "
            + ("installed" if hardware.has(runtime) else Code.EXTRA_MISSING(extra=extra))
        )
    click.echo(f"Library and models: {home_folder()}")
