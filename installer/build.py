"""Builds the installer for this system, into dist/. docs/install.md says what it needs."""

import argparse
import hashlib
import os
import subprocess
import sys
import tomllib
import venv
from pathlib import Path

import cuda

HERE = Path(__file__).resolve().parent
PROJECT = tomllib.loads((HERE.parent / "pyproject.toml").read_text("utf-8"))["project"]


def llama_settings(gpu: bool) -> dict[str, object]:
    """Each back end is a library of its own. One whose driver or instructions are missing is passed over."""
    return {
        "GGML_NATIVE": False,
        "GGML_BACKEND_DL": True,
        "GGML_CPU_ALL_VARIANTS": True,
        "GGML_VULKAN": sys.platform != "darwin",  # which has Metal
        "GGML_CUDA": gpu,
        "GGML_CUDA_NCCL": False,  # only for several cards
        "CMAKE_PROJECT_llama.cpp_INCLUDE": (HERE / "llama.cmake").as_posix(),
    }


def llama_wheel(python: Path, folder: Path, gpu: bool) -> Path:
    """Kept in the folder until its settings change, since it takes longer than all the rest."""
    (requirement,) = PROJECT["optional-dependencies"]["gguf"]
    folder /= "llama-" + hashlib.sha256(repr(llama_settings(gpu)).encode()).hexdigest()[:8]
    pattern = f"llama_cpp_python-{requirement.partition('==')[2]}-*.whl"
    if not any(folder.glob(pattern)):
        # pip's cache may hold one that was built for this very CPU.
        options = [
            "--no-deps",
            "--no-cache-dir",
            "--no-binary",
            "llama-cpp-python",
            "--wheel-dir",
            str(folder),
        ]
        defined = ";".join(f"-D{name}={value}" for name, value in llama_settings(gpu).items())
        environment = os.environ | {"SKBUILD_CMAKE_ARGS": defined}
        subprocess.run([python, "-m", "pip", "wheel", *options, requirement], env=environment, check=True)
    return next(folder.glob(pattern))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gpu", action="store_true", help="build llama.cpp with CUDA too; needs its toolkit")
    parser.add_argument("--models", action="store_true", help="put the models installed here beside it")
    options = parser.parse_args()
    if options.gpu:  # now, and not after hours of compiling
        cuda.libraries(cuda.toolkit())
        cuda.licence(cuda.toolkit())
    work, dist = HERE.parent / "build" / ("gpu" if options.gpu else "cpu"), HERE.parent / "dist"
    # An environment of its own, so that torch and the training package cannot get in.
    venv.create(work / "environment", with_pip=True)
    python = work / "environment" / ("Scripts" if sys.platform == "win32" else "bin") / "python"
    wheel = llama_wheel(python, work, options.gpu)
    subprocess.run(
        [python, "-m", "pip", "install", "--quiet", "pyinstaller>=6.10", "cmake", wheel, HERE.parent],
        check=True,
    )
    name = f"pageloom{'-gpu' * options.gpu}-{PROJECT['version']}"
    subprocess.run(
        [python, HERE / "package.py", work, dist, name, *["--models"] * options.models], check=True
    )


if __name__ == "__main__":
    main()
