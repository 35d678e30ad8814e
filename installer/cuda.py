"""The parts of NVIDIA's toolkit that llama.cpp's CUDA back end loads, and that no driver brings."""

import os
import re
import shutil
from pathlib import Path

_NEEDED = ("cudart", "cublas", "cublasLt")
_FOLDERS = ("lib64", "bin", "bin/x64")  # on Linux, and on Windows before and since CUDA 13


def toolkit() -> Path:
    if named := os.environ.get("CUDA_PATH"):
        return Path(named)
    if compiler := shutil.which("nvcc"):
        return Path(compiler).resolve().parents[1]
    raise SystemExit("The CUDA toolkit was not found. Set CUDA_PATH to its folder.")


def libraries(toolkit: Path) -> list[Path]:
    """Under the names by which they are loaded, such as libcublas.so.12 and cublas64_12.dll."""
    present = [file for folder in _FOLDERS for file in sorted((toolkit / folder).glob("*"))]
    return [
        _first(
            name,
            toolkit,
            [f for f in present if re.fullmatch(rf"lib{name}\.so\.\d+|{name}64_\d+\.dll", f.name)],
        )
        for name in _NEEDED
    ]


def licence(toolkit: Path) -> Path:
    return _first("EULA.txt", toolkit, list(toolkit.glob("EULA.txt")))


def _first(name: str, toolkit: Path, found: list[Path]) -> Path:
    if not found:
        raise SystemExit(f"The CUDA toolkit in {toolkit} lacks {name}, which the GPU flavour must hold.")
    return found[0]
