"""What a model folder holds. Only safetensors and GGUF count: other formats can run code."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path

from pageloom.errors import ModelError
from pageloom.inference.qwen import ARCHITECTURES

SAFE_SUFFIXES = (".safetensors", ".gguf", ".json", ".jinja", ".txt")


@dataclass(frozen=True)
class Gguf:
    weights: Path
    projector: Path | None  # a model for text alone has none

    @property
    def paths(self) -> list[Path]:
        return [self.weights, self.projector] if self.projector else [self.weights]

    @property
    def architecture(self) -> str:
        """As transformers names it. The key comes first in the file; parsing all of it takes seconds."""
        with self.weights.open("rb") as file:
            head = file.read(4096)
        start = head.find(key := b"general.architecture") + len(key) + 4
        if not head.startswith(b"GGUF") or key not in head:
            raise ModelError(f"{self.weights} is not a GGUF file")
        name = head[start + 8 : start + 8 + head[start]].decode("ascii", "replace")
        return {theirs: ours for ours, theirs in ARCHITECTURES.items()}.get(name, name)


@dataclass(frozen=True)
class Safetensors:
    folder: Path

    @property
    def paths(self) -> list[Path]:
        return sorted(
            p
            for p in self.folder.iterdir()
            if p.suffix in SAFE_SUFFIXES and p.suffix != ".gguf" and p.is_file()
        )

    @property
    def architecture(self) -> str:
        try:
            return str(json.loads((self.folder / "config.json").read_bytes())["model_type"])
        except (OSError, ValueError, LookupError, TypeError) as error:
            raise ModelError(f"{self.folder} has no readable config.json beside its weights") from error


@dataclass(frozen=True)
class ModelFiles:
    gguf: Gguf | None = None
    safetensors: Safetensors | None = None

    @property
    def parts(self) -> list[Gguf | Safetensors]:
        return [part for part in (self.gguf, self.safetensors) if part]

    @property
    def fingerprint(self) -> str:
        """Changes when the files do, without reading gigabytes."""
        facts = [(str(p), p.stat().st_size, p.stat().st_mtime_ns) for part in self.parts for p in part.paths]
        return hashlib.sha256(repr(facts).encode()).hexdigest()[:16]


def size_of(part: Gguf | Safetensors) -> int:
    return sum(path.stat().st_size for path in part.paths)


def inspect_folder(folder: Path, needs_vision: bool = True) -> ModelFiles:
    if not folder.is_dir():
        raise ModelError(f"{folder} is not a folder, nor an address that starts with http:// or https://")
    ggufs = sorted(folder.glob("*.gguf"))
    projectors = [path for path in ggufs if "mmproj" in path.name.lower()]
    weights = [path for path in ggufs if path not in projectors]
    safetensors = Safetensors(folder) if any(folder.glob("*.safetensors")) else None
    if len(weights) > 1:
        raise ModelError(f"{folder} holds {len(weights)} GGUF models; keep one, with its projector")
    gguf = (
        Gguf(weights[0], next(iter(projectors), None))
        if weights and (projectors or not needs_vision)
        else None
    )
    if not gguf and not safetensors:
        lack = "the projector (mmproj) of its GGUF model" if weights else "safetensors or GGUF weights"
        raise ModelError(f"{folder} lacks {lack}")
    return ModelFiles(gguf, safetensors)
