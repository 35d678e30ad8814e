"""Builds the installer for this system, into dist/. It needs Python 3.11 and a C++ compiler."""

import argparse
import os
import subprocess
import sys
import tomllib
import venv
from pathlib import Path

HERE = Path(__file__).resolve().parent
PROJECT = tomllib.loads((HERE.parent / "pyproject.toml").read_text("utf-8"))["project"]

# Every CPU variant is built, and the best one chosen when the program runs.
_PORTABLE = "-DGGML_NATIVE=OFF -DGGML_BACKEND_DL=ON -DGGML_CPU_ALL_VARIANTS=ON -DLLAMA_BUILD_COMMON=OFF"


def llama_wheel(python: Path, folder: Path, gpu: bool) -> Path:
    """Kept in the folder, since it takes longer than all the rest."""
    (requirement,) = PROJECT["optional-dependencies"]["gguf"]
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
        environment = os.environ | {"CMAKE_ARGS": _PORTABLE + " -DGGML_CUDA=ON" * gpu}
        subprocess.run([python, "-m", "pip", "wheel", *options, requirement], env=environment, check=True)
    return next(folder.glob(pattern))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gpu", action="store_true", help="build llama.cpp with CUDA too; needs its toolkit")
    parser.add_argument("--models", action="store_true", help="put the models installed here beside it")
    options = parser.parse_args()
    work, dist = HERE.parent / "build" / ("gpu" if options.gpu else "cpu"), HERE.parent / "dist"
    # An environment of its own, so that torch and the training package cannot get in.
    venv.create(work / "environment", with_pip=True)
    python = work / "environment" / ("Scripts" if sys.platform == "win32" else "bin") / "python"
    wheel = llama_wheel(python, work, options.gpu)
    subprocess.run(
        [python, "-m", "pip", "install", "--quiet", "pyinstaller>=6.10", wheel, HERE.parent], check=True
    )
    name = f"pageloom{'-gpu' * options.gpu}-{PROJECT['version']}"
    subprocess.run(
        [python, HERE / "package.py", work, dist, name, *["--models"] * options.models], check=True
    )


if __name__ == "__main__":
    main()
