"""The installed models: `models/<name>/<format>/`, each with a manifest of its files' checksums."""

import hashlib
import shutil
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import get_args

import msgspec

from pageloom.errors import ModelError
from pageloom.home import home_folder, models_folder
from pageloom.inference.files.catalogue import File, Format
from pageloom.inference.files.folder import ModelFiles, inspect_folder
from pageloom.inference.roles import SUMMARY
from pageloom.messages import Code, Message

ByteProgress = Callable[[Message, int, int], object]  # what is being done, bytes done, bytes in all
FORMATS: tuple[Format, ...] = get_args(Format)
CONVERTED = "converted"  # GGUF copies of model folders that were given by path
_MANIFEST = "pageloom.manifest"


@dataclass(frozen=True)
class Manifest:
    origin: str
    published_checksums: bool  # otherwise they were recorded when the files arrived
    files: tuple[File, ...]


def staging_path(name: str, form: Format) -> Path:
    """Kept after an interruption, so that a download can resume."""
    return models_folder() / name / f"{form}.partial"


def staging_folder(name: str, form: Format) -> Path:
    folder = staging_path(name, form)
    home_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def require_space(folder: Path, size: int) -> None:
    if (free := shutil.disk_usage(folder).free) < size:
        raise ModelError(Code.NO_SPACE(needed=gigabytes(size), path=folder, free=gigabytes(free)))


def gigabytes(size: float) -> str:
    return f"{size / 1e9:.1f} GB"


def describe(paths: Iterable[Path], progress: ByteProgress) -> tuple[File, ...]:
    files = []
    for path in paths:
        progress(Code.CHECKING(name=path.name), 0, 0)
        with path.open("rb") as file:
            files.append(
                File(path.name, path.stat().st_size, hashlib.file_digest(file, "sha256").hexdigest())
            )
    return tuple(files)


def commit(name: str, form: Format, manifest: Manifest) -> None:
    """Make the staged files the installed ones."""
    staged, target = staging_folder(name, form), models_folder() / name / form
    (staged / _MANIFEST).write_bytes(msgspec.json.encode(manifest))
    shutil.rmtree(target, ignore_errors=True)
    staged.rename(target)


def manifest_in(folder: Path) -> Manifest | None:
    try:
        return msgspec.json.decode((folder / _MANIFEST).read_bytes(), type=Manifest)
    except FileNotFoundError:
        return None
    except msgspec.DecodeError as error:
        raise ModelError(Code.MANIFEST_DAMAGED(path=folder / _MANIFEST)) from error


def manifests(name: str) -> dict[Format, Manifest]:
    return {form: found for form in FORMATS if (found := manifest_in(models_folder() / name / form))}


def installed(name: str) -> ModelFiles | None:
    found = {form: inspect_folder(models_folder() / name / form, name != SUMMARY) for form in manifests(name)}
    nothing = ModelFiles()
    return (
        ModelFiles(found.get("gguf", nothing).gguf, found.get("safetensors", nothing).safetensors)
        if found
        else None
    )


def faulty_files(folder: Path, manifest: Manifest, progress: ByteProgress) -> list[Path]:
    paths = {folder / file.name: file for file in manifest.files}
    return [
        path for path, file in paths.items() if not path.is_file() or describe([path], progress) != (file,)
    ]


def damaged_files(name: str, progress: ByteProgress) -> list[Path]:
    found = manifests(name).items()
    return [
        path
        for form, manifest in found
        for path in faulty_files(models_folder() / name / form, manifest, progress)
    ]


def remove(name: str) -> bool:
    folder = models_folder() / name
    existed = folder.exists()
    if existed:
        shutil.rmtree(folder)
    return existed
