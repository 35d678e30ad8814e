"""Installs a catalogue model, by download or from a folder, converting it where it must be."""

import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from pageloom.errors import ModelError
from pageloom.home import models_folder
from pageloom.inference.files import store
from pageloom.inference.files.catalogue import Format, Release, catalogue
from pageloom.inference.files.folder import Gguf, Safetensors, inspect_folder, size_of
from pageloom.inference.roles import SUMMARY
from pageloom.messages import Code

_CONVERTED = "converted from safetensors"


@dataclass(frozen=True)
class Download:
    name: str
    wanted: Sequence[Format]
    releases: Sequence[Release]  # each with its files
    size: int  # bytes that are still to be fetched
    disk_space: int  # bytes, until any conversion is done


def plan_download(name: str, wanted: Sequence[Format]) -> Download:
    """Asks the hub for the sizes that the catalogue lacks, and fetches nothing."""
    from pageloom.inference.files import download as hub

    entry, present = catalogue()[name], store.manifests(name)
    absent = dict.fromkeys(entry.release_for(form) for form in wanted if form not in present)
    releases = [hub.resolve(release) for release in absent if release.format not in present]
    size = sum(hub.missing_bytes(each, store.staging_path(name, each.format)) for each in releases)
    converts = "gguf" in wanted and "gguf" not in (*present, entry.release_for("gguf").format)
    return Download(name, wanted, releases, size, size + entry.converted_size * converts)


def download(plan: Download, progress: store.ByteProgress) -> None:
    from pageloom.inference.files import download as hub

    name = plan.name
    for index, release in enumerate(plan.releases):
        folder = store.staging_folder(name, release.format)
        if not index:
            store.require_space(folder, plan.disk_space)
        files = hub.fetch(release, folder, progress)
        inspect_folder(folder)
        origin = f"{release.repository} at {release.revision[:7]}"
        is_published = bool(catalogue()[name].release_for(release.format).files)
        store.commit(name, release.format, store.Manifest(origin, is_published, files))
    _derive_gguf(name, plan.wanted, progress)


def import_folder(folder: Path, wanted: Sequence[Format], progress: store.ByteProgress) -> list[str]:
    """Copy in the models in a folder, or in the `models` folder of another computer. Returns their names."""
    names = {entry.architecture: name for name, entry in catalogue().items()}
    imported = []
    for source in list(_model_folders(folder)) or [folder]:
        for part in inspect_folder(source).parts:
            if part.architecture not in names:
                raise ModelError(Code.FOREIGN_MODEL(path=source, architecture=part.architecture))
            imported.append(names[part.architecture])
            _copy_in(imported[-1], part, source, progress)
    for name in dict.fromkeys(imported):
        _derive_gguf(name, wanted, progress)
    return list(dict.fromkeys(imported))


def import_summary_model(folder: Path, progress: store.ByteProgress) -> None:
    """Any instruction model will do, so it is copied as it is, in place of the last one."""
    parts = inspect_folder(folder, needs_vision=False).parts
    for part in parts:
        _copy_in(SUMMARY, part, folder, progress)
    for stale in set(store.manifests(SUMMARY)) - {_format_of(part) for part in parts}:
        shutil.rmtree(models_folder() / SUMMARY / stale)


def _format_of(part: Gguf | Safetensors) -> Format:
    return "gguf" if isinstance(part, Gguf) else "safetensors"


def _model_folders(folder: Path) -> Iterator[Path]:
    found = (
        path.parent
        for depth in ("", "*/", "*/*/")
        for suffix in ("gguf", "safetensors")
        for path in folder.glob(f"{depth}*.{suffix}")
    )
    folders = sorted(
        {
            path
            for path in found
            if path.suffix != ".partial" and path.parent.name not in (store.CONVERTED, SUMMARY)
        }
    )
    # Safetensors first, since importing them discards a GGUF that was made from other ones.
    yield from (
        [folder]
        if folder in folders
        else sorted(folders, key=lambda path: not any(path.glob("*.safetensors")))
    )


def _copy_in(name: str, part: Gguf | Safetensors, source: Path, progress: store.ByteProgress) -> None:
    form = _format_of(part)
    shutil.rmtree(store.staging_folder(name, form))
    folder = store.staging_folder(name, form)
    store.require_space(folder, size_of(part))
    for path in part.paths:
        progress(Code.COPYING(name=path.name), 0, 0)
        shutil.copyfile(path, folder / path.name)
    files = store.describe((folder / path.name for path in part.paths), progress)
    releases = catalogue()[name].releases if name in catalogue() else ()
    published = {file.name: file for release in releases for file in release.files}
    carried = store.manifest_in(source)
    # A name such as model.safetensors says nothing, but the published name and size together do.
    expected = {
        f.name: published[f.name]
        for f in files
        if f.name in published and (form == "gguf" or published[f.name].size == f.size > 1e6)
    }
    expected |= {file.name: file for file in (carried.files if carried else ())}
    found = {file.name: file for file in files}
    if damaged := [file_name for file_name, file in expected.items() if found.get(file_name) != file]:
        shutil.rmtree(folder)
        raise ModelError(Code.COPY_DAMAGED(path=source / damaged[0]))
    weights = [file for file in files if file.name.endswith(form)]
    is_published = all(published.get(file.name) == file for file in weights)
    derived = store.manifests(name).get("gguf")
    if form == "safetensors" and derived and derived.origin == _CONVERTED:
        shutil.rmtree(models_folder() / name / "gguf")
    store.commit(name, form, store.Manifest(carried.origin if carried else "imported", is_published, files))


def _derive_gguf(name: str, wanted: Sequence[Format], progress: store.ByteProgress) -> None:
    from pageloom.inference.files.to_gguf import convert

    files = store.installed(name)
    if "gguf" in wanted and files and files.safetensors and not files.gguf:
        folder = store.staging_folder(name, "gguf")
        made = convert(files.safetensors, folder, catalogue()[name].quantization, progress)
        store.commit(name, "gguf", store.Manifest(_CONVERTED, False, store.describe(made.paths, progress)))
        if "safetensors" not in wanted:
            shutil.rmtree(files.safetensors.folder)
