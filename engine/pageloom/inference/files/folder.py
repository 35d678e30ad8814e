"""What a model folder holds. Only safetensors and GGUF count: other formats can run code."""

import hashlib
import json
import math
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pageloom.errors import ModelError
from pageloom.inference.qwen import ARCHITECTURES
from pageloom.messages import Code

SETTINGS_SUFFIXES = (".json", ".jinja", ".txt")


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
            raise ModelError(Code.NOT_GGUF(path=self.weights))
        name = head[start + 8 : start + 8 + head[start]].decode("ascii", "replace")
        return {theirs: ours for ours, theirs in ARCHITECTURES.items()}.get(name, name)


@dataclass(frozen=True)
class Safetensors:
    folder: Path

    @property
    def paths(self) -> list[Path]:
        settings = (p for p in self.folder.iterdir() if p.suffix in SETTINGS_SUFFIXES and p.is_file())
        return sorted([*settings, *self.shards])

    @property
    def shards(self) -> list[Path]:
        """Those that the index lists, if there is one: others may be left from an earlier save."""
        present = {path.name: path for path in self.folder.glob("*.safetensors")}
        if not (index := self.folder / "model.safetensors.index.json").exists():
            return sorted(present.values())
        try:
            names = sorted(set(json.loads(index.read_bytes())["weight_map"].values()))
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise ModelError(Code.MANIFEST_DAMAGED(path=index)) from error
        if "model.safetensors" in present:  # which transformers prefers too
            return [present["model.safetensors"]]
        if missing := [name for name in names if name not in present]:
            raise ModelError(Code.SHARD_MISSING(path=self.folder, name=missing[0]))
        return [present[name] for name in names]

    @property
    def architecture(self) -> str:
        try:
            return str(json.loads((self.folder / "config.json").read_bytes())["model_type"])
        except (OSError, ValueError, LookupError, TypeError) as error:
            raise ModelError(Code.NO_CONFIG(path=self.folder)) from error

    @property
    def parameters(self) -> int:
        """Counted from the headers, since a file may hold two or four bytes for each."""
        from gguf.utility import SafetensorsLocal  # slow to load

        count = 0
        for path in self.shards:
            with suppress(ValueError):  # loading will say what is wrong with it
                count += sum(math.prod(tensor.shape) for tensor in SafetensorsLocal(path).tensors.values())
        return count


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
        raise ModelError(Code.NO_MODEL_FOLDER(path=folder))
    ggufs = sorted(folder.glob("*.gguf"))
    projectors = [path for path in ggufs if "mmproj" in path.name.lower()]
    weights = [path for path in ggufs if path not in projectors]
    safetensors = Safetensors(folder) if any(folder.glob("*.safetensors")) else None
    if len(weights) > 1:
        raise ModelError(Code.MANY_GGUFS(path=folder, count=len(weights)))
    gguf = (
        Gguf(weights[0], next(iter(projectors), None))
        if weights and (projectors or not needs_vision)
        else None
    )
    if not gguf and not safetensors:
        raise ModelError((Code.NO_PROJECTOR if weights else Code.NO_WEIGHTS)(path=folder))
    return ModelFiles(gguf, safetensors)
