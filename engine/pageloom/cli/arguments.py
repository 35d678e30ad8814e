"""What a shell does to paths elsewhere, and on Windows leaves to the program.

click would do it to every argument, passwords included, and take `scan[1].pdf` for `scan1.pdf`.
"""

import glob
import os
from collections.abc import Sequence
from pathlib import Path

import click

from pageloom.platform_files import IS_WINDOWS


class TypedPath(click.Path):
    """It may start at `~`."""

    def coerce_path_result(self, value: str | os.PathLike[str]) -> Path:
        path = Path(value)
        return path.expanduser() if IS_WINDOWS and path.parts[:1] == ("~",) else path


def with_wildcards(context: click.Context, parameter: click.Parameter, paths: Sequence[Path]) -> list[Path]:
    return [match for path in paths for match in _matches(path) or [path]]


def _matches(path: Path) -> list[Path]:
    if not (IS_WINDOWS and {"*", "?"} & set(str(path).removeprefix(path.drive))):  # no name there has them
        return []
    return sorted(map(Path, glob.glob(str(path).replace("[", "[[]"), recursive=True)))  # noqa: PTH207
