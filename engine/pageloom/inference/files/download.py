"""Fetches a release from Hugging Face. Nothing else in Pageloom reaches the internet.

The releases are public, so a token that the user has stored is never sent.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import huggingface_hub as hub
from huggingface_hub.file_download import http_get
from huggingface_hub.utils import build_hf_headers, tqdm  # type: ignore[attr-defined]

from pageloom.errors import ModelError
from pageloom.inference.files import store
from pageloom.inference.files.catalogue import File, Release
from pageloom.inference.files.folder import SETTINGS_SUFFIXES
from pageloom.messages import Code


def resolve(release: Release) -> Release:
    """Where the catalogue has no list of files, ask for the pinned revision's."""
    if release.files:
        return release
    with _reaching(release):
        api = hub.HfApi(token=False)
        # The hub's clients take only whole hashes.
        commits = (commit.commit_id for commit in api.list_repo_commits(release.repository))
        revision = next((commit for commit in commits if commit.startswith(release.revision)), None)
        if revision is None:
            raise ModelError(Code.NO_REVISION(repository=release.repository, revision=release.revision))
        files = tuple(
            File(entry.path, entry.size, entry.lfs.sha256 if entry.lfs else None)
            for entry in api.list_repo_tree(release.repository, revision=revision)
            if isinstance(entry, hub.RepoFile)
            and Path(entry.path).name == entry.path
            and entry.path.endswith((f".{release.format}", *SETTINGS_SUFFIXES))
        )
    return replace(release, revision=revision, files=files)


def missing_bytes(release: Release, folder: Path) -> int:
    return sum(max(file.size - _size(folder / file.name), 0) for file in release.files)


def fetch(release: Release, folder: Path, progress: store.ByteProgress) -> tuple[File, ...]:
    """Complete the release's files in the folder, and return them with their checksums."""
    for file in release.files:
        path = folder / file.name
        if _size(path) > file.size:
            path.unlink()
        # hf_hub_download would start again after an interruption.
        with path.open("ab") as target, _reaching(release):
            http_get(
                hub.hf_hub_url(release.repository, file.name, revision=release.revision),
                target,
                resume_size=target.tell(),
                expected_size=file.size,
                headers=build_hf_headers(token=False),
                tqdm_class=_reporter(file, progress),
            )
    arrived = store.describe((folder / file.name for file in release.files), progress)
    for wanted, found in zip(release.files, arrived, strict=True):
        if wanted.sha256 not in (None, found.sha256):
            (folder / wanted.name).unlink()
            raise ModelError(Code.DOWNLOAD_DAMAGED(name=wanted.name))
    return arrived


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def _reporter(file: File, progress: store.ByteProgress) -> type[tqdm]:
    class Reporter(tqdm):
        def __init__(self, **settings: Any) -> None:
            super().__init__(disable=True)  # type: ignore[no-untyped-call]
            self.done = settings.get("initial", 0)

        def update(self, n: float | None = 1) -> None:
            self.done += n or 0
            progress(Code.DOWNLOADING(name=file.name), int(self.done), file.size)

    return Reporter


@contextmanager
def _reaching(release: Release) -> Iterator[None]:
    try:
        yield
    except ModelError:
        raise
    except Exception as error:  # of the hub, of its HTTP client, or of the disk
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        raise ModelError(Code.DOWNLOAD_FAILED(repository=release.repository, detail=cause)) from error
