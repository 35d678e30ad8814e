"""The published models that Pageloom knows, with their pinned revisions and checksums."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal

import msgspec

from pageloom_resources import CATALOGUE

Format = Literal["gguf", "safetensors"]


@dataclass(frozen=True)
class File:
    name: str
    size: int
    sha256: str | None = None


@dataclass(frozen=True)
class Release:
    format: Format
    repository: str
    revision: str
    files: tuple[File, ...]  # empty where no checksums are published
    size_bounds: tuple[int, int] = (0, 0)  # bytes, where the files are not known: at 16 bits, and at 32

    @property
    def sizes(self) -> tuple[int, int]:
        """The least and the most bytes that it may have."""
        size = sum(file.size for file in self.files)
        return (size, size) if self.files else self.size_bounds


@dataclass(frozen=True)
class PublishedModel:
    title: str
    purpose: str
    licence: str
    architecture: str
    quantization: str  # of the GGUF that we make from its safetensors
    converted_size: int  # bytes of that GGUF at the most, whatever the type of the weights
    releases: tuple[Release, ...]

    def release_for(self, wanted: Format) -> Release:
        """In that format if it is published so, else the one to convert."""
        return next((release for release in self.releases if release.format == wanted), self.releases[-1])

    def download_sizes(self, choices: Iterable[Sequence[Format]]) -> tuple[int, int]:
        """The least and the most bytes, for any of these choices of formats."""
        fetched = [set(map(self.release_for, formats)) for formats in choices]
        return (
            min(sum(release.sizes[0] for release in releases) for releases in fetched),
            max(sum(release.sizes[1] for release in releases) for releases in fetched),
        )


@cache
def catalogue() -> dict[str, PublishedModel]:
    return msgspec.json.decode(CATALOGUE.read_bytes(), type=dict[str, PublishedModel])
