"""Progress bars and lines of output."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import (
    BarColumn,
    DownloadColumn,
    MofNCompleteColumn,
    Progress,
    TextColumn,
    TimeRemainingColumn,
)


@contextmanager
def progress_bar(in_bytes: bool = False) -> Iterator[Callable[[str, int, int], None]]:
    """Yields a function of the task's name, what is done and what there is in all, or 0 if unknown."""
    count = DownloadColumn() if in_bytes else MofNCompleteColumn()
    columns = (TextColumn("{task.description}", markup=False), BarColumn(), count, TimeRemainingColumn())
    with Progress(
        *columns, console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()
    ) as bar:
        task = bar.add_task("", total=None, visible=False)
        yield lambda name, done, total: bar.update(
            task, description=one_line(name), completed=done, total=total or 1, visible=True
        )


def one_line(text: str) -> str:
    """File names can hold line breaks and terminal codes."""
    return "".join(character if character.isprintable() else ascii(character)[1:-1] for character in text)
